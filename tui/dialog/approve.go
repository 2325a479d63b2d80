package dialog

import (
	"fmt"
	"slices"

	"slipway/board"
	"slipway/internal/api"
	"slipway/tui/cards"
	"slipway/tui/look"
)

// approval can be given only once all of its text has been in view, and sent back at once.
func approval(title, does string, yes Approve, text func(width int) []string) Dialog {
	return &question{title: title, text: text, mustRead: true, choices: []choice{
		{Hint: look.Hint{Key: "y", Does: does}, action: yes},
		{Hint: look.Hint{Key: "r", Does: "send back"}, action: SendBack{yes.Request.Card}, unread: true},
	}}
}

// ConfirmNote shows a card's note whole, and approves that text alone.
func ConfirmNote(c *api.Card, words cards.Approval) Dialog {
	yes := Approve{api.ApproveRequest{Card: c.ID, Digest: board.Digest(c.Note)}, words.Done}
	return approval(fmt.Sprintf(words.Question, c.ID), words.Does, yes, func(width int) []string {
		return paragraphs(look.Faint.Wrap(c.Title, width), cards.Note(c, look.Plain, width))
	})
}

// ConfirmCommands shows the verify commands that come with a plan.
func ConfirmCommands(tasks []board.Task, yes Approve) Dialog {
	return approval(fmt.Sprintf("Approve the plan of #%d?", yes.Request.Card), "approve", yes, func(width int) []string {
		var commands []string
		for _, t := range tasks {
			commands = slices.Concat(commands, look.Faint.Wrap(look.Reveal("Task "+t.ID+": "+t.Name), width), cards.Command(t.Verify, width))
		}
		return paragraphs(look.Plain.Wrap("Slipway would then run its verify commands as you:", width), commands)
	})
}
