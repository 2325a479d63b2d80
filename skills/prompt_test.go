package skills

import (
	"strings"
	"testing"

	"slipway/board"
)

func holds(t *testing.T, prompt string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(prompt, text) {
			t.Errorf("no %q in:\n%s", text, prompt)
		}
	}
}

func TestFreshConversationGetsTheCardTheWorkSoFarAndTheFeedback(t *testing.T) {
	prompt, err := Brief{
		Card: 7, Title: "Export", Body: "As CSV.", Role: "build", Checks: []string{"make test"},
		Changed: []string{"csv.go"}, Summary: "Began.",
		Feedback: []board.Feedback{{Kind: board.WasInterrupted}, {Kind: board.ChangesRequested, Text: "Add a header."}},
	}.Opening()
	if err != nil || !strings.HasPrefix(prompt, "# Card 7: Export\n\nAs CSV.") || strings.Contains(prompt, "name: build") {
		t.Fatal(prompt, err)
	}
	holds(t, prompt, "finish_stage", "    make test", "    csv.go", "    Began.", "Add a header.")
}

func TestContinuationHasOnlyWhatIsNew(t *testing.T) {
	prompt := Brief{Card: 7, Title: "Export", Feedback: []board.Feedback{{Kind: board.StageFailed, From: "checks", Text: "one\n# two"}}}.Continuation()
	holds(t, prompt, "The checks failed", "    one\n    # two", "finish_stage")
	if strings.Contains(prompt, "Export") {
		t.Error(prompt)
	}
}

func TestEveryBuiltinRoleExists(t *testing.T) {
	workflows, err := board.BuiltinWorkflows()
	if err != nil {
		t.Fatal(err)
	}
	for name, workflow := range workflows {
		for _, stage := range workflow.Stages {
			if text, _ := instructions(stage.Role); stage.Kind == board.AgentStage && text == "" {
				t.Errorf("%s: no instructions for %s", name, stage.Role)
			}
		}
	}
}
