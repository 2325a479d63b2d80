package dialog

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"slipway/tui/look"
	"slipway/tui/paint"
)

// secret takes a value that is never drawn. It has no text field, which would
// show it and would change its tabs and line ends.
type secret struct {
	draft
	asked
	preamble
	value []rune
}

func (s *secret) Refused(err error) { s.value, s.refusal = nil, err }

func (s *secret) Update(msg tea.Msg) Action {
	switch key := keyOf(msg); {
	case key == "esc":
		return Close{}
	case key == "enter":
		if value := strings.TrimSpace(string(s.value)); value != "" && !s.withdrawn() {
			return Answer{Card: s.card.ID, Text: value, Secret: s.card.Secret}
		}
	case key == "backspace", key == "ctrl+h":
		s.value = s.value[:max(len(s.value)-1, 0)]
	case key == "ctrl+u", key == "ctrl+w":
		s.value = nil
	case !s.scrolls(msg):
		s.value, s.refusal = append(s.value, []rune(Typed(msg))...), nil
	}
	return nil
}

func (s *secret) view(width, height int) box {
	b := box{title: fmt.Sprintf("#%d needs a secret", s.card.ID), width: min(width, usualWidth)}
	notes := s.notes(&s.draft, b.width)
	about := paragraphs(
		look.Bold.Wrap(s.card.Note, b.width),
		look.Faint.Wrap("The agent gets it as the variable "+s.card.Secret+". Slipway never shows or stores it.", b.width),
	)
	more := s.draw(&b, about, height-1-len(notes))
	dots := min(len(s.value), b.width-3)
	b.cursor = paint.Cursor{X: 2 + dots, Y: len(b.lines), Visible: true}
	b.lines = append(b.lines, look.Active.On("┃ ")+valueOr(strings.Repeat("•", dots), "Type or paste it"))
	b.lines = append(b.lines, notes...)
	return s.finish(b, append([]look.Hint{{Key: "enter", Does: "send"}, {Key: "ctrl+u", Does: "clear"}}, more...)...)
}

// Typed returns the text of a key or a paste. Terminals paste a line end as a return.
func Typed(msg tea.Msg) string {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return msg.Text
	case tea.PasteMsg:
		return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(msg.Content)
	}
	return ""
}
