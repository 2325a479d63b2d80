package term

import "unicode/utf8"

const (
	maxParams      = 32
	maxParamValue  = 65535
	maxStringBytes = 8 << 10

	bel = 0x07
	can = 0x18
	sub = 0x1a
	esc = 0x1b
	del = 0x7f
)

type parserState uint8

const (
	inText parserState = iota
	inEscape
	inCSI
	inOSC
	inDCS
	inOtherString // APC, PM or SOS, all skipped
)

// parser holds a sequence that is still arriving. Input is UTF-8, so no byte
// above 0x7f is ever a control.
type parser struct {
	state        parserState
	malformed    bool // read the sequence to its end, then ignore it
	prefix       byte // one of <=>?
	intermediate byte
	params       [maxParams]int32
	count        int
	colons       uint32 // bit i: params[i] follows a colon
	text         []byte // of an OSC or DCS
	terminator   byte   // what ended text: BEL or ESC
	partial      []byte // the start of a UTF-8 character
}

// arg returns parameter i, which is 0 if left out.
func (p *parser) arg(i int) int {
	if i < p.count {
		return int(p.params[i])
	}
	return 0
}

// amount returns parameter i as a count or position, which is at least 1.
func (p *parser) amount(i int) int { return max(p.arg(i), 1) }

// group returns parameter i with those joined to it by colons.
func (p *parser) group(i int) []int32 {
	end := i + 1
	for end < p.count && p.colons&(1<<end) != 0 {
		end++
	}
	return p.params[i:end]
}

// Write takes the program's output, split anywhere. It never fails.
func (t *Terminal) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		if t.screen.allowance < 0 {
			t.screen.collect()
			t.penID = unknownStyle
		}
		switch t.parser.state {
		case inText:
			rest = rest[t.readText(rest):]
		case inEscape, inCSI:
			rest = rest[t.readSequence(rest):]
		default:
			rest = rest[t.readString(rest):]
		}
	}
	return len(p), nil
}

// readText handles one run of ASCII, one other character or one control. Like
// the other read methods, it returns how many bytes it used.
func (t *Terminal) readText(in []byte) int {
	switch b := in[0]; {
	case b >= utf8.RuneSelf || len(t.parser.partial) > 0:
		return t.readRune(in)
	case b < ' ':
		t.control(b)
		return 1
	case b == del:
		return 1
	case t.cur.lineDrawing[t.cur.charset]:
		t.print(lineDrawing(b))
		return 1
	case t.has(insert) || isSticky(t.last):
		t.print(rune(b))
		return 1
	}
	n := 1
	for n < len(in) && in[n]-' ' < del-' ' {
		n++
	}
	t.printASCII(in[:n])
	return n
}

func (t *Terminal) readRune(in []byte) int {
	p := &t.parser
	held, text := len(p.partial), in
	if held > 0 {
		text = append(p.partial, in[0]) //nolint:gocritic // partial is set below
	}
	if !utf8.FullRune(text) {
		p.partial = append(p.partial[:0], text...)
		return len(text) - held
	}
	p.partial = p.partial[:0]
	r, size := utf8.DecodeRune(text)
	if size <= held {
		for range held {
			t.print(utf8.RuneError)
		}
		return 0
	}
	t.print(r)
	return size - held
}

func (t *Terminal) readSequence(in []byte) int {
	p := &t.parser
	for i, b := range in {
		switch {
		case p.state == inCSI && b >= '0' && b <= '?':
			p.readParam(b)
		case b >= utf8.RuneSelf:
			p.state = inText
			return i
		case b < ' ':
			t.control(b)
			return i + 1
		case b == del:
		case b < '0':
			p.malformed = p.malformed || p.intermediate != 0
			p.intermediate = b
		case p.state == inEscape && b == '[' && p.intermediate == 0:
			p.state, p.prefix, p.params[0], p.count, p.colons = inCSI, 0, 0, 1, 0
		default:
			state := p.state
			p.state = inText
			switch {
			case p.malformed:
			case state == inCSI:
				t.csi(b)
			default:
				t.escape(b)
			}
			t.last = 0
			return i + 1
		}
	}
	return len(in)
}

func (p *parser) readParam(b byte) {
	switch {
	case p.intermediate != 0:
		p.malformed = true
	case b <= '9':
		n := &p.params[p.count-1]
		*n = min(*n*10+int32(b-'0'), maxParamValue)
	case b > ';':
		p.malformed = p.malformed || p.prefix != 0 || p.count > 1 || p.params[0] != 0
		p.prefix = b
	case p.count == maxParams:
		p.malformed = true
	default:
		if b == ':' {
			p.colons |= 1 << p.count
		}
		p.params[p.count] = 0
		p.count++
	}
}

// readString reads up to a string's end. The ESC of ST ends it, and the
// backslash after that is an escape sequence that does nothing.
func (t *Terminal) readString(in []byte) int {
	p := &t.parser
	for i, b := range in {
		switch {
		case b == esc || b == bel && p.state == inOSC:
			p.terminator = b
			switch {
			case p.malformed:
			case p.state == inOSC:
				t.osc(string(p.text))
			case p.state == inDCS:
				t.dcs(string(p.text))
			}
			fallthrough
		case b == can || b == sub:
			p.state = inText
			t.control(b)
			return i + 1
		case p.state == inOtherString || b < ' ':
		case len(p.text) < maxStringBytes:
			p.text = append(p.text, b)
		default:
			p.malformed = true
		}
	}
	return len(in)
}
