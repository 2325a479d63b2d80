package daemon

import (
	"context"
	"encoding/json"
	"slices"

	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/plain"
	"slipway/worktree"
)

// proof gathers what one run finds out about a commit.
type proof struct {
	evidence board.Evidence
	results  api.CheckResults
}

// commitAll commits what is uncommitted, and begins the proof of the result.
func commitAll(r *run, tree worktree.Tree) (*proof, error) {
	results, err := r.project.checkResults(r.Card)
	if err != nil {
		return nil, err
	}
	committed := worktree.Committed{}
	if tree.Verify(r.ctx) == nil {
		if committed, err = tree.Commit(r.ctx, r.card.Title); err != nil {
			return nil, &failure{text: "cannot commit: " + err.Error(), output: "Slipway commits what is left uncommitted, and could not."}
		}
	} else if committed.Head, err = tree.Repo.Tip(r.ctx, tree.Branch); err != nil {
		return nil, missing(err, r.card)
	}
	files, err := tree.Stat(r.ctx)
	if err != nil {
		return nil, err
	}
	p := &proof{evidence: board.Evidence{Commit: committed.Head, Files: len(files)}, results: api.CheckResults{Commit: committed.Head, Checks: []api.Check{}}}
	for _, file := range files {
		p.evidence.Added += file.Added
		p.evidence.Removed += file.Removed
		if name := plain.Line(file.Path); slices.Contains(committed.NewFiles, file.Path) || slices.Contains(results.NewFiles, name) {
			p.results.NewFiles = append(p.results.NewFiles, name)
		}
	}
	return p, nil
}

// attach puts the proof on a run's outcome, if it came to a verdict.
func (p *proof) attach(ended board.Ended) board.Ended {
	if p != nil && p.evidence.Verdict != "" {
		results, _ := json.Marshal(p.results) // plain data always encodes
		ended.Evidence, ended.Results = p.evidence, string(results)
	}
	return ended
}

func (p *project) checkResults(card int) (api.CheckResults, error) {
	var results api.CheckResults
	stored, err := p.document(card, board.CheckResults)
	if err != nil || stored == "" {
		return results, err
	}
	return results, json.Unmarshal([]byte(stored), &results)
}

// runChecks commits what the agent left, and runs the checks on that commit.
func runChecks(r *run) board.Event {
	tree := r.tree()
	if err := tree.Verify(r.ctx); err != nil {
		return r.outcome(missing(err, r.card))
	}
	proof, err := commitAll(r, tree)
	if err == nil {
		err = proof.check(r, tree)
	}
	return proof.attach(r.outcome(err))
}

func (p *proof) check(r *run, tree worktree.Tree) error {
	leaked, err := tree.Leaked(r.ctx)
	if err != nil {
		return err
	}
	if len(leaked) > 0 {
		return &worktree.LeakError{Files: leaked}
	}
	if err := r.project.checkMessages(r.ctx, r.Card, tree); err != nil {
		return err
	}
	pane, release := r.project.panes.record(r.Card, api.ChecksPane, doing(r.order))
	defer release()
	sh := shell{r, pane, r.current().Workspace.Port}
	// The agent may have changed the dependencies.
	if err := sh.setUpCard(tree.Path); err != nil {
		return err
	}
	return keepingClean(r, true, func() (err error) {
		p.results.Checks, p.evidence.Verdict, err = sh.check(tree.Path)
		return err
	})
}

// inspect finds out whether a card's files still are what was checked.
func inspect(r *run) board.Event {
	ended := r.outcome(nil)
	changed, err := r.project.changedSinceChecks(r.ctx, r.current())
	ended.Changed = changed || err != nil
	return ended
}

func (p *project) changedSinceChecks(ctx context.Context, c *board.Card) (bool, error) {
	status, err := p.tree(ctx, c).Status(ctx)
	return status.Uncommitted > 0 || status.Head != c.Evidence.Commit, err
}
