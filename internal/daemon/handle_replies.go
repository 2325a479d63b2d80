package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"slipway/agent"
	"slipway/board"
	"slipway/internal/api"
)

func revise(ctx context.Context, req request, in api.TextRequest) (api.Card, error) {
	if err := req.noticeRemoval(ctx, in.Card); err != nil {
		return api.Card{}, err
	}
	return req.command(ctx, in.Card, req.withReview(ctx, board.Revise{Card: in.Card, Text: req.text(in.Text)}))
}

func approve(ctx context.Context, req request, in api.ApproveRequest) (api.Card, error) {
	return req.command(ctx, in.Card, board.Approve(in))
}

func answer(ctx context.Context, req request, in api.TextRequest) (api.Card, error) {
	c, err := req.now().Card(in.Card)
	switch {
	case err != nil:
		return api.Card{}, err
	case in.Secret != c.Secret:
		return api.Card{}, fmt.Errorf("the question of #%d has changed, so the answer was not taken: look again", c.ID)
	case in.Secret == "":
		return req.command(ctx, c.ID, board.Answer{Card: c.ID, Text: req.text(in.Text)})
	}
	if err := req.secrets.give(c.ID, in.Secret, strings.TrimSpace(in.Text)); err != nil {
		return api.Card{}, err
	}
	req.panes.mask()
	return req.command(ctx, c.ID, board.Answer{Card: c.ID, Secret: in.Secret})
}

// decide answers a prompt that the card's agent shows.
func decide(ctx context.Context, req request, in api.DecideRequest) (api.Card, error) {
	s := req.now()
	if _, err := s.Card(in.Card); err != nil {
		return api.Card{}, err
	}
	l := s.live[in.Card].asking(in.ID)
	r := req.runs.of(req.project, board.RunRef{Card: in.Card, Run: l.run})
	if l.request == nil || r == nil {
		return api.Card{}, agent.ErrNotPending
	}
	decision := in.Decision
	decision.Reason, decision.Allow = req.text(decision.Reason), decision.Allow || decision.Always
	if decision.Always && len(l.request.Rules) == 0 {
		return api.Card{}, errors.New("there is no rule that would allow just this from now on: allow it once, or add a rule to the `allow` setting")
	}
	for i, text := range decision.Answers {
		decision.Answers[i] = req.text(text)
	}
	// The agent may act on the answer at once, so the board hears of it first.
	err := r.hear(func() ([]agent.Event, error) {
		events, err := r.agent.driver.Decide(decision)
		if err == nil {
			req.insist(ctx, decided(in.Card, *l.request, decision))
		}
		return events, err
	})
	if err == nil && decision.Always {
		err = req.allow(l.request.Rules)
	}
	if err != nil {
		return api.Card{}, err
	}
	s = req.now()
	return req.view(s, r.current()), nil
}

func decided(card int, request api.Request, d api.Decision) board.Decided {
	subject := clip(request.Tool + " " + request.Detail)
	switch {
	case len(d.Answers) > 0:
		answered := slices.Clone(d.Answers)
		for i, q := range request.Questions[:min(len(request.Questions), len(answered))] {
			answered[i] = q.Text + " " + answered[i]
		}
		return board.Decided{Card: card, What: strings.Join(answered, "; "), Said: strings.Join(d.Answers, "; ")}
	case d.Always:
		return board.Decided{Card: card, What: "allowed from now on: " + strings.Join(request.Rules, ", ")}
	case d.Allow:
		return board.Decided{Card: card, What: "allowed once: " + subject}
	}
	return board.Decided{Card: card, What: strings.TrimSpace("denied: " + subject + "\n" + d.Reason), Said: d.Reason}
}
