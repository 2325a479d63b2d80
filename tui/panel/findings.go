package panel

import (
	"cmp"
	"fmt"
	"strings"

	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/plain"
	"slipway/tui/cards"
	"slipway/tui/look"
)

// findings has the review's summary, then what is open, then what was fixed.
func (s *sheet) findings(r *api.Review) (lines []string) {
	if r == nil {
		return nil
	}
	if !r.Ran {
		words := "not run"
		if r.Summary != "" || len(r.Findings) > 0 {
			words += " on the present work; this is from an earlier round"
		}
		lines = look.Attention.Wrap(words, s.prose())
	}
	if r.Summary != "" {
		lines = append(lines, look.Plain.Wrap(plain.Text(r.Summary), s.prose())...)
	}
	if r.Ran && len(r.Findings) == 0 {
		return append(lines, look.Good.On("✓ no findings"))
	}
	var fixed []string
	for _, f := range r.Findings {
		text := cards.Finding(f)
		if f.Fixed {
			fixed = append(fixed, s.item(look.Good.On("✓ fixed "), look.Faint, text)...)
		} else {
			lines = append(lines, s.item((look.Attention+look.Bold).On("! open  "), look.Plain, text)...)
		}
	}
	return append(lines, fixed...)
}

func (s *sheet) item(lead string, style look.Style, text string) []string {
	return look.Hang(lead, style.Wrap(text, s.prose()-look.Width(lead)))
}

func (s *sheet) overlaps(c *api.Card, d *api.Detail) (lines []string) {
	if c.ConflictsBase {
		lines = s.item(look.Attention.On("≠ "), look.Attention, "conflicts with "+cmp.Or(d.Base, "the base"))
	}
	for _, o := range d.Overlaps {
		files := plain.Line(strings.Join(o.Files, ", "))
		if o.Conflict {
			lines = append(lines, s.item(look.Attention.On("≠ "), look.Attention, fmt.Sprintf("conflicts with #%d, which also changes %s", o.Card, files))...)
		} else {
			lines = append(lines, s.item(look.Faint.On("· "), look.Plain, fmt.Sprintf("#%d also changes %s", o.Card, files))...)
		}
	}
	return lines
}

func (s *sheet) lessons(lessons []board.Lesson) (lines []string) {
	for _, lesson := range lessons {
		text := plain.Text(lesson.Text)
		if lesson.State != board.Active {
			text += " (" + string(lesson.State) + ")"
		}
		lines = append(lines, s.item(look.Faint.On("• "), look.Plain, text)...)
	}
	return lines
}
