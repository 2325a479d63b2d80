package board

import (
	"errors"
	"fmt"
	"slices"
)

// TurnChanged is news of what an agent is doing.
type TurnChanged struct {
	RunRef
	Signal Signal
	// Text says why the turn is blocked or has failed.
	Text string
	// ByUser says that the user sent the prompt.
	ByUser bool
	// Conversation is set whenever the agent names one that it can resume.
	Conversation Conversation
}

// Signal is a step in an agent's turn.
type Signal string

const (
	SignalStarted     Signal = "started"
	SignalPrompted    Signal = "prompted"
	SignalWorking     Signal = "working"
	SignalBlocked     Signal = "blocked"
	SignalInterrupted Signal = "interrupted"
	SignalEnded       Signal = "turn-ended"
	SignalPaused      Signal = "turn-paused"
	SignalFailed      Signal = "turn-failed"
)

// IsNews reports whether the event would change the card. Most of what an agent
// says is that it is still working, and that need not be stored.
func (e TurnChanged) IsNews(c *Card) bool {
	run := c.Run(e.Run)
	return run != nil && (e.Signal != SignalWorking || run.Turn != Working ||
		(e.Conversation.ID != "" && e.Conversation != c.Conversations[run.Thread]))
}

func (e TurnChanged) apply(d *decision) error {
	c, run, err := d.running(e.RunRef)
	if err != nil {
		return err
	}
	if e.Conversation.ID != "" {
		put(&c.Conversations, run.Thread, e.Conversation)
	}
	switch e.Signal {
	case SignalStarted:
		if run.Turn == Starting || (run.Turn == Blocked && run.Why == silentStart) {
			if d.setTurn(run, Working, ""); run.Job == JobChat && run.Message == "" {
				run.Turn = Idle
			}
		}
	case SignalPrompted:
		d.setTurn(run, Working, "")
		c.noteHeard(run)
		run.ByUser, run.Typing = e.ByUser, run.Typing && !e.ByUser
		if run.Job == JobChat {
			d.chatBegan(c, run)
		}
	case SignalWorking:
		d.setTurn(run, Working, "")
		c.Unchecked = c.Unchecked || run.Job == JobChat
	case SignalBlocked:
		d.setTurn(run, Blocked, e.Text)
	case SignalInterrupted:
		// The user may mean to redirect it, so what it said before no longer counts.
		run.Report, run.Question = nil, nil
		d.setTurn(run, Idle, "interrupted: the agent waits for your message")
	case SignalPaused:
		d.setTurn(run, Paused, "")
	case SignalEnded:
		d.turnEnded(c, run)
	case SignalFailed:
		if d.setTurn(run, Idle, ""); run.Job == JobAgent && !d.conclude(c, run) {
			d.giveUp(c, run, e.Text)
		}
	}
	return nil
}

func (d *decision) setTurn(run *Run, turn Turn, why string) {
	if run.Turn != turn {
		run.Since = d.now
	}
	run.Turn, run.Why = turn, why
}

// turnEnded ends the stage if the agent has reported. Silence is never success.
func (d *decision) turnEnded(c *Card, run *Run) {
	d.setTurn(run, Idle, "")
	switch {
	case run.Job == JobChat || d.conclude(c, run):
	case run.ByUser:
		run.Why = "idle: the agent has not reported, and waits for your message"
	case run.Reminded:
		d.giveUp(c, run, "the agent ended its turn without a report, even after a reminder")
	default:
		run.Turn, run.Reminded = Reminding, true
		d.log(c, EntryReminded, run.Stage, "")
	}
}

// conclude acts on the run's report or question, if it has one.
func (d *decision) conclude(c *Card, run *Run) bool {
	stage, report, question := d.workflow(c).Stage(run.Stage), run.Report, run.Question
	if report == nil && question == nil {
		return false
	}
	c.noteHeard(run)
	c.Feedback = slices.DeleteFunc(c.Feedback, func(f Feedback) bool { return f.Heard && f.For == stage.Name })
	if question != nil {
		d.toChat(c, run)
		c.Stage, c.Options = stage.Name, question.Options
		d.wait(c, ReasonQuestion, question.Text)
		return true
	}
	if d.toChat(c, run); stage.Fresh {
		c.stopJob(JobChat)
		delete(c.Conversations, stage.Thread())
	}
	if stage.Writes {
		d.write(c, Summary, report.Summary)
	}
	if slices.ContainsFunc(c.Feedback, func(f Feedback) bool { return f.For == stage.Name }) {
		return true // more came meanwhile, so the stage is due again
	}
	d.record(c, stage, *report)
	return true
}

// noteHeard marks the feedback that a run was started with.
func (c *Card) noteHeard(run *Run) {
	for i, f := range c.Feedback {
		c.Feedback[i].Heard = f.Heard || f.Run == run.ID
	}
}

// record takes in a stage's report.
func (d *decision) record(c *Card, stage Stage, report Report) {
	others := slices.DeleteFunc(c.Progress.Facts, func(fact string) bool { return slices.Contains(stage.Facts, fact) })
	c.Progress.Facts = union(others, report.Facts)
	if stage.Lists {
		put(&c.Progress.Lists, stage.Name, report.Items)
	}
	if stage.Children != "" && !report.Failed {
		for _, item := range report.Items {
			d.add(Add{Title: item.Title, Body: item.Body, Column: stage.Children, By: c.ID})
		}
	}
	d.stageEnded(c, Result{Stage: stage.Name, Failed: report.Failed, Note: report.Summary, Detail: report.Summary})
}

// giveUp hands the user a card whose agent stopped short.
func (d *decision) giveUp(c *Card, run *Run, why string) {
	stage := run.Stage
	d.toChat(c, run)
	c.Stage = stage
	c.noteInterruption(stage)
	d.wait(c, ReasonFailed, why)
}

// Reported is an agent's report on its stage, or its Question.
type Reported struct {
	RunRef
	Report   *Report
	Question *Question
	// Final is for an agent whose turns cannot be seen: the report ends the turn.
	Final bool
}

func (e Reported) apply(d *decision) error {
	c, run, err := d.running(e.RunRef)
	if err != nil {
		return err
	}
	if !run.Job.IsAgent() {
		return errors.New("only the card's agent can report on its stage")
	}
	if e.Question != nil {
		err = e.Question.check()
	} else {
		err = e.Report.check(d.workflow(c).Stage(run.Stage))
	}
	if err != nil {
		return err
	}
	if run.Job == JobChat && !d.takeUpStage(c, run) {
		return d.reportedInChat(c, e.Report)
	}
	run.Report, run.Question = e.Report, e.Question
	if e.Final {
		d.turnEnded(c, run)
	}
	return nil
}

func (q *Question) check() error {
	const maxOptions = 9
	if len(q.Options) > maxOptions {
		return fmt.Errorf("a question may have at most %d options", maxOptions)
	}
	for _, option := range q.Options {
		if checkTitle(option) != nil {
			return fmt.Errorf("an option must have 1 to %d characters", MaxTitle)
		}
	}
	return checkText("question", q.Text)
}

func (r *Report) check(stage Stage) error {
	switch {
	case r.Failed && stage.OnFail == "":
		return errors.New("this stage cannot report a failure: if you cannot go on, ask the user")
	case stage.Lists && len(r.Items) == 0:
		return errors.New("this stage's report needs items")
	case !stage.Lists && len(r.Items) > 0:
		return errors.New("this stage's report takes no items")
	}
	for _, fact := range r.Facts {
		if !slices.Contains(stage.Facts, fact) {
			return fmt.Errorf("this stage cannot state the fact %q", fact)
		}
	}
	for i, item := range r.Items {
		if err := errors.Join(checkTitle(item.Title), checkLength("body", item.Body)); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return checkText("summary", r.Summary)
}

// Exited says that an agent's process has ended by itself.
type Exited struct {
	RunRef
	Code int
	// Lost says that it ended because it could not resume its conversation.
	Lost bool
}

func (e Exited) apply(d *decision) error {
	c, run, err := d.running(e.RunRef)
	if err != nil {
		return err
	}
	switch {
	case e.Lost:
		delete(c.Conversations, run.Thread)
		d.log(c, EntryNoted, run.Stage, "the conversation could not be resumed, so a fresh one starts from the card and its diff")
		if run.Job == JobChat {
			d.start(c, Run{Job: JobChat, Thread: run.Thread, Message: run.Message})
		}
	case run.Job == JobAgent && !d.conclude(c, run):
		d.giveUp(c, run, fmt.Sprintf("the agent exited with status %d before it reported", e.Code))
	}
	c.stopRun(e.Run)
	return nil
}
