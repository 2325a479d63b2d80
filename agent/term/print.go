package term

import (
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

// maxClusterBytes holds the longest emoji. Marks beyond it are dropped.
const maxClusterBytes = 64

// isSticky reports whether r might form a grapheme cluster with a neighbour.
// Two characters that are not sticky never do, which spares common text the
// cost of segmentation.
func isSticky(r rune) bool {
	switch {
	case r < 0x300, // Latin
		r >= 0x370 && r <= 0x482,   // Greek, Cyrillic
		r >= 0x2190 && r <= 0x2bff, // arrows, boxes, symbols, Braille
		r >= 0x3000 && r <= 0x3029, // CJK punctuation
		r >= 0x309b && r <= 0x9fff, // katakana, Han
		r >= 0x3041 && r <= 0x3096, // hiragana
		r >= 0xac00 && r <= 0xd7a3: // Hangul syllables
		return false
	}
	return true
}

func glyphOf(r rune) glyph {
	if isSticky(r) {
		return glyph(r) | sticky
	}
	return glyph(r)
}

func isOneCluster(text []byte) bool {
	n, _, _ := graphemes.SplitFunc(text, true)
	return n == len(text)
}

func (t *Terminal) pen() styleID {
	if t.penID == unknownStyle {
		t.penID = t.screen.styleID(t.cur.pen)
	}
	return t.penID
}

// printASCII is print for a run of printable ASCII, a row at a time.
func (t *Terminal) printASCII(text []byte) {
	t.last = rune(text[len(text)-1])
	pen := t.pen()
	for len(text) > 0 {
		if t.cur.atEdge && t.has(autowrap) {
			t.wrap()
		}
		n := min(len(text), t.cols-t.cur.x)
		cells := t.screen.span(t.cur.y, t.cur.x, t.cur.x+n)
		for i, b := range text[:len(cells)] {
			cells[i] = cell{glyph(b), pen}
		}
		text = text[n:]
		t.advance(n)
	}
}

func (t *Terminal) print(r rune) {
	if r >= del && r < 0xa0 {
		return // C1 controls
	}
	g, width := glyphOf(r), displaywidth.Rune(r)
	// A mark joins its base even across a change of colour. A character with
	// a width of its own only joins the one printed right before it.
	mayJoin := width == 0 || t.last != 0 && (g&sticky != 0 || isSticky(t.last))
	switch {
	case mayJoin && t.extendCluster(r):
	case width == 0:
		r = 0
	default:
		t.put(cell{g, t.pen()}, width)
	}
	t.last = r
}

// extendCluster adds r to the glyph before the cursor, if they belong together.
func (t *Terminal) extendCluster(r rune) bool {
	s, x, y := t.screen, t.cur.x-1, t.cur.y
	if t.cur.atEdge {
		x++
	}
	cells := s.rows[y].cells
	if x < 0 || x >= len(cells) {
		return false
	}
	if cells[x].glyph&spacer != 0 {
		x--
	}
	c := cells[x]
	t.scratch = utf8.AppendRune(s.appendGlyph(t.scratch[:0], c.glyph), r)
	if !isOneCluster(t.scratch) {
		return false
	}
	if len(t.scratch) > maxClusterBytes {
		return true
	}
	c.glyph = c.glyph&wide | clustered | sticky | s.clusterID(t.scratch)
	if c.glyph&wide != 0 || displaywidth.Bytes(t.scratch) < 2 {
		cells[x], s.rows[y].version = c, 0
		return true
	}
	// An emoji selector made it wide, so it is placed anew and may wrap.
	if x == t.cols-1 || t.has(insert) {
		s.deleteCells(y, x, 1, cell{})
	}
	t.setColumn(x)
	t.put(c, 2)
	return true
}

// put writes one glyph at the cursor.
func (t *Terminal) put(c cell, width int) {
	fits := t.cur.x+width <= t.cols
	if !fits && !t.cur.atEdge && t.has(insert) && t.has(autowrap) {
		t.screen.rows[t.cur.y].truncate(t.cur.x) // pushed off by the gap that the glyph leaves
	}
	switch {
	case t.has(autowrap) && (t.cur.atEdge || !fits):
		t.wrap()
	case !fits:
		t.cur.atEdge = false
		return
	}
	if t.has(insert) {
		t.screen.insertCells(t.cur.y, t.cur.x, width, cell{})
	}
	cells := t.screen.span(t.cur.y, t.cur.x, t.cur.x+width)
	if width == 2 {
		c.glyph |= wide
		cells[1] = cell{spacer, c.style}
	}
	cells[0] = c
	t.advance(width)
}

func (t *Terminal) advance(n int) {
	t.cur.x += n
	t.cur.atEdge = t.cur.x == t.cols
	if t.cur.atEdge {
		t.cur.x--
	}
}

func (t *Terminal) wrap() {
	r := t.screen.rows[t.cur.y]
	r.wrapped = true
	if !t.cur.atEdge && len(r.trimmed()) <= t.cur.x {
		r.truncate(t.cur.x) // the gap that a wide glyph leaves is not text
	}
	t.cur.x = 0
	// The new row continues the text, so it does not take the pen's background.
	bg := t.cur.pen.bg
	t.cur.pen.bg = 0
	t.lineFeed()
	t.cur.pen.bg = bg
}

// repeat is REP. Programs use it within a row, so the limit costs them nothing
// and keeps a few bytes from taking long.
func (t *Terminal) repeat(n int) {
	if width := displaywidth.Rune(t.last); width > 0 {
		c := cell{glyphOf(t.last), t.pen()}
		for range min(n, maxCols) {
			t.put(c, width)
		}
	}
}

// lineDrawing maps an ASCII byte through the DEC special graphics set.
func lineDrawing(b byte) rune {
	set := [...]rune{
		' ', '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '␤', '␋', '┘', '┐', '┌', '└', '┼',
		'⎺', '⎻', '─', '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
	}
	if b < '_' {
		return rune(b)
	}
	return set[b-'_']
}
