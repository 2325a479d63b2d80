package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"slipway/agent"
	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/plain"
	"slipway/skills"
	"slipway/worktree"
)

// agentProcess is the live side of a run that is an agent.
type agentProcess struct {
	// launched is closed once driver and session are set.
	launched chan struct{}
	driver   agent.Driver
	session  *agent.Session

	// listening keeps the agent's events in order.
	listening sync.Mutex
	heard     bool
}

// runAgent runs the card's agent until it exits or the run is stopped.
func runAgent(r *run) board.Event {
	p := r.project
	launch, driver, err := prepareAgent(r)
	if err != nil {
		return r.outcome(err)
	}
	pane, release := p.panes.use(r.Card, api.ThreadPane)
	defer release()
	argv, env := driver.Command()
	r.agent.driver = driver
	session, err := pane.Start(argv, launch.Dir, env, func(record string) {
		_ = r.hear(func() ([]agent.Event, error) { return driver.Status(record), nil }) // a hint, which has no one to tell
	})
	if err != nil {
		return r.outcome(fmt.Errorf("cannot start the agent: %w", err))
	}
	r.agent.session = session
	close(r.agent.launched)
	r.adopt(session.Process())
	p.setActivity(r.RunRef, "")
	if !driver.Turns() {
		p.insist(r.ctx, board.TurnChanged{RunRef: r.RunRef, Signal: board.SignalStarted})
	}

	select {
	case <-session.Done():
	case <-r.ctx.Done():
	}
	if err := session.Stop(); err != nil {
		r.survivors = fmt.Errorf("cannot end the agent: %w", err)
	}
	r.agent.listening.Lock()
	defer r.agent.listening.Unlock()
	code := session.ExitCode()
	return board.Exited{RunRef: r.RunRef, Code: code, Lost: launch.Conversation != "" && code != 0 && !r.agent.heard}
}

func prepareAgent(r *run) (launch agent.Launch, driver agent.Driver, err error) {
	p, s, c := r.project, r.settings, r.current()
	adapter, err := s.adapter(c.Agent)
	if err = errors.Join(err, s.checkTrusted(), p.installed()); err != nil {
		return launch, nil, err
	}
	tree := r.tree()
	if err := tree.Verify(r.ctx); err != nil {
		return launch, nil, missing(err, c)
	}
	stage := s.policy.Workflows[c.Workflow].Stage(r.order.Stage)
	if r.order.Job == board.JobChat {
		stage = s.policy.Workflows[c.Workflow].StageOn(r.order.Thread)
	}
	launch = agent.Launch{
		Dir: tree.Path, ReadOnly: !stage.Writes, Checks: s.Checks, Slipway: p.home.Binary(),
		Scratch: filepath.Join(p.cardDir(c.ID), "agent"), PromptFile: filepath.Join(p.cardDir(c.ID), "prompt.md"),
	}
	launch.Env = r.environ(p.env.get(r.ctx).ForAgent(), c.Workspace.Port).With("SLIPWAY_PROMPT_FILE="+launch.PromptFile, "PWD="+tree.Path)
	if conversation := c.Conversations[r.order.Thread]; conversation.Agent == s.agentName(c.Agent) {
		launch.Conversation = conversation.ID
	}
	if launch.Prompt, err = composePrompt(r, tree, stage, launch.Conversation != ""); err != nil {
		return launch, nil, err
	}
	if err := os.MkdirAll(launch.Scratch, 0o700); err != nil {
		return launch, nil, err
	}
	if err := os.WriteFile(launch.PromptFile, []byte(launch.Prompt+"\n"), 0o600); err != nil {
		return launch, nil, err
	}
	driver, err = adapter.Prepare(launch)
	return launch, driver, err
}

func composePrompt(r *run, tree worktree.Tree, stage board.Stage, resuming bool) (string, error) {
	if r.order.Job == board.JobChat && resuming {
		return r.order.Message, nil
	}
	c := r.card
	brief := skills.Brief{Card: c.ID, Title: c.Title, Stage: r.order.Stage, Branch: tree.Branch, Base: tree.Base, Checks: r.settings.Checks}
	brief.Feedback = slices.DeleteFunc(slices.Clone(c.Feedback), func(f board.Feedback) bool { return f.For != r.order.Stage })
	var err error
	if brief.Body, err = r.project.document(c.ID, board.Body); err != nil {
		return "", err
	}
	if resuming {
		return brief.Continuation(), nil
	}
	if brief.Summary, err = r.project.document(c.ID, board.Summary); err != nil {
		return "", err
	}
	if len(c.Feedback) > 0 || brief.Summary != "" {
		files, err := tree.Stat(r.ctx)
		if err != nil {
			return "", err
		}
		for _, file := range files {
			brief.Changed = append(brief.Changed, plain.Line(file.Path))
		}
	}
	if r.order.Job == board.JobChat {
		return brief.Chat(r.order.Message), nil
	}
	if brief.Instructions, err = skills.Role(stage.Role); err != nil {
		return "", err
	}
	return brief.Opening(), nil
}

// hear passes on the events that the driver reads from something the agent sent.
func (r *run) hear(read func() ([]agent.Event, error)) error {
	r.agent.listening.Lock()
	defer r.agent.listening.Unlock()
	events, err := read()
	for _, event := range events {
		r.agent.heard = true
		text := clip(plain.Text(event.Text))
		change := board.TurnChanged{RunRef: r.RunRef, Signal: board.Signal(event.Kind), Text: text, ByUser: event.ByUser}
		if event.Conversation != "" {
			change.Conversation = board.Conversation{Agent: r.settings.agentName(r.card.Agent), ID: event.Conversation}
		}
		if change.IsNews(r.current()) {
			r.project.insist(r.ctx, change)
		}
		if event.Kind != agent.Working {
			text = ""
		}
		r.project.setActivity(r.RunRef, strings.ReplaceAll(text, "\n", " "))
	}
	return err
}

// awaitLaunch returns once the agent's process has started.
func (r *run) awaitLaunch(ctx context.Context) error {
	select {
	case <-r.agent.launched:
		return nil
	case <-r.ended:
		return board.ErrStaleRun
	case <-ctx.Done():
		return ctx.Err()
	}
}

// remind tells an agent that its turn ended without a report. If that cannot be
// said, the turn ends a second time, and the card goes to the user.
func (r *run) remind() {
	err := r.awaitLaunch(r.ctx)
	if err == nil {
		err = r.agent.driver.Send(r.ctx, r.agent.session, agent.Message{Text: skills.Reminder})
	}
	if err != nil && r.ctx.Err() == nil {
		text := "the agent ended its turn without a report, and could not be reminded: " + plain.Line(err.Error())
		r.project.insist(r.ctx, board.TurnChanged{RunRef: r.RunRef, Signal: board.SignalFailed, Text: text})
	}
}
