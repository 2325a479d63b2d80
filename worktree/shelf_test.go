package worktree

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

// roundTrip shelves and restores a tree, each twice over and with a
// collection of garbage in between, and expects it back exactly.
func (f *fixture) roundTrip(tree Tree) {
	f.Helper()
	ctx, shelf := f.Context(), f.shelf(1)
	before, tip := f.state(tree.Path), must(f.repo.Tip(ctx, tree.Branch))
	for range 2 {
		f.ok(tree.Shelve(ctx, shelf))
		equal(f, exists(tree.Path), false)
		f.is(tree.Verify(ctx), ErrNoBranch)
	}
	f.sh(f.root, "git reflog expire --expire=now --all; git prune --expire=now")
	for range 2 {
		f.ok(tree.Unshelve(ctx, shelf))
		f.ok(tree.Verify(ctx))
		equal(f, f.state(tree.Path), before)
		equal(f, must(f.repo.Tip(ctx, tree.Branch)), tip)
	}
}

const clash = "echo mine > b.txt; git commit -qam mine; (cd ../../shop; echo theirs > b.txt; git commit -qam theirs);"

func TestShelveAndRestore(t *testing.T) {
	for name, script := range map[string]string{
		"clean": "",
		"everything": `echo 1 > one; git add one; git commit -qm one; echo staged > a.txt; git add a.txt; echo unstaged > a.txt
			rm b.txt; chmod +x one; git rm -q --cached src/c.txt; ln -s nowhere link; echo k > key; chmod 600 key; : > empty
			echo x > gone; git add gone; rm gone; echo x > '*'; git --literal-pathspecs add -N '*'; echo x > 'a
"b\ ü'; echo x > forced.log; git add -f forced.log`,
		"files and folders swap": "rm -r src b.txt; ln -s b.txt src; mkdir b.txt; echo x > b.txt/c.txt",
		"detached":               "echo 1 > b.txt; git commit -qam tip; git switch -q --detach main; echo 2 > b.txt; git commit -qam loose; echo 3 > b.txt",
		"another branch":         "git switch -qc other; echo 1 > b.txt; git commit -qam other; echo 2 > b.txt",
		"line ends and filters": `git config core.safecrlf true; git config filter.lossy.clean 'head -1'
			printf '* text=auto\n*.nb filter=lossy\n' > .gitattributes; printf 'a\r\nb\n' > mixed; printf 'in\nout\n' > x.nb`,
		"split index": "git update-index --split-index; echo x > b.txt; git add b.txt",
		"no identity, key or hooks": `echo x > b.txt; git config --global --remove-section user; git config user.useConfigOnly true
			git config commit.gpgSign true; git config gpg.program false`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.roundTrip(f.card(1, script))
		})
	}
}

func TestShelveRandomWork(t *testing.T) {
	f := newFixture(t)
	tree := f.card(1, "")
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"a.txt", "b.txt", "src", "src/c.txt", "new", "new/deep"}
	steps := []string{
		"rm -rf $N; echo $I > $N", "rm -rf $N", "rm -rf $N; mkdir $N; echo $I > $N/deep", "rm -rf $N; ln -s none$I $N",
		"chmod +x $N", "git add -A $N", "git rm -rq --cached $N", "git commit -qm $I",
	}
	for round := range 12 {
		var script strings.Builder
		for i := range 8 {
			fmt.Fprintf(&script, "N=%s I=%d-%d; (%s) || true\n", names[random.IntN(len(names))], round, i, steps[random.IntN(len(steps))])
		}
		t.Log(&script)
		f.sh(tree.Path, script.String())
		f.roundTrip(tree)
	}
}

func TestShelveInTheMiddleOf(t *testing.T) {
	for _, operation := range []string{"merge --no-ff", "rebase"} {
		t.Run(operation, func(t *testing.T) {
			f := newFixture(t)
			tree := f.card(1, clash+"git "+operation+" main || true")
			f.roundTrip(tree)
			f.sh(tree.Path, "echo both > b.txt; git add b.txt; GIT_EDITOR=: git "+strings.Fields(operation)[0]+" --continue")
			equal(f, must(f.repo.Contains(t.Context(), tree.Branch, "main")), true)
		})
	}
}

func TestShelveSeesHiddenChanges(t *testing.T) {
	f := newFixture(t)
	tree := f.card(1, "git update-index --assume-unchanged a.txt; git update-index --skip-worktree b.txt; echo A > a.txt; echo B > b.txt")
	f.hook("reference-transaction", "exit 1")
	f.ok(tree.Shelve(t.Context(), f.shelf(1)))
	equal(f, f.sh(f.root, "git show refs/slipway/trash/1:a.txt refs/slipway/trash/1:b.txt"), "A\nB")
}

func TestShelveSparseCheckout(t *testing.T) {
	f := newFixture(t)
	f.sh(f.root, "git sparse-checkout set docs")
	tree := f.card(1, "test ! -e src; echo x > b.txt; mkdir outside; echo x > outside/new")
	f.roundTrip(tree)
	equal(f, must(tree.Commit(t.Context(), "Work")).NewFiles, []string{"outside/new"})
	equal(f, f.sh(tree.Path, "git show HEAD:src/c.txt"), "c")
}

func TestShelvePrivateAndLitter(t *testing.T) {
	f := newFixture(t)
	f.sh(f.root, "echo SAME-SECRET > src/.env; echo old > .env")
	tree := f.card(1, "")
	tree.Private = must(tree.Include(t.Context(), []string{".env"}))
	tree.Litter.Untracked = []string{"deps/", "lock.json"}
	f.sh(tree.Path, "echo NEW-SECRET > .env; chmod 600 .env; : > .gitignore; echo lock > lock.json")
	before := f.state(tree.Path)
	for i := range hugeLitterFiles + 1 {
		f.write(tree.Path, fmt.Sprint("deps/", i), "")
	}
	f.sh(tree.Path, "chmod 555 deps")

	shelf := f.shelf(1)
	f.ok(tree.Shelve(t.Context(), shelf))
	f.noObjectHolds("-SECRET")
	equal(f, len(must(filesUnder(shelf.Dir, "."))), 1)
	f.ok(tree.Unshelve(t.Context(), shelf))
	equal(f, must(tree.Include(t.Context(), []string{".env"})), tree.Private)
	equal(f, f.state(tree.Path), before)

	f.ok(tree.Shelve(t.Context(), shelf))
	for range 2 {
		f.ok(f.repo.Discard(t.Context(), shelf))
	}
	equal(f, exists(shelf.Dir), false)
	f.is(tree.Unshelve(t.Context(), shelf), ErrNoSnapshot)
	f.fails(f.repo.Discard(t.Context(), Shelf{Ref: "refs/heads/main", Dir: shelf.Dir}), "refs/slipway/")
}

func TestShelveRefuses(t *testing.T) {
	const commit = "commit -q --allow-empty -m work;"
	for name, c := range map[string]struct{ script, want string }{
		"submodule changed":        {"echo x > vendor/lib/lib.txt", "lib.txt"},
		"submodule untracked":      {"echo x > vendor/lib/new", "new"},
		"submodule unpushed":       {"git -C vendor/lib " + commit + "git add vendor/lib; git " + commit, "never pushed"},
		"submodule stash":          {"cd vendor/lib; echo x > lib.txt; git stash -q", "never pushed"},
		"submodule deinitialised":  {"cd vendor/lib; git switch -qc side; git " + commit + "git checkout -q -; cd ../..; git submodule -q deinit --all", "never pushed"},
		"files in empty submodule": {"git submodule -q deinit --all; echo x > vendor/lib/new", "vendor/lib"},
		"nested repository":        {"git init -q inner; git -C inner " + commit, "never pushed"},
		"ignored repository":       {"git init -q node_modules/fork; echo x > node_modules/fork/patch", "patch"},
		"nested worktree":          {"git worktree add -q --detach inner; git -C inner " + commit, "never pushed"},
		"ref cannot be written":    {"git update-ref refs/slipway/trash HEAD", "refs/slipway/trash"},
		"no room for private":      {"echo x > .env; : > ../../trash", "trash"},
		"locked by the user":       {"git worktree lock .", "unlock"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.addSubmodule()
			tree := f.card(1, c.script)
			tree.Private = []string{".env"}
			before := f.state(tree.Path)
			f.fails(tree.Shelve(t.Context(), f.shelf(1)), c.want)
			f.ok(tree.Verify(t.Context()))
			equal(f, f.state(tree.Path), before)
		})
	}
}

func TestShelveWithRepositoriesThatHoldNothingUnsaved(t *testing.T) {
	f := newFixture(t)
	f.addSubmodule()
	tree := f.card(1, "git -C vendor/lib checkout -q HEAD~1")
	f.roundTrip(tree)
	f.sh(tree.Path, "git clone -q ../../lib reference; mkdir node_modules; : > node_modules/.git")
	f.ok(tree.Shelve(t.Context(), f.shelf(1)))
}

func TestEarlierSnapshotsStayReachable(t *testing.T) {
	f := newFixture(t)
	shelf := f.shelf(1)
	f.ok(f.card(1, "echo first > draft").Shelve(t.Context(), shelf))
	first := f.sh(f.root, "git rev-parse "+shelf.Ref)
	tree := f.card(1, "echo second > draft")
	f.fails(tree.Unshelve(t.Context(), shelf), "new worktree")
	f.roundTrip(tree)
	equal(f, f.sh(f.root, "git show "+first+":draft"), "first")
}

func TestShelveWhatIsLeft(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"only the branch":   {"rm -rf ../state/1", "committed"},
		"only the worktree": {"git update-ref -d refs/heads/slipway/1", "committed\ndraft"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			tree := f.card(1, "echo committed > b.txt; git commit -qam work; echo draft >> b.txt")
			f.sh(f.root, c.script)
			f.ok(tree.Shelve(t.Context(), f.shelf(1)))
			f.ok(tree.Unshelve(t.Context(), f.shelf(1)))
			equal(f, f.sh(tree.Path, "git symbolic-ref HEAD; git log -1 --format=%s; cat b.txt"), "refs/heads/slipway/1\nwork\n"+c.want)
		})
	}
}

func TestShelveLeavesABranchThatIsWanted(t *testing.T) {
	f := newFixture(t)
	tree, shelf := f.card(1, "echo draft > b.txt"), f.shelf(1)
	shelf.KeepBranch = true
	f.ok(tree.Shelve(t.Context(), shelf))
	f.is(tree.Verify(t.Context()), ErrNoWorktree)

	f.sh(f.root, "git switch -q slipway/1")
	f.ok(tree.Shelve(t.Context(), f.shelf(1)))
	f.fails(tree.Unshelve(t.Context(), shelf), "checked out in "+f.root)
	f.sh(f.root, "git commit -q --allow-empty -m mine; git switch -q main")
	f.fails(tree.Unshelve(t.Context(), shelf), "git branch -m")
	f.sh(f.root, "git branch -m slipway/1 mine")
	f.ok(tree.Unshelve(t.Context(), shelf))
	equal(f, f.read(tree.Path, "b.txt"), "draft\n")
}

func TestShelveFinishesARemoval(t *testing.T) {
	f := newFixture(t)
	tree, shelf := f.card(1, "echo draft > draft"), f.shelf(1)
	before := f.state(tree.Path)
	f.ok(tree.save(t.Context(), shelf, gitDirOf(tree.Path), must(f.repo.Tip(t.Context(), tree.Branch))))
	f.ok(os.Rename(tree.Path, tree.Path+".removing"))
	f.ok(tree.Shelve(t.Context(), shelf))
	equal(f, f.sh(f.dir, "ls state; ls shop/.git/worktrees"), "")
	f.ok(tree.Unshelve(t.Context(), shelf))
	equal(f, f.state(tree.Path), before)
}
