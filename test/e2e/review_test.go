package e2e

import (
	"strings"
	"testing"

	"slipway/board"
)

// The second rule is played only if the model's request holds both comments,
// each with its file, its line and its code.
func TestTwoLineCommentsByKeysReachTheModel(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.script("", `[[rule]]
when = """### Comment 1: boats.txt:2

    ketch

Say yawl here

### Comment 2: tides.txt:1-2

    high
    low

Add the times"""
earlier = "# Card 1"
steps = [{ write = "boats.txt", text = "sloop\nyawl\ncutter\n" }, { finish = "Renamed the boat.", report = { answers = [{ id = 1, text = "It is a yawl now." }] } }]

[[rule]]
when = "# Card 1"
steps = [{ write = "boats.txt", text = "sloop\nketch\ncutter\n" }, { write = "tides.txt", text = "high\nlow\nslack\n" }, { finish = "Lists both." }]`)
		w.Run("create", "List boats and tides")
		w.rests(1, board.ReasonReady)

		screen := w.Open(100, 30)
		screen.Await("Lists both.")
		screen.Press("d")
		screen.Await("+ slack")
		screen.Press("}", "j", "j", "c")
		screen.Type("Say yawl here")
		screen.Press("enter", "}", "j", "v", "j", "c")
		screen.Type("Add the times")
		screen.Press("enter")
		screen.Await("2 unsent")
		screen.Press("r", "enter")
		screen.Await("Renamed the boat.", "1 answered, 1 unanswered", "ready")

		screen.Press("d")
		screen.Await("since your review", "- ketch", "+ yawl", "Say yawl here", "Agent: It is a yawl now.", "unanswered · lines 1–2", "Add the times")
		screen.Until("only the new change", func(shown string) bool { return !strings.Contains(shown, "+ sloop") })
		screen.Press("a")
		screen.Await("whole diff", "+ sloop", "+ slack", "Agent: It is a yawl now.")
	})
}
