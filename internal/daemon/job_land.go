package daemon

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"slipway/board"
	"slipway/internal/api"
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
		err = proof.assess(r, tree)
	}
	if err == nil && !approval.SkipChecks {
		err = proof.checkDocs(r)
	}
	if err == nil {
		_, err = p.do(board.Pinned{RunRef: r.RunRef, Head: proof.evidence.Commit})
	}
	if err == nil {
		// The rules stop this run if the commit lacks a review or an approval.
		err = r.ctx.Err()
	}
	if err == nil {
		err = proof.merge(r, tree)
	}
	ended := proof.attach(r.outcome(err))
	ended.Changed = errors.Is(err, errChanged)
	return ended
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

// merge builds the card's merge with the base and checks it. Unless the run is a
// trial, the base then moves to it. One card of a project merges at a time.
func (p *proof) merge(r *run, tree worktree.Tree) error {
	err := r.project.inTurn(r, r.project.landing, "waiting for another merge", func() error { return p.mergeInTurn(r, tree) })
	if f, ok := errors.AsType[*failure](err); ok && f.fault == board.FaultWork {
		f.text = fmt.Sprintf("merged with %s, %s", tree.Base, f.text)
		f.output += fmt.Sprintf("\n\nTo see this yourself, merge %s into this branch.", tree.Base)
	}
	if err != nil && p.evidence.Verdict != board.ChecksFailed {
		p.evidence.Verdict = "" // nothing landed, so the card's own checks stand
	}
	return err
}

func (p *proof) mergeInTurn(r *run, tree worktree.Tree) error {
	project, approval := r.project, r.card.Approval
	summary, err := project.document(r.Card, board.Summary)
	if err != nil {
		return err
	}
	port, err := project.ports.of(r.card)
	if err != nil {
		return err
	}
	if err := project.forgetSetUpIfGone(mergeBench); err != nil {
		return err
	}
	pane, release := project.panes.record(r.Card, api.ChecksPane, doing(r.order))
	defer release()
	sh := shell{r, pane, port}

	landing := worktree.Landing{
		Tree: tree, Head: p.evidence.Commit, Strategy: worktree.Strategy(r.settings.Merge), Trial: r.order.Job == board.JobTrial,
		Message: strings.TrimSpace(r.card.Title + "\n\n" + summary),
		Bench:   project.worktreePath(mergeBench), BenchLitter: project.stored().BenchLitter,
		Record: func(from, to string) error {
			if err := checkUnchanged(r, tree); err != nil {
				return err
			}
			_, err := project.do(board.Landing{RunRef: r.RunRef, Range: board.Range{From: from, To: to}})
			return err
		},
	}
	landing.SetUp = func(ctx context.Context, bench worktree.Tree) ([]string, error) {
		litter, err := setUpBench(ctx, sh, bench)
		if _, failed := errors.AsType[*failure](err); failed && approval.SkipChecks {
			return litter, nil // only a commit hook could miss it, and that says so itself
		}
		return litter, err
	}
	landing.Check = func(ctx context.Context, bench worktree.Tree, result worktree.Landed) error {
		p.results.Commit, p.results.OnMerge = result.To, true
		if approval.SkipChecks {
			p.evidence.Verdict = board.ChecksSkipped
			return nil
		}
		if err := p.prove(sh, bench.Path, func() (string, error) { return result.From, nil }); err != nil || landing.Trial {
			return err
		}
		if approval.InAdvance {
			if err := p.checkAlone(r, result); err != nil {
				return err
			}
		}
		return checkUnsure(ctx, r, bench)
	}
	_, err = tree.Repo.Land(r.ctx, landing)
	return err
}
