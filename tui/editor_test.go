package tui

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"slipway/internal/api"
)

const appendLine = `printf 'Mine.\n' >>`

// editsWith makes a shell command the user's editor, and returns a way to list the drafts on disk.
func editsWith(t *testing.T, command string) (drafts func() []string) {
	dir := filepath.Join(t.TempDir(), "it's $(here)")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", dir)
	t.Setenv("VISUAL", "")
	t.Setenv("EDITOR", command)
	return func() (texts []string) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			text, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			texts = append(texts, string(text))
		}
		return texts
	}
}

func planEdit(text string) string {
	return words("edit", api.EditRequest{Card: planWaits, Plan: &text})
}

func TestWhatWasEditedIsWhatIsApproved(t *testing.T) {
	u := atDocument(t, planWaits)
	editsWith(t, appendLine)
	u.types(enter + "e")
	u.sees("Saved the plan of #37")
	u.sees("Mine.")
	u.waits(pause)
	u.types("y")
	u.sent(planEdit(somePlan+"Mine.\n"), approval(planWaits, somePlan+"Mine.\n"))
}

func TestKeysMeantForTheEditorDoNothingOnTheBoard(t *testing.T) {
	u := atDocument(t, specWaits)
	editsWith(t, appendLine)
	u.types("eyx")
	u.sees("Saved the spec")
	u.sent(words("edit", api.EditRequest{Card: specWaits, Spec: new(someSpec + "Mine.\n")}))
}

func TestAnEditorThatChangesNothingSendsNothing(t *testing.T) {
	for command, sign := range map[string]string{"true": "unchanged", "touch": "unchanged", ": >": "unchanged", "false": "the editor `false` failed"} {
		t.Run(command, func(t *testing.T) {
			u := atDocument(t, planWaits)
			editsWith(t, command)
			u.types("e")
			u.sees(sign)
			u.sent()
		})
	}
}

func TestAnEditIsNeverLost(t *testing.T) {
	const mine = somePlan + "Mine.\n"
	for _, c := range []struct {
		name, editor string
		// mishap comes once the editor has the text.
		mishap func(*user)
		sent   []string
	}{
		{"the editor fails", `f() { printf 'Mine.\n' >>"$1"; false; }; f`, func(*user) {}, nil},
		{"the daemon refuses", appendLine, func(u *user) { u.daemon.refuse("edit", errors.New("the disk is full")) }, []string{planEdit(mine)}},
		{"the plan changes meanwhile", appendLine, func(u *user) { u.replans("Theirs.") }, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := atDocument(t, planWaits)
			drafts := editsWith(t, c.editor)
			u.types("e")
			u.until("the editor", func() bool { return u.editor.open })
			c.mishap(u)
			u.until("the text to be kept", func() bool { return len(u.editor.kept) == 1 })
			u.sent(c.sent...)
			if got := drafts(); len(got) != 1 || got[0] != mine {
				t.Fatalf("the drafts are %q", got)
			}
			// The message is in the status line or, if the path is long, in a dialog.
			u.waits(errorLinger)
			u.waits(pause)
			if !strings.Contains(u.text(), "kept") {
				t.Fatalf("the user is not told:\n%s", u.text())
			}
			t.Setenv("EDITOR", "touch")
			u.types(esc + "e")
			u.sees("Saved the plan")
			u.sent(append(c.sent, planEdit(mine))...)
		})
	}
}
