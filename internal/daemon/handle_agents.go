package daemon

import (
	"context"
	"errors"

	"slipway/agent"
	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/plain"
)

func finish(ctx context.Context, req request, report board.Report) (api.None, error) {
	report.Summary = tidy(report.Summary)
	for i, item := range report.Items {
		report.Items[i] = board.Item{Title: plain.Line(item.Title), Body: tidy(item.Body)}
	}
	return api.None{}, req.run.report(ctx, board.Reported{Report: &report})
}

func ask(ctx context.Context, req request, in api.AskRequest) (api.None, error) {
	question := &board.Question{Text: tidy(in.Question)}
	for _, option := range in.Options {
		question.Options = append(question.Options, plain.Line(option))
	}
	return api.None{}, req.run.report(ctx, board.Reported{Question: question})
}

func (r *run) report(ctx context.Context, event board.Reported) error {
	driver, err := r.driver(ctx)
	if err != nil {
		return err
	}
	event.RunRef, event.Final = r.RunRef, !driver.Turns()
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
