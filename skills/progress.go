package skills

import (
	"fmt"
	"strings"

	"slipway/board"
)

// Step is the item of a list, or the phase of a plan, that a stage is at.
type Step struct {
	board.Item
	// Number counts from 1, and is 0 for a stage that does not repeat.
	Number, Of int
	// Tasks are all those of a plan in phases, with their actions.
	Tasks []board.Task
}

// BuildsTasks reports whether the agent works through a phase's tasks.
func (b Brief) BuildsTasks() bool { return b.Writes && len(b.Step.Tasks) > 0 }

// step says where the card is in its list, and what is to do there.
func (b Brief) step(budget int) string {
	s := b.Step
	if s.Number == 0 {
		return ""
	}
	place := fmt.Sprintf("%d of %d: %s", s.Number, s.Of, shorten(s.Title, nameBudget))
	if len(s.Tasks) == 0 {
		return join("## Item "+place, "This stage runs once for each item. Deal with this one only.", b.fit("item", s.Body, budget))
	}
	var done, current []string
	for _, t := range s.Tasks {
		switch {
		case t.Phase == s.Number-1 && (!t.Done || !b.Writes):
			current = append(current, taskText(t))
		case t.Done:
			done = append(done, strings.TrimSuffix(fmt.Sprintf("%s: %s (%.7s)", t.ID, t.Name, t.Commit), " ()"))
		}
	}
	lead := "These are the phase's tasks."
	switch {
	case b.Writes && len(current) == 0:
		lead = "Every task of this phase is done."
	case b.Writes:
		lead = "These tasks are left in this phase. Start with the first."
	}
	return join("## Phase "+place, section("", "These tasks are done and committed:", b.fit("done", bullets(done), budget/6)),
		lead, b.fit("tasks", join(current...), budget))
}

func taskText(t board.Task) string {
	return join(fmt.Sprintf("### Task %s: %s", t.ID, t.Name), section("", "", strings.TrimSuffix("Files: "+strings.Join(t.Files, ", "), "Files: ")),
		t.Action, section("", "Verify:", render(t.Verify, true)))
}
