package daemon

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"slipway/agent"
	"slipway/board"
	"slipway/internal/api"
)

func routePanes(rt router) {
	stream(rt, api.Pane, anyone, watchPane)
	method(rt, api.Screen, anyone, screen)
	method(rt, api.Send, peopleOnly, send)
	method(rt, api.Runs, anyone, listRuns)
	method(rt, api.ReadRun, anyone, readRun)
	method(rt, api.Touch, peopleOnly, touchAndRecheck)
	method(rt, api.SetColors, peopleOnly, func(_ context.Context, req request, in api.Colors) (api.None, error) {
		return api.None{}, req.panes.setColors(in)
	})
}

// touchAndRecheck also finds out whether a ready card's checks still hold for its files.
func touchAndRecheck(ctx context.Context, req request, in api.CardRef) (api.None, error) {
	if c, err := req.now().Card(in.Card); err == nil && c.Waiting == board.ReasonReady && c.Evidence.Commit != "" && isOpen(c) {
		// The card's Detail says so if its worktree cannot be read.
		if stale, err := req.changedSinceChecks(ctx, c); err == nil {
			req.updateLive(c.ID, func(now *board.Card, l *live) bool {
				l.stale = stale
				return now.Waiting == board.ReasonReady && now.Evidence.Commit == c.Evidence.Commit
			})
		}
	}
	return touch(ctx, req, in)
}

const glanceInterval = 100 * time.Millisecond

// watchPane sends a pane's frames, and takes input from a client that attaches.
func watchPane(ctx context.Context, req request, in api.PaneRequest, peer api.Peer[api.Frame, api.Input]) error {
	c, err := req.now().Card(in.Card)
	switch {
	case err != nil:
		return err
	case in.Pane != api.ThreadPane && (in.Pane != api.ChecksPane || in.Attach):
		return fmt.Errorf("there is no pane %q to show", in.Pane)
	case in.Attach && !req.person:
		return errPersonOnly
	}
	key := paneKey{card: c.ID, name: in.Pane}
	for first := true; ctx.Err() == nil; first = false {
		s := req.now()
		if c, err = s.Card(c.ID); err != nil {
			return err
		}
		if in.Pane == api.ThreadPane {
			key.lane = s.laneAfter(c, key.lane, in.Attach && !first)
		}
		inFront, cancel := s.whileInFront(ctx, in, key.lane)
		err := watchLane(inFront, req, &in, key, peer, first)
		moved := inFront.Err() != nil
		if cancel(); !moved {
			return err
		}
	}
	return ctx.Err()
}

// watchLane is watchPane until ctx ends. It keeps in.Size up to date.
func watchLane(ctx context.Context, req request, in *api.PaneRequest, key paneKey, peer api.Peer[api.Frame, api.Input], first bool) error {
	pane, release := req.panes.hold(key)
	defer release()
	watcher := pane.Watch()
	defer watcher.Close()
	var typist *keyboard
	if in.Attach {
		// An agent that is resumed must start at the right size.
		watcher.Claim(in.Size.Cols, in.Size.Rows)
		typist = &keyboard{project: req.project, card: key.card, lane: key.lane}
	}
	if c, _ := req.now().Card(key.card); in.Attach && first && c != nil {
		// A card in progress gets its agent by itself.
		if _, err := req.openChat(c, ""); err != nil && c.Column != board.InProgress {
			return err
		}
	}
	taken := make(chan struct{})
	go func() {
		defer close(taken)
		takeInput(ctx, peer.Ups, watcher, typist, &in.Size)
	}()
	// The keys typed just before a detach may still be on their way.
	defer func() { <-taken }()
	for {
		frame, err := watcher.Next(ctx)
		if err == nil {
			err = peer.Send(frame)
		}
		if err != nil {
			return err
		}
		if in.Glance {
			time.Sleep(glanceInterval)
		}
	}
}

// takeInput acts on what a client sends. keyboard is nil if it only watches.
func takeInput(ctx context.Context, inputs <-chan api.Input, watcher *agent.Watcher, keyboard *keyboard, size *api.Size) {
	if keyboard != nil {
		defer keyboard.leave()
	}
	scrolled := false
	for {
		var input api.Input
		var open bool
		select {
		case input, open = <-inputs:
		case <-ctx.Done():
		}
		if !open {
			return
		}
		switch {
		case input.Scroll != 0:
			watcher.Scroll(input.Scroll)
			scrolled = true
		case keyboard == nil:
		case input.Resize != nil:
			*size = *input.Resize
			watcher.Claim(size.Cols, size.Rows)
		default:
			if scrolled && (input.Key != nil || input.Paste != "") {
				watcher.Scroll(0)
				scrolled = false
			}
			keyboard.take(ctx, input)
		}
	}
}

// openChat resumes a card's conversation unless its agent is running. It reports
// whether it did.
func (p *project) openChat(c *board.Card, message string) (bool, error) {
	if c.AgentRun() != nil {
		return false, nil
	}
	if err := p.now().settings.checkTrusted(); err != nil {
		return false, err
	}
	_, err := p.do(board.OpenChat{Card: c.ID, Message: message})
	return err == nil, err
}

// send gives a card's agent a message, once, or says that it did not.
func send(ctx context.Context, req request, in api.TextRequest) (api.Card, error) {
	text := req.text(in.Text)
	if strings.TrimSpace(text) == "" {
		return api.Card{}, errors.New("the message is empty")
	}
	s, c, err := req.now().await(ctx, in.Card, agentSettled)
	if err != nil {
		return api.Card{}, err
	}
	opened, err := req.openChat(c, text)
	if opened {
		s, c, err = req.now().await(ctx, c.ID, agentSettled)
		if err == nil && c.AgentRun() == nil {
			err = fmt.Errorf("the agent ended first: `slipway screen %d` may show why", c.ID)
		}
	} else if err == nil {
		err = req.deliver(ctx, board.RunRef{Card: c.ID, Run: frontAgent(c).ID}, text)
	}
	if err != nil {
		return api.Card{}, fmt.Errorf("the message was not sent: %w", err)
	}
	return req.view(s, c), nil
}

// agentSettled reports whether no agent is on its way up.
func agentSettled(_ *snapshot, c *board.Card) bool {
	run := frontAgent(c)
	return busy(c).Job != board.JobSetUp && (run == nil || run.Turn != board.Starting)
}

func (p *project) deliver(ctx context.Context, ref board.RunRef, text string) error {
	r := p.runs.of(p, ref)
	if r == nil {
		return board.ErrStaleRun
	}
	driver, err := r.driver(ctx)
	if err != nil {
		return err
	}
	return driver.Send(ctx, r.agent.session, agent.Message{Text: text, FromUser: true})
}

func screen(_ context.Context, req request, in api.CardRef) (string, error) {
	c, err := req.now().Card(in.Card)
	if err != nil {
		return "", err
	}
	if c.RunCount == 0 && c.Workspace.State == board.Unmade {
		return "", fmt.Errorf("#%d has not started, so it has no screen", c.ID)
	}
	return req.threadText(req.now(), c), nil
}
