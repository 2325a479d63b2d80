package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"slipway/board"
	"slipway/internal/api"
	"slipway/store"
	"slipway/worktree"
)

// land merges a card, if the checks pass on the merged result.
func land(r *run) board.Event {
	p, approval := r.project, r.card.Approval
	tree := r.tree()
	if approval.Moving.To != "" {
		// The last daemon died as it moved the base, which git may still be doing.
		if landed, err := tree.Repo.Landed(r.ctx, tree.Base, approval.Moving.To); landed || err != nil {
			return r.outcome(err)
		}
	}
	var proof *proof
	err := checkUnchanged(r, tree)
	if err == nil {
		proof, err = commitAll(r, tree)
	}
	if err == nil {
		err = checkAllCommitted(r, tree)
	}
	if err == nil {
		_, err = p.do(board.Pinned{RunRef: r.RunRef, Head: proof.evidence.Commit})
	}
	if err == nil {
		err = p.inTurn(r, func() error { return proof.land(r, tree) })
	}
	ended := proof.attach(r.outcome(err))
	ended.Changed = errors.Is(err, errChanged)
	return ended
}

// inTurn lets one card of a project land at a time.
func (p *project) inTurn(r *run, land func() error) error {
	select {
	case p.landing <- struct{}{}:
	default:
		p.setActivity(r.RunRef, "waiting for another merge")
		select {
		case p.landing <- struct{}{}:
			p.setActivity(r.RunRef, "")
		case <-r.ctx.Done():
			return r.ctx.Err()
		}
	}
	defer func() { <-p.landing }()
	return land()
}

// checkAllCommitted refuses to land half of a card's work.
func checkAllCommitted(r *run, tree worktree.Tree) error {
	if status, err := tree.Status(r.ctx); err != nil || status.Uncommitted == 0 {
		return err
	}
	return fmt.Errorf("%s still has uncommitted changes, in a submodule or made by a commit hook: commit or discard them", tree.Path)
}

var errChanged = &failure{text: "its files changed after the merge was ordered: look at it again", fault: board.FaultCheckout}

// checkUnchanged refuses to land a card that is no longer what was approved.
func checkUnchanged(r *run, tree worktree.Tree) error {
	approved := r.current().Approval.Head
	if approved == "" {
		return nil
	}
	status, err := tree.Status(r.ctx)
	if err != nil {
		return missing(err, r.card)
	}
	if status.Head != approved || status.Uncommitted > 0 {
		return errChanged
	}
	return nil
}

func (pr *proof) land(r *run, tree worktree.Tree) error {
	p := r.project
	summary, err := p.document(r.Card, board.Summary)
	if err != nil {
		return err
	}
	port, err := p.ports.of(r.card)
	if err != nil {
		return err
	}
	pane, release := p.panes.record(r.Card, api.ChecksPane, doing(r.order))
	defer release()
	sh := shell{r, pane, port}

	landing := worktree.Landing{
		Tree: tree, Head: pr.evidence.Commit, Strategy: worktree.Strategy(r.settings.Merge),
		Message: strings.TrimSpace(r.card.Title + "\n\n" + summary),
		Bench:   p.worktreePath("merge"), BenchLitter: p.stored().BenchLitter,
		Record: func(from, to string) error {
			if err := checkUnchanged(r, tree); err != nil {
				return err
			}
			_, err := p.do(board.Landing{RunRef: r.RunRef, Range: board.Range{From: from, To: to}})
			return err
		},
	}
	stamp := filepath.Join(filepath.Dir(p.cardDir(r.Card)), "merge-set-up")
	if _, err := os.Stat(landing.Bench); err != nil {
		if err := os.RemoveAll(stamp); err != nil {
			return err
		}
	}
	landing.SetUp = func(ctx context.Context, bench worktree.Tree) ([]string, error) {
		litter, err := setUpBench(ctx, sh, bench, stamp)
		if _, failed := errors.AsType[*failure](err); failed && r.card.Approval.SkipChecks {
			return litter, nil // only a commit hook could miss it, and that says so itself
		}
		return litter, err
	}
	landing.Check = func(ctx context.Context, bench worktree.Tree, commit string) (err error) {
		pr.results.Commit, pr.results.OnMerge = commit, true
		if r.card.Approval.SkipChecks {
			pr.evidence.Verdict = board.ChecksSkipped
			return nil
		}
		if pr.results.Checks, pr.evidence.Verdict, err = sh.check(bench.Path); err != nil {
			return err
		}
		return checkUnsure(ctx, r, bench)
	}

	_, err = tree.Repo.Land(r.ctx, landing)
	if f, ok := errors.AsType[*failure](err); ok && f.fault == board.FaultWork {
		f.text = fmt.Sprintf("merged with %s, %s", tree.Base, f.text)
		f.output += fmt.Sprintf("\n\nTo see this yourself, merge %s into this branch.", tree.Base)
	}
	if err != nil && pr.evidence.Verdict != board.ChecksFailed {
		pr.evidence.Verdict = "" // nothing landed, so the card's own checks stand
	}
	return err
}

// setUpBench gives the worktree for merges what a card's has, and returns what
// that left untracked.
func setUpBench(ctx context.Context, sh shell, bench worktree.Tree, stamp string) ([]string, error) {
	private, err := bench.Include(ctx, sh.run.settings.Copy)
	if err != nil {
		return nil, err
	}
	if len(private) > 0 {
		// Include never overwrites, and the user may have changed theirs since the last merge.
		for _, path := range private {
			if err := os.RemoveAll(filepath.Join(bench.Path, path)); err != nil {
				return nil, err
			}
		}
		if _, err := bench.Include(ctx, sh.run.settings.Copy); err != nil {
			return nil, err
		}
	}
	if len(sh.run.settings.Setup) == 0 {
		return nil, nil
	}
	failed := sh.setUp(bench.Path, stamp)
	loose, err := bench.Loose(context.WithoutCancel(ctx))
	litter := loose.Untracked
	if err == nil && len(litter) > 0 {
		err = sh.run.project.updateRecord(func(r *store.Project) { r.BenchLitter = slices.Concat(r.BenchLitter, litter) })
	}
	return litter, errors.Join(failed, err)
}
