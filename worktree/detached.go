package worktree

import (
	"context"
	"fmt"
)

// Show makes a detached worktree hold exactly the files of a commit, whatever
// ran in it before; ignored files and Litter stay. It creates it if need be.
func (t Tree) Show(ctx context.Context, commit string) error {
	if err := t.checkDetached(); err != nil {
		return err
	}
	condition, _ := t.inspect()
	t.start = commit
	if err := t.Create(ctx); err != nil || !condition.checkedOut() {
		return err
	}
	return (&bench{t}).show(ctx, commit, commit)
}

// Discard removes a detached worktree, in whatever state, and saves nothing.
func (t Tree) Discard() error {
	if err := t.checkDetached(); err != nil {
		return err
	}
	return t.erase()
}

func (t Tree) checkDetached() error {
	if t.Branch != "" || sameFolder(t.Path, t.Repo.Root) {
		return fmt.Errorf("%s holds work, so it cannot be reset or thrown away", t.Path)
	}
	return nil
}
