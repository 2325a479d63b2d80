package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"slipway/board"
	"slipway/worktree"
)

// An agent that cannot be kept from writing in a read-only stage has its writes
// undone afterwards. The commit to go back to is on disk, in case the daemon dies.

func frozenFile(r *run) string { return filepath.Join(r.project.cardDir(r.Card), "frozen") }

func freeze(r *run) error {
	committed, err := r.tree().Commit(r.ctx, r.card.Title)
	if err != nil {
		return fmt.Errorf("cannot commit what was in the worktree before a read-only stage: %w", err)
	}
	return writePrivate(frozenFile(r), []byte(committed.Head))
}

// thaw undoes what was written since freeze, if that is still to do.
func thaw(r *run) error {
	r.agent.undoing.Lock()
	defer r.agent.undoing.Unlock()
	if err := undoWrites(r); err != nil {
		return err
	}
	return os.RemoveAll(frozenFile(r))
}

// undoSoFar is thaw for an agent that has reported, and may yet write more.
func (r *run) undoSoFar() error {
	r.agent.undoing.Lock()
	defer r.agent.undoing.Unlock()
	if r.ctx.Err() != nil {
		return board.ErrStaleRun
	}
	return undoWrites(r)
}

func undoWrites(r *run) error {
	p, shelf, ctx := r.project, r.project.shelf(r.Card), context.WithoutCancel(r.ctx)
	commit, err := os.ReadFile(frozenFile(r))
	if err != nil || len(commit) == 0 {
		return nil
	}
	// What is undone goes into git, which no secret may.
	if err := p.guardSecrets(ctx, r.current()); err != nil {
		return err
	}
	undone, err := r.tree().Revert(ctx, shelf, string(commit))
	if err != nil && !errors.Is(err, worktree.ErrNoWorktree) && !errors.Is(err, worktree.ErrNoBranch) {
		return fmt.Errorf("cannot undo what a read-only stage wrote: %w", err)
	}
	if undone {
		p.insist(r.ctx, board.Noted{Card: r.Card, Text: "files changed during a read-only stage; that was undone, and is saved in " + shelf.Ref})
	}
	return nil
}
