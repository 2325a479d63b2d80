package panel

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"slipway/internal/plain"
	"slipway/tui/look"
)

// The most of a patch that the panel holds.
const (
	maxPatchBytes = 16 << 20
	maxPatchLines = 200_000
)

type lineKind uint8

const (
	metaLine lineKind = iota
	fileLine
	hunkLine
	contextLine
	addedLine
	removedLine
	warningLine
)

// diffLine is a line of a patch as git wrote it. It is made safe when it is drawn.
type diffLine struct {
	text string
	// number is the line's in the new file, or 0.
	number int32
	kind   lineKind
}

// patchParser splits a patch into lines as its pieces arrive.
type patchParser struct {
	card         int
	rest         []byte
	inHunk       bool
	number       int32
	bytes, lines int
	// full says that the limit was reached.
	full bool
}

func (p *patchParser) feed(data []byte, last bool) (lines []diffLine) {
	p.bytes += len(data)
	p.rest = append(p.rest, data...)
	end := len(p.rest)
	if !last && p.bytes <= maxPatchBytes {
		if end = bytes.LastIndexByte(data, '\n') + 1; end > 0 {
			end += len(p.rest) - len(data)
		}
	}
	text := string(p.rest[:end])
	p.rest = append(p.rest[:0], p.rest[end:]...)
	for line := range strings.Lines(text) {
		if p.lines++; p.lines > maxPatchLines {
			break
		}
		lines = p.parse(lines, strings.TrimSuffix(line, "\n"))
	}
	if p.full = p.bytes > maxPatchBytes || p.lines > maxPatchLines; p.full {
		lines = append(lines, diffLine{kind: warningLine, text: fmt.Sprintf("Too long to show whole: `slipway diff %d` prints it all.", p.card)})
	}
	return lines
}

func (p *patchParser) parse(lines []diffLine, text string) []diffLine {
	line := diffLine{text: text}
	has := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case has("diff --git "):
		if p.inHunk = false; p.lines > 1 {
			lines = append(lines, diffLine{})
		}
		line = diffLine{kind: fileLine, text: fileName(strings.TrimPrefix(text, "diff --git "))}
	case has("@@ "):
		_, start, _ := strings.Cut(text, "+")
		number, _ := strconv.ParseInt(start[:max(strings.IndexAny(start, ", "), 0)], 10, 32)
		p.inHunk, p.number, line.kind = true, int32(number), hunkLine
	case !p.inHunk:
		if has("index ") || has("--- ") || has("+++ ") {
			return lines
		}
	case has("-"):
		line.kind = removedLine
	case !has(`\`):
		line.kind, line.number = contextLine, p.number
		if p.number++; has("+") {
			line.kind = addedLine
		}
	}
	return append(lines, line)
}

// fileName shortens "a/PATH b/PATH". A rename keeps both names.
func fileName(both string) string {
	half := len(both) / 2
	if path, ok := strings.CutPrefix(both[:half], "a/"); ok && both[half:] == " b/"+path {
		return path
	}
	return both
}

// view draws the line, with its text moved left by a number of cells.
func (l diffLine) view(width, left int) string {
	const numberWidth = 6
	// No more of a huge line is looked at than could be in view.
	text := l.text
	if most := (left + width) * 16; len(text) > most {
		text = text[:most] + "…"
	}
	text = strings.ToValidUTF8(plain.Visible(text), "\ufffd")
	style := look.Faint
	switch l.kind {
	case fileLine:
		name := look.Clip(look.ExpandTabs(text), width)
		return look.Bold.On(name) + look.Clip(" "+look.Rule(width-look.Width(name)-1), width-look.Width(name))
	case warningLine:
		return look.Attention.On(look.Clip(plain.Line(text), width))
	case hunkLine:
		style = look.Active
	case contextLine:
		style = look.Plain
	case addedLine:
		style = look.Good
	case removedLine:
		style = look.Bad
	}
	sign := ""
	if l.kind >= contextLine && text != "" && text[0] < 0x80 {
		sign, text = text[:1]+" ", text[1:]
	}
	number := look.Spaces(numberWidth)
	if l.number > 0 {
		number = look.Faint.On(fmt.Sprintf("%*d ", numberWidth-1, l.number))
	}
	return look.Clip(number+style.On(sign+ansi.TruncateLeft(look.ExpandTabs(text), left, "…")), width)
}
