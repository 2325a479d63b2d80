package term

// Resize changes the size, clamped to between 2x1 and 1000x500. The main
// screen and its scrollback are wrapped anew, and lose text only past the
// scrollback's limit. The alternate screen is cropped: its program redraws it.
func (t *Terminal) Resize(cols, rows int) {
	cols, rows = clampSize(cols, rows)
	if cols == t.cols && rows == t.rows {
		return
	}
	cur := t.mainCursor()
	next := t.reflow(cols, rows, &cur)
	next.main.saved, next.main.keyboard = t.main.saved.within(cols, rows), t.main.keyboard
	if t.AltScreen() {
		next.main.saved = cur
		t.screen.crop(cols, rows)
		t.screen.saved = t.screen.saved.within(cols, rows)
		t.cur = t.cur.within(cols, rows)
	} else {
		t.screen, t.cur = next.main, cur
	}
	t.main, t.history, t.version = next.main, next.history, next.version
	t.cols, t.rows = cols, rows
	t.margins = margins{0, rows - 1}
	t.mainMargins = t.margins
	t.penID, t.last = unknownStyle, 0
}

func (c cursor) within(cols, rows int) cursor {
	c.x, c.y, c.atEdge = min(c.x, cols-1), min(c.y, rows-1), false
	return c
}

// reflow prints the scrollback and the main screen on a terminal of the new
// size, and moves cur to the same place in the text.
func (t *Terminal) reflow(cols, rows int, cur *cursor) *Terminal {
	next := New(cols, rows)
	next.version = t.version
	lineNumber := func() int { return next.history.pushed + next.cur.y }

	for y := -t.history.len(); y < 0; y++ {
		next.replay(t.history.at(y), false)
	}
	topLine, cursorLine := lineNumber(), 0
	used := max(t.main.usedRows(), cur.y+1)
	for y, r := range t.main.rows[:used] {
		if y == cur.y {
			var before *row
			before, r = r.splitAt(*cur)
			next.replay(t.pack(t.main, before), false)
			if next.cur.atEdge && len(r.trimmed()) > 0 {
				next.wrap()
			}
			cursorLine, cur.x, cur.atEdge = lineNumber(), next.cur.x, next.cur.atEdge
		}
		next.replay(t.pack(t.main, r), y == used-1)
	}
	// A screen that was not full, as after clear, keeps its top row. A full one
	// draws lines back from the scrollback.
	if extra := topLine - next.history.pushed; used < t.rows && extra > 0 {
		next.scrollUp(extra)
	}
	cur.y = max(cursorLine-next.history.pushed, 0)
	return next
}

// splitAt returns the parts of the row before the cursor and from it on.
func (r *row) splitAt(cur cursor) (before, after *row) {
	x := cur.x
	if cur.atEdge {
		x++
	}
	if x < len(r.cells) && r.cells[x].glyph&spacer != 0 {
		x--
	}
	before = &row{cells: make([]cell, x), wrapped: true}
	return before, &row{cells: r.cells[copy(before.cells, r.cells):], wrapped: r.wrapped}
}

// replay prints a line that pack rendered, and ends it unless it is the last.
func (t *Terminal) replay(l line, last bool) {
	t.last = 0
	if l.wrapped {
		_, _ = t.Write(l.data)
		for range l.padding {
			t.put(cell{}, 1)
		}
		return
	}
	_, _ = t.Write(l.data[:l.text])
	if !t.cur.atEdge {
		// Coloured blanks at the end are cut off, not wrapped.
		t.setMode(autowrap, false)
		_, _ = t.Write(l.data[l.text:])
		t.setMode(autowrap, true)
	}
	if !last {
		t.lineFeed()
		t.setColumn(0)
	}
}
