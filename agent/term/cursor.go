package term

// cursor is everything that DECSC saves.
type cursor struct {
	x, y        int
	atEdge      bool // the last column was just written; the next character wraps
	origin      bool // DECOM: rows count from the top margin
	charset     uint8
	lineDrawing [2]bool // for G0 and G1
	pen         style
}

func (t *Terminal) setColumn(x int) {
	t.cur.x, t.cur.atEdge = clamp(x, 0, t.cols-1), false
}

// moveTo goes to a position that the program gave, minding origin mode.
func (t *Terminal) moveTo(x, y int) {
	t.setColumn(x)
	if t.cur.origin {
		t.cur.y = min(t.top+y, t.bottom)
	} else {
		t.cur.y = min(y, t.rows-1)
	}
}

// moveRows goes down by n, or up if n is negative, and stops at a margin.
func (t *Terminal) moveRows(n int) {
	first, last := 0, t.rows-1
	if t.cur.y >= t.top {
		first = t.top
	}
	if t.cur.y <= t.bottom {
		last = t.bottom
	}
	t.cur.y, t.cur.atEdge = clamp(t.cur.y+n, first, last), false
}

func (t *Terminal) saveCursor() { t.screen.saved = t.cur }

// restoreCursor leaves the link alone, since no terminal saves it.
func (t *Terminal) restoreCursor() {
	link := t.cur.pen.link
	t.cur = t.screen.saved
	t.cur.pen.link, t.cur.atEdge = link, false
	t.penID = unknownStyle
}

// margins are the first and last rows of the scroll region.
type margins struct{ top, bottom int }

// setMargins takes rows counted from 1; a bottom of 0 is the last row.
func (t *Terminal) setMargins(top, bottom int) {
	if bottom == 0 || bottom > t.rows {
		bottom = t.rows
	}
	if top < bottom {
		t.top, t.bottom = top-1, bottom-1
		t.moveTo(0, 0)
	}
}

// tabStops has a bit for each possible column, so a resize needs no change.
type tabStops [maxCols/8 + 1]uint8

func defaultTabs() (stops tabStops) {
	for i := range stops {
		stops[i] = 1
	}
	return stops
}

func (s *tabStops) at(x int) bool { return s[x/8]&(1<<(x%8)) != 0 }

func (s *tabStops) set(x int, on bool) {
	s[x/8] &^= 1 << (x % 8)
	if on {
		s[x/8] |= 1 << (x % 8)
	}
}

// tab moves by n tab stops in the direction of step.
func (t *Terminal) tab(n, step int) {
	for x := t.cur.x + step; n > 0 && x >= 0 && x < t.cols; x += step {
		t.setColumn(x)
		if t.tabs.at(x) {
			n--
		}
	}
}

func (t *Terminal) clearTabs(which int) {
	switch which {
	case 0:
		t.tabs.set(t.cur.x, false)
	case 3:
		t.tabs = tabStops{}
	}
}
