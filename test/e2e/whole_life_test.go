package e2e

import (
	"testing"

	"slipway/board"
	"slipway/internal/api"
)

// Each rule needs what the user said before it, so the card gets to the end only
// if every answer reached the agent that was meant to have it.
const wholeLife = `[[rule]]
stage = "brainstorm"
when = "Returning visitors"
steps = [{ finish = "Agreed.", report = { spec = "## Problem\n\nNobody greets a returning visitor.\n" } }]

[[rule]]
stage = "brainstorm"
steps = [{ say = "Who should be greeted?" }]

[[rule]]
stage = "triage"
when = "Nobody greets a returning visitor"
steps = [{ finish = "It crosses modules.", report = { tier = "deep", effort = "high", needs_plan = true } }]

[[rule]]
stage = "triage"
steps = [{ finish = "One line.", report = { tier = "light", effort = "low", needs_plan = false } }]

[[rule]]
stage = "plan"
when = "Never use capitals"
steps = [
  { lesson = "Write greetings without capitals." },
  { finish = "Replanned.", report = { plan = "1. Write a quiet greeting." } },
]

[[rule]]
stage = "plan"
steps = [{ finish = "Planned.", report = { plan = "1. Write a LOUD greeting." } }]

[[rule]]
stage = "validate"
when = "+welcom back"
steps = [{ finish = "One fault.", report = { findings = [{ kind = "correctness", file = "greeting.txt", line = 1, text = "A letter is missing." }] } }]

[[rule]]
stage = "validate"
steps = [{ finish = "It meets the spec.", report = { findings = [] } }]

[[rule]]
title = "Say goodbye"
steps = [{ write = "goodbye.txt", text = "bye" }, { finish = "Says goodbye." }]

[[rule]]
when = "A letter is missing."
earlier = "In English"
steps = [{ write = "greeting.txt", text = "welcome back" }, { finish = "Greets returning visitors." }]

[[rule]]
when = "In English"
steps = [{ permit = "git tag greeted" }, { write = "greeting.txt", text = "welcom back" }, { finish = "A first try." }]

[[rule]]
stage = "build"
when = "Write a quiet greeting."
steps = [{ ask = "Which language?", options = ["In English", "In French"] }]`

func TestWholeLifeOfACardByKeysAlone(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.Write(".slipway/skills/manners/SKILL.md", "---\ndescription: How to be polite\n---\nAlways say please.\n")
		w.script("workflow = 'standard'\nplan_approval = true\nchecks = ['test -s greeting.txt -o -s goodbye.txt']\nskills.build = ['manners']", wholeLife)
		screen := w.Open(160, 45)
		send := func(title, text string) {
			t.Helper()
			screen.Press("r")
			screen.Await(title)
			screen.Type(text)
			screen.Press("enter")
		}
		screen.Await("Ideas 0")
		screen.Press("n")
		screen.Type("Greet the visitor")
		screen.Press("enter", "esc", "2")
		screen.Await("Who should be greeted?", "r answer")
		send("Answer #1", "Returning visitors")
		screen.Await("Nobody greets a returning visitor.", "y Queue it")
		screen.Press("y")

		screen.Await("Write a LOUD greeting.", "y approve", "deep: It crosses")
		send("Send back the plan", "Never use capitals")
		screen.Await("Write a quiet greeting.", "y approve", "1 new lesson")
		equal(t, "changes before approval", w.Git("-C", w.Show(1).Worktree, "status", "--porcelain"), "")
		screen.Press("y")

		screen.Await("Which language?", "r answer")
		screen.Press("r")
		screen.Await("Answer #1")
		screen.Press("down", "enter")
		screen.Await("y allow or deny")
		screen.Press("y")
		screen.Await("git tag greeted", "y allow once")
		screen.Press("y")

		screen.Await("Greets returning visitors.", "A letter is missing.", "fixed", "m merge")
		equal(t, "tags", w.Git("tag"), "greeted")
		equal(t, "check runs", logged(w.Show(1), board.EntryPassed, "checks"), 2)

		screen.Press("n")
		screen.Type("Say goodbye")
		screen.Press("enter", "esc", "3")
		w.Await(2, "ready", func(c api.Card) bool { return c.Waiting == board.ReasonReady })
		w.asked(w, turn{card: 1, stage: "triage", model: "haiku"})
		w.asked(w, turn{card: 1, stage: "plan", model: "opus", effort: "high"})
		w.asked(w, turn{card: 2, stage: "build", model: "haiku", holds: []string{"Write greetings without capitals.", "Always say please.", "greeting.txt"}})
	})
}
