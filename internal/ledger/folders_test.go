package ledger

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"slipway/board"
)

const (
	specFile = ".planning/features/a/CONTEXT.md"
	planFile = ".planning/features/a/PLAN.md"
	onePhase = "<task id=\"1\">\n<name>Store it</name>\n<verify>a && b</verify>\n</task>"
)

func withSpec(t *testing.T) *project {
	p := newProject(t, t.TempDir(), ledgerOf("- a: A\n- b: B\n", "", "", ""))
	p.does(board.Edit{Card: 1, Spec: new("## Problem\n\nThe key is hunter2.")})
	return p
}

func TestAFolderFollowsItsCard(t *testing.T) {
	p := withSpec(t)
	equal(t, p.read(specFile), "---\nfeature: \"a\"\nstatus: brainstormed\ncreated: \"2027-01-01\"\n---\n\n## Problem\n\nThe key is [secret].\n")
	equal(t, p.checkout.has(".planning/features/b"), false)

	p.edit(specFile, "created", "owner: me # mine\ncreated")
	p.texts["1reviews"] = "## review, round 1"
	p.texts["1verified"] = `{"commit":"abc","verdict":"fail","criteria":[{"text":"a | b","verdict":"fail","evidence":"one\ntwo"}],"bugs":[{"kind":"critical","file":"a.go","line":3,"text":"Bad"}]}`
	p.does(board.Edit{Card: 1, Plan: new(onePhase), FromFile: true})
	p.holds(specFile, "status: planned\nowner: me # mine\n")
	p.holds(planFile, "goal: \"A\"\n---\n\n<task id=\"1\" status=\"pending\">")
	p.holds(".planning/features/a/REVIEW.md", "## review, round 1\n")
	p.holds(".planning/features/a/VERIFY.md", "| a \\| b | FAIL | one<br>two |\n\n## Bugs\n\n- [critical] a.go:3: Bad\n")
	equal(t, len(p.kept), 0)

	p.save(".planning/features/a/sketch.txt", "mine")
	p.does(board.Move{Card: 1, Column: board.Done})
	p.holds(".planning/archive/a/CONTEXT.md", "status: done")
	equal(t, p.checkout.has(".planning/features/a"), false)
	p.does(board.Move{Card: 1, Column: board.Ideas})
	p.holds(specFile, "status: planned")
	p.holds(".planning/features/a/sketch.txt", "mine")
	p.warns("")
}

func TestFoldersAreImportedAsTheyAre(t *testing.T) {
	files := map[string]string{
		specFile: "\ufeff---\r\nfeature: a\r\nstatus: \"building\"\r\n---\r\n\r\nThe spec\r\n", planFile: strings.Replace(onePhase, ">", ` status="done" commit="1234567">`, 1),
		".planning/features/a/REVIEW.md": "Theirs", ".planning/archive/old/CONTEXT.md": "Old",
	}
	p := newProject(t, t.TempDir(), ledgerOf("- a: A\n", "", "", ""))
	for name, text := range files {
		p.save(name, text)
	}
	p.must(p.Init())
	p.restart()
	p.sync()
	p.warns("")
	p.lists("1 Now a: A")
	equal(t, p.texts["1spec"]+p.texts["2spec"], "The specOld")
	equal(t, p.card(1).Tasks[0].Commit, "1234567")
	equal(t, p.card(2).Column, board.Done)
	for name, text := range files {
		equal(t, p.read(name), text)
	}

	p.texts["1reviews"] = "Ours"
	p.does(board.Move{Card: 1, Column: board.Done})
	p.warns("REVIEW.md is left alone")
	equal(t, p.read(".planning/archive/a/REVIEW.md"), "Theirs")
	equal(t, p.read(".planning/archive/a/CONTEXT.md"), strings.Replace(files[specFile], "building", "done", 1))
}

func TestAHandEditWinsAndTheOtherTextIsKept(t *testing.T) {
	p := withSpec(t)
	p.must(p.Do(board.Edit{Card: 1, Spec: new("From the board")}))
	p.edit(specFile, "The key", "My key")
	equal(t, p.texts["1spec"], "## Problem\n\nMy key is [secret].")
	equal(t, strings.Join(p.kept, ""), "From the board")

	p.does(board.Edit{Card: 1, Spec: new("Newer")})
	p.holds(specFile, "\nNewer\n")
	equal(t, p.kept[1], "## Problem\n\nMy key is [secret].")
}

func TestARefusedEditIsNeverOverwritten(t *testing.T) {
	for warning, text := range map[string]string{
		"it is empty": "", "conflict markers": "<<<<<<< HEAD\n" + onePhase, "each <task> needs one </task>": "<task id=\"1\">\n",
	} {
		t.Run(warning, func(t *testing.T) {
			p := withSpec(t)
			p.save(planFile, text)
			p.does(board.Edit{Card: 1, Plan: new(onePhase), FromFile: true})
			p.warns(warning)
			equal(t, p.read(planFile), text)
			equal(t, p.texts["1plan"], onePhase)
			p.must(os.Remove(filepath.Join(p.dir, planFile)))
			p.sync()
			p.warns("")
			p.holds(planFile, "Store it")
		})
	}
}

func TestAnEditWaitsForACardAtWork(t *testing.T) {
	p := withSpec(t)
	p.does(board.Move{Card: 1, Column: board.InProgress})
	p.edit(specFile, "The key", "My key")
	p.warns("#1 is at work")
	p.must(p.Do(board.Move{Card: 1, Column: board.HumanReview}))
	p.Sync(nil)
	p.warns("")
	equal(t, p.texts["1spec"], "## Problem\n\nMy key is [secret].")
	equal(t, p.card(1).Column, board.HumanReview)
}

func TestNoLinkIsFollowed(t *testing.T) {
	p, outside := withSpec(t), t.TempDir()
	p.must(os.Symlink(outside, filepath.Join(p.dir, ".planning/features/b")))
	p.does(board.Edit{Card: 2, Spec: new("Text")})
	p.warns("b is a symbolic link")
	left, err := os.ReadDir(outside)
	p.must(err)
	equal(t, len(left), 0)
}
