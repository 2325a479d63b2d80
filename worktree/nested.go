package worktree

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
)

// A snapshot cannot hold what lies in another repository, so the checks here
// refuse to let a worktree go while such a repository has work found nowhere else.

// checkNested looks at every repository among the worktree's files, ignored or not.
func (t Tree) checkNested(ctx context.Context) error {
	top := resolve(t.Path)
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != ".git" {
			return ctx.Err() // git reports unreadable files that matter when it saves them
		}
		if dir := filepath.Dir(path); dir != top {
			if err := t.checkNestedAt(ctx, dir, top); err != nil {
				return err
			}
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
}

func (t Tree) checkNestedAt(ctx context.Context, dir, top string) error {
	gitDir := gitDirOf(dir)
	if gitDir == "" || !exists(gitDir, "HEAD") { // some caches hold an empty .git to fence git off
		return nil
	}
	g := newGit(dir, t.Repo.Env).withOptions("--git-dir", gitDir, "--work-tree", dir).withoutHooks()
	changes, err := g.changes(ctx)
	if err != nil {
		return err
	}
	if len(changes) > 0 {
		return fmt.Errorf("the repository at %q has uncommitted changes to %s: commit and push them, or undo them", dir, list(paths(changes)))
	}
	if strings.HasPrefix(gitDir, top+"/") {
		return checkPushed(ctx, g, dir)
	}
	// Its branches are kept elsewhere, but nothing would keep a detached HEAD.
	return checkNoCommits(ctx, g, dir, "HEAD", "--not", "--branches", "--remotes", "--tags", "FETCH_HEAD")
}

// checkSubmoduleStores looks at the submodules' own git folders. They lie in
// the worktree's entry in the register, and outlive its files.
func (t Tree) checkSubmoduleStores(ctx context.Context) error {
	for _, entry := range t.entries() {
		if exists(entry, "locked") && !exists(entry, "index") {
			continue // never got as far as submodules
		}
		err := filepath.WalkDir(filepath.Join(entry, "modules"), func(dir string, found fs.DirEntry, err error) error {
			if err != nil || !found.IsDir() || !isGitDir(dir) {
				return nil
			}
			return checkPushed(ctx, newGit(dir, t.Repo.Env).withOptions("--git-dir", dir, "--work-tree", dir), dir)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func checkPushed(ctx context.Context, g git, dir string) error {
	if err := checkNoCommits(ctx, g, dir, "--branches", "refs/stash", "--not", "--remotes"); err != nil {
		return err
	}
	// A submodule or a dependency is often pinned to a tag, or to a commit fetched by its id.
	return checkNoCommits(ctx, g, dir, "HEAD", "--not", "--remotes", "--tags", "FETCH_HEAD")
}

func checkNoCommits(ctx context.Context, g git, dir string, revisions ...string) error {
	commit, err := g.line(ctx, append(append([]string{"rev-list", "-1", "--ignore-missing"}, revisions...), "--")...)
	if err == nil && commit != "" {
		err = fmt.Errorf("the repository at %q has commits that were never pushed, such as %.12s: push them, or delete that folder", dir, commit)
	}
	return err
}
