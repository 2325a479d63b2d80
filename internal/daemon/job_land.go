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
	p := r.project
	select {
	case p.landing <- struct{}{}:
	default:
		p.setActivity(r.RunRef, "waiting for another merge")
		select {
		case p.landing <- struct{}{}:
		case <-r.ctx.Done():
			return nil
		}
	}
	defer func() { <-p.landing }()
	p.setActivity(r.RunRef, "")

	tree := r.tree()
	if moving := r.card.Approval.Moving; moving.To != "" {
		// The last daemon died as it moved the base.
		if landed, err := tree.Repo.Contains(r.ctx, tree.Base, moving.To); landed || err != nil {
			return r.outcome(err)
		}
	}
	proof, err := commitAll(r, tree)
	if err == nil {
		err = proof.land(r, tree)
	}
	return proof.attach(r.outcome(err))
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
	pane, release := p.panes.use(r.Card, api.ChecksPane)
	defer release()
	pane.Clear()
	sh := shell{r, pane, port}

	landing := worktree.Landing{
		Tree: tree, Head: pr.evidence.Commit, Strategy: worktree.Strategy(r.settings.Merge),
		Message: strings.TrimSpace(r.card.Title + "\n\n" + summary),
		Bench:   p.worktreePath("merge"), BenchLitter: p.stored().BenchLitter,
		Record: func(from, to string) error {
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
	landing.Check = func(_ context.Context, bench worktree.Tree, commit string) (err error) {
		pr.results.Commit, pr.results.OnMerge = commit, true
		if r.card.Approval.SkipChecks {
			pr.evidence.Verdict = board.ChecksSkipped
			return nil
		}
		pr.results.Checks, pr.evidence.Verdict, err = sh.check(bench.Path)
		return err
	}

	_, err = tree.Repo.Land(r.ctx, landing)
	if f, ok := errors.AsType[*failure](err); ok {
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
