package tui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"slipway/board"
	"slipway/internal/api"
	"slipway/tui/cards"
	"slipway/tui/dialog"
	"slipway/tui/look"
	"slipway/tui/panel"
)

// mode is what the arrow keys act on.
type mode int

const (
	browsing mode = 1 << iota
	carrying
	reading
	filtering
	// The rest belong to screens.
	reviewing
	commenting
	walled
	scrolling
	searching

	onCard = browsing | reading
	always = browsing | carrying | reading
)

func (m *model) mode() mode {
	switch {
	case m.screen != nil:
		return m.screen.mode()
	case m.columns.Carrying():
		return carrying
	case m.filtering:
		return filtering
	case m.opened:
		return reading
	}
	return browsing
}

const (
	topicAround = "Getting around"
	topicCards  = "Cards"
	topicAgents = "Agents and review"
	topicBoard  = "The board"
)

// binding is a row of the key table, from which come the keys' effects, the
// footer and the help.
type binding struct {
	keys  []string
	modes mode
	// label stands for the keys in the footer and the help.
	label string
	// help, if set, lists the binding under a topic.
	topic, help string
	// hint, if set, puts it in the footer while it is enabled, and while suits
	// holds, if there is one. The footer has them in the table's order.
	hint  string
	suits func(*model, *api.Card) bool
	// needsCard disables it on "+ new idea", and whyNot gives any other reason.
	needsCard bool
	whyNot    func(*model, *api.Card) string
	// run is given the selected card, and the index of the key in keys.
	run func(m *model, c *api.Card, key int)
}

func keyTable() []binding {
	return slices.Concat(reviewKeys(), cardKeys(), movementKeys(), pageKeys(), boardKeys())
}

func named(names string) []string { return strings.Fields(names) }

// step is -1 for the even keys of a binding, and 1 for the odd ones.
func step(key int) int { return key%2*2 - 1 }

// inReview reports whether a card waits with work to judge.
func inReview(_ *model, c *api.Card) bool {
	return c.Column == board.HumanReview && c.Waiting != board.ReasonPlan && !cards.Asks(c)
}

func unstarted(_ *model, c *api.Card) bool { return c.Column == board.Ideas }

func reviewKeys() []binding {
	return slices.Concat([]binding{
		{keys: named("t"), modes: onCard, label: "t", topic: topicBoard, help: "trust its commands", hint: "trust",
			whyNot: whyNotTrust, run: func(m *model, _ *api.Card, _ int) { m.askTrust() }},
		{keys: named("m"), modes: onCard, label: "m", topic: topicAgents, help: "merge", hint: "merge", suits: inReview,
			needsCard: true, whyNot: whyNotMerge,
			run: func(m *model, c *api.Card, _ int) { m.askMerge(c) }},
	}, replyKeys(), diffKeys(), paneKeys(), []binding{
		{keys: named("esc"), modes: reading, label: "esc", hint: "close", run: func(m *model, _ *api.Card, _ int) { m.closePanel() }},
		{modes: browsing, label: "esc", hint: "show all", suits: func(m *model, _ *api.Card) bool { return m.cards.Filter() != "" }},
		{keys: named("tab"), modes: onCard, label: "tab", topic: topicAround, help: "next that needs you", hint: "next for you",
			suits:  func(m *model, c *api.Card) bool { return m.cards.Project.NeedYou > 1 || c == nil || !c.NeedsPerson() },
			whyNot: whyNotNext, run: func(m *model, c *api.Card, _ int) {
				if next := m.cards.NextForPerson(c); next != nil {
					m.columns.Select(next.ID)
				}
			}},
	})
}

func cardKeys() []binding {
	return []binding{
		{modes: browsing, label: "3", hint: "queue", suits: unstarted, needsCard: true},
		{modes: browsing, label: "2", hint: "brainstorm", suits: unstarted, needsCard: true},
		{keys: named("n"), modes: onCard, label: "n", topic: topicCards, help: "note ideas quickly", hint: "new idea",
			suits: func(m *model, _ *api.Card) bool { return !m.opened }, run: func(m *model, _ *api.Card, _ int) { m.capture() }},
		{keys: named("N"), modes: onCard, label: "N", topic: topicCards, help: "new card, in full", hint: "new card in full",
			suits: func(_ *model, c *api.Card) bool { return c == nil },
			run:   func(m *model, _ *api.Card, _ int) { m.dialogs.Push(dialog.NewCard(m.cards.Project)) }},
		{keys: named("e"), modes: onCard, label: "e", topic: topicCards, help: "edit", hint: "edit",
			suits:     func(m *model, c *api.Card) bool { return unstarted(m, c) && m.editable(c) == panel.Auto },
			needsCard: true, run: func(m *model, c *api.Card, _ int) { m.edit(c) }},
		{keys: named("space"), modes: browsing, label: "space", topic: topicCards, help: "pick up, carry and drop", hint: "move",
			needsCard: true, run: func(m *model, _ *api.Card, _ int) { m.columns.PickUp() }},
		{keys: named("space enter"), modes: carrying, label: "space", hint: "drop", run: func(m *model, _ *api.Card, _ int) { m.drop() }},
		{keys: named("esc"), modes: carrying, label: "esc", hint: "put back", run: func(m *model, _ *api.Card, _ int) { m.columns.PutBack() }},
		{keys: named("1 2 3 4 5 6"), modes: always, label: "1–6", topic: topicCards, help: "send to that column", needsCard: true,
			run: func(m *model, c *api.Card, key int) {
				m.columns.PutBack()
				if column := board.Columns()[key]; column != c.Column {
					m.move(api.MoveRequest{Card: c.ID, Column: column})
				}
			}},
		{keys: named("K J shift+up shift+down"), modes: browsing, label: "J K", topic: topicCards, help: "move down, up the column", hint: "reorder",
			suits:     func(_ *model, c *api.Card) bool { return c.Column == board.Queue },
			needsCard: true, run: func(m *model, c *api.Card, key int) { m.reorder(c, step(key)) }},
		{keys: named("x"), modes: onCard, label: "x", topic: topicCards, help: "delete", needsCard: true, whyNot: whyNotDelete,
			run: func(m *model, c *api.Card, _ int) { m.remove(api.RemoveRequest{Card: c.ID}) }},
		{keys: named("u"), modes: onCard, label: "u", topic: topicCards, help: "undo a delete, move, edit", whyNot: whyNotUndo,
			run: func(m *model, _ *api.Card, _ int) { m.undo() }},
	}
}

func movementKeys() []binding {
	const far = math.MaxInt32 / 2
	down := func(m *model, rows int) {
		if m.opened {
			m.panel.Scroll(rows)
		} else {
			m.columns.Down(rows)
		}
	}
	return []binding{
		{keys: named("up down k j"), modes: always | filtering, label: "↑↓ j k", topic: topicAround, help: "select, or scroll",
			run: func(m *model, _ *api.Card, key int) { down(m, step(key)) }},
		{modes: reading, label: "↑↓", hint: "scroll"},
		{keys: named("left right h l"), modes: browsing | carrying | filtering, label: "←→ h l", topic: topicAround, help: "select a column",
			run: func(m *model, _ *api.Card, key int) { m.columns.Across(step(key)) }},
		{keys: named("left right h l"), modes: reading, label: "←→", hint: "sideways",
			suits: func(m *model, _ *api.Card) bool { return m.panel.Tab() == panel.Diff },
			run:   func(m *model, _ *api.Card, key int) { m.panel.Pan(step(key) * m.size.Cols / 4) }},
		{keys: named("g G home end"), modes: always, label: "g G", topic: topicAround, help: "first, last",
			run: func(m *model, _ *api.Card, key int) { down(m, step(key)*far) }},
		{keys: named("pgup pgdown ctrl+u ctrl+d"), modes: always, label: "pgup pgdn", topic: topicAround, help: "a page at a time",
			run: func(m *model, _ *api.Card, key int) { down(m, step(key)*m.page()) }},
		{keys: named("space"), modes: reading, run: func(m *model, _ *api.Card, _ int) { down(m, m.page()) }},
		{keys: named("enter"), modes: browsing, label: "enter", topic: topicAround, help: "open the panel larger", hint: "open",
			suits: func(_ *model, c *api.Card) bool { return c != nil },
			run: func(m *model, c *api.Card, _ int) {
				if c == nil {
					m.capture()
				} else {
					m.openPanel(panel.Auto)
				}
			}},
		{keys: named("[ ]"), modes: onCard, label: "[ ]", topic: topicAround, help: "the panel's tabs", hint: "tabs",
			needsCard: true, run: func(m *model, _ *api.Card, key int) { m.panel.Turn(step(key)) }},
		{keys: named("esc"), modes: browsing, label: "esc", topic: topicAround, help: "close, or put back",
			run: func(m *model, _ *api.Card, _ int) {
				if m.panel.Picked = panel.Auto; m.cards.Filter() != "" {
					m.clearFilter()
				}
			}},
		{keys: named("v"), modes: browsing, label: "v", topic: topicAround, help: "list, or columns",
			run: func(m *model, _ *api.Card, _ int) { m.columns.SwitchView() }},
		{keys: named("/"), modes: onCard, label: "/", topic: topicAround, help: "filter", hint: "filter",
			suits: func(m *model, _ *api.Card) bool { return !m.opened }, run: func(m *model, _ *api.Card, _ int) { m.startFilter() }},
		{keys: named("enter tab"), modes: filtering, label: "enter", hint: "keep the filter", run: func(m *model, _ *api.Card, _ int) { m.filtering = false }},
		{keys: named("esc ctrl+c"), modes: filtering, label: "esc", hint: "clear it", run: func(m *model, _ *api.Card, _ int) { m.clearFilter() }},
	}
}

func boardKeys() []binding {
	return []binding{
		{keys: named("?"), modes: always | reviewing | walled | scrolling, label: "?", help: "this help",
			run: func(m *model, _ *api.Card, _ int) { m.dialogs.Push(m.help()) }},
		{keys: named("q ctrl+c"), modes: always, label: "q", topic: topicBoard, help: "quit; agents work on", hint: "quit",
			suits: func(m *model, _ *api.Card) bool { return m.mode() == browsing },
			run:   func(m *model, _ *api.Card, _ int) { m.quitting = true }},
	}
}

// page is how far the page keys go.
func (m *model) page() int {
	if m.opened {
		return paneSize(m.size).Rows - 2
	}
	return m.columns.Page()
}

func whyNotTrust(m *model, _ *api.Card) string {
	if len(m.cards.Project.Untrusted) == 0 {
		return "No commands wait to be trusted."
	}
	return ""
}

func whyNotMerge(_ *model, c *api.Card) string {
	switch {
	case c.Merged != "":
		return fmt.Sprintf("#%d has already merged.", c.ID)
	case cards.Merging(c):
		return fmt.Sprintf("#%d is already merging.", c.ID)
	case c.Column == board.InProgress:
		return fmt.Sprintf("#%d is still being worked on. Wait for it, or press 5 to stop it.", c.ID)
	case c.Branch == "", c.Files == 0 && (c.Column == board.Brainstorm || c.Waiting == board.ReasonPlan):
		return fmt.Sprintf("#%d has no work to merge yet.", c.ID)
	}
	return ""
}

func whyNotReply(_ *model, c *api.Card) string {
	if !cards.Begun(c) && !cards.Asks(c) && c.Column != board.Brainstorm {
		return fmt.Sprintf("#%d has not started, so there is nothing to change yet. Press e to edit it.", c.ID)
	}
	return ""
}

func whyNotNext(m *model, _ *api.Card) string {
	if m.cards.Project.NeedYou == 0 {
		return "Nothing needs you."
	}
	return ""
}

func whyNotDelete(m *model, c *api.Card) string {
	if len(m.calls) > 0 && slices.ContainsFunc(m.history, func(d deed) bool { return isDeletion(d, c.ID) }) {
		return fmt.Sprintf("#%d is being deleted.", c.ID)
	}
	return ""
}

func whyNotUndo(m *model, _ *api.Card) string {
	if len(m.history) == 0 {
		return "There is nothing to undo on this board."
	}
	return ""
}

// disabled returns why the binding does nothing now, or "".
func (b *binding) disabled(m *model, c *api.Card) string {
	switch {
	case b.needsCard && c == nil:
		return "Select a card first."
	case b.whyNot != nil:
		return b.whyNot(m, c)
	}
	return ""
}

func (m *model) press(key string) {
	c := m.columns.Selected()
	for _, b := range m.keys {
		at := slices.Index(b.keys, key)
		if at < 0 || b.modes&m.mode() == 0 {
			continue
		}
		if reason := b.disabled(m, c); reason != "" {
			m.say(reason)
		} else {
			b.run(m, c, at)
		}
		return
	}
}

// hints are the keys worth showing now.
func (m *model) hints() (hints []look.Hint) {
	c := m.columns.Selected()
	for i := range m.keys {
		b := &m.keys[i]
		if b.hint != "" && b.modes&m.mode() != 0 && b.disabled(m, c) == "" && (b.suits == nil || b.suits(m, c)) {
			hints = append(hints, look.Hint{Key: b.label, Does: b.hint})
		}
	}
	return hints
}

func (m *model) help() dialog.Dialog {
	if m.screen != nil {
		return m.screenHelp()
	}
	topic := func(name string, tables ...[]binding) dialog.Topic {
		t := dialog.Topic{Name: name}
		for _, b := range slices.Concat(tables...) {
			if b.topic == name && b.modes&always != 0 {
				t.Keys = append(t.Keys, look.Hint{Key: b.label, Does: b.help})
			}
		}
		return t
	}
	agents := topic(topicAgents, m.keys)
	for _, key := range m.cards.Project.DetachKeys {
		agents.Keys = append(agents.Keys, look.Hint{Key: key, Does: "detach"})
	}
	return dialog.Help(
		[]dialog.Topic{topic(topicAround, movementKeys(), reviewKeys()), topic(topicBoard, m.keys)},
		[]dialog.Topic{topic(topicCards, m.keys), agents},
	)
}
