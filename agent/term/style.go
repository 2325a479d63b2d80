package term

import "strconv"

const resetStyle = "\x1b[m"

// color is a kind in the top byte and a value below it. 0 is the default.
type color uint32

const (
	basicColor   color = 1 << 24 // 0 to 15
	indexedColor color = 2 << 24
	rgbColor     color = 3 << 24
	colorValue   color = 1<<24 - 1
)

// attrs has bit n set for SGR attribute n.
type attrs uint16

const (
	bold     attrs = 1 << 1
	faint    attrs = 1 << 2
	blink    attrs = 1 << 5
	overline attrs = 1 << 10 // SGR 53, the one exception
)

type style struct {
	fg, bg, underlineColor color
	attrs                  attrs
	underline              uint16 // 0 none, 1 single, 2 double, 3 curly, 4 dotted, 5 dashed
	link                   string
}

// apply carries out an SGR sequence.
func (s *style) apply(p *parser) {
	for i := 0; i < p.count; {
		group := p.group(i)
		i += len(group)
		switch n := group[0]; {
		case n == 0:
			*s = style{link: s.link}
		case n == 4 && len(group) == 1:
			s.underline = 1
		case n == 4:
			if group[1] <= 5 {
				s.underline = uint16(group[1])
			}
		case n == 6:
			s.attrs |= blink
		case n <= 9:
			s.attrs |= 1 << n
		case n == 21:
			s.underline = 2
		case n == 22:
			s.attrs &^= bold | faint
		case n == 24:
			s.underline = 0
		case n >= 23 && n <= 29:
			s.attrs &^= 1 << (n - 20)
		case n >= 30 && n <= 37:
			s.fg = basicColor | color(n-30)
		case n >= 40 && n <= 47:
			s.bg = basicColor | color(n-40)
		case n >= 90 && n <= 97:
			s.fg = basicColor | color(n-90+8)
		case n >= 100 && n <= 107:
			s.bg = basicColor | color(n-100+8)
		case n == 39 || n == 49 || n == 59:
			*s.color(n) = 0
		case n == 53:
			s.attrs |= overline
		case n == 55:
			s.attrs &^= overline
		case n == 38 || n == 48 || n == 58:
			switch {
			case len(group) == 1:
				i += s.color(n).parse(p.params[i:p.count])
			case len(group) >= 6 && group[1] == 2: // a colour space precedes red
				s.color(n).parse([]int32{2, group[3], group[4], group[5]})
			default:
				s.color(n).parse(group[1:])
			}
		}
	}
}

// color returns the colour that an SGR code in the 30s, 40s or 50s sets.
func (s *style) color(code int32) *color {
	switch code / 10 {
	case 3:
		return &s.fg
	case 4:
		return &s.bg
	}
	return &s.underlineColor
}

// parse reads "5;index" or "2;red;green;blue" and returns how many arguments
// it used. A malformed colour changes nothing.
func (c *color) parse(args []int32) int {
	switch {
	case len(args) >= 2 && args[0] == 5:
		if args[1] <= 255 {
			*c = indexedColor | color(args[1])
		}
		return 2
	case len(args) >= 4 && args[0] == 2:
		if args[1]|args[2]|args[3] <= 255 {
			*c = rgbColor | color(args[1]<<16|args[2]<<8|args[3])
		}
		return 4
	}
	return len(args)
}

// sgr returns the sequence that resets the style and then selects s.
func (s *style) sgr() string {
	if *s == (style{link: s.link}) {
		return resetStyle
	}
	b := append(make([]byte, 0, 80), "\x1b[0"...)
	for n := 1; n <= 9; n++ {
		if s.attrs&(1<<n) != 0 {
			b = appendParams(b, n)
		}
	}
	if s.attrs&overline != 0 {
		b = appendParams(b, 53)
	}
	if s.underline > 0 {
		b = appendParams(b, 4)
	}
	if s.underline > 1 {
		b = append(b, ':', '0'+byte(s.underline))
	}
	b = s.fg.appendTo(b, 30)
	b = s.bg.appendTo(b, 40)
	b = s.underlineColor.appendTo(b, 50)
	return string(append(b, 'm'))
}

func (c color) appendTo(b []byte, base int) []byte {
	v := int(c & colorValue)
	switch c &^ colorValue {
	case basicColor:
		return appendParams(b, base+v/8*60+v%8)
	case indexedColor:
		return appendParams(b, base+8, 5, v)
	case rgbColor:
		return appendParams(b, base+8, 2, v>>16, v>>8&255, v&255)
	}
	return b
}

func appendParams(b []byte, params ...int) []byte {
	for _, n := range params {
		b = strconv.AppendInt(append(b, ';'), int64(n), 10)
	}
	return b
}
