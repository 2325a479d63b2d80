package columns

import (
	"slices"

	"slipway/internal/api"
)

// hitAt returns what is drawn at a cell.
func (m *Model) hitAt(x, y int) (hit, bool) {
	for _, h := range m.drawn.hits {
		if (m.listed || h.column == m.drawn.columnAt(x)) && y >= h.top && y < h.bottom {
			return h, true
		}
	}
	return hit{}, false
}

// Click selects what is drawn at a cell, and reports whether that was selected
// already. On a mark of hidden columns, it goes towards them.
func (m *Model) Click(x, y int) (again bool) {
	h, ok := m.hitAt(x, y)
	if !ok {
		if y < headingRows {
			m.Slide(m.sideEdge(x))
		}
		return false
	}
	again = h.id == m.id
	if h.id == 0 {
		m.goTo(0, newIdea)
	}
	m.Select(h.id)
	return again
}

// OnSelected reports whether the selected card is drawn at a cell.
func (m *Model) OnSelected(x, y int) bool {
	h, ok := m.hitAt(x, y)
	return ok && h.id == m.id
}

// Wheel scrolls the column at x by a number of cards.
func (m *Model) Wheel(x, rows int) {
	if m.listed {
		m.listTop, m.roaming = max(m.listTop+rows, 0), true
		return
	}
	column := m.drawn.columnAt(x)
	m.tops[column] = max(m.tops[column]+rows, 0)
	m.roaming = m.roaming || column == m.at.column
}

// Slide scrolls sideways, if some columns are out of view.
func (m *Model) Slide(step int) {
	if left := m.left + step; step != 0 && left >= 0 && left+across(m.drawn.width) <= count && !m.carrying {
		m.left, m.roaming = left, true
	}
}

// DragTo puts the carried card under the pointer, and reports whether that is at
// an edge, where Nudge may scroll.
func (m *Model) DragTo(x, y int) (atEdge bool) {
	if m.listed {
		m.dragInList(x, y)
	} else {
		m.dragInColumn(m.drawn.columnAt(x), y)
	}
	return m.edge(y) != 0 || m.sideEdge(x) != 0
}

func (m *Model) dragInColumn(column, y int) {
	others, held := m.others(column), hit{column: -1, bottom: 1}
	if at := slices.IndexFunc(m.drawn.hits, func(h hit) bool { return h.id == m.id }); at >= 0 {
		held = m.drawn.hits[at]
	}
	row, height := -1, held.bottom-held.top
	for _, h := range m.drawn.hits {
		if h.column != column || h.id == 0 || h.id == m.id {
			continue
		}
		at := slices.IndexFunc(others, func(c *api.Card) bool { return c.ID == h.id })
		// It passes a card only where it would then be under the pointer, or it would flicker.
		passedFrom := min(h.bottom, h.top+height)
		if held.column == column && held.top < h.top {
			passedFrom = max(h.top, h.bottom-height)
		}
		if y >= passedFrom {
			row = at + 1
		} else if row < 0 {
			row = at
		}
	}
	if row >= 0 {
		m.at, m.roaming = spot{column, row}, false
	} else if column != m.at.column {
		m.carryTo(column)
	}
}

func (m *Model) dragInList(x, y int) {
	h, ok := m.hitAt(x, y)
	c := m.cards.Get(h.id)
	if !ok || c == nil || h.id == m.id {
		return
	}
	to := spot{column: slices.Index(m.names, c.Column)}
	to.row = slices.Index(m.others(to.column), c)
	if to.column > m.at.column || to.column == m.at.column && to.row >= m.at.row {
		to.row++
	}
	m.at, m.roaming = spot{to.column, max(to.row, 0)}, false
}

// edge is -1 above the cards, 1 from their last line down, and otherwise 0.
func (m *Model) edge(y int) int {
	switch {
	case y < listHeadingRows, y < headingRows && !m.listed:
		return -1
	case y >= m.drawn.height-1:
		return 1
	}
	return 0
}

// sideEdge is -1 or 1 at a side beyond which there are columns, and otherwise 0.
func (m *Model) sideEdge(x int) int {
	const margin = 2
	switch {
	case m.listed:
	case x < margin && m.left > 0:
		return -1
	case x >= m.drawn.width-margin && m.left+across(m.drawn.width) < count:
		return 1
	}
	return 0
}

// Nudge carries the card one step past the edge that the pointer is at, and reports whether it moved.
func (m *Model) Nudge(x, y int) bool {
	before := m.at
	if step := m.sideEdge(x); step != 0 {
		m.Across(step)
	} else {
		m.Down(m.edge(y))
	}
	return m.at != before
}
