package daemon

import (
	"errors"

	"slipway/board"
	"slipway/worktree"
)

// trialMerge does all that a landing does to prove a merge, and moves nothing.
func trialMerge(r *run) board.Event {
	return proving(r, func(p *proof, tree worktree.Tree) error {
		if err := p.assess(r, tree); err != nil {
			return err
		}
		if err := p.checkDocs(r); err != nil {
			return err
		}
		err := p.merge(r, tree)
		if conflict, ok := errors.AsType[*worktree.ConflictError](err); ok {
			return conflictWith(tree.Base, conflict)
		}
		return err
	})
}
