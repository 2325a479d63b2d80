package term

// blank is what erasing leaves: an empty cell in the pen's background colour.
func (t *Terminal) blank() cell {
	if t.cur.pen.bg == 0 {
		return cell{}
	}
	return cell{style: t.screen.styleID(style{bg: t.cur.pen.bg})}
}

// eraseRows blanks the rows [from, to).
func (t *Terminal) eraseRows(from, to int) {
	blank := t.blank()
	for y := from; y < to; y++ {
		t.screen.fill(y, 0, t.cols, blank)
	}
}

// alignmentTest is DECALN.
func (t *Terminal) alignmentTest() {
	for y := range t.rows {
		t.screen.fill(y, 0, t.cols, cell{glyph: 'E'})
	}
	t.top, t.bottom = 0, t.rows-1
	t.moveTo(0, 0)
}

func (t *Terminal) eraseInLine(which int) {
	switch which {
	case 0:
		// At the edge the cursor is past the last character, which must stay:
		// grep and gcc send this after every coloured word.
		if !t.cur.atEdge {
			t.screen.fill(t.cur.y, t.cur.x, t.cols, t.blank())
		}
	case 1:
		t.screen.fill(t.cur.y, 0, t.cur.x+1, t.blank())
	case 2:
		t.eraseRows(t.cur.y, t.cur.y+1)
	}
}

func (t *Terminal) eraseInDisplay(which int) {
	switch which {
	case 0:
		t.eraseInLine(0)
		t.eraseRows(t.cur.y+1, t.rows)
	case 1:
		t.eraseRows(0, t.cur.y)
		t.eraseInLine(1)
	case 2:
		t.eraseRows(0, t.rows)
	case 3:
		if !t.AltScreen() {
			t.history = history{}
		}
	}
	// What is drawn on a cleared screen does not continue the line above it.
	if !t.AltScreen() && len(t.main.rows[0].trimmed()) == 0 {
		t.history.endLine()
	}
}

func (t *Terminal) lineFeed() {
	t.cur.atEdge = false
	switch {
	case t.cur.y == t.bottom:
		t.scrollUp(1)
	case t.cur.y < t.rows-1:
		t.cur.y++
	}
}

func (t *Terminal) reverseLineFeed() {
	if t.cur.y == t.top {
		t.cur.atEdge = false
		t.pushDown(t.top, 1)
	} else {
		t.moveRows(-1)
	}
}

// scrollUp scrolls the region. Rows that leave the top of the main screen go
// to the scrollback.
func (t *Terminal) scrollUp(n int) {
	if t.top == 0 && !t.AltScreen() {
		for _, r := range t.main.rows[:min(n, t.bottom+1)] {
			t.history.push(t.pack(t.main, r))
		}
	}
	t.pullUp(t.top, n)
}

// pullUp removes n rows at y and adds blank ones at the bottom margin.
func (t *Terminal) pullUp(y, n int) {
	rows := t.screen.rows[y : t.bottom+1]
	n = min(n, len(rows))
	rotate(rows, n)
	t.eraseRows(t.bottom+1-n, t.bottom+1)
	t.endLineAbove(y)
}

// pushDown adds n blank rows at y and drops those that pass the bottom margin.
func (t *Terminal) pushDown(y, n int) {
	rows := t.screen.rows[y : t.bottom+1]
	n = min(n, len(rows))
	rotate(rows, len(rows)-n)
	t.eraseRows(y, y+n)
	t.endLineAbove(y)
	t.endLineAbove(t.bottom + 1)
}

// endLineAbove records that row y no longer continues the row above it.
func (t *Terminal) endLineAbove(y int) {
	if y > 0 {
		t.screen.rows[y-1].wrapped = false
	}
}

// shiftLines inserts or deletes lines at the cursor, if it is in the region.
func (t *Terminal) shiftLines(shift func(y, n int), n int) {
	if t.cur.y >= t.top && t.cur.y <= t.bottom {
		shift(t.cur.y, n)
		t.setColumn(0)
	}
}
