// Package tui is Slipway's terminal interface: the board, and the full-screen attach to a card's agent.
package tui

import (
	"context"
	"errors"

	"slipway/internal/api"
)

var errUnbuilt = errors.New("the terminal interface is not built yet")

// Run shows the board until the user quits.
func Run(ctx context.Context, c *api.Client) error { return errUnbuilt }

// Attach gives the whole terminal to a card's agent until the user detaches.
func Attach(ctx context.Context, c *api.Client, card int) error { return errUnbuilt }
