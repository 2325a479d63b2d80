package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"slipway/agent/term"
)

const (
	frameInterval = time.Second / 60
	// frameBurst frames may follow one at once, since an echo often comes in parts.
	frameBurst = 2
	// syncTimeout is how long a block of synchronized output may hold frames back.
	syncTimeout = time.Second
)

// ErrWatcherClosed is what Next returns after Close.
var ErrWatcherClosed = errors.New("the pane is no longer watched")

// Frame is what changed in a watcher's view. The first one, and the first after
// a resize, holds every row.
type Frame struct {
	Cols, Rows int
	Changed    []Row
	Cursor     term.Cursor
	// Scrolled is how many lines the view is above the live screen.
	Scrolled int
	// Live says that a program runs on the pane.
	WantsMouse, Live bool
	// AltScreen says that a live program is on the alternate screen, which has no scrollback.
	AltScreen bool `json:",omitempty"`
	// Cramped says that the pane is smaller than this viewer's claim, to fit another's.
	Cramped bool `json:",omitempty"`
}

// Row is one line of a view, styled with SGR sequences.
type Row struct {
	Y    int
	Text string
}

// Watcher follows a pane for one viewer. It queues nothing, so a slow viewer
// gets fewer frames and the program never waits for it.
type Watcher struct {
	pane    *Pane
	changed chan struct{}

	// The rest is guarded by pane.mu.
	closed bool
	last   Frame
	shown  []shownRow
	buf    []byte
	scroll scroll
	claim  claim
	// busyUntil is when the frames so far will have used up their intervals.
	busyUntil time.Time
	// resting says that Next waits for busyUntil, and need not hear of output.
	resting bool
	// held says that a frame is due and waits for synchronized output to end;
	// caught is the frame that was taken when it did.
	held   bool
	caught *Frame
}

type shownRow struct {
	version uint64
	text    string
}

// Watch returns a new watcher, which must be closed.
func (p *Pane) Watch() *Watcher {
	w := &Watcher{pane: p, changed: make(chan struct{}, 1)}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.watchers = append(p.watchers, w)
	p.watched.Store(true)
	return w
}

// Close ends the watch, and a Next that is waiting.
func (w *Watcher) Close() {
	p := w.pane
	p.mu.Lock()
	defer p.mu.Unlock()
	p.watchers = slices.DeleteFunc(p.watchers, func(other *Watcher) bool { return other == w })
	p.watched.Store(len(p.watchers) > 0)
	if w.claim != (claim{}) {
		p.fitClaims()
		p.notify()
	}
	w.closed = true
	w.wake()
}

// Next waits until the view has changed. It answers at once after a quiet spell
// or a key, and about 60 times a second under a flood. Only one goroutine may
// call it at a time.
func (w *Watcher) Next(ctx context.Context) (Frame, error) {
	for ctx.Err() == nil {
		frame, retryIn, err := w.poll()
		if err != nil {
			return Frame{}, err
		}
		if frame != nil {
			return *frame, nil
		}
		var retry <-chan time.Time
		if retryIn > 0 {
			retry = time.After(retryIn)
		}
		select {
		case <-w.changed:
		case <-retry:
		case <-ctx.Done():
		}
	}
	return Frame{}, ctx.Err()
}

// poll returns a frame if one is due. If not, retryIn is zero unless time alone
// can make one due.
func (w *Watcher) poll() (frame *Frame, retryIn time.Duration, err error) {
	p := w.pane
	p.mu.Lock()
	defer p.mu.Unlock()
	if w.closed {
		return nil, 0, ErrWatcherClosed
	}
	w.held, w.resting = false, false
	if frame, w.caught = w.caught, nil; frame != nil {
		return frame, 0, nil
	}
	if wait := time.Until(w.busyUntil.Add(-frameBurst * frameInterval)); wait > 0 {
		w.resting = true
		return nil, wait, nil
	}
	if wait := time.Until(p.syncSince.Add(syncTimeout)); wait > 0 {
		w.held = true
		return nil, wait, nil
	}
	return w.render(), 0, nil
}

func (w *Watcher) syncEnded() {
	if w.held && w.pane.syncSince.IsZero() {
		w.held, w.caught = false, w.render()
	}
}

func (w *Watcher) wake() {
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// hurry lifts the limit on the frame rate for what the user has just done.
func (w *Watcher) hurry() {
	w.busyUntil = time.Time{}
	if w.resting {
		w.wake()
	}
}

// render returns what changed since the last frame, or nil.
func (w *Watcher) render() *Frame {
	t := w.pane.term
	f := Frame{Cursor: t.Cursor(), Scrolled: w.scroll.offset(t), Live: w.pane.session != nil, Cramped: w.cramped()}
	f.Cols, f.Rows = t.Size()
	f.WantsMouse, f.AltScreen = f.Live && t.WantsMouse(), f.Live && t.AltScreen()
	f.Cursor.Y += f.Scrolled
	if f.Cursor.Y >= f.Rows {
		f.Cursor = term.Cursor{}
	}
	whole := f.Cols != w.last.Cols || f.Rows != w.last.Rows
	if whole {
		w.shown = make([]shownRow, f.Rows)
	}
	var masked []string
	if w.pane.secrets != nil {
		masked = w.pane.rows(-f.Scrolled, f.Rows-f.Scrolled)
	}
	for y := range w.shown {
		row := &w.shown[y]
		switch version := t.RowVersion(y - f.Scrolled); {
		case masked != nil:
			// What is hidden in a row depends on its neighbours too.
			w.buf = append(w.buf[:0], masked[y]...)
		case whole || version != row.version:
			row.version, w.buf = version, t.AppendRow(w.buf[:0], y-f.Scrolled)
		default:
			continue
		}
		// Programs often repaint a row with what it held.
		if whole || string(w.buf) != row.text {
			row.text = string(w.buf)
			f.Changed = append(f.Changed, Row{Y: y, Text: row.text})
		}
	}
	if f.Changed == nil && f.Cursor == w.last.Cursor && f.Scrolled == w.last.Scrolled &&
		f.WantsMouse == w.last.WantsMouse && f.AltScreen == w.last.AltScreen && f.Live == w.last.Live && f.Cramped == w.last.Cramped {
		return nil
	}
	w.last = f
	if now := time.Now(); w.busyUntil.Before(now) {
		w.busyUntil = now
	}
	w.busyUntil = w.busyUntil.Add(frameInterval)
	return &f
}
