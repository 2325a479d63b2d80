package tui

import (
	"slipway/internal/api"
	"slipway/tui/panel"
)

func diffKeys() []binding {
	return []binding{
		{keys: named("d"), modes: onCard, label: "d", topic: topicAgents, help: "read the diff", hint: "diff",
			suits:     func(m *model, c *api.Card) bool { return inReview(m, c) && !m.opened },
			needsCard: true, run: func(m *model, _ *api.Card, _ int) { m.openPanel(panel.Diff) }},
	}
}
