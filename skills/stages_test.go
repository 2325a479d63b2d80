package skills

import (
	"slices"
	"strings"
	"testing"

	"slipway/board"
)

func TestThePlanFormatThatIsTaughtParses(t *testing.T) {
	plan, err := board.ParsePlan(phasesFormat)
	if err != nil || len(plan.Tasks) != 1 || len(plan.Tasks[0].Files) != 2 || plan.Tasks[0].Verify != "go test ./store" {
		t.Fatal(plan, err)
	}
}

func TestTheWorkflowThatIsTaughtLoads(t *testing.T) {
	role, err := Role("propose-workflow")
	must(t, err)
	example := strings.TrimPrefix(strings.Split(role, "```")[1], "toml")
	_, err = board.Workflows(board.WorkflowFile{Name: "ours", Text: []byte(example)})
	must(t, err)
}

func TestBuilderGetsWhatIsLeftAndReviewerTheWholePhase(t *testing.T) {
	b := Brief{Stage: "build", Writes: true, Step: Step{Item: board.Item{Title: "Use"}, Number: 2, Of: 3, Tasks: []board.Task{
		{ID: "1", Name: "Store", Action: "Earlier.", Done: true, Commit: "0123456789"},
		{ID: "2", Phase: 1, Name: "Read", Action: "Finished.", Done: true},
		{ID: "3", Phase: 1, Name: "Show", Files: []string{"a.go"}, Action: "Pending.", Verify: "make show"},
		{ID: "4", Phase: 2, Name: "Print", Action: "Later."},
	}}}
	for _, prompt := range []string{b.Opening(), b.Continuation()} {
		holds(t, prompt, "## Phase 2 of 3: Use", "- 1: Store (0123456)\n- 2: Read\n", "first.\n\n### Task 3: Show\n\nFiles: a.go\n\nPending.", "    make show", "`finish_task`")
		lacks(t, prompt, "Earlier.", "Finished.", "Later.", "You were interrupted")
	}
	b.Writes, b.Report, b.Diff = false, board.FindingsShape, "+a"
	holds(t, b.Opening(), "## The diff of this phase", "Finished.", "Pending.", "do not invent")
	lacks(t, b.Opening(), "finish_task", "Later.")
}

func TestBackgroundReachesThePrompt(t *testing.T) {
	holds(t, Brief{
		Report: board.VerificationShape, Throwaway: true, Design: "Use the store.", Criteria: []string{"Fast.", "Right."}, Permitted: []string{"go test *"},
		Parent:       Parent{3, "Reports", "All of it.", "Its spec.", []Part{{4, "Store", "merged"}}},
		Risk:         board.Risk{Tier: "high", Paths: []string{"auth.go"}, Score: 40, Reasons: []string{"2 reverts"}},
		Architecture: "No cycles.", Routes: []Option{{"fast", "Quick."}}, Step: Step{Item: board.Item{Title: "Login", Body: "The page."}, Number: 1, Of: 2},
	}.Opening(), "throwaway copy", "Use the store.", "1. Fast.\n2. Right.", "    go test *", "#3, “Reports”", "    All of it.", "    Its spec.", "#4 “Store” (merged)",
		"high, for auth.go", "- 2 reverts", "No cycles.", "- `fast`: Quick.", "## Item 1 of 2: Login", "The page.")
	lacks(t, Brief{ReviewsPlan: true, Plan: strings.Repeat("A step.\n", 4000)}.Opening(), "Cut to fit")
}

func TestChecklistAsPeopleTypeIt(t *testing.T) {
	path, want := t.TempDir()+"/verify-checklist.md", []string{"No secret is logged", "It works offline"}
	for _, text := range []string{
		"- No secret is logged\n- It works offline",
		"\ufeff# Checklist\r\n\r\nFor every card:\r\n\r\n* [ ] No secret is logged  \r\n* [X] It works offline\r\n",
		"  1. No secret\n     is logged\n\n  2) It works\noffline\n",
		"-No secret is logged\r\t+ It works offline\r-\r",
		"•\u00a0No secret is logged\n\n---\n<!--\n- Old\n-->\n[] It works offline\n\n**Note**: no more.\n\n```\n- code\n```\n",
	} {
		write(t, path, text)
		if got, err := ReadChecklist(path); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
	for text, why := range map[string]string{"No secret is logged\n": "no bullet", "- caf\xe9\n": "UTF-8"} {
		write(t, path, text)
		if _, err := ReadChecklist(path); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
