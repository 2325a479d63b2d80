package panel

import (
	"fmt"
	"time"

	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/keymap"
	"slipway/tui/cards"
	"slipway/tui/diff"
	"slipway/tui/look"
)

// readingWidth keeps prose readable on a wide terminal.
const readingWidth = 110

// page is a tab of text, with what it was made from.
type page struct {
	card    *api.Card
	fetched *fetched
	tab     Tab
	width   int
	lines   []string
	// digest stands for the spec or plan in the lines.
	digest string
	// until is when time alone changes the lines, and ended says that the last View had the last of them.
	until time.Time
	ended bool
}

// View returns the tab bar and the tab, as height lines.
func (m *Model) View(width, height int) []string {
	if m.card == nil {
		return look.Fill(append([]string{look.Rule(width)}, look.Hang(look.Margin(width), welcome(m.keys(), width-4))...), height)
	}
	body, place := m.body(width, height-1)
	return look.Fill(append([]string{m.tabBar(width, place)}, body...), height)
}

func welcome(keys keymap.Map, width int) []string {
	lines := []string{""}
	for _, step := range []look.Hint{
		{Key: keys.Name("new_idea"), Does: "Note an idea."},
		{Key: keys.Name("to_brainstorm"), Does: "Talk it over with an agent, which writes the spec."},
		{Key: keys.Name("to_queue"), Does: "Queue it. An agent builds it on a branch of its own."},
		{Key: keys.Name("attach"), Does: "Attach, to talk to the agent as it works."},
		{Key: keys.Name("merge"), Does: "Merge it, once you have read the checks and the diff."},
	} {
		lines = append(lines, look.Hang(look.Bold.On(step.Key)+"  ", look.Plain.Wrap(step.Does, width-2-look.Width(step.Key)))...)
	}
	return lines
}

// Heading is a rule with a card's number and title in it, and then a tail.
func Heading(c *api.Card, tail string, width int) string {
	lead := look.Rule(len(look.Margin(width))) + " " + (look.Bold + look.Active).On(fmt.Sprintf("#%d", c.ID)) + " "
	room := width - look.Width(lead) - look.Width(tail)
	title := look.Bold.On(look.Clip(c.Title, room-2)) + " "
	return look.Clip(lead+title+look.Rule(room-look.Width(title))+tail, width)
}

// tabBar keeps the tabs at the right, so that they stay still as the selection moves.
func (m *Model) tabBar(width int, place string) string {
	tail := ""
	if place != "" && width >= 60 && (width >= 72 || !m.card.HasSpec && !m.card.HasPlan) {
		tail = " " + look.Faint.On(place) + " " + look.Rule(1)
	}
	tail += " "
	m.tabEdges[Auto] = look.Width(tail)
	for tab := Thread; tab <= Timeline; tab++ {
		if m.tabEdges[tab] = m.tabEdges[tab-1]; !tab.exists(m.card) {
			continue
		}
		style, name := look.Faint, " "+tab.String()+" "
		if tab == m.Tab() {
			style = look.Reverse + look.Active + look.Bold
		} else if width < 60 {
			name = name[:3]
		}
		tail += style.On(name)
		m.tabEdges[tab] += len(name)
	}
	tail += " " + look.Rule(1)
	start := width - look.Width(tail)
	for tab := range m.tabEdges {
		m.tabEdges[tab] += start
	}
	return Heading(m.card, tail, width)
}

// body returns the lines in view, and where they are in the whole.
func (m *Model) body(width, height int) (lines []string, place string) {
	indent := look.Margin(width)
	inner := width - 2*len(indent)
	switch {
	case m.mirror != nil:
		return m.paneBody(width, height)
	case m.Tab() == Diff:
		m.size, m.diff.Left = api.Size{Cols: inner + 1, Rows: height}, m.scroll.left
		m.diff.Layout(m.size.Cols)
		if note := m.diff.Note(m.card); note != "" {
			return remark(note, width), ""
		}
		wanted := m.scroll.top
		from, to, place := m.window(len(m.diff.Rows), height)
		if m.diff.Loading() {
			// The place that was asked for may yet arrive.
			m.scroll.top = wanted
		}
		for row := from; row < to; row++ {
			lines = append(lines, indent[1:]+m.diff.Draw(row, diff.Focus{}))
		}
		return lines, place
	}
	p, f := &m.page, m.details.known[m.card.ID]
	if p.card != m.card || p.fetched != f || p.tab != m.Tab() || p.width != width || !p.until.IsZero() && !m.now.Before(p.until) {
		s := m.write(f, inner)
		*p = page{m.card, f, m.Tab(), width, look.Hang(indent, s.lines), s.digest, s.until, false}
	}
	if p.ended = true; height >= 12 && len(p.lines) < height {
		return append([]string{""}, p.lines...), ""
	}
	from, to, place := m.window(len(p.lines), height)
	p.ended = to == len(p.lines)
	return p.lines[from:to], place
}

func (m *Model) window(total, height int) (from, to int, place string) {
	from = max(min(m.scroll.top, total-height), 0)
	to = min(from+height, total)
	m.scroll.top = from
	if total > height {
		place = fmt.Sprintf("%d/%d", to, total)
	}
	return from, to, place
}

func remark(text string, width int) []string {
	return append([]string{""}, look.Hang(look.Margin(width), look.Faint.Wrap(text, width-4))...)
}

func (m *Model) paneBody(width, height int) (lines []string, place string) {
	p := m.mirror
	if p.Frame.Scrolled > 0 {
		place = fmt.Sprintf("↑ %d", p.Frame.Scrolled)
	}
	if m.toiling() {
		return append([]string{m.progress(width)}, p.Crop(width, height-1)...), place
	}
	switch {
	case !p.Blank():
		return p.Crop(width, height), place
	case !cards.Begun(m.card) && !cards.Interviewing(m.card):
		return remark("No agent has worked on this card yet. Press "+m.keys().Name("to_queue")+" to queue it, or "+m.keys().Name("to_in_progress")+" to start it now.", width), ""
	case p.Err != nil:
		return remark(p.Trouble(), width), ""
	case !p.Started:
		return nil, ""
	case m.card.Doing != "":
		return remark("Starting…", width), ""
	case m.card.Attachable:
		return remark("The agent is not running. Press "+m.keys().Name("attach")+" to resume its conversation.", width), ""
	}
	return remark("The agent is not running.", width), ""
}

// toiling reports whether the pane in view is that of set-up, checks or landing.
func (m *Model) toiling() bool {
	return m.card != nil && m.mirror != nil && (m.mirror.Request.Pane == api.ChecksPane || m.card.Job == board.JobSetUp)
}

// Tick gives the time for the next View, and returns when time alone changes that, if it does.
func (m *Model) Tick(now time.Time) (next time.Time) {
	if m.now = now; m.toiling() {
		m.elapsed, next = cards.Stopwatch(m.card.Since, now)
	}
	return next
}

// ChangesAt returns when time alone changes the text of the last View, if it does.
func (m *Model) ChangesAt() time.Time {
	if m.page.card != m.card || m.page.tab != m.Tab() || m.mirror != nil {
		return time.Time{}
	}
	return m.page.until
}

func (m *Model) progress(width int) string {
	long, short := "● Running the checks", "● Checks"
	switch {
	case cards.Merging(m.card):
		long, short = "● Merging: the checks run on the result first", "● Merging"
	case m.card.Job == board.JobSetUp:
		long, short = "● Setting up the worktree", "● Set-up"
	case m.card.Job != board.JobChecks:
		long, short = "● Running "+m.card.Doing, "● "+m.card.Doing
	}
	margin, rest := look.Margin(width), "  "+m.elapsed+"  "+look.Faint.On(cards.Activity(m.card))
	return look.FirstFit(width, margin+look.Active.On(long)+rest, margin+look.Active.On(short)+rest)
}
