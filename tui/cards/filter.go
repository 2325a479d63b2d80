package cards

import (
	"slices"
	"strconv"
	"strings"

	"slipway/board"
	"slipway/internal/api"
)

// leastName is how much of a column's or reason's name must be typed to mean it.
const leastName = 3

// filter is what the user typed. A card must match each of the words.
type filter struct {
	text  string
	words []string
}

func (f filter) matches(c *api.Card) bool {
	title := strings.ToLower(c.Title)
	return !slices.ContainsFunc(f.words, func(word string) bool { return !matchesWord(c, title, word) })
}

func matchesWord(c *api.Card, title, word string) bool {
	if number := strings.TrimPrefix(word, "#"); number == "" || number == strconv.Itoa(c.ID) {
		return true
	}
	if strings.Contains(title, word) || strings.Contains(strings.ToLower(c.Slug), word) {
		return true
	}
	first, second, _ := strings.Cut(string(c.Column), "-")
	names := []string{string(c.Column), second, reason(c), string(c.WaitingFor), string(c.Tier), c.RiskTier, c.Horizon}
	return word == first || len(word) >= leastName && slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, word) })
}

// reason is the word for why a card waits, as the card shows it.
func reason(c *api.Card) string {
	switch {
	case c.Request != nil && len(c.Request.Questions) > 0:
		return string(board.ReasonQuestion)
	case c.Request != nil:
		return "permission"
	case c.Held != "":
		return "held"
	case SpecWaits(c):
		return "spec"
	}
	return string(c.Waiting)
}

// Filter returns the filter's text.
func (s *Set) Filter() string { return s.filter.text }

// SetFilter hides the cards that do not match a text.
func (s *Set) SetFilter(text string) {
	s.Version++
	s.filter, s.shown = filter{text, strings.Fields(strings.ToLower(text))}, nil
	if len(s.filter.words) == 0 {
		return
	}
	s.shown = map[board.Column][]*api.Card{}
	for column, list := range s.columns {
		s.shown[column] = slices.DeleteFunc(slices.Clone(list), func(c *api.Card) bool { return !s.Shows(c) })
	}
}

// Shows reports whether the filter lets a card through.
func (s *Set) Shows(c *api.Card) bool { return s.shown == nil || s.filter.matches(c) }

// Shown is In, without the cards that the filter hides.
func (s *Set) Shown(column board.Column) []*api.Card {
	if s.shown == nil {
		return s.columns[column]
	}
	return s.shown[column]
}

// ShownRow returns a card's index in Shown.
func (s *Set) ShownRow(c *api.Card) int { return rowIn(s.Shown(c.Column), c) }

// Count is the number of a column's cards that the filter lets through.
func (s *Set) Count(column board.Column) int {
	if s.shown == nil {
		return s.Project.Counts[column]
	}
	return len(s.shown[column])
}
