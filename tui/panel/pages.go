package panel

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"slipway/board"
	"slipway/internal/api"
	"slipway/tui/cards"
	"slipway/tui/look"
)

// sheet collects the sections of a tab.
type sheet struct {
	width int
	lines []string
}

// labelWidth is the width of the labels to the left of the sections.
const labelWidth = 11

// text is the width that a section has, and prose that of its paragraphs.
func (s *sheet) text() int  { return s.width - labelWidth }
func (s *sheet) prose() int { return min(s.text(), readingWidth) }

// section adds lines after a gap, and row without one.
func (s *sheet) section(label string, lines []string) {
	if len(lines) > 0 {
		s.gap()
		s.row(label, lines)
	}
}

func (s *sheet) row(label string, lines []string) {
	s.lines = append(s.lines, look.Hang(look.Fit(look.Faint.On(label), labelWidth), lines)...)
}

func (s *sheet) gap() {
	if len(s.lines) > 0 {
		s.lines = append(s.lines, "")
	}
}

// write returns a tab of text. Until the detail has come, f is nil.
func write(tab Tab, c *api.Card, f *fetched, width int) []string {
	s := &sheet{width: width}
	switch {
	case f != nil && f.err != nil:
		return look.Bad.Wrap(f.err.Error(), width)
	case f == nil:
		return nil
	case tab == Review:
		s.review(c, &f.detail)
	case tab == Timeline:
		s.timeline(f.detail.Timeline)
	default:
		s.card(c, &f.detail)
	}
	return s.lines
}

func (s *sheet) card(c *api.Card, d *api.Detail) {
	width := min(s.width, readingWidth)
	// The tab bar may have had to cut the title.
	if look.Width(c.Title) > s.width-55 {
		s.lines = look.Bold.Wrap(c.Title, width)
	}
	if strings.TrimSpace(d.Body) == "" {
		s.lines = append(s.lines, look.Faint.On("No description. Press e to write one."))
	} else {
		s.lines = append(s.lines, look.Plain.Wrap(d.Body, width)...)
	}
	s.gap()
	fact := func(label, value string) {
		if value != "" {
			s.row(label, look.Plain.Break(value, s.text()))
		}
	}
	if c.Branch != "" && d.Base != "" {
		fact("Branch", c.Branch+", from "+d.Base)
	} else {
		fact("Branch", c.Branch)
	}
	fact("Worktree", c.Worktree)
	if d.Port != 0 {
		fact("Port", strconv.Itoa(d.Port))
	}
	fact("Agent", d.Agent)
	fact("Workflow", d.Workflow)
	fact("Added", d.Created.Local().Format("2 Jan 2006, 15:04"))
}

// timeline has the newest entry first, so that a small panel shows what matters.
func (s *sheet) timeline(entries []board.Entry) {
	day := ""
	for _, e := range slices.Backward(entries) {
		at := e.Time.Local()
		date := at.Format("2 Jan")
		if date == day {
			date = ""
		}
		day = cmp.Or(date, day)
		// The log has a stage with nothing to run as passed, which must not read as a pass.
		if none, _ := cards.Checks(board.NoChecks); e.Kind == board.EntryPassed && e.Text == none {
			e.Kind = board.EntryNoted
		}
		lead := look.Faint.On(fmt.Sprintf("%6s %s", date, at.Format("15:04"))) + "  " + look.Fit(entryStyle(e.Kind).On(e.Heading()), 16)
		s.lines = append(s.lines, look.Hang(lead, look.Plain.Wrap(e.Text, min(s.width-look.Width(lead), readingWidth)))...)
	}
}

func entryStyle(kind board.EntryKind) look.Style {
	switch kind {
	case board.EntryPassed, board.EntryMerged:
		return look.Good
	case board.EntryFailed:
		return look.Bad
	case board.EntryWaiting, board.EntryReminded:
		return look.Attention
	}
	return look.Plain
}
