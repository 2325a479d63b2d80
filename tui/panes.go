package tui

import (
	"fmt"

	"slipway/board"
	"slipway/internal/api"
	"slipway/tui/cards"
	"slipway/tui/dialog"
)

func paneKeys() []binding {
	return []binding{
		{keys: named("a"), modes: onCard, label: "a", topic: topicAgents, help: "attach in the panel", hint: "attach",
			needsCard: true, whyNot: whyNotAttach, run: func(m *model, c *api.Card, _ int) { m.attach(c, false) }},
		{keys: named("A"), modes: onCard, label: "A", topic: topicAgents, help: "attach full screen",
			needsCard: true, whyNot: whyNotAttach, run: func(m *model, c *api.Card, _ int) { m.attach(c, true) }},
	}
}

func whyNotAttach(_ *model, c *api.Card) string {
	switch {
	case c.Attachable || cards.Interviewing(c) || c.Column == board.InProgress && !cards.Merging(c):
		return ""
	case !cards.Begun(c):
		return fmt.Sprintf("#%d has no agent yet. Press 4 to start it now.", c.ID)
	}
	return fmt.Sprintf("#%d has no agent running and no conversation to resume.", c.ID)
}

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
