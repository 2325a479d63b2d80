package agent

// claim is the room that an attached viewer has.
type claim struct{ cols, rows int }

// Claim says how much room the viewer has. The pane takes the largest size that
// fits every open watcher's claim, so each of them sees all of it.
func (w *Watcher) Claim(cols, rows int) {
	p := w.pane
	p.mu.Lock()
	defer p.mu.Unlock()
	if cols > 0 && rows > 0 && !w.closed {
		w.claim = claim{cols, rows}
		p.fitClaims()
		p.notify()
	}
}

// fitClaims reports whether there are any.
func (p *Pane) fitClaims() bool {
	var fit claim
	for _, w := range p.watchers {
		switch {
		case w.claim == claim{}:
		case fit == claim{}:
			fit = w.claim
		default:
			fit = claim{min(fit.cols, w.claim.cols), min(fit.rows, w.claim.rows)}
		}
	}
	if fit == (claim{}) {
		return false
	}
	p.resize(fit.cols, fit.rows)
	return true
}

// Resize changes the size of the screen and of a live program's terminal, unless
// a watcher has a claim.
func (p *Pane) Resize(cols, rows int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.fitClaims() {
		p.resize(cols, rows)
	}
}

// resize does nothing for the same size, since some agents wipe their history on a resize.
func (p *Pane) resize(cols, rows int) {
	if c, r := p.term.Size(); c == cols && r == rows {
		return
	}
	p.term.Resize(cols, rows)
	for _, w := range p.watchers {
		// Wrapping the text anew replaces every row, the anchor too.
		w.scroll.moveTo(p.term, w.scroll.lines)
	}
	if p.session != nil {
		// This fails only once the program is gone.
		_ = p.session.pty.resize(p.term.Size())
	}
	p.notify()
}

// Size returns the screen's size in cells.
func (p *Pane) Size() (cols, rows int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.term.Size()
}

// cramped reports whether another viewer's claim keeps the pane smaller than this one's.
func (w *Watcher) cramped() bool {
	for _, other := range w.pane.watchers {
		if other.claim != (claim{}) && (other.claim.cols < w.claim.cols || other.claim.rows < w.claim.rows) {
			return true
		}
	}
	return false
}
