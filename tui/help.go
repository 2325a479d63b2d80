package tui

import (
	"slices"
	"strings"

	"slipway/tui/dialog"
	"slipway/tui/look"
)

// help lists the keys of the board, or of the open screen.
func (m *model) help() dialog.Dialog {
	if m.screen != nil {
		var names []string
		for _, b := range m.keys {
			if b.topic != "" && b.modes&m.mode() != 0 && !slices.Contains(names, b.topic) {
				names = append(names, b.topic)
			}
		}
		half := (len(names) + 1) / 2
		return dialog.Help(m.topics(m.keys, m.mode(), names[:half]...), m.topics(m.keys, m.mode(), names[half:]...))
	}
	left := append(m.topics(slices.Concat(movementKeys(), reviewKeys()), always, topicAround), m.topics(m.keys, always, topicBoard)...)
	right := m.topics(m.keys, always, topicCards, topicAgents)
	if keys := m.cards.Project.DetachKeys; len(keys) > 0 {
		right[1].Keys = append(right[1].Keys, look.Hint{Key: keys[0], Does: strings.Join(append([]string{"detach"}, keys[1:]...), "; also ")})
	}
	return dialog.Help(left, right)
}

func (m *model) topics(table []binding, modes mode, names ...string) (topics []dialog.Topic) {
	for _, name := range names {
		t := dialog.Topic{Name: name}
		for _, b := range table {
			if b.topic == name && b.modes&modes != 0 {
				t.Keys = append(t.Keys, look.Hint{Key: m.label(&b, true), Does: b.help})
			}
		}
		topics = append(topics, t)
	}
	return topics
}
