// Package scrollback shows the text of a run, with a cursor, a search and a
// selection. It does no I/O.
package scrollback

import (
	"strings"
	"unicode"

	"slipway/tui/look"
	"slipway/tui/paint"
)

// Unit is what a selection is made of.
type Unit int

const (
	// Nothing is selected.
	Nothing Unit = iota
	Characters
	Lines
)

// Model is a view of one text.
type Model struct {
	text        text
	top, height int
	// cursor, anchor and origin are places. goal is the column that the cursor
	// keeps to as it goes up and down.
	cursor, goal int
	unit         Unit
	anchor       int

	query   string
	matches []span
	origin  int
}

// New returns a view with no text.
func New(width, height int) *Model {
	return &Model{text: layOut("", width), height: max(height, 1)}
}

// Show replaces the text and goes to its end. The search stays.
func (m *Model) Show(styled string) {
	m.text = layOut(styled, m.text.width)
	m.unit, m.matches = Nothing, find(m.text.plain, m.query)
	m.goTo(m.text.rows[len(m.text.rows)-1].from)
	m.origin = m.cursor
}

// Resize wraps the text anew, and keeps the cursor on its character.
func (m *Model) Resize(width, height int) {
	if height = max(height, 1); width == m.text.width && height == m.height {
		return
	}
	above := m.text.rowOf(m.cursor) - m.top
	if width != m.text.width {
		m.text = layOut(m.text.styled, width)
	}
	m.height, m.top = height, m.text.rowOf(m.cursor)-above
	m.goTo(m.cursor)
}

func (m *Model) setTop(top int) { m.top = max(min(top, len(m.text.rows)-m.height), 0) }

// goTo moves the cursor, and the view as little as will show it.
func (m *Model) goTo(at int) {
	y := m.text.rowOf(at)
	m.cursor, m.goal = at, m.text.column(at)
	m.setTop(min(max(m.top, y-m.height+1), y))
}

// jumpTo is goTo that puts a place out of sight in the middle of the view.
func (m *Model) jumpTo(at int) {
	if y := m.text.rowOf(at); y < m.top || y >= m.top+m.height-1 {
		m.setTop(y - m.height/2)
	}
	m.goTo(at)
}

// Down moves the cursor by rows, up if negative.
func (m *Model) Down(rows int) {
	goal := m.goal
	m.goTo(m.text.placeAt(goal, m.text.rowOf(m.cursor)+rows))
	m.goal = goal
}

// Scroll moves the view by rows, and the cursor with it.
func (m *Model) Scroll(rows int) {
	m.setTop(m.top + rows)
	m.Down(rows)
}

// Page moves by a number of half pages.
func (m *Model) Page(halves int) { m.Scroll(halves * max(m.height-1, 2) / 2) }

// Across moves the cursor to the next character, or with -1 the one before.
func (m *Model) Across(step int) {
	t := &m.text
	y := t.rowOf(m.cursor)
	switch r := t.rows[y]; {
	case step < 0 && m.cursor > r.from:
		m.goTo(t.placeAt(t.column(m.cursor)-1, y))
	case step < 0 && y > 0:
		m.goTo(t.placeAt(t.width, y-1))
	case step > 0 && t.after(m.cursor) < r.to:
		m.goTo(t.after(m.cursor))
	case step > 0 && y+1 < len(t.rows):
		m.goTo(t.rows[y+1].from)
	}
}

// Word moves the cursor to the start of the next word, or with -1 the one before.
func (m *Model) Word(step int) {
	plain := m.text.plain
	if step < 0 {
		m.goTo(len(strings.TrimRightFunc(strings.TrimRightFunc(plain[:m.cursor], unicode.IsSpace), inWord)))
	} else if rest := strings.TrimLeftFunc(strings.TrimLeftFunc(plain[m.cursor:], inWord), unicode.IsSpace); rest != "" {
		m.goTo(len(plain) - len(rest))
	}
}

func inWord(r rune) bool { return !unicode.IsSpace(r) }

// Edge moves the cursor to the end of its line, or with -1 the start.
func (m *Model) Edge(step int) {
	if line := m.text.line(m.cursor); step < 0 {
		m.goTo(line.from)
	} else {
		m.goTo(m.text.placeAt(m.text.width, m.text.rowOf(line.to)))
	}
}

// Point puts the cursor in a cell of the view. One beyond its edge scrolls.
func (m *Model) Point(x, y int) { m.goTo(m.text.placeAt(x, m.top+y)) }

// Selecting returns the unit of the selection.
func (m *Model) Selecting() Unit { return m.unit }

// Select begins a selection at the cursor, changes its unit, or ends it.
func (m *Model) Select(unit Unit) {
	if m.unit == Nothing {
		m.anchor = m.cursor
	}
	m.unit = unit
}

func (m *Model) selection() span {
	from, to := min(m.anchor, m.cursor), max(m.anchor, m.cursor)
	switch m.unit {
	case Characters:
		return span{from, m.text.after(to)}
	case Lines:
		return span{m.text.line(from).from, m.text.line(to).to + 1}
	}
	return span{}
}

// Selected returns the selection as plain text, or without one the cursor's line.
// It has no final newline, which would run a pasted command.
func (m *Model) Selected() string {
	s := m.selection()
	if m.unit == Nothing {
		s = m.text.line(m.cursor)
	}
	return strings.TrimRight(m.text.plain[s.from:s.to], "\n")
}

// Place returns the cursor's row, from 1, and the number of rows.
func (m *Model) Place() (row, rows int) { return m.text.rowOf(m.cursor) + 1, len(m.text.rows) }

// View returns the rows in view, and the cursor among them.
func (m *Model) View() ([]string, paint.Cursor) {
	selection := m.selection()
	next := m.matchFrom(m.text.rows[m.top].from)
	mark := func(at int) look.Style {
		for next < len(m.matches) && m.matches[next].to <= at {
			next++
		}
		switch {
		case selection.has(at):
			return look.Reverse
		case next == len(m.matches) || !m.matches[next].has(at):
			return look.Plain
		case m.matches[next].has(m.cursor):
			return look.Reverse + look.Attention + look.Bold
		}
		return look.Underline + look.Attention + look.Bold
	}
	lines := make([]string, m.height)
	for y := range min(m.height, len(m.text.rows)-m.top) {
		lines[y] = m.text.draw(m.top+y, mark)
	}
	return lines, paint.Cursor{X: min(m.text.column(m.cursor), m.text.width-1), Y: m.text.rowOf(m.cursor) - m.top, Visible: true}
}
