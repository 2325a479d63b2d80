// Package tui is Slipway's terminal interface: the board, and the full-screen
// attach to a card's agent.
//
// This package joins the parts: it routes input, holds the key table and sends
// the user's commands. Nothing here waits for the daemon in Update.
package tui

import (
	"context"
	"errors"
	"fmt"
	"io"

	"slipway/internal/api"
	"slipway/tui/paint"
)

// Run shows the board until the user quits.
func Run(ctx context.Context, c *api.Client) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cols, rows := paint.Size()
	m, err := newModel(ctx, c, api.Size{Cols: cols, Rows: rows})
	if err != nil {
		return err
	}
	if err := paint.Run(ctx, m); err != nil {
		return err
	}
	if m.detached != nil {
		m.detached.Flush()
	}
	if errors.Is(m.ended, io.EOF) {
		_, err := fmt.Println("The Slipway daemon was stopped, so the board has closed. Run `slipway` to go on.")
		return err
	}
	return m.ended
}
