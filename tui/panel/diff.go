package panel

import (
	"context"
	"errors"
	"fmt"
	"io"

	tea "charm.land/bubbletea/v2"

	"slipway/internal/api"
	"slipway/tui/cards"
)

// diffLoader streams one card's diff at a time.
type diffLoader struct {
	// card is whose lines are shown.
	card  int
	shown []diffLine
	// last is the stream that is running, or that ran last.
	last *diffStream
	// waiting says that a stream, wanted or not, has yet to answer. No other
	// starts meanwhile, so that a held key starts no crowd of gits.
	waiting bool
}

type diffStream struct {
	revision int64
	cancel   context.CancelFunc
	lines    []diffLine
	ended    bool
	err      error
}

// diffPiece is the next lines of a stream. After the last, next is nil.
type diffPiece struct {
	stream *diffStream
	first  bool
	lines  []diffLine
	err    error
	next   tea.Cmd
}

func (d *diffLoader) drop() {
	if d.last != nil && !d.waiting {
		d.last.cancel()
	}
	*d = diffLoader{waiting: d.waiting}
}

func (d *diffLoader) load(ctx context.Context, client *api.Client, c *api.Card) tea.Cmd {
	if d.card != c.ID {
		d.drop()
		d.card = c.ID
	}
	if d.waiting || !cards.Begun(c) || d.last != nil && (!d.last.ended || d.last.revision == c.Revision) {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	stream := &diffStream{revision: c.Revision, cancel: cancel}
	d.last, d.waiting = stream, true
	return func() tea.Msg {
		piece := diffPiece{stream: stream}
		if conn, err := api.Diff.Open(ctx, client, api.CardRef{Card: c.ID}); err != nil {
			piece.err = err
		} else {
			piece = stream.read(conn, &patchParser{card: c.ID})
		}
		piece.first = true
		return piece
	}
}

// read runs away from the loop, and touches none of the stream's fields.
func (s *diffStream) read(conn *api.Conn[[]byte, api.None], parser *patchParser) diffPiece {
	data, err := conn.Recv()
	piece := diffPiece{stream: s, lines: parser.feed(data, err != nil)}
	if err == nil && !parser.full {
		piece.next = func() tea.Msg { return s.read(conn, parser) }
	} else if !errors.Is(err, io.EOF) {
		piece.err = err
	}
	return piece
}

func (d *diffLoader) take(piece diffPiece) tea.Cmd {
	s := piece.stream
	d.waiting = d.waiting && !piece.first
	if s != d.last {
		s.cancel()
		return nil
	}
	s.lines, s.ended, s.err = append(s.lines, piece.lines...), piece.next == nil, piece.err
	if s.ended {
		s.cancel()
	}
	if s.err != nil && len(s.lines) > 0 {
		s.lines = append(s.lines, diffLine{kind: warningLine, text: fmt.Sprintf("The diff breaks off here: %v", s.err)})
	}
	// An older diff stays until the new one is as long, so that the view keeps its place.
	if s.ended || len(s.lines) >= len(d.shown) {
		d.shown = s.lines
	}
	return piece.next
}

func (d *diffLoader) loading() bool { return d.last == nil || !d.last.ended }

// note says why there are no lines to show, once that is known.
func (d *diffLoader) note(c *api.Card) string {
	switch {
	case !cards.Begun(c):
		return "No changes yet: work on this card has not begun."
	case len(d.shown) > 0 || d.loading():
		return ""
	case d.last.err != nil:
		return d.last.err.Error()
	}
	return "No changes."
}
