package review

import (
	"crypto/rand"
	"slices"

	"slipway/board"
	"slipway/internal/patch"
	"slipway/tui/dialog"
	"slipway/tui/diff"
)

// Purpose is what a Box is for.
type Purpose int

const (
	Commenting Purpose = iota + 1
	Sending
	Searching
)

// Box is the text that is being typed at the foot of the screen.
type Box struct {
	dialog.TextBox
	For     Purpose
	Comment board.Comment
	// Typed says that the text has changed, and Abandoned that the user knows it is not saved.
	Typed, Abandoned bool
	// Problem is why the text was last refused.
	Problem error
}

// Selecting reports whether a range is being chosen.
func (m *Model) Selecting() bool { return m.mark >= 0 }

// SwitchSelecting begins a range at the cursor, or drops it.
func (m *Model) SwitchSelecting() {
	if m.Selecting() {
		m.mark = -1
	} else if m.OnCode() {
		m.mark = m.cursor
	}
}

func (m *Model) selection() (first, last int) {
	if m.mark < 0 {
		return m.cursor, m.cursor
	}
	return min(m.mark, m.cursor), max(m.mark, m.cursor)
}

// OnCode reports whether there are lines to comment on.
func (m *Model) OnCode() bool {
	first, last := m.selection()
	return len(m.Rows) > 0 && slices.ContainsFunc(m.Rows[first:last+1], func(r diff.Row) bool { return r.Kind == diff.Code })
}

// Comment returns the comment under the cursor, or nil.
func (m *Model) Comment() *board.Comment {
	if len(m.Rows) == 0 || m.Selecting() {
		return nil
	}
	if at := m.Critique.Find(int(m.Rows[m.cursor].Comment), ""); at >= 0 {
		return &m.Critique.Comments[at]
	}
	return nil
}

// Write opens the box on the comment under the cursor, on the draft that the
// chosen lines have, or on a new comment. One that was sent gets a follow-up.
func (m *Model) Write() {
	c := m.Comment()
	if c == nil || !c.Editable() {
		for c != nil && m.cursor > 0 && !m.OnCode() && m.Rows[m.cursor].Kind != diff.Heading {
			m.cursor--
		}
		fresh := m.newComment(c)
		c = &fresh
		if at := slices.IndexFunc(m.Critique.Comments, func(d board.Comment) bool {
			return d.State == board.CommentDraft && d.Where() == c.Where() && d.Old == c.Old
		}); at >= 0 {
			c = &m.Critique.Comments[at]
		}
	}
	m.Box = &Box{TextBox: dialog.NewTextBox("What should change here?", c.Text, false), For: Commenting, Comment: *c}
}

// newComment is on the chosen lines or, following up one whose lines are not in view, on those.
func (m *Model) newComment(after *board.Comment) board.Comment {
	c := board.Comment{Key: rand.Text()}
	if after != nil && (!m.OnCode() || m.Number(m.Rows[m.cursor], after.Old) != after.End) {
		c.Anchor, c.Quote = after.Anchor, after.Quote
		return c
	}
	first, last := m.selection()
	rows := slices.DeleteFunc(slices.Clone(m.Rows[first:last+1]), func(r diff.Row) bool { return r.Kind != diff.Code })
	// A range with added lines is about the new code, and else one with removed lines about the old.
	has := func(kind patch.Kind) bool {
		return slices.ContainsFunc(rows, func(r diff.Row) bool { return m.File().Lines[m.sideOf(r)].Kind == kind })
	}
	c.Old = !has(patch.Added) && (has(patch.Removed) || m.onOld(rows[0]))
	if c.File = m.File().Path; c.Old {
		c.File = m.File().From
	}
	var quoted []string
	for _, row := range rows {
		if l := m.Line(row, c.Old); l != nil {
			quoted, c.End = append(quoted, l.Text), m.Number(row, c.Old)
		}
	}
	c.Line, c.Quote = c.End-len(quoted)+1, patch.Quote(quoted)
	return c
}

// Send opens the box for the note that goes with the comments.
func (m *Model) Send() {
	placeholder := "What should change?"
	if m.Count(board.CommentUnsent) > 0 {
		placeholder = "An overall note, if you have one"
	}
	m.Box = &Box{TextBox: dialog.NewTextBox(placeholder, m.Critique.Note, false), For: Sending}
}

// Ask opens the box for a search.
func (m *Model) Ask() {
	m.Box = &Box{TextBox: dialog.NewTextBox("Text to find", "", true), For: Searching}
}

// CloseBox also ends the selection.
func (m *Model) CloseBox() { m.Box, m.mark = nil, -1 }

// Count returns how many comments are in a state.
func (m *Model) Count(state board.CommentState) int {
	return len(board.Critique{Comments: m.Critique.Comments}.In(state))
}

// Keep shows a comment that the daemon has taken.
func (m *Model) Keep(c board.Comment) {
	if at := m.Critique.Find(c.ID, ""); at >= 0 {
		m.Critique.Comments[at].Text, m.Critique.Comments[at].State = c.Text, c.State
	} else {
		m.Critique.Comments = append(m.Critique.Comments, c)
	}
	m.Touch()
}

// Forget stops showing a comment that the daemon has deleted.
func (m *Model) Forget(c board.Comment) {
	if at := m.Critique.Find(c.ID, c.Key); at >= 0 {
		m.Critique.Comments = slices.Delete(m.Critique.Comments, at, at+1)
		m.Touch()
	}
}
