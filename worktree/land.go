package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Strategy is how a branch's commits reach the base.
type Strategy string

const (
	Squash Strategy = "squash" // one new commit
	Merge  Strategy = "merge"  // a merge commit, even where a fast-forward would do
	Rebase Strategy = "rebase" // the branch's own commits, replayed
)

// landAttempts bounds how often Land starts again because the base has moved.
const landAttempts = 10

// Landing is a request to put a card's work on its base. The caller runs one
// at a time for each repository. Its functions may be nil, and are called
// again if the base moves meanwhile.
type Landing struct {
	Tree     Tree
	Head     string // the commit to land; empty means the branch's tip
	Strategy Strategy
	Message  string // of the squash or merge commit
	Trial    bool   // the result is built and checked, and the base stays where it is

	Bench       string   // the path of the reusable worktree in which the result is built
	BenchLitter []string // untracked paths that the bench keeps, as it does ignored ones

	// SetUp runs with the merged files on the bench, before they are committed,
	// since commit hooks need a project's dependencies as much as checks do.
	// It returns more paths for the bench to keep.
	SetUp func(ctx context.Context, bench Tree) (litter []string, err error)
	// Check runs with the result checked out cleanly on the bench.
	Check func(ctx context.Context, bench Tree, result Landed) error
	// Record runs just before the base moves, so that after a crash the caller
	// can ask whether the base Contains to.
	Record func(from, to string) error
}

// Landed is the base's commit before and after a landing.
type Landed struct{ From, To string }

// Land builds the result on the bench, has it checked, and fast-forwards the
// base to it. It refuses with a *ConflictError, *BlockedError, *LeakError or
// ErrNothingToLand.
func (r Repo) Land(ctx context.Context, l Landing) (Landed, error) {
	if !slices.Contains([]Strategy{Squash, Merge, Rebase}, l.Strategy) {
		return Landed{}, fmt.Errorf("%q is not a way to merge: use squash, merge or rebase", l.Strategy)
	}
	if sameFolder(l.Bench, l.Tree.Path) || sameFolder(l.Bench, r.Root) {
		return Landed{}, fmt.Errorf("%s holds work, so it cannot serve as the bench", l.Bench)
	}
	l.Tree.Repo = r
	name := cmp.Or(l.Head, heads+l.Tree.Branch)
	head, err := r.git().commitID(ctx, name)
	if head == "" {
		return Landed{}, cmp.Or(err, fmt.Errorf("%w: %q is not in the repository", ErrNoBranch, name))
	}
	l.Head = head
	for range landAttempts {
		landed, err := r.landOnce(ctx, l)
		if !errors.Is(err, errBaseMoved) {
			return landed, err
		}
	}
	return Landed{}, &BlockedError{Dir: r.Root, Reason: l.Tree.Base + " moves each time the checks run; merge again when it is quiet"}
}

func (r Repo) landOnce(ctx context.Context, l Landing) (Landed, error) {
	from, err := r.Tip(ctx, l.Tree.Base)
	if err != nil {
		return Landed{}, err
	}
	leaked, err := l.Tree.leakedBetween(ctx, from, l.Head)
	if err != nil {
		return Landed{}, err
	}
	if len(leaked) > 0 {
		return Landed{}, &LeakError{Files: leaked}
	}
	if !l.Trial {
		if _, err := r.checkoutOf(ctx, l.Tree.Base); err != nil { // before the checks take their time
			return Landed{}, err
		}
	}

	b := bench{Tree{Repo: r, Path: l.Bench, Base: l.Tree.Base, Litter: Litter{Untracked: l.BenchLitter}}}
	to, err := b.build(ctx, l, from)
	if err != nil {
		return Landed{}, err
	}
	if l.Check != nil {
		if err := b.show(ctx, to, to); err != nil { // hooks may have left files
			return Landed{}, err
		}
		if err := l.Check(ctx, b.Tree, Landed{From: from, To: to}); err != nil {
			if now, _ := r.Tip(ctx, l.Tree.Base); now != "" && now != from {
				return Landed{}, errBaseMoved
			}
			return Landed{}, fmt.Errorf("checking the merged result: %w", err)
		}
	}
	if !l.Trial {
		if err := r.advance(ctx, l, from, to); err != nil {
			return Landed{}, err
		}
	}
	return Landed{From: from, To: to}, nil
}

// bench is the worktree in which results are built and checked. It never holds
// anyone's work, so it may be reset at will.
type bench struct{ Tree }

// build returns the commit that the base should move to.
func (b *bench) build(ctx context.Context, l Landing, from string) (string, error) {
	if err := b.Create(ctx); err != nil {
		return "", err
	}
	if err := b.show(ctx, from, from); err != nil { // the base's .gitattributes steer the merge
		return "", err
	}
	merged, err := b.trialMerge(ctx, from, l.Head)
	if err != nil {
		return "", err
	}
	if err := b.show(ctx, from, merged); err != nil {
		return "", err
	}
	if _, err := b.copyHooks(ctx); err != nil { // they may be newer than the bench
		return "", err
	}
	if l.SetUp != nil {
		litter, err := l.SetUp(ctx, b.Tree)
		if err != nil {
			return "", fmt.Errorf("setting up the merged result: %w", err)
		}
		b.Litter.Untracked = sortedSet(slices.Concat(b.Litter.Untracked, litter))
	}

	switch l.Strategy {
	case Squash:
		if err = b.show(ctx, from, merged); err == nil {
			err = b.git().commit(ctx, l.Message)
		}
	case Merge:
		err = b.merge(ctx, from, l.Head, l.Message)
	case Rebase:
		err = b.rebase(ctx, from, l.Head, merged)
	}
	if err != nil {
		return "", err
	}
	to, err := b.git().line(ctx, "rev-parse", "--verify", "HEAD")
	if err != nil {
		return "", err
	}
	// A hook can stage files of its own.
	leaked, err := l.Tree.leakedBetween(ctx, from, to)
	if err == nil && len(leaked) > 0 {
		err = &LeakError{Files: leaked}
	}
	return to, err
}

// show detaches the bench at head with exactly the files of tree, whatever a
// check or a killed landing left. Ignored files and Litter stay.
func (b *bench) show(ctx context.Context, head, tree string) error {
	gitDir, err := b.gitDir()
	if err != nil {
		return err
	}
	for _, name := range append([]string{"index.lock", "HEAD.lock"}, operationFiles...) {
		if err := os.RemoveAll(filepath.Join(gitDir, name)); err != nil {
			return err
		}
	}
	g := b.git()
	if err := g.withoutHooks().run(ctx, "update-ref", "--no-deref", "HEAD", head); err != nil {
		return err
	}
	if err := b.checkOut(ctx, tree); err != nil {
		return err
	}
	clean := []string{"clean", "-ffdq"}
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
	for _, path := range b.Litter.Untracked {
		clean = append(clean, "--exclude=/"+literal.Replace(path))
	}
	if err := g.run(ctx, clean...); err != nil || !exists(b.Path, ".gitmodules") {
		return err
	}
	if err := updateSubmodules(ctx, g); err != nil {
		return err
	}
	return g.run(ctx, "submodule", "-q", "foreach", "--recursive", "git clean -ffdq")
}

// trialMerge returns the tree that merging head into from gives.
func (b *bench) trialMerge(ctx context.Context, from, head string) (string, error) {
	records, err := b.git().records(ctx, "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", from, head)
	if exitCode(err) == 1 && len(records) > 0 {
		return "", &ConflictError{Files: records[1:]}
	}
	if err != nil {
		return "", err
	}
	same, err := b.hasTree(ctx, from, records[0])
	if same {
		return "", ErrNothingToLand
	}
	return records[0], err
}

func (b *bench) hasTree(ctx context.Context, commit, tree string) (bool, error) {
	own, err := b.git().line(ctx, "rev-parse", "--verify", commit+"^{tree}")
	return own == tree, err
}

func (b *bench) merge(ctx context.Context, from, head, message string) error {
	if err := b.show(ctx, from, from); err != nil {
		return err
	}
	return b.git().run(ctx, "merge", "-q", "--strategy=ort", "--no-ff", "--no-edit", "--no-log", "--no-autostash",
		"--no-verify-signatures", "--cleanup=whitespace", "--message="+plain(message), head)
}

func (b *bench) rebase(ctx context.Context, from, head, merged string) error {
	if err := b.show(ctx, head, head); err != nil {
		return err
	}
	g := b.git().withConfig("rerere.enabled=false", "rebase.rebaseMerges=false", "commit.cleanup=whitespace")
	failure := g.run(ctx, "rebase", "-q", "--merge", "--strategy=ort", "--no-autosquash", "--no-autostash", "--no-update-refs", "--no-fork-point", from)
	if failure != nil {
		all, _ := g.changes(ctx)
		if conflicts := slices.DeleteFunc(all, func(c change) bool { return !c.conflicted() }); len(conflicts) > 0 {
			return &ConflictError{Files: paths(conflicts)}
		}
		return failure
	}
	same, err := b.hasTree(ctx, "HEAD", merged)
	if err == nil && !same {
		err = errors.New("rebasing would lose some of the branch's changes, such as those made in a merge commit: land it by squash or merge")
	}
	return err
}
