package agent

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	// floodRead is the least that one read brings from a program that floods.
	floodRead = 1 << 10
	// floodRest follows each such read for a typingSpell after a key.
	floodRest   = 4 * time.Millisecond
	typingSpell = time.Second
)

// unwatched paces the panes that nobody watches, in favour of echo.
var unwatched pacer

type pacer struct {
	// parsing is held while one parses. However many flood, they take one core.
	parsing sync.Mutex
	resting sync.Mutex
	lastKey atomic.Pointer[time.Time]
}

func (p *pacer) noteKey() { p.lastKey.Store(new(time.Now())) }

// rest holds up a flood while someone types. The program then fills its PTY and
// waits too, which leaves the cores free.
func (p *pacer) rest(read int) {
	if key := p.lastKey.Load(); read >= floodRead && key != nil && time.Since(*key) < typingSpell {
		p.resting.Lock()
		defer p.resting.Unlock()
		time.Sleep(floodRest)
	}
}
