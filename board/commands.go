package board

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// MaxTitle is in characters, and MaxText, for any other text, in bytes.
	MaxTitle = 500
	MaxText  = 1 << 20
)

func checkTitle(title string) error {
	if title == "" {
		return errors.New("a card needs a title")
	}
	if n := utf8.RuneCountInString(title); n > MaxTitle {
		return fmt.Errorf("the title has %d characters, and the limit is %d: put the rest in the body", n, MaxTitle)
	}
	return nil
}

// checkText refuses a text that is empty or too long.
func checkText(what, text string) error {
	if strings.TrimSpace(text) == "" {
		return fmt.Errorf("the %s is empty", what)
	}
	return checkLength(what, text)
}

func checkLength(what, text string) error {
	if len(text) > MaxText {
		return fmt.Errorf("the %s is over the limit of %d MiB", what, MaxText>>20)
	}
	return nil
}

// InTrashError refuses a command on a deleted card.
type InTrashError struct{ Card int }

func (e InTrashError) Error() string {
	return fmt.Sprintf("#%d is in the trash: `slipway restore %d` brings it back", e.Card, e.Card)
}

// commanded finds the card that a person's command names, to change it.
func (d *decision) commanded(id int) (*Card, error) {
	c, err := d.Card(id)
	switch {
	case err != nil:
		return nil, err
	case c.Trashed:
		return nil, InTrashError{id}
	case c.Approval.Moving.To != "":
		return nil, fmt.Errorf("#%d is landing on %s: try again when it has", id, c.Workspace.Base)
	}
	return d.edit(c), nil
}

// Add makes a card.
type Add struct {
	Title, Body     string
	Column          Column
	Workflow, Agent string
	After           []int
	// By is the card whose agent asks, if one does.
	By int
}

func (e Add) apply(d *decision) error {
	if err := errors.Join(checkTitle(e.Title), checkLength("body", e.Body)); err != nil {
		return err
	}
	if !slices.Contains([]Column{Ideas, Queue, InProgress}, e.Column) {
		return fmt.Errorf("a new card cannot begin in %q", e.Column)
	}
	if e.Column == InProgress && e.By != 0 {
		return errors.New("an agent may queue a card, but only a person may start one out of turn")
	}
	if _, err := d.policy.WorkflowNamed(e.Workflow); err != nil && e.Workflow != "" {
		return err
	}
	for _, id := range e.After {
		if _, err := d.Card(id); err != nil {
			return err
		}
	}
	d.change.Added = d.add(e).ID
	return nil
}

func (d *decision) add(e Add) *Card {
	c := &Card{
		ID: len(d.cards), Title: e.Title, Created: d.now,
		Workflow: e.Workflow, Agent: e.Agent, After: slices.Compact(slices.Sorted(slices.Values(e.After))), AddedBy: e.By,
	}
	d.cards = append(d.cards, c)
	d.edited[c.ID] = true
	d.put(c, e.Column, Place{})
	if e.Body != "" {
		d.write(c, Body, e.Body)
	}
	text := "to " + e.Column.Title()
	if e.By != 0 {
		text += fmt.Sprintf(" by the agent of #%d", e.By)
	}
	d.log(c, EntryAdded, "", text)
	return c
}

// Edit changes a card's title or body, whichever is not nil. If work has
// begun, the agent is told before it goes further.
type Edit struct {
	Card        int
	Title, Body *string
}

func (e Edit) apply(d *decision) error {
	c, err := d.commanded(e.Card)
	if err != nil || (e.Title == nil && e.Body == nil) {
		return err
	}
	if e.Title != nil {
		if err := checkTitle(*e.Title); err != nil {
			return err
		}
		c.Title = *e.Title
	}
	if e.Body != nil {
		if err := checkLength("body", *e.Body); err != nil {
			return err
		}
		d.write(c, Body, *e.Body)
	}
	d.log(c, EntryEdited, "", "")
	if c.Workspace.Used && !c.Merged() && !c.Approval.Given {
		d.tell(c, Feedback{Kind: CardEdited})
	}
	return nil
}

// tell leaves feedback for the stage that builds.
func (d *decision) tell(c *Card, f Feedback) {
	if w := d.workflow(c); len(w.Stages) > 0 {
		f.For = cmp.Or(f.For, w.builder(c.Stage))
		c.Feedback = append(c.Feedback, f)
	}
}

// tellFailure passes on the failure that stopped the card, if one did.
func (d *decision) tellFailure(c *Card) {
	if c.Failure != "" {
		d.tell(c, Feedback{Kind: StageFailed, Text: c.Failure})
		c.Failure = ""
	}
}

// Revise requests changes. The same conversation goes on, ahead of the queue.
// An agent that is at work hears of it when its stage ends.
type Revise struct {
	Card int
	Text string
}

func (e Revise) apply(d *decision) error {
	c, err := d.commanded(e.Card)
	if err != nil {
		return err
	}
	if c.Stage == "" && c.Workspace.State == Unmade {
		return fmt.Errorf("#%d has not started, so there is nothing to change yet: edit the card instead", c.ID)
	}
	if err := checkText("request for changes", e.Text); err != nil {
		return err
	}
	if agent := c.runOf(JobAgent); agent == nil || agent.Turn == Idle {
		d.interrupt(c, func(r Run) bool { return r.Job != JobChat && !r.Job.IsChore() })
	}
	d.withdrawApproval(c)
	d.reopen(c)
	d.tellFailure(c)
	d.tell(c, Feedback{Kind: ChangesRequested, Text: e.Text})
	d.log(c, EntryReplied, c.Stage, e.Text)
	d.resume(c)
	return nil
}

// Answer replies to a card's question, and the same stage goes on.
type Answer struct {
	Card int
	Text string
}

func (e Answer) apply(d *decision) error {
	c, err := d.commanded(e.Card)
	if err != nil {
		return err
	}
	if c.Waiting != ReasonQuestion {
		return fmt.Errorf("#%d has asked no question: `slipway revise` requests changes, and `slipway send` chats", c.ID)
	}
	if err := checkText("answer", e.Text); err != nil {
		return err
	}
	if slices.Equal(c.Options, []string{startAnyway, backToIdeas}) {
		return d.answerAbandoned(c, e.Text)
	}
	d.tell(c, Feedback{Kind: Answered, For: c.Stage, Text: "Question: " + c.Note + "\n\nAnswer: " + e.Text})
	d.log(c, EntryReplied, c.Stage, e.Text)
	d.resume(c)
	return nil
}

// answerAbandoned acts on the answer to Slipway's own question about a card that
// will never merge.
func (d *decision) answerAbandoned(c *Card, answer string) error {
	switch word, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(answer)), " "); strings.TrimRight(word, ",.!") {
	case "y", "yes":
		d.resume(c)
		return nil
	case "n", "no":
		return Move{Card: c.ID, Column: Ideas}.apply(d)
	}
	return errors.New("answer yes to start the card anyway, or no to put it in Ideas")
}

// Approve lets a card past a gate other than the last review, which takes Merge.
type Approve struct{ Card int }

func (e Approve) apply(d *decision) error {
	c, err := d.commanded(e.Card)
	if err != nil {
		return err
	}
	if c.Waiting != ReasonPlan && c.Waiting != ReasonApproval {
		return fmt.Errorf("#%d has nothing to approve", c.ID)
	}
	d.log(c, EntryApproved, c.Stage, "")
	d.resume(c)
	d.advance(c)
	return nil
}

// resume sends on a card that a person has dealt with, ahead of the queue.
func (d *decision) resume(c *Card) {
	d.stopAwaiting(c)
	d.release(c)
	if c.Column != InProgress {
		d.put(c, Queue, Place{Top: true})
	}
}

// stopAwaiting drops the cards that will never merge, once the user has been asked.
func (d *decision) stopAwaiting(c *Card) {
	if c.Waiting == ReasonQuestion {
		c.After = slices.DeleteFunc(c.After, d.abandoned)
	}
}

// release ends a card's wait, and gives it all its rounds again.
func (d *decision) release(c *Card) {
	c.Waiting, c.Note, c.Options = "", "", nil
	c.Progress.Rounds = nil
	c.Workspace.Stuck = false
}

// Delete puts a card in the trash.
type Delete struct{ Card int }

func (e Delete) apply(d *decision) error {
	c, err := d.commanded(e.Card)
	if err != nil {
		return err
	}
	d.halt(c)
	if c.Column == InProgress {
		// Restoring it must not start an agent.
		c.Column, c.Waiting = HumanReview, ReasonStopped
	}
	c.Trashed, c.Since, c.Workspace.Stuck = true, d.now, false
	d.log(c, EntryDeleted, "", "")
	return nil
}

// Restore takes a card out of the trash, or tries again to bring back its files.
type Restore struct{ Card int }

func (e Restore) apply(d *decision) error {
	c, err := d.Card(e.Card)
	if err != nil {
		return err
	}
	if !c.Trashed && (!c.Workspace.Stuck || c.Workspace.State != Shelved) {
		return fmt.Errorf("#%d is not in the trash", c.ID)
	}
	c = d.edit(c)
	if c.Workspace.Stuck {
		c.Workspace.Stuck, c.Note = false, ""
	}
	c.Trashed, c.Since = false, d.now
	d.log(c, EntryRestored, "", "")
	return nil
}

// Purge forgets a card in the trash for good.
type Purge struct{ Card int }

func (e Purge) apply(d *decision) error {
	c, err := d.Card(e.Card)
	switch {
	case err != nil:
		return err
	case !c.Trashed:
		return fmt.Errorf("#%d is not in the trash", c.ID)
	case c.Workspace.HasBranch() || len(c.Runs) > 0:
		return fmt.Errorf("#%d stays in the trash, because its worktree has not been cleared: %s", c.ID, cmp.Or(c.Note, "try again in a moment"))
	}
	d.cards[c.ID] = nil
	d.change.Purged = append(d.change.Purged, c.ID)
	return nil
}
