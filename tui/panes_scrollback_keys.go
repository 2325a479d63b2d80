package tui

import (
	"math"
	"slices"

	"slipway/internal/api"
	"slipway/tui/scrollback"
)

const (
	topicMoving  = "Moving"
	topicFinding = "Searching and copying"
)

func scrollbackKeys() []binding {
	type view = *scrollbackScreen
	on := func(do func(view)) func(*model, *api.Card) { return func(m *model, _ *api.Card) { do(m.scrollback()) } }
	by := func(do func(s view, step int)) func(*model, *api.Card, int) {
		return func(m *model, _ *api.Card, step int) { do(m.scrollback(), step) }
	}
	moving := func(help string) binding { return binding{modes: scrolling, topic: topicMoving, help: help} }
	when := func(holds func(view) bool) func(*model, *api.Card) bool {
		return func(m *model, _ *api.Card) bool { return holds(m.scrollback()) }
	}
	selecting := func(s view) bool { return s.Selecting() != scrollback.Nothing }
	return slices.Concat(
		moving("a row").both("up", "down", by(view.Down)),
		binding{modes: scrolling | searching, topic: topicMoving, help: "a page"}.both("page_up", "page_down", by(func(s view, step int) { s.Page(2 * step) })),
		moving("half a page").both("half_page_up", "half_page_down", by(view.Page)),
		moving("first row, newest row").both("first", "last", by(func(s view, step int) {
			if s.Down(step * math.MaxInt32 / 2); step > 0 && s.run.Running && !selecting(s) {
				s.load(s.run.Number)
			}
		})),
		moving("a character").both("left", "right", by(view.Across)),
		moving("a word").both("previous_word", "next_word", by(view.Word)),
		moving("start, end of the line").both("line_start", "line_end", by(view.Edge)),
		binding{modes: scrolling, topic: topicMoving, help: "earlier, later run", hint: "runs",
			suits: when(func(s view) bool { return len(s.runs) > 1 && !selecting(s) }),
		}.both("previous_run", "next_run", by(view.turn)),
		[]binding{
			{action: "search", modes: scrolling, topic: topicFinding, help: "search", hint: "search",
				run: on(func(s view) {
					s.typing = true
					s.BeginSearch()
				})},
		}, binding{modes: scrolling, topic: topicFinding, help: "match above, below", hint: "matches",
			suits: when(func(s view) bool { return s.Query() != "" }),
		}.both("previous_match", "next_match", by(view.NextMatch)), []binding{
			{action: "select", modes: scrolling, topic: topicFinding, help: "select characters", hint: "select",
				suits: when(func(s view) bool { return !selecting(s) }),
				run:   on(func(s view) { s.toggle(scrollback.Characters) })},
			{action: "select_lines", modes: scrolling, topic: topicFinding, help: "select lines",
				run: on(func(s view) { s.toggle(scrollback.Lines) })},
			{action: "copy", modes: scrolling, topic: topicFinding, help: "copy that, or the line", hint: "copy",
				run: on(func(s view) { s.copy() })},
			{action: "export", modes: scrolling, topic: topicFinding, help: "export all runs", hint: "export",
				suits: when(func(s view) bool { return !selecting(s) && s.Query() == "" }),
				run:   on(func(s view) { s.export() })},
			{action: "back", modes: scrolling, topic: topicFinding, help: "unselect, unmark, close", hint: "clear",
				suits: when(func(s view) bool { return selecting(s) || s.Query() != "" }),
				run:   on(func(s view) { s.leave() })},
			{action: "close", modes: scrolling, topic: topicFinding, help: "close", hint: "close",
				run: on(func(s view) { s.quit() })},

			{action: "accept", modes: searching, hint: "stay here",
				run: on(func(s view) { s.typing = false })},
		}, binding{modes: searching, hint: "matches"}.both("match_above", "match_below", by(view.NextMatch)), []binding{
			{action: "cancel", modes: searching, hint: "go back",
				run: on(func(s view) {
					s.typing = false
					s.Search("")
				})},
			{action: "erase", modes: searching, run: on(func(s view) { s.erase() })},
			{action: "erase_all", modes: searching, run: on(func(s view) { s.Search("") })},
		})
}
