package tui

import (
	tea "charm.land/bubbletea/v2"

	"slipway/internal/api"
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
