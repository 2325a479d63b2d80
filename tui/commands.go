package tui

import (
	"fmt"
	"slices"

	"slipway/board"
	"slipway/internal/api"
	"slipway/tui/dialog"
	"slipway/tui/panel"
)

// carryOut does what the user decided in a dialog.
func (m *model) carryOut(from dialog.Dialog, action dialog.Action) {
	if action == nil || m.carryOutForPage(from, action) {
		return
	}
	editor, _ := from.(dialog.Editor)
	closeEditor := func(api.Card) { m.dialogs.Remove(editor) }
	switch a := action.(type) {
	case dialog.Create:
		change(m, api.Create, api.CreateRequest(a), func(c api.Card) { m.created(editor, c) }).refused = editor.Refused
		return
	case dialog.Edit:
		change(m, api.Edit, api.EditRequest(a), closeEditor).refused = editor.Refused
		return
	case dialog.Revise:
		change(m, api.Revise, api.TextRequest(a), closeEditor).refused = editor.Refused
		return
	case dialog.Answer:
		change(m, api.Answer, api.TextRequest(a), closeEditor).refused = editor.Refused
		return
	case dialog.Move:
		m.move(api.MoveRequest(a))
	case dialog.Merge:
		m.stopAndMerge(a.Card)
	case dialog.Delete:
		m.remove(api.RemoveRequest(a))
	case dialog.Trust:
		m.trust(a)
	}
	m.dialogs.Remove(from)
}

func (m *model) capture() { m.dialogs.Push(dialog.NewCapture()) }

func (m *model) created(editor dialog.Editor, c api.Card) {
	m.columns.Select(c.ID)
	if capture, ok := editor.(*dialog.Capture); ok {
		capture.Added(c)
	} else {
		m.dialogs.Remove(editor)
	}
}

func (m *model) edit(c *api.Card) {
	ask(m, api.Show, api.CardRef{Card: c.ID}, func(d api.Detail) {
		if form, err := dialog.EditCard(d); err != nil {
			m.fail(err)
		} else {
			m.dialogs.Push(form)
		}
	})
}

func (m *model) move(move api.MoveRequest) {
	before := m.cards.Get(move.Card)
	change(m, api.Move, move, func(api.Card) {
		switch {
		case before == nil || before.Column == move.Column:
		case move.Column == board.Brainstorm:
			m.say(fmt.Sprintf("#%d is parked. Brainstorm starts no agent for now.", move.Card))
		case move.Column == board.Queue || move.Column == board.InProgress:
			m.popups.trust.declined = nil
		}
	}).refused = func(err error) {
		switch c, code := m.cards.Get(move.Card), api.CodeOf(err); {
		case c != nil && code == api.CodeNeedsChanges:
			m.dialogs.Push(dialog.Reply(c))
		case c != nil && code == api.CodeUnmerged:
			m.interject(dialog.MergeOrKeep(c, m.cards.Project.Base, move, err))
		default:
			m.fail(err)
		}
	}
}

// reorder moves a card one place down its column, or with -1 up.
func (m *model) reorder(c *api.Card, step int) {
	list, row := m.cards.In(c.Column), m.cards.Row(c)+step
	if row < 0 || row >= len(list) {
		return
	}
	place := board.Place{Bottom: true}
	if below := row + max(step, 0); below < len(list) {
		place = board.Place{Above: list[below].ID}
	}
	m.move(api.MoveRequest{Card: c.ID, Column: c.Column, Place: place})
}

func (m *model) drop() {
	if move, moved := m.columns.Drop(); moved {
		m.move(move)
	}
}

func (m *model) stopAndMerge(id int) {
	if c := m.cards.Get(id); c == nil || c.Column != board.InProgress {
		m.merge(id)
		return
	}
	change(m, api.Move, api.MoveRequest{Card: id, Column: board.HumanReview}, func(api.Card) { m.merge(id) })
}

func (m *model) merge(id int) {
	before := m.cards.Get(id)
	c := change(m, api.Merge, api.MergeRequest{Card: id}, func(api.Card) {
		m.say(fmt.Sprintf("Merged #%d into %s.", id, m.cards.Project.Base))
	})
	c.long, c.taken = true, func() bool {
		now := m.cards.Get(id)
		return now == nil || before == nil || now.Column != before.Column
	}
}

func (m *model) remove(request api.RemoveRequest) {
	id := request.Card
	card := m.cards.Get(id)
	if card == nil {
		return
	}
	m.forgetDeleted(id)
	m.deleted = append(m.deleted, id)
	c := change(m, api.Remove, request, nil)
	m.say(fmt.Sprintf("Deleting #%d…", id))
	// Without a branch there is nothing for git to do, and the next key can wait
	// for the selection to move on.
	c.long, c.taken = card.Branch != "", func() bool { return m.cards.Get(id) == nil }
	c.afterwards = func() { m.say(fmt.Sprintf("Deleted #%d. Press u to bring it back.", id)) }
	c.refused = func(err error) {
		m.forgetDeleted(id)
		m.status = status{}
		if api.CodeOf(err) == api.CodeUnmerged {
			m.interject(dialog.ConfirmDelete(card, err))
		} else {
			m.fail(err)
		}
	}
}

func (m *model) forgetDeleted(id int) {
	m.deleted = slices.DeleteFunc(m.deleted, func(other int) bool { return other == id })
}

func (m *model) undo() {
	id := m.deleted[len(m.deleted)-1]
	m.forgetDeleted(id)
	c := change(m, api.Restore, api.CardRef{Card: id}, nil)
	c.taken = func() bool { return m.cards.Get(id) != nil }
	c.afterwards = func() {
		m.columns.Select(id)
		m.say(fmt.Sprintf("Restored #%d.", id))
	}
}

func (m *model) openPanel(tab panel.Tab) {
	if !m.opened {
		m.opened, m.pickedBefore = true, m.panel.Picked
	}
	if tab != panel.Auto {
		m.panel.Picked = tab
	}
}

func (m *model) closePanel() { m.opened, m.panel.Picked = false, m.pickedBefore }

func (m *model) attach(c *api.Card, full bool) {
	m.attached = &attachment{card: c, full: full}
	m.do(m.attached.open(m.ctx, m.client, m.size))
	m.attached.mirror.Inherit(m.panel.Mirror())
	m.panel.Rest()
}

func (m *model) detach() {
	m.detached, m.attached = m.attached.mirror, nil
	m.detached.Close()
	// The rest of a message that was being typed must not become an answer.
	m.popups.lastKey = m.now()
	if grants := m.cards.Project.Untrusted; api.CodeOf(m.detached.Err) == api.CodeUntrusted && len(grants) > 0 {
		m.interject(dialog.AskTrust(grants))
	}
}
