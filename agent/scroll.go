package agent

import "slipway/agent/term"

// Scroll moves the view by a number of lines: back into the scrollback if
// positive, forward if negative. Zero returns to the live screen. A view in the
// scrollback stays on the same text while output arrives.
func (w *Watcher) Scroll(lines int) {
	w.pane.mu.Lock()
	defer w.pane.mu.Unlock()
	t := w.pane.term
	if lines == 0 {
		w.scroll = scroll{}
	} else {
		w.scroll.moveTo(t, w.scroll.offset(t)+min(lines, t.History()))
	}
	w.hurry()
	w.wake()
}

// scroll is a place in the scrollback. Once that is full its length no longer
// tells how far the text has moved, so the place is tied to a row.
type scroll struct {
	lines int
	// anchor is the version of the row that was at anchorY, or 0.
	anchor  uint64
	anchorY int
}

func (s *scroll) moveTo(t *term.Terminal, lines int) {
	*s = scroll{lines: min(max(lines, 0), t.History())}
	blank := t.RowVersion(-t.History() - 1)
	for y := -1; s.lines > 0 && y >= -t.History(); y-- {
		if version := t.RowVersion(y); version != blank {
			s.anchor, s.anchorY = version, y
			return
		}
	}
}

// offset returns how many lines the place now is above the live screen.
func (s *scroll) offset(t *term.Terminal) int {
	y := s.anchorY
	for s.anchor != 0 && y >= -t.History() && t.RowVersion(y) != s.anchor {
		y--
	}
	s.moveTo(t, s.lines+s.anchorY-y)
	return s.lines
}
