package tui

import (
	tea "charm.land/bubbletea/v2"

	"slipway/board"
	"slipway/internal/api"
)

type recheck struct {
	card  int
	stale bool
}

// recheck has the daemon look again at a ready card whose files, as the panel
// has just found, were edited behind its back.
func (m *model) recheck() {
	c := m.columns.Selected()
	stale, known := m.panel.Stale()
	switch {
	case !known || c.Waiting != board.ReasonReady:
	case stale == c.Stale:
		m.rechecked = recheck{}
	case m.rechecked != recheck{c.ID, stale}:
		m.rechecked = recheck{c.ID, stale}
		m.touch(c.ID)
	}
}

// touch tells the daemon that a card's files may have changed. No key waits for it.
func (m *model) touch(card int) {
	m.do(func() tea.Msg {
		_, _ = api.Touch.Call(m.ctx, m.client, api.CardRef{Card: card}) // the panel reads the files itself
		return nil
	})
}
