package tui

import (
	"context"

	"slipway/internal/api"
	"slipway/tui/paint"
)

// AnnounceSize makes the panes that start from now on fit a board in this
// terminal, before there is one.
func AnnounceSize(ctx context.Context, c *api.Client) error {
	cols, rows := paint.Size()
	w := &watch{ctx: ctx, client: c, size: paneSize(api.Size{Cols: cols, Rows: rows})}
	if first := w.connect(); first.err != nil {
		return first.err
	}
	w.conn.Close()
	return nil
}
