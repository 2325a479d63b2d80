package skills

import (
	"fmt"
	"strings"
	"testing"

	"slipway/board"
)

func TestCommentsPastTheBudgetAreNamedAndStored(t *testing.T) {
	var stored string
	b := Brief{Stage: "build", Feedback: []board.Feedback{{Kind: board.ChangesRequested}}}
	b.Overflow = func(name, text string) string { stored = text; return "/context/" + name }
	for id := 1; id <= 200; id++ {
		b.Comments = append(b.Comments, board.Comment{ID: id, Anchor: board.Anchor{File: "a.go", Line: id, End: id}, Quote: "x", Text: strings.Repeat("word ", 200)})
	}
	for _, prompt := range []string{b.Opening(), b.Handover(), b.Continuation()} {
		for _, want := range []string{"Their ids are 1, 2, ", ", 200.", "### Comment 1: a.go:1\n\n    x\n\nword", "Read the whole in /context/comments", "`answers`"} {
			if !strings.Contains(prompt, want) || len(prompt) > maxPrompt {
				t.Fatalf("no %q in %d bytes", want, len(prompt))
			}
		}
		for _, c := range b.Comments {
			if !strings.Contains(stored, fmt.Sprintf("### Comment %d: %s\n", c.ID, c.Where())) {
				t.Fatalf("comment %d was not stored", c.ID)
			}
		}
	}
}
