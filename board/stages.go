package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// proceed starts whatever a card in progress should be running and is not.
func (d *decision) proceed(c *Card) {
	for c.Column == InProgress && c.Chore() == nil && !d.policy.Hold {
		if c.Stage == "" {
			c = d.edit(c)
			c.Workflow = cmp.Or(c.Workflow, d.policy.Workflow)
		}
		w, err := d.policy.WorkflowNamed(c.Workflow)
		at := w.index(c.Stage)
		if err == nil && at < 0 && c.Stage != "" {
			err = fmt.Errorf("the workflow %q has no stage %q", c.Workflow, c.Stage)
		}
		if err != nil {
			d.wait(d.edit(c), ReasonFailed, err.Error())
			return
		}
		if at < 0 {
			d.enter(c, 0)
			continue
		}
		busy := c.findRun(func(r Run) bool { return r.Job != JobChat }) != nil
		if back := d.earliestFeedback(c); back < at && !busy && !c.Approval.Given {
			c = d.edit(c)
			d.enter(c, back)
			continue
		}
		due := slices.DeleteFunc(slices.Clone(w.group(at)), func(s Stage) bool { return !d.isDue(c, s) })
		if len(due) > 0 || busy {
			d.begin(c, due)
			return
		}
		c = d.edit(c)
		d.groupEnded(c)
	}
}

// earliestFeedback returns the index of the first stage that has feedback
// waiting, or one past the last stage.
func (d *decision) earliestFeedback(c *Card) int {
	w := d.workflow(c)
	earliest := len(w.Stages)
	for _, f := range c.Feedback {
		if i := w.index(f.For); i >= 0 && d.applies(c, w.Stages[i]) {
			earliest = min(earliest, i)
		}
	}
	return earliest
}

// applies reports whether a stage's conditions hold.
func (d *decision) applies(c *Card, s Stage) bool {
	return !slices.ContainsFunc(s.When, func(fact string) bool { return !d.policy.holds(c, fact) }) &&
		(s.ForEach == "" || c.Progress.Item < len(c.Progress.Lists[s.ForEach]))
}

// isDue reports whether a stage of the current group has yet to start.
func (d *decision) isDue(c *Card, s Stage) bool {
	return d.applies(c, s) &&
		c.findRun(func(r Run) bool { return r.Stage == s.Name }) == nil &&
		!slices.ContainsFunc(c.Progress.Results, func(r Result) bool { return r.Stage == s.Name })
}

// begin starts stages, unless something has to happen first.
func (d *decision) begin(c *Card, due []Stage) {
	if len(due) == 0 || c.midTurn() || c.runOf(JobSetUp) != nil || c.runOf(JobWait) != nil {
		return
	}
	chat := c.runOf(JobChat)
	endsChat := slices.ContainsFunc(due, func(s Stage) bool { return s.Kind == AgentStage || s.Action == JobLand })
	if chat != nil && chat.Typing && endsChat {
		return
	}
	c = d.edit(c)
	switch first := due[0]; {
	case c.Workspace.State != Ready && first.Action != JobLand && (c.Workspace.State != Bare || c.Column != Brainstorm):
		c.stopJob(JobChat)
		d.start(c, Run{Job: JobSetUp})
		return
	case first.Kind == GateStage:
		d.wait(c, first.Reason, "")
		return
	case first.Action == JobLand && !c.Approval.Given:
		d.wait(c, ReasonReady, "")
		return
	}
	if slices.ContainsFunc(due, func(s Stage) bool { return s.Kind == AgentStage }) {
		if until, limited := d.Refusals(d.now).Until[d.policy.AgentOf(c)]; limited {
			d.start(c, Run{Job: JobWait, Until: until})
			return
		}
	}
	if endsChat {
		c.stopJob(JobChat)
	}
	c.Unchecked, c.Since = c.Unchecked && c.Column == Brainstorm, d.now
	for _, s := range due {
		run := Run{Job: s.Action, Stage: s.Name}
		if s.Kind == AgentStage {
			run.Job, run.Thread = JobAgent, s.Thread()
		}
		if s.Action != JobLand && c.Column != Brainstorm {
			c.Failure = ""
		}
		if s.Writes {
			c.Evidence = Evidence{}
		}
		d.start(c, run)
		d.log(c, EntryStarted, s.Name, "")
	}
}

// enter makes a stage the current one.
func (d *decision) enter(c *Card, at int) {
	w := d.workflow(c)
	if w.Stages[at].ForEach != w.Stage(c.Stage).ForEach {
		c.Progress.Item = 0
	}
	c.Stage, c.Since, c.Progress.Results = w.Stages[at].Name, d.now, nil
}

// advance goes past the current group: round again for the next item of its
// list, on to the next stage, or to Done.
func (d *decision) advance(c *Card) {
	w := d.workflow(c)
	at := w.index(c.Stage)
	_, next := w.span(at, byGroup)
	if first, end := w.span(at, byList); next == end && c.Progress.Item+1 < len(c.Progress.Lists[w.Stages[at].ForEach]) {
		c.Progress.Item++
		c.Progress.Rounds = nil
		next = first
	}
	if next < len(w.Stages) {
		d.enter(c, next)
		return
	}
	d.halt(c)
	c.Stage, c.Progress = "", Progress{}
	d.put(c, Done, Place{})
}

// stageEnded records one stage's result. The group ends with its last stage.
func (d *decision) stageEnded(c *Card, result Result) {
	c.Progress.Results = append(c.Progress.Results, result)
	kind := EntryPassed
	if result.Failed {
		kind = EntryFailed
	}
	d.log(c, kind, result.Stage, result.Note)
}

// groupEnded advances if every stage passed. Otherwise the failures go back
// for another round, or to the user when one of them is out of rounds.
func (d *decision) groupEnded(c *Card) {
	w := d.workflow(c)
	failures := slices.DeleteFunc(slices.Clone(c.Progress.Results), func(r Result) bool { return !r.Failed })
	if len(failures) == 0 {
		d.advance(c)
		return
	}
	c.Progress.Results = nil
	for _, f := range failures {
		stage, tried := w.Stage(f.Stage), c.Progress.Rounds[f.Stage]
		if stage.OnFail == "" || tried >= d.policy.RoundsOf(stage) {
			note := f.Note
			if tried > 0 {
				note = fmt.Sprintf("still failing after %d tries: %s", tried+1, note)
			}
			c.Failure = f.Detail
			d.wait(c, ReasonFailed, note)
			return
		}
	}
	for _, f := range failures {
		put(&c.Progress.Rounds, f.Stage, c.Progress.Rounds[f.Stage]+1)
		stage, kind := w.Stage(f.Stage), StageFailed
		if stage.Report == FindingsShape {
			kind = ReviewFound
		}
		d.tell(c, Feedback{Kind: kind, For: stage.OnFail, From: f.Stage, Text: f.Detail})
	}
	d.enter(c, w.index(w.Stage(failures[0].Stage).OnFail))
}

// RoundsOf returns how often a stage's failure may go back.
func (p Policy) RoundsOf(s Stage) int {
	if s.Rounds != nil {
		return *s.Rounds
	}
	return p.Rounds
}

// wait hands a card to the user. An agent that is still there stays, to chat with.
func (d *decision) wait(c *Card, reason Reason, note string) {
	d.interrupt(c, func(r Run) bool { return r.Job != JobChat && !r.Job.IsChore() })
	d.withdrawApproval(c)
	if c.Waiting, c.Note, c.Since = reason, note, d.now; c.Column != Brainstorm {
		c.Column = HumanReview
	}
	d.log(c, EntryWaiting, c.currentStage(), strings.TrimSuffix(string(reason)+": "+note, ": "))
}

// Ended is how a run other than an agent came out, or why an agent's could not
// go on.
type Ended struct {
	RunRef
	// Failure is a few lines for the user, and empty on success. Output is what
	// an agent needs besides.
	Failure, Output string
	Fault           Fault
	// Evidence and its Results are set if checks ran.
	Evidence Evidence
	Results  string
	// Changed is what an inspection found.
	Changed bool
}

// Fault says where the cause of a failure lies.
type Fault string

const (
	// FaultTools: with git, the machine or the settings, so a person must look.
	FaultTools Fault = ""
	// FaultWork: with the card's changes, so its agent can mend it.
	FaultWork Fault = "work"
	// FaultCheckout: the user's checkout is in the way, and the card is as good as it was.
	FaultCheckout Fault = "checkout"
	// FaultNoWorktree and FaultNoBranch: someone removed it, and set-up must make it again.
	FaultNoWorktree Fault = "no-worktree"
	FaultNoBranch   Fault = "no-branch"
)

func (e Ended) explained() string { return strings.TrimSpace(e.Failure + "\n\n" + e.Output) }

func (e Ended) apply(d *decision) error {
	c, running, err := d.running(e.RunRef)
	if err != nil {
		return err
	}
	run := *running
	c.stopRun(run.ID)
	if e.Evidence.Commit != "" {
		c.Evidence = e.Evidence
		d.write(c, CheckResults, e.Results)
	}
	switch {
	case run.Job.IsChore():
		d.choreEnded(c, run.Job, e.Failure)
	case run.Job == JobInspect:
		d.inspected(c, e.Changed)
	case e.Fault == FaultNoWorktree || e.Fault == FaultNoBranch:
		d.lose(c, e.Fault, e.Failure)
	case run.Job == JobLand:
		d.landingEnded(c, e)
	case run.Job == JobChat:
		d.log(c, EntryNoted, "", e.Failure)
	case e.Failure != "" && e.Fault != FaultWork:
		if e.Output != "" {
			c.Failure = e.explained()
		}
		d.wait(c, ReasonFailed, e.Failure)
	case run.Job == JobSetUp && c.Column == Brainstorm:
		c.Workspace.State = Bare
	case run.Job == JobSetUp:
		c.Workspace.State, c.Workspace.Used = Ready, true
	case e.Evidence.Verdict == NoChecks:
		c.Progress.Results = append(c.Progress.Results, Result{Stage: run.Stage})
		d.log(c, EntryNoted, "", "there are no checks to run")
	default:
		d.stageEnded(c, Result{Stage: run.Stage, Failed: e.Failure != "", Note: e.Failure, Detail: e.explained()})
	}
	return nil
}
