package worktree

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// A spare is a detached checkout of the base in which nothing has run. Switching
// it to a card's branch is much quicker than checking out a large repository.

var spareLocks sync.Map // path to *sync.Mutex

func spareLock(path string) *sync.Mutex {
	lock, _ := spareLocks.LoadOrStore(path, new(sync.Mutex))
	return lock.(*sync.Mutex)
}

// KeepSpare makes a spare at path unless there is one.
func (r Repo) KeepSpare(ctx context.Context, path, base string) error {
	spare := Tree{Repo: r, Path: path}
	made, err := spare.makeSpare(ctx, base)
	if !made || err != nil {
		return err
	}
	// Git rereads every file that is as new as the index, until that is written again.
	select {
	case <-time.After(time.Second):
	case <-ctx.Done():
		return nil
	}
	lock := spareLock(path)
	lock.Lock()
	defer lock.Unlock()
	if condition, _ := spare.inspect(); condition != whole {
		return nil
	}
	return spare.git().withoutHooks().run(ctx, "update-index", "-q", "--refresh", "--force-write-index")
}

func (t Tree) makeSpare(ctx context.Context, base string) (made bool, err error) {
	lock := spareLock(t.Path)
	lock.Lock()
	defer lock.Unlock()
	if condition, _ := t.inspect(); condition == whole {
		return false, nil
	}
	gitDir, err := t.register(ctx, restoring, "--detach", heads+base)
	if err == nil {
		err = t.checkOut(ctx, "HEAD")
	}
	if err != nil {
		return false, err
	}
	return true, markWhole(gitDir)
}

// DropSpare removes the spare at path, if there is one.
func (r Repo) DropSpare(path string) error {
	lock := spareLock(path)
	lock.Lock()
	defer lock.Unlock()
	return Tree{Repo: r, Path: path}.erase()
}

// takeSpare moves the spare to the tree's path and onto its branch, which exists.
// It returns the git folder, or "" if no spare will do. The files are yet to be
// switched, so the worktree stays locked as one that can be thrown away.
func (t Tree) takeSpare(ctx context.Context) (gitDir string, err error) {
	lock := spareLock(t.Spare)
	if t.Spare == "" || t.Branch == "" || len(t.entries()) > 0 || exists(t.Path) || !lock.TryLock() {
		return "", nil
	}
	defer lock.Unlock()
	spare := Tree{Repo: t.Repo, Path: t.Spare}
	condition, gitDir := spare.inspect()
	if condition != whole {
		return "", nil
	}
	var attributes string
	var both errgroup.Group
	both.Go(func() error { return spare.git().run(ctx, "clean", "-qxffd") })
	both.Go(func() (err error) {
		// Other attributes would check the same files out differently.
		attributes, err = spare.git().output(ctx, "diff-tree", "-r", "--name-only", "HEAD", heads+t.Branch, "--", ":(glob)**/.gitattributes")
		return err
	})
	if both.Wait() != nil || attributes != "" {
		return "", spare.erase()
	}
	unlock := t.Repo.lockRegister()
	err = t.lockAs(gitDir, restoring)
	if err == nil {
		err = os.WriteFile(filepath.Join(gitDir, "gitdir"), []byte(filepath.Join(resolve(filepath.Dir(t.Path)), filepath.Base(t.Path), ".git")+"\n"), 0o666)
	}
	if err == nil {
		err = os.Rename(t.Spare, t.Path)
	}
	unlock()
	if err != nil {
		return "", err
	}
	return gitDir, t.git().withoutHooks().run(ctx, "symbolic-ref", "-m", "slipway: start", "HEAD", heads+t.Branch)
}
