package tui

import (
	"fmt"
	"reflect"
	"slices"

	"slipway/board"
	"slipway/internal/api"
	"slipway/tui/cards"
	"slipway/tui/dialog"
)

// maxHistory is how many deeds undo can take back.
const maxHistory = 100

// deed is something that the user did on this board.
type deed interface {
	// undo takes it back. Unless sure, it asks first if that could start an
	// agent, or stop one that the deed did not start.
	undo(m *model, sure bool)
}

func (m *model) remember(d deed) {
	m.history = append(m.history[max(len(m.history)-maxHistory+1, 0):], d)
}

// undo takes the last deed off the history. One that the user is asked about goes back on.
func (m *model) undo() { m.forgetLast().undo(m, false) }

func (m *model) forgetLast() deed {
	last := m.history[len(m.history)-1]
	m.history = m.history[:len(m.history)-1]
	return last
}

func (m *model) confirmUndo(d deed, title, consequence string) {
	m.remember(d)
	m.undoing = d
	m.dialogs.Push(dialog.ConfirmUndo(title, consequence))
}

func (m *model) decideUndo(decision dialog.Undo) {
	if n := len(m.history); n > 0 && m.history[n-1] == m.undoing {
		m.forgetLast()
	}
	if !decision.Skip {
		m.undoing.undo(m, true)
	}
}

// deleted is the deletion of a card, and has its column.
type deleted struct {
	card   int
	column board.Column
}

func (m *model) forgetDeleted(id int) {
	m.history = slices.DeleteFunc(m.history, func(d deed) bool { return isDeletion(d, id) })
}

func isDeletion(d deed, id int) bool {
	deletion, ok := d.(deleted)
	return ok && deletion.card == id
}

func (d deleted) undo(m *model, sure bool) {
	// Any other card comes back stopped.
	if d.column == board.Queue && !sure {
		m.confirmUndo(d, fmt.Sprintf("Restore #%d to Queue?", d.card), "There its agent starts as soon as it has its turn.")
		return
	}
	c := change(m, api.Restore, api.CardRef{Card: d.card}, nil)
	c.taken = func() bool { return m.cards.Get(d.card) != nil }
	c.afterwards = func() {
		m.columns.Select(d.card)
		m.say(fmt.Sprintf("Restored #%d.", d.card))
	}
}

// shifted is a move or a reorder.
type shifted struct {
	// back puts the card where it was.
	back api.MoveRequest
	// to is where the user sent it, and merged what it had merged as by then.
	to     board.Column
	merged string
}

// placeOf returns the move that puts a card where it is now.
func (m *model) placeOf(c *api.Card) api.MoveRequest {
	move := api.MoveRequest{Card: c.ID, Column: c.Column, Place: board.Place{Bottom: true}}
	if list, below := m.cards.In(c.Column), m.cards.Row(c)+1; below < len(list) {
		move.Place = board.Place{Above: list[below].ID}
	}
	return move
}

func (s shifted) undo(m *model, sure bool) {
	id, from := s.back.Card, s.back.Column
	c, reorder := m.cards.Get(id), from == s.to
	question := fmt.Sprintf("Move #%d back to %s?", id, from.Title())
	switch {
	case c == nil:
		m.say(fmt.Sprintf("Cannot undo the move of #%d: it has left the board.", id))
	case c.Merged != "" && c.Merged != s.merged:
		m.say(fmt.Sprintf("Cannot undo the move of #%d: it has merged since.", id))
	case reorder && c.Column != from:
		m.say(fmt.Sprintf("Cannot undo the reorder of #%d: it has left %s.", id, from.Title()))
	case !sure && c.Column != from && startsAgent(from):
		m.confirmUndo(s, question, "That sets its agent to work again.")
	case !sure && c.Column != from && c.Column != s.to:
		m.confirmUndo(s, question, "It has gone on to "+c.Column.Title()+" since. Any run stops, and its work is kept.")
	default:
		m.sendMove(s.back, func(c api.Card) {
			m.columns.Select(id)
			switch {
			case reorder:
				m.say(fmt.Sprintf("Undid the reorder of #%d.", id))
			case c.Waiting == board.ReasonStopped:
				m.say(fmt.Sprintf("Undid the move: #%d is back in %s, stopped.", id, from.Title()))
			default:
				m.say(fmt.Sprintf("Undid the move: #%d is back in %s.", id, from.Title()))
			}
		})
	}
}

// edited has the fields of an edit as they were before it, and as it left them.
type edited struct{ back, left api.EditRequest }

// sameFields returns a card's values for the fields that an edit sets.
func sameFields(e api.EditRequest, d api.Detail) api.EditRequest {
	return api.EditRequest{
		Card: e.Card, Title: ifSet(e.Title, d.Title), Body: ifSet(e.Body, d.Body), Spec: ifSet(e.Spec, d.Spec), Plan: ifSet(e.Plan, d.Plan),
		Choices: ifSet(e.Choices, d.Own.Choices), Workflow: ifSet(e.Workflow, d.Own.Workflow), Agent: ifSet(e.Agent, d.Own.Agent),
		After: ifSet(e.After, append([]int{}, d.Own.After...)),
	}
}

func ifSet[T any](field *T, value T) *T {
	if field == nil {
		return nil
	}
	return &value
}

func (e edited) undo(m *model, sure bool) {
	id := e.back.Card
	ask(m, api.Show, api.CardRef{Card: id}, func(d api.Detail) {
		switch {
		case !reflect.DeepEqual(sameFields(e.left, d), e.left):
			m.say(fmt.Sprintf("Cannot undo the edit of #%d: it has changed since.", id))
		case !sure && e.back.Workflow != nil && cards.Begun(&d.Card):
			m.confirmUndo(e, fmt.Sprintf("Undo the edit of #%d?", id), "It then starts its earlier workflow from the top.")
		case !sure && d.Column == board.Queue && (e.back.After != nil || e.back.Agent != nil):
			m.confirmUndo(e, fmt.Sprintf("Undo the edit of #%d?", id), "It is in Queue, and may then have nothing left to wait for.")
		default:
			change(m, api.Edit, e.back, func(api.Card) {
				m.columns.Select(id)
				m.say(fmt.Sprintf("Undid the edit of #%d.", id))
			})
		}
	})
}

// approved cannot be taken back. It is in the history so that an undo meant for
// it does not take back something older.
type approved struct{ card int }

// rememberApproval also forgets the edits of the card's texts, which an agent now works from.
func (m *model) rememberApproval(id int) {
	m.history = slices.DeleteFunc(m.history, func(d deed) bool {
		e, ok := d.(edited)
		return ok && e.back.Card == id && (e.back.Spec != nil || e.back.Plan != nil)
	})
	m.remember(approved{id})
}

func (a approved) undo(m *model, _ bool) {
	m.say(fmt.Sprintf("Cannot undo the approval of #%d. To stop it, select it and press %s.", a.card, m.key("to_human_review")))
}
