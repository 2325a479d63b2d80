package daemon

import (
	"context"
	"errors"

	"slipway/agent"
	"slipway/board"
	"slipway/internal/api"
)

func shape(_ context.Context, req request, _ api.None) (board.Shape, error) {
	r := req.run
	return r.settings.policy.StageOf(r.card, r.order).Report, nil
}

func finish(ctx context.Context, req request, report board.Report) (api.None, error) {
	report.Summary, report.Spec, report.Plan = req.text(report.Summary), req.text(report.Spec), req.text(report.Plan)
	for i, item := range report.Items {
		report.Items[i] = board.Item{Title: req.line(item.Title), Body: req.text(item.Body)}
	}
	for i, f := range report.Findings {
		report.Findings[i].File, report.Findings[i].Text = req.line(f.File), req.text(f.Text)
	}
	for i, a := range report.Answers {
		report.Answers[i].Text = req.text(a.Text)
	}
	return api.None{}, req.run.report(ctx, board.Reported{Report: &report})
}

func ask(ctx context.Context, req request, in api.AskRequest) (api.None, error) {
	question := &board.Question{Text: req.text(in.Question), Secret: in.Secret}
	for _, option := range in.Options {
		question.Options = append(question.Options, req.line(option))
	}
	if in.Secret != "" {
		if err := checkSecretName(in.Secret); err != nil {
			return api.None{}, err
		}
	}
	return api.None{}, req.run.report(ctx, board.Reported{Question: question})
}

func (r *run) report(ctx context.Context, event board.Reported) error {
	driver, err := r.driver(ctx)
	if err != nil {
		return err
	}
	event.RunRef, event.Final = r.RunRef, !driver.Turns()
	// The card may go to the user at once, who must not see the writes.
	if event.Final && event.Check(r.settings.policy, r.current(), r.order) == nil {
		if err := r.undoSoFar(); err != nil {
			return err
		}
	}
	_, err = r.project.do(event)
	return err
}

func hook(ctx context.Context, req request, input []byte) ([]byte, error) {
	driver, err := req.run.driver(ctx)
	if err != nil {
		return nil, err
	}
	var reply agent.Reply
	err = req.run.hear(func() (events []agent.Event, err error) {
		events, reply, err = driver.Hook(agent.HookCall{Input: input, Env: req.env})
		return events, err
	})
	if err != nil || reply == nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(req.run.ctx, cancel)()
	return reply(ctx), nil
}

// driver returns the driver of the agent that is calling.
func (r *run) driver(ctx context.Context) (agent.Driver, error) {
	if !r.order.Job.IsAgent() {
		return nil, errors.New("only the card's agent can report on its stage")
	}
	if err := r.awaitLaunch(ctx); err != nil {
		return nil, err
	}
	return r.agent.driver, nil
}
