// Package columns is the board's six columns: the selection, the card being
// carried, and their drawing.
package columns

import (
	"slices"

	"slipway/board"
	"slipway/internal/api"
	"slipway/tui/cards"
)

const count = 6

// newIdea is the row of "+ new idea", above the first card of Ideas.
const newIdea = -1

type spot struct{ column, row int }

// state is all that decides the drawing, besides the cards and the size.
type state struct {
	// id is the selected card, or 0 on "+ new idea".
	id int
	// at is where it is shown, which while carrying is where it would drop.
	at       spot
	carrying bool
	// tops are the first rows in view.
	tops [count]int
	// left is the first column in view.
	left int
	// roaming says that the wheel may have taken the selection out of view.
	roaming bool
	// listed shows one table instead of the columns, from its row listTop.
	listed  bool
	listTop int
}

// Model is the columns of one board.
type Model struct {
	cards *cards.Set
	names []board.Column
	state
	drawn drawing
}

// New selects the card most likely to be wanted.
func New(set *cards.Set) *Model {
	m := &Model{cards: set, names: board.Columns()}
	m.goTo(0, newIdea)
	for _, column := range []board.Column{board.HumanReview, board.InProgress, board.Ideas, board.Queue} {
		if list := set.In(column); len(list) > 0 {
			m.Select(list[0].ID)
			break
		}
	}
	return m
}

// Selected returns the selected card, or nil on "+ new idea".
func (m *Model) Selected() *api.Card { return m.cards.Get(m.id) }

// Select selects a card, if it is on the board, and clears a filter that hides it.
func (m *Model) Select(id int) {
	if c := m.cards.Get(id); c != nil {
		if !m.cards.Shows(c) {
			m.cards.SetFilter("")
		}
		m.id, m.carrying, m.roaming = id, false, false
		m.Follow()
	}
}

// Follow keeps the selection on its card after the cards have changed, or else
// moves it to a neighbour.
func (m *Model) Follow() {
	switch c := m.Selected(); {
	case m.id == 0:
	case c == nil || !m.cards.Shows(c):
		m.carrying = false
		for len(m.list(m.at.column)) == 0 && m.at.column > 0 {
			m.at.column--
		}
		m.goTo(m.at.column, max(m.at.row, 0))
	case m.carrying:
		m.at.row = min(m.at.row, len(m.others(m.at.column)))
	default:
		m.at = m.home(c)
	}
}

// Filter hides the cards that do not match a text. If the selected one is among
// them, the selection goes to the first that is left.
func (m *Model) Filter(text string) {
	m.cards.SetFilter(text)
	m.tops, m.listTop, m.roaming = [count]int{}, 0, false
	if c := m.Selected(); c != nil && m.cards.Shows(c) {
		m.Follow()
		return
	}
	m.goTo(max(slices.IndexFunc(m.names, func(name board.Column) bool { return len(m.cards.Shown(name)) > 0 }), 0), 0)
}

func (m *Model) home(c *api.Card) spot {
	return spot{slices.Index(m.names, c.Column), m.cards.ShownRow(c)}
}

// list returns a column as it is shown.
func (m *Model) list(column int) []*api.Card {
	switch {
	case !m.carrying:
		return m.cards.Shown(m.names[column])
	case column == m.at.column:
		return slices.Insert(m.others(column), m.at.row, m.Selected())
	}
	return m.others(column)
}

// others returns a copy of a column without the selected card.
func (m *Model) others(column int) []*api.Card {
	return slices.DeleteFunc(slices.Clone(m.cards.Shown(m.names[column])), func(c *api.Card) bool { return c.ID == m.id })
}

// goTo selects the nearest row of a column, which must be Ideas or hold a card.
func (m *Model) goTo(column, row int) {
	list := m.list(column)
	first := 0
	if column == 0 {
		first = newIdea
	}
	m.at, m.id, m.roaming = spot{column, max(min(row, len(list)-1), first)}, 0, false
	if m.at.row != newIdea {
		m.id = list[m.at.row].ID
	}
}

// Down moves the selection, or the carried card, by a number of rows.
func (m *Model) Down(rows int) {
	row := m.at.row + rows
	switch {
	case m.carrying:
		m.at.row, m.roaming = max(min(row, len(m.others(m.at.column))), 0), false
	case m.listed:
		m.downList(rows)
	case rows < -1:
		// A jump stops at the first card.
		m.goTo(m.at.column, max(row, 0))
	default:
		m.goTo(m.at.column, row)
	}
}

// Page is how many cards of the selected column are in view.
func (m *Model) Page() int {
	if m.listed {
		return max(m.drawn.height-listHeadingRows, 2)
	}
	return max(m.drawn.shown[m.at.column], 2)
}

// Across moves one step to the right or left. The selection skips empty columns;
// a carried card goes to the usual place in each.
func (m *Model) Across(step int) {
	for column := m.at.column + step; column >= 0 && column < count; column += step {
		if m.carrying {
			m.carryTo(column)
			return
		}
		if column == 0 || len(m.list(column)) > 0 {
			row := 0
			if !m.listed {
				row = m.tops[column] + max(m.at.row-m.tops[m.at.column], 0)
			}
			m.goTo(column, row)
			return
		}
	}
}

func (m *Model) carryTo(column int) {
	m.roaming = false
	switch home := m.home(m.Selected()); {
	case column == home.column:
		m.at = home
	case m.names[column] == board.Ideas || m.names[column] == board.Done:
		m.at = spot{column, 0}
	default:
		m.at = spot{column, len(m.others(column))}
	}
}

// Carrying reports whether a card has been picked up.
func (m *Model) Carrying() bool { return m.carrying }

// PickUp starts to carry the selected card.
func (m *Model) PickUp() { m.carrying = m.id != 0 }

// PutBack ends a carry.
func (m *Model) PutBack() { m.Select(m.id) }

// Over is the column that the carried card is over.
func (m *Model) Over() board.Column { return m.names[m.at.column] }

// Drop ends a carry, and returns the move that it asks for, if any.
func (m *Model) Drop() (api.MoveRequest, bool) {
	defer m.PutBack()
	move := api.MoveRequest{Card: m.id, Column: m.Over(), Place: board.Place{Bottom: true}}
	if others := m.others(m.at.column); m.at.row < len(others) {
		move.Place = board.Place{Above: others[m.at.row].ID}
	}
	return move, m.at != m.home(m.Selected())
}
