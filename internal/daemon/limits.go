package daemon

import (
	"maps"
	"sync"
	"time"

	"slipway/board"
)

// limits shares rate limits between projects, since they share the user's account.
type limits struct {
	mu sync.Mutex
	// met has, for each open project, when its limits end, by agent.
	met map[*project]map[string]time.Time
}

// others returns when the limits that the other projects met end.
func (l *limits) others(p *project) map[string]time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	latest := map[string]time.Time{}
	for other, met := range l.met {
		for agent, until := range met {
			if other != p && until.After(latest[agent]) {
				latest[agent] = until
			}
		}
	}
	return latest
}

// note records a project's limits, and has the others look again if they changed.
func (l *limits) note(p *project, met map[string]time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.met == nil {
		l.met = map[*project]map[string]time.Time{}
	}
	if !maps.EqualFunc(l.met[p], met, time.Time.Equal) {
		for other := range l.met {
			if other != p {
				go other.insist(other.ctx, board.Tick{})
			}
		}
	}
	l.met[p] = met
}
