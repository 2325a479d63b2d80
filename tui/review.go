package tui

import (
	"fmt"
	"math"

	"slipway/board"
	"slipway/internal/api"
	"slipway/tui/diff"
	"slipway/tui/review"
)

const (
	topicReading    = "Reading"
	topicLayout     = "Layout"
	topicCommenting = "Commenting"
	topicJudging    = "The card"
)

// inScreen makes a row's function one on the open review.
func inScreen(run func(r *reviewScreen, key int)) func(*model, *api.Card, int) {
	return func(m *model, _ *api.Card, key int) { run(m.screen.(*reviewScreen), key) }
}

func ofScreen[T any](ask func(*reviewScreen) T) func(*model, *api.Card) T {
	return func(m *model, _ *api.Card) T { return ask(m.screen.(*reviewScreen)) }
}

func diffKeys() []binding {
	const far = math.MaxInt32 / 2
	needsFile := ofScreen((*reviewScreen).whyNoFile)
	jump := func(kind diff.RowKind, what string) func(*model, *api.Card, int) {
		return inScreen(func(r *reviewScreen, key int) {
			if !r.Jump(kind, step(key)) {
				r.board.say(fmt.Sprintf("There is no %s %s.", what, [...]string{"above", "below"}[key%2]))
			}
		})
	}
	typing := func(purpose review.Purpose) func(*model, *api.Card) bool {
		return ofScreen(func(r *reviewScreen) bool { return r.Box.For == purpose })
	}
	editing := ofScreen(func(r *reviewScreen) bool { return r.Comment() != nil && r.Comment().Editable() })
	return []binding{
		{keys: named("d"), modes: onCard, label: "d", topic: topicAgents, help: "review the diff", hint: "diff",
			suits:     func(m *model, c *api.Card) bool { return inReview(m, c) && !m.opened },
			needsCard: true, run: func(m *model, c *api.Card, _ int) { m.openReview(c) }},

		{modes: reviewing, label: "c", hint: "comment", suits: ofScreen(func(r *reviewScreen) bool { return r.Comment() == nil })},
		{modes: reviewing, label: "c", hint: "edit", suits: editing},
		{modes: reviewing, label: "x", hint: "delete", suits: editing},
		{modes: reviewing, label: "v", hint: "range", suits: ofScreen(func(r *reviewScreen) bool { return r.OnCode() && !r.Selecting() })},
		{modes: reviewing, label: "r", hint: "send", suits: ofScreen(func(r *reviewScreen) bool { return r.Count(board.CommentUnsent) > 0 })},
		{modes: reviewing, label: "a", hint: "whole diff", suits: ofScreen(func(r *reviewScreen) bool { return r.SinceReview })},
		{modes: reviewing, label: "a", hint: "since review", suits: ofScreen(func(r *reviewScreen) bool { return r.Card.Reviewed && !r.SinceReview })},
		{modes: reviewing, label: "space", hint: "viewed"},
		{modes: reviewing, label: "esc", hint: "back"},

		{keys: named("up down k j"), modes: reviewing, label: "↑↓ j k", topic: topicReading, help: "a line",
			run: inScreen(func(r *reviewScreen, key int) { r.Move(step(key)) })},
		{keys: named("pgup pgdown ctrl+u ctrl+d"), modes: reviewing, label: "pgup pgdn", topic: topicReading, help: "a page",
			run: inScreen(func(r *reviewScreen, key int) { r.Scroll(step(key) * max(r.Page()-2, 1)) })},
		{keys: named("g G home end"), modes: reviewing, label: "g G", topic: topicReading, help: "first, last",
			run: inScreen(func(r *reviewScreen, key int) { r.Move(step(key) * far) })},
		{keys: named("[ ]"), modes: reviewing, label: "[ ]", topic: topicReading, help: "a file", hint: "file", run: jump(diff.Heading, "file")},
		{keys: named("{ }"), modes: reviewing, label: "{ }", topic: topicReading, help: "a hunk", hint: "hunk", run: jump(diff.Hunk, "hunk")},
		{keys: named("left right h l"), modes: reviewing, label: "←→ h l", topic: topicReading, help: "along the lines",
			run: inScreen(func(r *reviewScreen, key int) { r.Pan(step(key) * r.board.size.Cols / 4) })},
		{keys: named("0 $"), modes: reviewing, label: "0 $", topic: topicReading, help: "their start, end",
			run: inScreen(func(r *reviewScreen, key int) { r.Pan(step(key) * far / 8) })},
		{keys: named("/"), modes: reviewing, label: "/", topic: topicReading, help: "search", hint: "search",
			run: inScreen(func(r *reviewScreen, _ int) { r.Ask() })},
		{keys: named("N n"), modes: reviewing, label: "n N", topic: topicReading, help: "next, previous match",
			run: inScreen(func(r *reviewScreen, key int) { r.seek(step(key)) })},

		{keys: named("s"), modes: reviewing, label: "s", topic: topicLayout, help: "side by side, or unified", hint: "split",
			run: inScreen(func(r *reviewScreen, _ int) { r.SwitchLayout(); r.board.panel.SetSplit(r.Split) })},
		{keys: named("o"), modes: reviewing, label: "o", topic: topicLayout, help: "the other side", hint: "other side",
			suits: ofScreen(func(r *reviewScreen) bool { return r.Split }), run: inScreen(func(r *reviewScreen, _ int) { r.SwitchSide() })},
		{keys: named("f"), modes: reviewing, label: "f", topic: topicLayout, help: "the list of files", hint: "files",
			run: inScreen(func(r *reviewScreen, _ int) { r.SwitchList() })},
		{keys: named("enter"), modes: reviewing, label: "enter", topic: topicLayout, help: "open or fold the file",
			whyNot: needsFile, run: inScreen(func(r *reviewScreen, _ int) { r.SwitchFold() })},
		{keys: named("a"), modes: reviewing, label: "a", topic: topicLayout, help: "all, or since review",
			whyNot: ofScreen((*reviewScreen).whyNotRange), run: inScreen(func(r *reviewScreen, _ int) { r.SwitchRange() })},

		{keys: named("c"), modes: reviewing, label: "c", topic: topicCommenting, help: "comment, or edit one",
			whyNot: ofScreen((*reviewScreen).whyNotComment), run: inScreen(func(r *reviewScreen, _ int) { r.Write() })},
		{keys: named("v V"), modes: reviewing, label: "v", topic: topicCommenting, help: "select a range",
			whyNot: needsFile, run: inScreen(func(r *reviewScreen, _ int) { r.SwitchSelecting() })},
		{keys: named("x"), modes: reviewing, label: "x", topic: topicCommenting, help: "delete the comment",
			whyNot: ofScreen((*reviewScreen).whyNotDelete), run: inScreen(func(r *reviewScreen, _ int) { r.deleteComment() })},
		{keys: named("u"), modes: reviewing, label: "u", topic: topicCommenting, help: "bring it back",
			run: inScreen(func(r *reviewScreen, _ int) { r.restoreComment() })},
		{keys: named("shift+tab tab"), modes: reviewing, label: "tab", topic: topicCommenting, help: "next comment", run: jump(diff.Remark, "comment")},
		{keys: named("r"), modes: reviewing, label: "r", topic: topicCommenting, help: "send: request changes",
			whyNot: ofScreen(func(r *reviewScreen) string { return whyNotReply(r.board, r.Card) }), run: inScreen(func(r *reviewScreen, _ int) { r.Send() })},

		{keys: named("space"), modes: reviewing, label: "space", topic: topicJudging, help: "mark the file as viewed",
			whyNot: needsFile, run: inScreen(func(r *reviewScreen, _ int) { r.markViewed() })},
		{keys: named("e"), modes: reviewing, label: "e", topic: topicJudging, help: "open in your editor", hint: "editor",
			whyNot: ofScreen((*reviewScreen).whyNotEdit), run: inScreen(func(r *reviewScreen, _ int) { r.edit() })},
		{keys: named("R"), modes: reviewing, label: "R", topic: topicJudging, help: "read the files again",
			run: inScreen(func(r *reviewScreen, _ int) { r.refresh() })},
		{keys: named("m"), modes: reviewing, label: "m", topic: topicJudging, help: "merge", hint: "merge",
			whyNot: ofScreen(func(r *reviewScreen) string { return whyNotMerge(r.board, r.Card) }),
			run:    inScreen(func(r *reviewScreen, _ int) { r.board.closeScreen(); r.board.askMerge(r.Card) })},
		{keys: named("esc"), modes: reviewing, label: "esc q", topic: topicJudging, help: "back to the board",
			run: inScreen(func(r *reviewScreen, _ int) { r.back() })},
		{keys: named("q d ctrl+c"), modes: reviewing, run: func(m *model, _ *api.Card, _ int) { m.closeScreen() }},

		{keys: named("enter"), modes: commenting, label: "enter", hint: "save", suits: typing(review.Commenting),
			run: inScreen(func(r *reviewScreen, _ int) { r.submit() })},
		{modes: commenting, label: "enter", hint: "send", suits: typing(review.Sending)},
		{modes: commenting, label: "enter", hint: "find", suits: typing(review.Searching)},
		{modes: commenting, label: "ctrl+j", hint: "new line", suits: ofScreen(func(r *reviewScreen) bool { return r.Box.For != review.Searching })},
		{keys: named("esc ctrl+c"), modes: commenting, label: "esc", hint: "keep for later", suits: ofScreen(func(r *reviewScreen) bool { return r.Box.For != review.Searching }),
			run: inScreen(func(r *reviewScreen, _ int) { r.leaveBox() })},
		{modes: commenting, label: "esc", hint: "cancel", suits: typing(review.Searching)},
	}
}
