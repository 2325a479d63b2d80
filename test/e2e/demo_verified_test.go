package e2e

import (
	"path/filepath"
	"regexp"
	"testing"

	"slipway/board"
	"slipway/internal/demo"
	"slipway/test/rig"
)

func TestDemosVerifiedCardShowsEachLoop(t *testing.T) {
	t.Parallel()
	w := &world{rig.New(t), t, scriptedPlayer{}}
	p, err := demo.Create(filepath.Join(w.Dir, "demo"))
	if err != nil {
		t.Fatal(err)
	}
	w.Git("pull", "--quiet", "--allow-unrelated-histories", "--no-rebase", "--no-edit", "--strategy-option=theirs", p.Repo, "main")
	unhurried := regexp.MustCompile(`(pause|pace) = "\w+(\.\w+)?"`)
	w.script("workflow = 'verified'\nchecks = ['sh test.sh']", unhurried.ReplaceAllString(w.Read(p.Home, "script.toml"), `$1 = "1ns"`))
	w.Run("create", p.Cards[len(p.Cards)-1].Title, "--design")
	w.rests(1, board.ReasonQuestion)
	w.Run("answer", "1", "1")
	equal(t, "plans sent back", logged(w.rests(1, board.ReasonPlan), board.EntryFailed, "plan-review"), 1)
	w.Run("approve", "1")
	d := w.rests(1, board.ReasonReady)
	equal(t, "failed verifications", logged(d, board.EntryFailed, "verify"), 1)
	equal(t, "tasks", logged(d, board.EntryTaskDone, "build"), 4)
	equal(t, "verdict", d.Verification.Verdict, board.Pass)
	// What the script gives as evidence is what the program prints.
	for _, line := range []string{"24:51 high 4.6 m", "00:51 high 4.6 m", "04:12 low  0.6 m"} {
		holds(t, w.Run("screen", "1", "--all"), line)
	}
}
