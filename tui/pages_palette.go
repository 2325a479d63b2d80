package tui

import (
	"fmt"
	"slices"
	"strings"

	"slipway/board"
	"slipway/internal/api"
	"slipway/tui/palette"
	"slipway/tui/panel"
)

const paletteKey = ":"

func (m *model) openPalette() {
	title, id := "Commands", 0
	if c := m.columns.Selected(); c != nil {
		title, id = fmt.Sprintf("Commands for #%d %s", c.ID, c.Title), c.ID
	}
	// The card may change or go while the palette is open, and no other may take its place.
	whyNot := func(b binding) func() string {
		return func() string {
			switch c := m.columns.Selected(); {
			case b.needsCard && id != 0 && (c == nil || c.ID != id):
				return fmt.Sprintf("#%d has left the board.", id)
			case b.modes&m.mode() != 0:
				return b.disabled(m, c)
			case m.opened:
				return "Close the panel first."
			}
			return "Open the panel first."
		}
	}
	var commands []palette.Command
	for _, b := range slices.Concat(paletteBindings(m.keys), tabBindings()) {
		commands = append(commands, palette.Command{Name: b.help, Aside: b.label, WhyNot: whyNot(b), Run: func() { b.run(m, m.columns.Selected(), 0) }})
	}
	m.dialogs.Push(palette.New(title, commands, m.places()))
}

// paletteBindings returns a binding for each action that the help lists. A row
// whose keys do different things gives one for each.
func paletteBindings(table []binding) (single []binding) {
	for _, b := range table {
		if b.help == "" || b.run == nil || b.label == paletteKey || b.modes&always == 0 {
			continue
		}
		keys := slices.DeleteFunc(strings.Fields(strings.ReplaceAll(b.label, "pgdn", "pgdown")), func(key string) bool { return !slices.Contains(b.keys, key) })
		switch {
		case slices.Contains(b.keys, "1"):
			single = append(single, columnBindings(b)...)
		case len(keys) == 0:
			single = append(single, b)
		case len(keys) == 1:
			single = append(single, b.only(keys[0], b.help))
		default:
			for _, key := range keys {
				single = append(single, b.only(key, nameOf(key, b.help)))
			}
		}
	}
	return single
}

// only narrows a binding to one of its keys.
func (b binding) only(key, help string) binding {
	run, at := b.run, slices.Index(b.keys, key)
	b.label, b.help, b.run = key, help, func(m *model, c *api.Card, _ int) { run(m, c, at) }
	return b
}

func columnBindings(send binding) (single []binding) {
	for i, column := range board.Columns() {
		b := send.only(send.keys[i], "send to "+column.Title())
		b.whyNot = func(m *model, c *api.Card) string {
			if c.Column == column {
				return fmt.Sprintf("#%d is there already.", c.ID)
			}
			return send.disabled(m, c)
		}
		single = append(single, b)
	}
	return single
}

// nameOf names one key of a pair that shares a line of the help.
func nameOf(key, help string) string {
	name, ok := map[string]string{
		"J": "move down the column", "K": "move up the column", "j": "go down", "k": "go up", "h": "go left", "l": "go right",
		"g": "go to the first", "G": "go to the last", "pgup": "go up a page", "pgdown": "go down a page",
		"[": "previous tab", "]": "next tab",
	}[key]
	if !ok {
		return help
	}
	return name
}

func tabBindings() (single []binding) {
	for tab := panel.Thread; tab <= panel.Timeline; tab++ {
		single = append(single, binding{modes: onCard, help: "show the " + tab.String() + " tab", needsCard: true,
			whyNot: func(_ *model, c *api.Card) string {
				if tab == panel.Spec && !c.HasSpec || tab == panel.Plan && !c.HasPlan {
					return fmt.Sprintf("#%d has none.", c.ID)
				}
				return ""
			},
			run: func(m *model, _ *api.Card, _ int) { m.panel.Picked = tab }})
	}
	return single
}

// places has a command for going to each card.
func (m *model) places() (places []palette.Command) {
	for _, column := range board.Columns() {
		for _, c := range m.cards.In(column) {
			places = append(places, palette.Command{
				Name: fmt.Sprintf("#%d %s", c.ID, c.Title), Aside: column.Title(),
				WhyNot: func() string {
					if m.cards.Get(c.ID) == nil {
						return "It has left the board."
					}
					return ""
				},
				Run: func() { m.columns.Select(c.ID) },
			})
		}
	}
	return places
}
