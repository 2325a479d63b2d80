package panel

import (
	"slices"
	"strings"
	"time"

	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/plain"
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
	// Read says that its end has been in view.
	Read bool
	// Verified are the tasks whose commands approving it would allow.
	Verified []board.Task
	// Replaced is when it took another text's place before the user's eyes, if it did.
	Replaced time.Time
}

// Offer returns what the last View showed for approval, if that is still in view.
func (m *Model) Offer() Offer { return m.offer }

// Offered notes that the last View has reached the user, with no dialog over it.
func (m *Model) Offered(now time.Time) {
	p := &m.page
	if m.card == nil || p.card != m.card || p.tab != m.Tab() || p.tab != Awaiting(m.card) ||
		p.fetched == nil || p.fetched.revision != m.card.Revision {
		return
	}
	if p.digest == m.offer.Digest {
		m.offer.Read = m.offer.Read || p.ended
		return
	}
	next := Offer{card: m.card.ID, Digest: p.digest, Read: p.ended && m.scroll.top == 0}
	if p.tab == Plan {
		next.Verified = p.fetched.detail.VerifyCommands()
	}
	if m.offer.Digest != "" {
		next.Replaced, m.scroll.top = now, 0
	}
	m.offer = next
}

// rendering is the last document drawn. A card changes far more often than its text.
type rendering struct {
	text  string
	width int
	lines []string
}

func (r *rendering) render(text string, width int) []string {
	if width = min(width, readingWidth); r.text != text || r.width != width {
		*r = rendering{text, width, markdown.Render(text, width)}
	}
	return r.lines
}

func (s *sheet) document(c *api.Card, tab Tab, d *api.Detail, r *rendering) {
	text := d.Spec
	if tab == Plan {
		text = d.PlanText()
		s.planState(c, d)
	}
	s.lines, s.digest = append(s.lines, r.render(text, s.width)...), board.Digest(tab.Document(d))
}

// planState tells that a plan is approved, or what its review made of it.
func (s *sheet) planState(c *api.Card, d *api.Detail) {
	switch {
	case d.PlanApproved:
		s.lines = append(s.lines, look.Good.On("✓ You approved this plan."))
	case c.Waiting == board.ReasonPlan:
		if c.WaitingFor == api.ForPlanReview {
			// The rest of the note is the findings.
			headline, _, _ := strings.Cut(c.Note, "\n")
			s.section("Stuck", look.Attention.Wrap(plain.Line(headline), s.prose()))
		}
		s.section("Reviews", s.reviews(slices.DeleteFunc(slices.Clone(d.Reviews), func(r api.Review) bool { return !r.OfPlan }), true))
	}
	s.gap()
}
