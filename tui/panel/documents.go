package panel

import (
	"time"

	"slipway/board"
	"slipway/internal/api"
	"slipway/tui/cards"
	"slipway/tui/look"
	"slipway/tui/markdown"
)

// Awaiting returns the tab whose text waits for the user's approval, or Auto.
func Awaiting(c *api.Card) Tab {
	switch {
	case c.Waiting == board.ReasonPlan:
		return Plan
	case cards.SpecWaits(c):
		return Spec
	}
	return Auto
}

// Document returns the text of the Spec or Plan tab.
func (t Tab) Document(d *api.Detail) string {
	if t == Plan {
		return d.Plan
	}
	return d.Spec
}

// Offer is the text on screen that waits for approval.
type Offer struct {
	card int
	// Digest is empty if there is none.
	Digest string
	// Replaced is when it took another text's place before the user's eyes, if it did.
	Replaced time.Time
}

// Offer returns what the last View showed for approval, if that is still in view.
func (m *Model) Offer() Offer { return m.offer }

// Offered notes that the last View has reached the user, with no dialog over it.
func (m *Model) Offered(now time.Time) {
	p := &m.page
	if m.card == nil || p.card != m.card || p.tab != m.Tab() || p.tab != Awaiting(m.card) ||
		p.fetched == nil || p.fetched.revision != m.card.Revision || p.digest == m.offer.Digest {
		return
	}
	if m.offer.Digest != "" {
		m.offer.Replaced, m.scroll.top = now, 0
	}
	m.offer.card, m.offer.Digest = m.card.ID, p.digest
}

// rendering is the last document drawn. A card changes far more often than its text.
type rendering struct {
	text, digest string
	width        int
	lines        []string
}

func (r *rendering) render(text string, width int) {
	if width = min(width, readingWidth); r.text != text || r.width != width {
		*r = rendering{text, board.Digest(text), width, markdown.Render(text, width)}
	}
}

func (s *sheet) document(tab Tab, d *api.Detail, r *rendering) {
	if tab == Plan && d.PlanApproved {
		s.lines = append(s.lines, look.Good.On("✓ You approved this plan."), "")
	}
	r.render(tab.Document(d), s.width)
	s.lines, s.digest = append(s.lines, r.lines...), r.digest
}
