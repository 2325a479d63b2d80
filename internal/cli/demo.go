package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/demo"
	"slipway/internal/home"
	"slipway/tui"
)

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "demo", Short: "Try Slipway on a scratch project with a scripted agent; needs no account", Args: cobra.NoArgs,
		RunE: a.run(a.runDemo),
	}
}

func (a *app) runDemo(ctx context.Context, _ []string) (err error) {
	if !hasScreen() {
		return errors.New("the demo needs a terminal")
	}
	// The demo is cleared away also when its terminal is closed.
	shown, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	dir, err := os.MkdirTemp("", "slipway-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	project, err := demo.Create(dir)
	if err != nil {
		return err
	}
	if err := os.Setenv(home.Var, project.Home); err != nil {
		return err
	}
	a.dir = project.Repo
	c, err := a.screenClient(ctx, "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stopDaemon(ctx, c)) }()

	// Ideas show the newest first.
	ideas := slices.DeleteFunc(slices.Clone(project.Cards), func(card demo.Card) bool { return card.Column != string(board.Ideas) })
	slices.Reverse(ideas)
	queued := slices.DeleteFunc(project.Cards, func(card demo.Card) bool { return card.Column == string(board.Ideas) })
	for _, card := range slices.Concat(queued, ideas) {
		if _, err := api.Create.Call(shown, c, api.CreateRequest{Title: card.Title, Body: card.Body, Column: board.Column(card.Column)}); err != nil {
			return err
		}
	}
	return tui.Run(shown, c)
}
