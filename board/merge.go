package board

import (
	"cmp"
	"fmt"
)

// Merge is a person's order to land a card.
type Merge struct {
	Card       int
	SkipChecks bool
}

func (e Merge) apply(d *decision) error {
	c, err := d.commanded(e.Card)
	if err != nil {
		return err
	}
	if c.Column == HumanReview && !c.midTurn() {
		d.endAlone(c)
	}
	w := d.workflow(c)
	land := w.first(JobLand)
	switch {
	case c.Merged():
		return fmt.Errorf("#%d has already merged", c.ID)
	case c.Approval.Given:
		return fmt.Errorf("#%d is already merging", c.ID)
	case !c.Workspace.Used || c.Workspace.Spent:
		return fmt.Errorf("#%d has no work to merge yet", c.ID)
	case land < 0:
		return cmp.Or(d.checkPlace(c), fmt.Errorf("the workflow %q of #%d does not merge", c.Workflow, c.ID))
	case c.atWork():
		return errAtWork(c)
	case c.Waiting == ReasonPlan:
		return fmt.Errorf("#%d has only a plan so far: `slipway approve %d` has it built", c.ID, c.ID)
	case c.uninspected():
		return fmt.Errorf("a chat may have changed the files of #%d: look at it again in a moment", c.ID)
	}
	d.halt(c)
	c.Approval = Approval{Given: true, SkipChecks: e.SkipChecks, Stage: c.Stage, Waiting: cmp.Or(c.Waiting, ReasonStopped)}
	if c.Waiting == ReasonApproval {
		// Its note, which says what to approve, does not outlast the attempt.
		c.Approval.Waiting = ReasonStopped
	}
	d.release(c)
	d.enter(c, land)
	c.Column = InProgress
	text := "to merge"
	if e.SkipChecks {
		text = "to merge, skipping the checks"
	}
	d.log(c, EntryApproved, "", text)
	// The merge ends the review, and the user's words must outlast it.
	for _, comment := range c.Critique.In(CommentDraft, CommentUnsent) {
		d.log(c, EntryNoted, "", "not sent: "+comment.Where()+": "+comment.Text)
	}
	return nil
}

// withdrawApproval takes a card back to where it was before the order to merge.
func (d *decision) withdrawApproval(c *Card) {
	if c.Approval.Given {
		c.Stage, c.Approval = c.Approval.Stage, Approval{}
	}
}

// Pinned ties the order to merge to a commit. If that lacks proof that a merge
// needs, the landing stops and the card goes back for it.
type Pinned struct {
	RunRef
	Head string
}

func (e Pinned) apply(d *decision) error {
	c, _, err := d.running(e.RunRef)
	if err != nil {
		return err
	}
	approval, unproven := c.Approval, d.unproven(c, e.Head)
	if approval.SkipChecks || len(unproven) == 0 && (!approval.InAdvance || e.Head == c.Head && d.whyNotInAdvance(c) == "") {
		c.Approval.Head = e.Head
		return nil
	}
	d.halt(c)
	w := d.workflow(c)
	back := w.index(c.Stage)
	if len(unproven) > 0 {
		back = min(back, w.index(unproven[0]))
	}
	if checks := w.first(JobChecks); e.Head != c.Head && checks >= 0 {
		back = min(back, checks)
	}
	if c.Head = e.Head; back >= 0 {
		d.enter(c, back)
	}
	if !approval.InAdvance {
		d.wait(c, ReasonFailed, fmt.Sprintf("%s must pass on its present commit, %.10s: `slipway move %d queue` sees to that", joined(unproven), e.Head, c.ID))
	}
	return nil
}

// Landing says that the base is about to move. From then on no command can
// stop the card, and after a crash the move can be looked for.
type Landing struct {
	RunRef
	Range
}

func (e Landing) apply(d *decision) error {
	c, _, err := d.running(e.RunRef)
	if err == nil {
		c.Approval.Moving = e.Range
	}
	return err
}

func (d *decision) landingEnded(c *Card, e Ended) {
	if e.Failure == "" {
		c.Landed, c.Approval, c.Feedback, c.Failure = c.Approval.Moving, Approval{}, nil, ""
		c.Workspace.Spent, c.Critique = true, Critique{}
		c.Workspace.Merges++
		d.log(c, EntryMerged, c.Stage, fmt.Sprintf("into %s as %.10s", c.Workspace.Base, c.Landed.To))
		d.advance(c)
		return
	}
	reason := ReasonFailed
	if e.Fault == FaultCheckout {
		reason, c.Unchecked = c.Approval.Waiting, e.Changed
	}
	if e.Fault == FaultWork {
		c.Failure = e.explained()
	}
	d.wait(c, reason, e.Failure)
}
