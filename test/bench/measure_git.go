package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"slipway/board"
)

func sourcePath(file int) string { return fmt.Sprintf("part%03d/file%05d.go", file/100, file) }

// writeSources writes files that all differ.
func (p *project) writeSources(dir string, files, lines int, word string) {
	for file := range files {
		var text strings.Builder
		for line := range lines {
			fmt.Fprintf(&text, "var %s_%d_%d = total(orders, %d)\n", word, file, line, line)
		}
		p.Write(filepath.Join(dir, sourcePath(file)), text.String())
	}
}

// projectWithFiles has its objects packed, as a clone does.
func projectWithFiles(b *bench, files, lines int) *project {
	p := newProject(b)
	// A gc would run in the background, in the midst of the measuring.
	p.Git("config", "gc.auto", "0")
	// This adds new files straight to a pack.
	p.Git("config", "core.bigFileThreshold", "1")
	p.writeSources(p.Repo, files, lines, "before")
	p.Commit("Add the sources")
	p.Git("config", "--unset", "core.bigFileThreshold")
	return p
}

func (p *project) timeGit(output string, args ...string) time.Duration {
	file, err := os.Create(output)
	p.b.must(err)
	defer file.Close()
	cmd := p.command("git", args...)
	cmd.Stdout = file
	began := time.Now()
	p.b.must(cmd.Run())
	return time.Since(began)
}

func start(b *bench) result {
	ours, git := startTimes(b, 300, 2, 15)
	r := ours.within(29.5)
	r.baseline = git.median() + " for `git worktree add`"
	return r
}

func startLarge(b *bench) result {
	ours, git := startTimes(b, 20_000, 0, 3)
	return ours.against(git, 0.1)
}

// startTimes measures from the key that sends a card to In Progress to its
// agent's first words in the panel, while up to others cards run.
func startTimes(b *bench, files, others, n int) (ours, git samples) {
	p := projectWithFiles(b, files, 20)
	git = sample(n, func() time.Duration {
		dir := b.TempDir()
		return p.timeGit(os.DevNull, "worktree", "add", "--quiet", "-b", filepath.Base(dir), dir, "main")
	})
	// A shell is up sooner than this program, whose start is not Slipway's to answer for.
	agent := p.addAgent([]string{"sh", "-c", `echo "agent $SLIPWAY_CARD runs"; exec cat`})
	t := p.open()
	t.await("main")
	ours = sample(n, func() time.Duration {
		card := p.addCard(board.Ideas, agent)
		t.await(title(card))
		t.press("hG")
		t.until(title(card)+" selected", selected(card))
		// Cards do not start back to back: leave the time to make the next spare.
		t.rest(1500*time.Millisecond + 2*time.Duration(git.p50())*time.Millisecond)
		running := fmt.Sprintf("agent %d runs", card)
		took := t.timeKey("4", running, showing(running))
		p.Read(p.Show(card).Worktree, sourcePath(files-1))
		if card > others {
			p.Run("move", strconv.Itoa(card-others), "done")
			t.rest(2 * time.Duration(git.p50()) * time.Millisecond)
		}
		return took
	})
	return ours, git
}

// diff opens a new board each time, so that none has the diff already.
func diff(b *bench) result {
	const files, lines = 100, 250
	p := projectWithFiles(b, files, lines)
	rewritten := filepath.Join(p.Dir, "rewritten")
	p.writeSources(rewritten, files, lines, "after")
	card := p.Rest(p.start([]string{"sh", "-c", `cp -R "$0/." . && slipway stage finish --summary Rewritten`, rewritten}))
	if card.Added+card.Removed != 2*files*lines {
		b.Fatalf("the card adds %d lines and removes %d: %s", card.Added, card.Removed, card.Note)
	}
	times := sampleInTurn(15, func() time.Duration {
		t := p.open()
		defer t.close()
		t.until("the card selected", selected(card.ID))
		t.rest(250 * time.Millisecond)
		return t.timeKey("d", "the diff", showing("before_0_20 "))
	}, func() time.Duration {
		// The board that has just closed leaves a git to be stopped.
		time.Sleep(50 * time.Millisecond)
		return p.timeGit(filepath.Join(p.Dir, "patch"), "diff", "main..."+card.Branch)
	})
	if got := strings.Count(p.Read(p.Dir, "patch"), "total(orders"); got != 2*files*lines {
		b.Fatalf("git diff wrote %d changed lines", got)
	}
	return times[0].against(times[1], 1.5)
}
