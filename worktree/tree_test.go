package worktree

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
)

func TestCreateLeavesTheUsersCheckoutAlone(t *testing.T) {
	f := newFixture(t)
	f.addSubmodule()
	f.sh(f.root, "git submodule -q deinit --all; git tag main HEAD~1; git tag slipway/1 HEAD~1; echo dirty > a.txt")
	before := f.state(f.root) + f.read(f.root, ".git/config")
	tree := f.card(1, "echo work > b.txt")
	f.ok(tree.Create(t.Context()))
	f.ok(tree.Verify(t.Context()))
	equal(f, f.sh(tree.Path, "git symbolic-ref HEAD; cat b.txt vendor/lib/lib.txt"), "refs/heads/slipway/1\nwork\n2")
	equal(f, f.state(f.root)+f.read(f.root, ".git/config"), before)
}

func TestCreateRefuses(t *testing.T) {
	f := newFixture(t)
	tree := f.tree(1)
	tree.Base = "gone"
	f.is(tree.Create(t.Context()), ErrNoBranch)

	// The folder lies inside another repository, which git must not be let loose on.
	tree = f.tree(2)
	f.write(tree.Path, "precious", "x")
	f.sh(f.dir, "git init -q")
	f.fails(tree.Create(t.Context()), "in the way")
	f.fails(tree.Shelve(t.Context(), f.shelf(2)), "in the way")
	f.is(errOf(tree.Commit(t.Context(), "m")), ErrNoWorktree)
	equal(f, f.read(tree.Path, "precious"), "x")

	tree.Path = f.root
	f.fails(tree.Shelve(t.Context(), f.shelf(2)), "in the way")
}

func TestRemovedByHand(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		want   error
		files  string
	}{
		"folder":         {`rm -rf ../state/1`, ErrNoWorktree, "committed"},
		"worktree":       {`git worktree remove --force ../state/1`, ErrNoWorktree, "committed"},
		"both":           {`git worktree remove --force ../state/1; git branch -qD slipway/1`, ErrNoBranch, "b"},
		"branch":         {`git update-ref -d refs/heads/slipway/1`, ErrNoBranch, "committed\ndraft"},
		"branch renamed": {`git branch -m slipway/1 mine`, ErrNoBranch, "committed\ndraft"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			tree := f.card(1, "echo committed > b.txt; git commit -qam work; echo draft >> b.txt")
			f.sh(f.root, "git worktree add -q ../unplugged; rm -rf ../unplugged;"+c.script)
			f.is(tree.Verify(t.Context()), c.want)
			f.ok(tree.Create(t.Context()))
			f.ok(tree.Verify(t.Context()))
			equal(f, f.sh(tree.Path, "git symbolic-ref HEAD; cat b.txt; git diff-index --cached HEAD"), "refs/heads/slipway/1\n"+c.files)
			equal(f, exists(f.root, ".git/worktrees/unplugged/gitdir"), true)
		})
	}
}

func TestCreateFinishesWhatGitHalfWrote(t *testing.T) {
	const begun = `git branch slipway/1; mkdir -p "$W" .git/worktrees/1; echo "Slipway is making $W" > .git/worktrees/1/locked;`
	const linked = begun + `echo "$W/.git" > .git/worktrees/1/gitdir; echo "gitdir: $PWD/.git/worktrees/1" > "$W/.git";`
	for name, script := range map[string]string{
		"locked":           begun,
		"empty link":       begun + `: > "$W/.git"`,
		"empty commondir":  linked + `: > .git/worktrees/1/commondir`,
		"half checked out": linked + `: > .git/worktrees/1/index.lock; echo on > "$W/a.txt"`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			tree := f.tree(1)
			f.sh(f.root, `W="`+tree.Path+`";`+script)
			f.is(tree.Verify(t.Context()), ErrNoWorktree)
			f.ok(tree.Create(t.Context()))
			equal(f, f.sh(tree.Path, "git status --porcelain; ls ../../shop/.git/worktrees"), "1")
		})
	}
}

func TestPostCheckoutHookFails(t *testing.T) {
	f := newFixture(t)
	f.hook("post-checkout", `printf '\033]0;title\007\033[31mno licence\033[0m'; exit 3`)
	tree := f.tree(1)
	f.fails(tree.Create(t.Context()), "post-checkout hook failed: git hook: no licence")
	f.is(tree.Verify(t.Context()), ErrNoWorktree)
	f.write(tree.Path, "a.txt", "edited while looking into it")

	f.hook("post-checkout", `echo "$@" > ran.log`)
	f.ok(tree.Create(t.Context()))
	equal(f, f.read(tree.Path, "ran.log"), strings.Repeat("0", 40)+" "+f.sh(f.root, "git rev-parse HEAD")+" 1\n")
	equal(f, f.read(tree.Path, "a.txt"), "edited while looking into it")
}

func TestHooksInAnIgnoredFolderRun(t *testing.T) {
	for hooksPath, dispatcher := range map[string]string{".husky/_": ".husky/_/commit-msg", ".husky": ".husky/commit-msg"} {
		t.Run(hooksPath, func(t *testing.T) {
			f := newFixture(t)
			f.write(f.root, ".husky/_/.gitignore", "*")
			f.write(f.root, ".husky/_/h", `echo Checked >> "$1"`)
			f.script(f.root+"/"+dispatcher, ". .husky/_/h")
			f.sh(f.root, "git add .; git commit -q --allow-empty -m hooks; git config core.hooksPath "+hooksPath)
			tree := f.card(1, "echo x > b.txt")
			equal(f, len(must(tree.Commit(t.Context(), "Work")).NewFiles), 0)
			must(f.repo.Land(t.Context(), f.landing(tree, Squash)))
			equal(f, f.sh(f.root, "git show -s --format=%B slipway/1 main | grep -c Checked"), "2")
		})
	}
}

func TestHooksPathIntoTheGitFolder(t *testing.T) {
	f := newFixture(t)
	f.sh(f.root, "git config core.hooksPath .git/hooks")
	f.ok(f.tree(1).Create(t.Context()))
}

func TestHooksBackgroundChildDoesNotHoldTheCall(t *testing.T) {
	f := newFixture(t)
	f.sh(f.dir, "mkfifo release")
	f.hook("post-checkout", `cat "$HOME/release" &`)
	f.ok(f.tree(1).Create(t.Context()))
	f.write(f.dir, "release", "") // waits for the child, so it is still there
}

func TestCancelLeavesNoLock(t *testing.T) {
	f := newFixture(t)
	tree := f.card(1, "echo x > b.txt; mkfifo ../../started")
	f.hook("reference-transaction", `[ "$1" != prepared ] || { echo > "$HOME/started"; sleep 600; }`)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = os.ReadFile(f.dir + "/started")
		cancel()
	}()
	f.is(errOf(tree.Commit(ctx, "Work")), context.Canceled)
	equal(f, f.sh(f.root, "find .git -name '*.lock'; rm .git/hooks/reference-transaction"), "")
	must(tree.Commit(t.Context(), "Work"))
	equal(f, must(tree.Status(t.Context())).Unmerged, 1)
}

func TestManyCardsAtOnce(t *testing.T) {
	f := newFixture(t)
	f.addSubmodule()
	var cards sync.WaitGroup
	for n := range 8 {
		cards.Go(func() {
			ctx, tree, shelf := t.Context(), f.tree(n), f.shelf(n)
			for _, step := range []func() error{
				func() error { return tree.Create(ctx) },
				func() error { return os.WriteFile(tree.Path+"/new", fmt.Append(nil, n), 0o644) },
				func() error { return errOf(tree.Commit(ctx, "Work")) },
				func() error { return tree.Shelve(ctx, shelf) },
				func() error { return tree.Unshelve(ctx, shelf) },
				func() error { return tree.Shelve(ctx, shelf) },
				func() error { return f.repo.Discard(ctx, shelf) },
			} {
				if err := step(); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	cards.Wait()
	equal(f, f.sh(f.root, "git for-each-ref --format='%(refname)' --color=never; ls .git/worktrees; ls ../state"), "refs/heads/main")
}

// BenchmarkStart is all the git work between starting a card and starting its agent.
func BenchmarkStart(b *testing.B) {
	f := newFixture(b)
	for i := range 300 {
		f.write(f.root, fmt.Sprintf("pkg%d/file%d.go", i%20, i), strings.Repeat(fmt.Sprintln("line", i), 100))
	}
	f.sh(f.root, "git add .; git commit -qm files")
	b.Run("Open", func(b *testing.B) {
		for b.Loop() {
			f.open(f.root)
		}
	})
	n := 0
	b.Run("Create", func(b *testing.B) {
		for b.Loop() {
			n++
			f.ok(f.tree(n).Create(b.Context()))
			must(f.tree(n).Include(b.Context(), nil))
		}
	})
	b.Run("git worktree add", func(b *testing.B) {
		for b.Loop() {
			n++
			f.ok(f.repo.git().run(b.Context(), "worktree", "add", "--no-track", "-b", f.tree(n).Branch, f.tree(n).Path))
		}
	})
}
