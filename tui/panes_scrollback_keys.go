package tui

import (
	"math"

	"slipway/internal/api"
	"slipway/tui/scrollback"
)

const (
	topicMoving  = "Moving"
	topicFinding = "Searching and copying"
)

func scrollbackKeys() []binding {
	type view = *scrollbackScreen
	on := func(do func(s view, key int)) func(*model, *api.Card, int) {
		return func(m *model, _ *api.Card, key int) { do(m.scrollback(), key) }
	}
	when := func(holds func(view) bool) func(*model, *api.Card) bool {
		return func(m *model, _ *api.Card) bool { return holds(m.scrollback()) }
	}
	selecting := func(s view) bool { return s.Selecting() != scrollback.Nothing }
	return []binding{
		{keys: named("up down k j"), modes: scrolling, label: "↑↓ j k", topic: topicMoving, help: "a row",
			run: on(func(s view, key int) { s.Down(step(key)) })},
		{keys: named("pgup pgdown"), modes: scrolling | searching, label: "pgup pgdn", topic: topicMoving, help: "a page",
			run: on(func(s view, key int) { s.Page(2 * step(key)) })},
		{keys: named("ctrl+u ctrl+d"), modes: scrolling, label: "ctrl+u d", topic: topicMoving, help: "half a page",
			run: on(func(s view, key int) { s.Page(step(key)) })},
		{keys: named("g G home end"), modes: scrolling, label: "g G", topic: topicMoving, help: "first row, newest row",
			run: on(func(s view, key int) {
				if s.Down(step(key) * math.MaxInt32 / 2); step(key) > 0 && s.run.Running && !selecting(s) {
					s.load(s.run.Number)
				}
			})},
		{keys: named("left right h l"), modes: scrolling, label: "←→ h l", topic: topicMoving, help: "a character",
			run: on(func(s view, key int) { s.Across(step(key)) })},
		{keys: named("b w"), modes: scrolling, label: "b w", topic: topicMoving, help: "a word",
			run: on(func(s view, key int) { s.Word(step(key)) })},
		{keys: named("0 $"), modes: scrolling, label: "0 $", topic: topicMoving, help: "start, end of the line",
			run: on(func(s view, key int) { s.Edge(step(key)) })},
		{keys: named("[ ]"), modes: scrolling, label: "[ ]", topic: topicMoving, help: "earlier, later run", hint: "runs",
			suits: when(func(s view) bool { return len(s.runs) > 1 && !selecting(s) }),
			run:   on(func(s view, key int) { s.turn(step(key)) })},

		{keys: named("/"), modes: scrolling, label: "/", topic: topicFinding, help: "search", hint: "search",
			run: on(func(s view, _ int) {
				s.typing = true
				s.BeginSearch()
			})},
		{keys: named("N n"), modes: scrolling, label: "N n", topic: topicFinding, help: "match above, below", hint: "matches",
			suits: when(func(s view) bool { return s.Query() != "" }),
			run:   on(func(s view, key int) { s.NextMatch(step(key)) })},
		{keys: named("v space"), modes: scrolling, label: "v", topic: topicFinding, help: "select characters", hint: "select",
			suits: when(func(s view) bool { return !selecting(s) }),
			run:   on(func(s view, _ int) { s.toggle(scrollback.Characters) })},
		{keys: named("V"), modes: scrolling, label: "V", topic: topicFinding, help: "select lines",
			run: on(func(s view, _ int) { s.toggle(scrollback.Lines) })},
		{keys: named("y enter"), modes: scrolling, label: "y", topic: topicFinding, help: "copy that, or the line", hint: "copy",
			run: on(func(s view, _ int) { s.copy() })},
		{keys: named("e"), modes: scrolling, label: "e", topic: topicFinding, help: "export all runs", hint: "export",
			suits: when(func(s view) bool { return !selecting(s) && s.Query() == "" }),
			run:   on(func(s view, _ int) { s.export() })},
		{keys: named("esc"), modes: scrolling, label: "esc", topic: topicFinding, help: "unselect, unmark, close", hint: "clear",
			suits: when(func(s view) bool { return selecting(s) || s.Query() != "" }),
			run:   on(func(s view, _ int) { s.leave() })},
		{keys: named("q ctrl+c"), modes: scrolling, label: "q", topic: topicFinding, help: "close", hint: "close",
			run: on(func(s view, _ int) { s.quit() })},

		{keys: named("enter"), modes: searching, label: "enter", hint: "stay here",
			run: on(func(s view, _ int) { s.typing = false })},
		{keys: named("up down ctrl+p ctrl+n"), modes: searching, label: "↑↓", hint: "matches",
			run: on(func(s view, key int) { s.NextMatch(step(key)) })},
		{keys: named("esc ctrl+c"), modes: searching, label: "esc", hint: "go back",
			run: on(func(s view, _ int) {
				s.typing = false
				s.Search("")
			})},
		{keys: named("backspace ctrl+h"), modes: searching, run: on(func(s view, _ int) { s.erase() })},
		{keys: named("ctrl+u"), modes: searching, run: on(func(s view, _ int) { s.Search("") })},
	}
}
