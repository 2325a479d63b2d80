package ledger

import (
	"cmp"
	"strings"

	"github.com/agnivade/levenshtein"

	"slipway/board"
)

// wording is all that a line says of itself.
type wording struct{ stated, title string }

func (e entry) wording() wording { return wording{e.Stated, e.Title} }

// matching finds the card of each row, so that no line has to be rewritten to carry one.
type matching struct {
	rows    []row
	known   []entry
	state   board.State
	claimed map[int]bool
	// place has the index in known of each card.
	place map[int]int
	// named has the slugs that a card on the board or an earlier row has.
	named slugs
}

// identify gives each row its slug, and its card unless it is new. known are the
// rows of the last version, and taken the slugs that a new row cannot be given.
func identify(rows []row, known []entry, state board.State, taken slugs) {
	m := matching{rows, known, state, map[int]bool{}, map[int]int{}, slugs{}}
	for i, e := range known {
		m.place[e.Card] = i
	}
	m.byWording()
	m.bySlug()
	m.byTitle()
	m.byPlace()
	for _, r := range rows {
		taken.add(r.Slug)
	}
	for i, r := range rows {
		if r.Slug == "" {
			rows[i].Slug = taken.fresh(cmp.Or(r.Title, r.Stated))
		}
	}
}

func (m matching) claim(r *row, card int, slug string) {
	r.Card, r.Slug, m.claimed[card] = card, cmp.Or(r.Slug, slug), true
	m.named.add(r.Slug)
}

// byWording finds the lines that have not been reworded.
func (m matching) byWording() {
	same := make(map[wording][]int, len(m.known))
	for i, e := range m.known {
		same[e.wording()] = append(same[e.wording()], i)
	}
	for i := range m.rows {
		r := &m.rows[i]
		if found := same[r.wording()]; len(found) > 0 {
			m.claim(r, m.known[found[0]].Card, m.known[found[0]].Slug)
			same[r.wording()] = found[1:]
		}
	}
}

func (m matching) bySlug() {
	cards := map[string]*board.Card{}
	for c := range m.state.All() {
		if _, listed := m.place[c.ID]; listed || !c.Trashed {
			cards[strings.ToLower(c.Listing.Slug)] = c
		}
	}
	for i := range m.rows {
		r := &m.rows[i]
		if r.Card != 0 || r.Stated == "" || m.named.has(r.Stated) {
			continue
		}
		if c := cards[strings.ToLower(r.Stated)]; c == nil {
			r.Slug = r.Stated
			m.named.add(r.Slug)
		} else if !m.claimed[c.ID] {
			m.claim(r, c.ID, c.Listing.Slug)
		}
	}
}

// byTitle finds the cards of lines without a slug, or with a new one.
func (m matching) byTitle() {
	cards := map[string][]*board.Card{}
	for c := range m.state.All() {
		if !c.Trashed && !m.claimed[c.ID] {
			cards[c.Title] = append(cards[c.Title], c)
		}
	}
	for i := range m.rows {
		r := &m.rows[i]
		if r.Card != 0 || len(cards[r.Title]) == 0 {
			continue
		}
		c := cards[r.Title][0]
		_, listed := m.place[c.ID]
		// Writing down a chore again does not mean the card that did it last time.
		again := c.Column == board.Done && r.Horizon != board.Shipped
		if listed || (!again && (r.Slug == "" || c.Listing.Slug == "")) {
			m.claim(r, c.ID, c.Listing.Slug)
			cards[r.Title] = cards[r.Title][1:]
		}
	}
}

// byPlace takes a line that stands where a similar one without a slug has gone for that one, reworded.
func (m matching) byPlace() {
	next := 0
	for i := range m.rows {
		r := &m.rows[i]
		if r.Card == 0 && next < len(m.known) {
			if was := m.known[next]; !m.claimed[was.Card] && was.Stated == "" && similar(was.Title, r.Title) {
				m.claim(r, was.Card, was.Slug)
			}
		}
		if at, listed := m.place[r.Card]; listed {
			next = at + 1
		}
	}
}

func similar(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return a != "" && (strings.HasPrefix(b, a+" ") || 3*levenshtein.ComputeDistance(a, b) <= len([]rune(b)))
}
