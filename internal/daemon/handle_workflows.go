package daemon

import (
	"context"

	"slipway/board"
	"slipway/internal/api"
)

func routeWorkflows(rt router) {
	method(rt, api.RunStage, peopleOnly, runStage)
	method(rt, api.Split, peopleOnly, split)
}

func runStage(ctx context.Context, req request, in board.RunStage) (api.Card, error) {
	return req.startNow(ctx, in.Card, in)
}

func split(ctx context.Context, req request, in board.Split) (api.Card, error) {
	return req.startNow(ctx, in.Card, in)
}

// startNow gives a command that starts a card out of turn, if anything may run.
func (req request) startNow(ctx context.Context, card int, event board.Event) (api.Card, error) {
	if err := req.now().settings.checkTrusted(); err != nil {
		return api.Card{}, err
	}
	return req.command(ctx, card, event)
}
