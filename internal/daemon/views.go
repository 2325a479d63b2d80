package daemon

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/plain"
)

// view returns a card as clients see it.
func (p *project) view(s *snapshot, c *board.Card) api.Card {
	w, activity := c.Workspace, s.activity[c.ID]
	v := api.Card{
		ID: c.ID, Title: c.Title, Column: c.Column, Stage: c.Stage, Waiting: c.Waiting,
		Position: c.Position, Since: c.Since, Doing: doing(c), Activity: activity.text,
		Note: c.Note, Options: c.Options, After: s.Awaited(c),
		Checks: c.Evidence.Verdict, Files: c.Evidence.Files, Added: c.Evidence.Added, Removed: c.Evidence.Removed,
		Merged: c.Landed.To, Attachable: c.CanChat(), Trashed: c.Trashed,
		Revision: c.Revision<<20 + activity.count%(1<<20),
	}
	if w.HasBranch() {
		v.Branch = w.Branch
	}
	if w.HasWorktree() {
		v.Worktree = p.worktreeOf(c.ID)
	}
	if run, held := c.Held(); held {
		v.Held = plain.Line(cmp.Or(run.Why, "the agent waits for you"))
	}
	for stage, round := range c.Progress.Rounds {
		if round > v.Round {
			v.Round, v.Rounds = round, s.settings.policy.RoundsOf(s.settings.policy.Workflows[c.Workflow].Stage(stage))
		}
	}
	return v
}

func (p *project) views(s *snapshot, cards []*board.Card) []api.Card {
	views := make([]api.Card, len(cards))
	for i, c := range cards {
		views[i] = p.view(s, c)
	}
	return views
}

// doing names what runs on a card. An agent that only waits to be talked to is
// not doing anything.
func doing(c *board.Card) string {
	var chat string
	for _, run := range c.Runs {
		switch run.Job {
		case board.JobSetUp:
			return "set-up"
		case board.JobShelve, board.JobKeep:
			return "clearing"
		case board.JobUnshelve:
			return "restoring"
		case board.JobChat:
			if run.Turn == board.Working || run.Turn == board.Blocked || (run.Typing && c.Column == board.InProgress) {
				chat = "chat"
			}
		case board.JobAgent, board.JobChecks, board.JobLand:
			return run.Stage
		}
	}
	return chat
}

func (p *project) header(s *snapshot) api.Project {
	set := s.settings
	agent := set.agentName("")
	header := api.Project{
		Name: plain.Line(filepath.Base(p.repo().Root)), Root: plain.Visible(p.repo().Root), Base: plain.Line(set.base),
		Agent: plain.Line(agent), Scripted: set.Agents[agent].Script != "",
		Running: s.Running(time.Now()), MaxRunning: set.MaxRunning, Counts: map[board.Column]int{},
		Untrusted: set.untrusted, Problem: set.problem(), DetachKeys: set.DetachKeys,
	}
	for _, column := range board.Columns() {
		header.Counts[column] = 0
	}
	for c := range s.All() {
		if !c.Trashed {
			header.Counts[c.Column]++
		}
		if c.NeedsPerson() {
			header.NeedYou++
		}
	}
	return header
}

func (p *project) detail(ctx context.Context, s *snapshot, c *board.Card) (api.Detail, error) {
	w := c.Workspace
	d := api.Detail{
		Card: p.view(s, c), Workflow: cmp.Or(c.Workflow, s.settings.Workflow), Agent: plain.Line(s.settings.agentName(c.Agent)),
		Base: plain.Line(w.Base), Port: w.Port, Created: c.Created,
	}
	var errs [4]error
	d.Body, errs[0] = p.document(c.ID, board.Body)
	d.Summary, errs[1] = p.document(c.ID, board.Summary)
	d.Results, errs[2] = p.checkResults(c.ID)
	d.Timeline, errs[3] = p.store.Timeline(p.id, c.ID)
	if err := errors.Join(errs[:]...); err != nil {
		return d, err
	}
	if w.HasWorktree() {
		for _, path := range w.Litter.Paths() {
			d.LeftOut = append(d.LeftOut, plain.Line(path))
		}
	}
	if err := p.addChanges(ctx, c, &d); err != nil {
		d.Problem = plain.Text(missing(err, c).Error())
	}
	return d, nil
}

// addChanges fills in what only git knows.
func (p *project) addChanges(ctx context.Context, c *board.Card, d *api.Detail) error {
	source := p.changesOf(ctx, c)
	if source == nil {
		return nil
	}
	files, err := source.Stat(ctx)
	if err != nil {
		return err
	}
	for _, f := range files {
		d.Changes = append(d.Changes, api.FileChange{Path: plain.Line(f.Path), From: plain.Line(f.From), Added: f.Added, Removed: f.Removed, Binary: f.Binary})
	}
	if c.Merged() {
		return nil
	}
	if c.Evidence.Commit != "" {
		if d.Stale, err = p.changedSinceChecks(ctx, c); err != nil {
			return err
		}
	}
	if c.Workspace.State == board.Ready && c.Chore() == nil {
		return p.tree(ctx, c).Verify(ctx)
	}
	return nil
}
