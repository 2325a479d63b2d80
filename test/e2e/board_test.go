package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"slipway/board"
	"slipway/internal/api"
	"slipway/test/rig"
)

// showsNo waits until the screen is without text.
func showsNo(screen *rig.Terminal, text string) {
	screen.Until("lost "+text, func(shown string) bool { return !strings.Contains(shown, text) })
}

// Each rule needs the messages before it, so the card gets to the end only if
// all of them reached one conversation.
func TestIdeaToMergedByKeysAlone(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.script(`checks = ["grep hello greeting.txt || { echo no hello in it; exit 1; }"]`, `[[rule]]
when = "Add a full stop"
earlier = "no hello in it"
steps = [{ write = "greeting.txt", text = "hello, harbour." }, { finish = "Greets, with a full stop." }]

[[rule]]
when = "no hello in it"
earlier = "Call it the harbour"
steps = [{ write = "greeting.txt", text = "hello, harbour" }, { commit = "Mend the greeting" }, { finish = "Greets the harbour." }]

[[rule]]
when = "Call it the harbour"
earlier = "Greet the visitor"
steps = [{ await = "$DIR/heard" }, { write = "greeting.txt", text = "helo, harbour" }, { finish = "A first try." }]

[[rule]]
when = "# Card 1: Greet the visitor"
steps = [{ say = "Reading the shop." }, { await = "$DIR/reading" }, { run = "sh -c true" }, { await = "$DIR/never" }]`)
		reading, heard := w.Gate("reading"), w.Gate("heard")
		w.Gate("never")

		screen := w.Open(120, 40)
		screen.Await("Ideas", "Brainstorm", "Queue", "In Progress", "Human Review", "Done")
		screen.Press("n")
		screen.Type("Greet the visitor")
		screen.Press("enter")
		screen.Await("Ideas 1")
		screen.Press("esc", "space", "right", "right", "space")
		screen.Await("In Progress 1")
		reading.Open()
		screen.Await("Reading the shop.")

		screen.Press("a")
		screen.Await("ctrl+]", "ctrl+q")
		screen.Press("esc")
		w.Await(1, "interrupted", func(c api.Card) bool { return strings.Contains(c.Held, "interrupted") })
		screen.Type("Call it the harbour")
		screen.Await("Call it the harbour")
		screen.Press("enter")
		heard.Reached()
		screen.Press("ctrl+]")
		showsNo(screen, "ctrl+]")
		heard.Open()

		screen.Await("Human Review 1", "ready", "Greets the harbour.", "passed")
		screen.Press("d")
		screen.Await("+ hello, harbour")
		screen.Press("esc", "r")
		screen.Type("Add a full stop")
		screen.Press("enter")
		screen.Await("Human Review 1", "ready", "Greets, with a full stop.")
		reviewed := w.Show(1)
		equal(t, "failed check runs", logged(reviewed, board.EntryFailed, "checks"), 1)

		screen.Press("m")
		screen.Await("into main")
		screen.Press("y")
		screen.Await("Done 1", "Merged #1")
		screen.Press("q")
		equal(t, "exit status", screen.Exited(), 0)

		equal(t, "the base", w.Git("log", "--format=%s", "main"), "Greet the visitor\nStart")
		equal(t, "the checkout", w.Read(w.Repo, "greeting.txt"), "hello, harbour.")
		equal(t, "git status", w.Git("status", "--porcelain"), "")
		_, err := os.Stat(reviewed.Worktree)
		equal(t, "the worktree is gone", os.IsNotExist(err), true)
	})
}

func TestQuittingTheBoardStopsNothing(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.Write(filepath.Join(w.Dir, "leave.sh"), standStill)
		w.script("", `[[rule]]
when = "# Card 1"
steps = [{ say = "Still at work." }, { run = "sh $DIR/leave.sh $DIR" }, { write = "a.txt", text = "a" }, { finish = "Never stopped." }]`)
		midTurn := w.Gate("midturn")
		// This board starts the daemon, so its end is the likeliest to matter.
		first := w.Open(80, 24)
		first.Await("Ideas 0")
		first.Press("n")
		first.Type("Work on")
		first.Press("enter", "esc", "3")
		midTurn.Reached()
		agent, _ := w.processes()
		first.Press("q")
		equal(t, "exit status", first.Exited(), 0)

		second, third := w.Open(160, 45), w.Open(80, 24)
		second.Await("In Progress 1", "Still at work.")
		equal(t, "the same agent is alive", alive(agent), true)
		midTurn.Open()
		second.Await("Never stopped.")
		third.Await("Never stopped.")
		equal(t, "starts", logged(w.Show(1), board.EntryStarted, "build"), 1)
	})
}

func TestHandoverWaitsForTheUsersDraft(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.script(`checks = ["test -f fixed || { cat $DIR/checking; exit 1; }"]`, `[[rule]]
when = "half a thought, and the rest"
steps = [{ write = "thought.txt", text = "x" }, { say = "Noted." }]

[[rule]]
when = "The checks failed"
earlier = "half a thought, and the rest"
steps = [{ write = "fixed", text = "x" }, { finish = "Fixed." }]

[[rule]]
when = "# Card 1"
steps = [{ write = "a.txt", text = "a" }, { finish = "Broken." }]`)
		checking := w.Gate("checking")
		w.Run("create", "Break the checks")
		checking.Reached()
		attached := w.Open(100, 30, "attach", "1")
		attached.Await("ctrl+]")
		attached.Type("half a thought")
		attached.Await("half a thought")
		checking.Open()
		w.Await(1, "waiting for the user", func(c api.Card) bool { return c.Stage == "build" && c.Doing == "chat" })
		attached.Type(", and the rest")
		attached.Await("and the rest")
		attached.Press("enter")
		w.Await(1, "ready", func(c api.Card) bool { return c.Waiting == board.ReasonReady })
		equal(t, "files", w.Show(1).Files, 3)
	})
}

func TestBoardAsksBeforeDetectedChecksRun(t *testing.T) {
	t.Parallel()
	w := &world{rig.New(t), t, scriptedPlayer{}}
	w.Write("Makefile", "test:\n\ttrue\n")
	w.Commit("Add a Makefile")
	w.script("", "[[rule]]\nsteps = [{ await = '$DIR/started' }]")
	started := w.Gate("started")
	w.Run("idea", "Wait for trust")
	w.Run("move", "1", "queue")
	screen := w.Open(80, 24)
	screen.Await("make test", "Makefile")
	equal(t, "column", w.Show(1).Column, board.Queue)
	w.Run("trust", "--yes")
	started.Reached()
	showsNo(screen, "make test")
}

func TestDemoLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	scratch := t.TempDir()
	w.Env = w.Env.With("TMPDIR=" + scratch)
	screen := w.Open(160, 45, "demo")
	screen.Await("scripted agent", "Brainstorm 1", "In Progress 3", "after #1")
	databases, _ := filepath.Glob(filepath.Join(scratch, "*", "*", "slipway.db"))
	equal(t, "databases of the demo", len(databases), 1)
	screen.Press("q")
	equal(t, "exit status", screen.Exited(), 0)
	left, err := os.ReadDir(scratch)
	if len(left) > 0 || err != nil {
		t.Fatalf("the demo left %v (%v)", left, err)
	}
	_, err = os.Stat(w.Home)
	equal(t, "the user's own state is untouched", os.IsNotExist(err), true)
}
