package tui

import (
	"strings"
	"testing"

	"slipway/board"
	"slipway/internal/api"
)

func retitled(card int, title string) string {
	return words("edit", api.EditRequest{Card: card, Title: &title})
}

func TestUndo(t *testing.T) {
	usual, above := board.Place{}, func(id int) board.Place { return board.Place{Above: id} }
	for _, c := range []struct {
		name string
		card int
		keys string
		want []string
	}{
		{"a move", 20, "3u", []string{moved(20, board.Queue, usual), moved(20, board.Ideas, above(19))}},
		{"a reorder", 21, "Ju", []string{moved(21, board.Ideas, above(19)), moved(21, board.Ideas, above(20))}},
		{"an edit", 21, "e!" + ctrlS + "u", []string{retitled(21, "Webhooks!"), retitled(21, "Webhooks")}},
		{"the latest first, and each once", 21, "e!" + ctrlS + "6uuu", []string{
			retitled(21, "Webhooks!"), moved(21, board.Done, usual), moved(21, board.Ideas, above(20)), retitled(21, "Webhooks"),
		}},
		{"it asks before it starts an agent", 11, "1u" + esc, []string{moved(11, board.Ideas, usual)}},
		{"and then does", 11, "1u" + esc + "uyu", []string{moved(11, board.Ideas, usual), moved(11, board.Queue, above(12))}},
		{"or skips to the one before", 11, "e!" + ctrlS + "1usu", []string{retitled(11, "Search!"), moved(11, board.Ideas, usual), retitled(11, "Search")}},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := atShop(t)
			u.picks(c.card)
			u.types(c.keys)
			u.sent(c.want...)
		})
	}
}

func TestUndoLeavesWhatHasChangedSince(t *testing.T) {
	for _, c := range []struct {
		keys, sign string
		since      func(*api.Card)
	}{
		{"e!" + ctrlS, "it has changed since", func(c *api.Card) { c.Title = "Theirs" }},
		{"3", "it has merged since", func(c *api.Card) { c.Column, c.Merged = board.Done, "abc" }},
		{"3", "gone on to In Progress", func(c *api.Card) { c.Column = board.InProgress }},
		{"3", "it has left the board", func(c *api.Card) { c.Trashed = true }},
	} {
		u := atShop(t)
		u.picks(21)
		u.types(c.keys)
		u.idle()
		before, revision := u.recorded(&u.daemon.log), u.daemon.edit(21, c.since).Revision
		u.until("the change", func() bool { now := u.cards.Get(21); return now == nil || now.Revision == revision })
		u.types("u")
		u.sees(c.sign)
		u.sent(before...)
	}
}

func TestUndoAfterAnApprovalKeepsTheApprovedText(t *testing.T) {
	u := atDocument(t, specWaits)
	editsWith(t, appendLine)
	u.types(enter + "e")
	u.sees("Mine.")
	u.waits(pause)
	u.types("yu")
	u.sees("Cannot undo the approval")
	u.types("u")
	u.sees("nothing to undo")
	text := someSpec + "Mine.\n"
	u.sent(words("edit", api.EditRequest{Card: specWaits, Spec: &text}), approval(specWaits, text))
}

func TestTheFormSendsItsChoices(t *testing.T) {
	u := living(t, anIdea)
	const left = "\x1b[D"
	u.types("NT" + tab + tab + left + down + " " + down + down + " " + down + left + down + enter + "tdd" + enter + down + enter + "csv" + enter + ctrlR)
	u.sent(words("create", api.CreateRequest{
		Title: "T", Column: board.Queue, Workflow: "direct", Agent: "codex", After: []int{triaged},
		Choices: board.Choices{Plan: "skip", Tier: board.Light, Skills: []string{"tdd"}},
	}))
}

func TestUndoTakesAwayADependency(t *testing.T) {
	u := living(t, anIdea)
	u.types("e" + strings.Repeat(tab, 8) + enter + "csv" + enter + ctrlS + "u")
	after := func(ids []int) string { return words("edit", api.EditRequest{Card: anIdea, After: &ids}) }
	u.sent(after([]int{triaged}), after([]int{}))
}
