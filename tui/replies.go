package tui

import (
	"fmt"
	"strings"
	"time"

	"slipway/board"
	"slipway/internal/api"
	"slipway/tui/cards"
	"slipway/tui/dialog"
	"slipway/tui/panel"
)

// reply opens the box that answers a card, or requests changes to it.
func (m *model) reply(c *api.Card) {
	m.dialogs.Push(dialog.Reply(c, func() *api.Card {
		// An answer that is on its way has not been withdrawn.
		if m.calls.holdKeys() {
			return c
		}
		return m.cards.Get(c.ID)
	}))
	if c.Request != nil || c.Secret != "" {
		m.popups.armedAt = m.now().Add(pause)
	}
}

// approve accepts the text on screen. If that is not what waits, it shows it instead.
func (m *model) approve(c *api.Card) {
	tab, offer := panel.Awaiting(c), m.panel.Offer()
	switch {
	case cards.Asks(c):
		m.reply(c)
	case tab == panel.Auto:
		m.dialogs.Push(dialog.ConfirmApproval(c))
	case offer.Digest == "":
		m.openPanel(tab)
		m.say(fmt.Sprintf("Read the %s of #%d, then press y.", documentName(tab), c.ID))
	case m.now().Before(m.offerArmedAt()):
		m.say(fmt.Sprintf("The %s of #%d has just changed. Read it, then press y.", documentName(tab), c.ID))
	default:
		done := "Approved the plan of #%d."
		if tab == panel.Spec {
			done = "Queued #%d."
		}
		m.sendApproval(api.ApproveRequest{Card: c.ID, Digest: offer.Digest}, done)
	}
}

func (m *model) sendApproval(request api.ApproveRequest, done string) {
	change(m, api.Approve, request, func(c api.Card) {
		m.leaveDocument()
		m.rememberApproval(c.ID)
		m.say(fmt.Sprintf(done, c.ID))
	})
}

// leaveDocument goes back to the board once a plan or spec has been dealt with.
func (m *model) leaveDocument() {
	if tab := m.panel.Tab(); m.opened && (m.panel.Picked == panel.Auto || tab == panel.Plan || tab == panel.Spec) {
		m.closePanel()
	}
}

// offerArmedAt is when a text that replaced the one being read may be approved.
func (m *model) offerArmedAt() time.Time { return m.panel.Offer().Replaced.Add(pause) }

func documentName(tab panel.Tab) string { return strings.ToLower(tab.String()) }

func whyNotApprove(_ *model, c *api.Card) string {
	switch {
	case cards.Asks(c), c.Waiting == board.ReasonPlan, c.Waiting == board.ReasonApproval:
		return ""
	case c.Waiting == board.ReasonReady:
		return fmt.Sprintf("#%d is ready for review. Press m to merge it.", c.ID)
	case c.Held != "":
		return fmt.Sprintf("#%d can be answered only in its own pane. Press a to attach.", c.ID)
	}
	return fmt.Sprintf("#%d has nothing to approve.", c.ID)
}

// replyKeys are y and r, and what the footer calls them for each kind of wait.
func replyKeys() []binding {
	hint := func(label, hint string, suits func(*model, *api.Card) bool) binding {
		return binding{modes: onCard, label: label, hint: hint, suits: suits, needsCard: true}
	}
	permission := func(_ *model, c *api.Card) bool { return c.Request != nil && len(c.Request.Questions) == 0 }
	reads := func(tab panel.Tab) func(*model, *api.Card) bool {
		return func(_ *model, c *api.Card) bool { return c.Request == nil && panel.Awaiting(c) == tab }
	}
	armed := func(tab panel.Tab) func(*model, *api.Card) bool {
		return func(m *model, c *api.Card) bool { return reads(tab)(m, c) && !m.now().Before(m.offerArmedAt()) }
	}
	return []binding{
		{keys: named("y"), modes: onCard, label: "y", topic: topicAgents, help: "approve, or allow", hint: "approve",
			suits:     func(_ *model, c *api.Card) bool { return c.Waiting == board.ReasonApproval && !cards.SpecWaits(c) },
			needsCard: true, whyNot: whyNotApprove, run: func(m *model, c *api.Card, _ int) { m.approve(c) }},
		hint("y", "allow or deny", permission),
		hint("y", "approve", armed(panel.Plan)),
		hint("y", "Queue it", armed(panel.Spec)),
		hint("1", "Save for later", reads(panel.Spec)),
		{keys: named("r"), modes: onCard, label: "r", topic: topicAgents, help: "request changes, or answer", hint: "request changes", suits: inReview,
			needsCard: true, whyNot: whyNotReply, run: func(m *model, c *api.Card, _ int) { m.reply(c) }},
		hint("r", "answer", func(m *model, c *api.Card) bool { return cards.Asks(c) && !permission(m, c) }),
		hint("r", "send back", reads(panel.Plan)),
		hint("r", "talk on", reads(panel.Spec)),
		hint("r", "continue", func(_ *model, c *api.Card) bool {
			return c.Column == board.Brainstorm && (c.Waiting == board.ReasonStopped || c.Waiting == board.ReasonFailed)
		}),
		hint("e", "edit plan", func(m *model, c *api.Card) bool { return m.editable(c) == panel.Plan }),
		hint("e", "edit spec", func(m *model, c *api.Card) bool { return m.editable(c) == panel.Spec }),
	}
}
