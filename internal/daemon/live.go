package daemon

import (
	"maps"

	"slipway/board"
	"slipway/internal/api"
)

// live is what is known of a card and never stored.
type live struct {
	// changes counts the times that the rest has changed.
	changes int64

	// run is the one that activity and request are of.
	run      int
	activity string
	request  *api.Request
	// step says which of steps commands the activity is, if it is one.
	step, steps int
	// stale says that the files of a ready card have changed since its checks.
	stale bool

	// context is how full its agent's is, in percent.
	context int

	overlaps      []api.Overlap
	conflictsBase bool
}

// liveAfter returns what still holds once these cards have changed.
func liveAfter(before map[int]live, cards []*board.Card) map[int]live {
	after := maps.Clone(before)
	for _, c := range cards {
		l, ok := after[c.ID]
		if l.stale && c.Waiting != board.ReasonReady {
			l.stale = false
			after[c.ID] = l
		}
		switch {
		case !ok:
		case len(c.Runs) == 0 && !isOpen(c):
			delete(after, c.ID)
		case c.Run(l.run) == nil:
			l.activity, l.request, l.step, l.steps = "", nil, 0, 0
			after[c.ID] = l
		}
	}
	return after
}

// updateLive publishes a change to what is live about a card, if update makes one.
func (p *project) updateLive(card int, update func(c *board.Card, l *live) (changed bool)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := p.now()
	l := before.live[card]
	if c, err := before.Card(card); err != nil || !update(c, &l) {
		return
	}
	after := &snapshot{State: before.State, settings: before.settings, policy: before.policy, refusals: before.refusals, live: map[int]live{}}
	maps.Copy(after.live, before.live)
	l.changes++
	after.live[card] = l
	p.publish(after)
}

// setActivity shows what a run is doing now.
func (p *project) setActivity(ref board.RunRef, text string) { p.setStep(ref, text, 0, 0) }

// setStep is setActivity for one of several commands.
func (p *project) setStep(ref board.RunRef, text string, step, steps int) {
	p.updateLive(ref.Card, func(c *board.Card, l *live) bool {
		l.run, l.activity, l.request, l.step, l.steps = ref.Run, text, nil, step, steps
		return c.Run(ref.Run) != nil
	})
}

// setRequest shows the prompt that a run's agent waits at.
func (p *project) setRequest(ref board.RunRef, request api.Request) {
	p.updateLive(ref.Card, func(c *board.Card, l *live) bool {
		l.run, l.activity, l.request = ref.Run, "", &request
		return c.Run(ref.Run) != nil
	})
}
