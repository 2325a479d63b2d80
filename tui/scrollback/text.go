package scrollback

import (
	"cmp"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"slipway/tui/look"
)

const noLink = "\x1b]8;;\x1b\\"

// text is a transcript laid out at a width. A place in it is an offset into
// plain, which has no break where a row wrapped and is the same at any width.
type text struct {
	styled, plain string
	width         int
	rows          []row
}

type row struct {
	span
	styled string
	// pen is what is in force where the row begins.
	pen pen
}

// span is the places [from, to).
type span struct{ from, to int }

func (s span) has(at int) bool { return s.from <= at && at < s.to }

// pen is the last style and link. Each sequence of a pane replaces the one before.
type pen struct{ style, link string }

func (p *pen) take(sequence string) {
	switch {
	case sequence == noLink:
		p.link = ""
	case strings.HasPrefix(sequence, "\x1b]"):
		p.link = sequence
	default:
		p.style = sequence
	}
}

// first returns the escape sequence or the character that s begins with.
func first(s string) (piece string, width int) {
	switch {
	case s[0] == ansi.ESC:
		piece, _, _, _ = ansi.DecodeSequence(s, ansi.NormalState, nil)
		return piece, 0
	case s[0] < utf8.RuneSelf && (len(s) == 1 || s[1] < utf8.RuneSelf):
		return s[:1], 1
	}
	return ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
}

func layOut(styled string, width int) text {
	t := text{styled: styled, width: width, rows: make([]row, 0, strings.Count(styled, "\n")+1)}
	var plain strings.Builder
	for line := range strings.SplitSeq(styled, "\n") {
		at := plain.Len()
		plain.WriteString(strings.TrimRight(ansi.Strip(line), " "))
		t.wrap(line, span{at, plain.Len()})
		plain.WriteByte('\n')
	}
	t.plain = plain.String()
	return t
}

// wrap adds the rows of a line. Blanks at its end are cut off, not wrapped.
func (t *text) wrap(line string, whole span) {
	var now pen
	r, start, x, at, i := row{span: whole}, 0, 0, whole.from, 0
	for i < len(line) {
		piece, width := first(line[i:])
		if x > 0 && x+width > t.width {
			if at >= whole.to {
				break
			}
			r.to, r.styled = at, line[start:i]
			t.rows = append(t.rows, r)
			r, start, x = row{span: span{at, whole.to}, pen: now}, i, 0
		}
		if piece[0] == ansi.ESC {
			now.take(piece)
		} else {
			at += len(piece)
		}
		i, x = i+len(piece), x+width
	}
	r.styled = line[start:i]
	t.rows = append(t.rows, r)
}

// rowOf returns the row that has a place.
func (t *text) rowOf(at int) int {
	return sort.Search(len(t.rows), func(y int) bool { return t.rows[y].from > at }) - 1
}

// column returns the cell in which a place is drawn.
func (t *text) column(at int) int { return look.Width(t.plain[t.rows[t.rowOf(at)].from:at]) }

// placeAt returns the character in a cell, or the last of its row.
func (t *text) placeAt(x, y int) int {
	r := t.rows[max(min(y, len(t.rows)-1), 0)]
	for at := r.from; ; {
		piece, width := first(t.plain[at:])
		if x -= width; x < 0 || at+len(piece) >= r.to {
			return at
		}
		at += len(piece)
	}
}

// after returns the place that follows a character.
func (t *text) after(at int) int {
	piece, _ := first(t.plain[at:])
	return at + len(piece)
}

// line returns the whole line around a place, however many rows it takes.
func (t *text) line(at int) span {
	return span{strings.LastIndexByte(t.plain[:at], '\n') + 1, at + strings.IndexByte(t.plain[at:], '\n')}
}

// draw returns a row, in which mark replaces the style of some characters.
func (t *text) draw(y int, mark func(at int) look.Style) string {
	r := t.rows[y]
	if r.from == r.to && mark(r.from) != look.Plain {
		return mark(r.from).On(" ")
	}
	var out strings.Builder
	now, shown := r.pen, pen{}
	for at, rest := r.from, r.styled; rest != ""; {
		piece, _ := first(rest)
		if rest = rest[len(piece):]; piece[0] == ansi.ESC {
			now.take(piece)
			continue
		}
		want := now
		if style := mark(at); style != look.Plain && at < r.to {
			want.style = look.Opening + string(style) + "m"
		}
		shown.change(&out, want)
		out.WriteString(piece)
		at += len(piece)
	}
	shown.change(&out, pen{})
	return out.String()
}

func (p *pen) change(out *strings.Builder, to pen) {
	if to.link != p.link {
		out.WriteString(cmp.Or(to.link, noLink))
	}
	if to.style != p.style {
		out.WriteString(cmp.Or(to.style, look.Reset))
	}
	*p = to
}
