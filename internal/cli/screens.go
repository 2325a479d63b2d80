package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"slipway/internal/api"
	"slipway/tui"
)

func hasScreen() bool { return isTerminal(os.Stdin) && isTerminal(os.Stdout) }

// screenClient is for a program that takes over the terminal, and shows
// warnings itself.
func (a *app) screenClient(ctx context.Context, instead string) (*api.Client, error) {
	c, err := a.client()
	if err != nil {
		return nil, err
	}
	c.Warn = nil
	if hasScreen() {
		return c, nil
	}
	// A missing repository is the better thing to say.
	if _, err := api.Status.Call(ctx, c, api.None{}); err != nil {
		return nil, err
	}
	return nil, errors.New("this needs a terminal: in a script, use " + instead)
}

func (a *app) openBoard(ctx context.Context, _ []string) error {
	c, err := a.screenClient(ctx, "`slipway list` or `slipway status`")
	if err != nil {
		return err
	}
	return tui.Run(ctx, c)
}

func (a *app) attachCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "attach ID", Short: "Talk to a card's agent, full screen"}
	return a.cardCommand(cmd, func(ctx context.Context, card int, _ []string) error {
		c, err := a.screenClient(ctx, "`slipway screen` and `slipway send`")
		if err != nil {
			return err
		}
		return tui.Attach(ctx, c, card)
	})
}

type screenJSON struct {
	ID     int    `json:"id"`
	Screen string `json:"screen"`
}

func (a *app) screenCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "screen ID", Short: "Print a card's pane as text"}
	return a.cardCommand(cmd, func(ctx context.Context, card int, _ []string) error {
		text, err := call(ctx, a, api.Screen, api.CardRef{Card: card})
		if err != nil {
			return err
		}
		return emit(a, screenJSON{card, text}, func(w io.Writer, s screenJSON) { fmt.Fprintln(w, s.Screen) })
	})
}
