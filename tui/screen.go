package tui

import (
	tea "charm.land/bubbletea/v2"

	"slipway/internal/api"
	"slipway/tui/dialog"
	"slipway/tui/look"
	"slipway/tui/paint"
)

// screen takes the board's place until it is closed. Its keys are the rows of
// the key table that have its mode, and it shares the footer and the dialogs.
type screen interface {
	mode() mode
	// input is offered what the user does before the key table is.
	input(tea.Msg) (taken bool)
	// update is offered every reply that the board itself does not know.
	update(tea.Msg) tea.Cmd
	// fetch asks for what the screen lacks, after every message.
	fetch() tea.Cmd
	// draw sets exactly size.Rows lines.
	draw(to *paint.Screen, size api.Size)
	close()
}

func (m *model) openScreen(s screen) {
	m.closeScreen()
	m.screen = s
	m.panel.Rest()
}

func (m *model) closeScreen() {
	if m.screen != nil {
		m.screen.close()
		m.screen = nil
	}
}

// screenHelp lists the open screen's keys.
func (m *model) screenHelp() dialog.Dialog {
	var topics []dialog.Topic
	for _, b := range m.keys {
		if b.topic == "" || b.modes&m.mode() == 0 {
			continue
		}
		if len(topics) == 0 || topics[len(topics)-1].Name != b.topic {
			topics = append(topics, dialog.Topic{Name: b.topic})
		}
		last := &topics[len(topics)-1]
		last.Keys = append(last.Keys, look.Hint{Key: b.label, Does: b.help})
	}
	half := (len(topics) + 1) / 2
	return dialog.Help(topics[:half], topics[half:])
}
