package board

import (
	"cmp"
	"time"
)

// maxBackoff bounds the wait when a provider does not say when its limit ends.
const maxBackoff = 30 * time.Minute

// Limit is a provider's refusal, kept on the card that met it. While it lasts,
// no other card starts on that agent.
type Limit struct {
	Agent string `json:"agent"`
	// Until is when to try again. It is zero for a login or billing failure,
	// which lasts until a person sends a card on.
	Until time.Time `json:"until,omitzero"`
	// Tries counts the refusals in a row.
	Tries int `json:"tries,omitempty"`
}

// Refusals is what holds up a project's agents, by name.
type Refusals struct {
	Until map[string]time.Time
	// Login has the card that says what is wrong with the login.
	Login map[string]*Card
}

// Refusals returns the limits that are in force.
func (s State) Refusals(now time.Time) Refusals {
	var r Refusals
	for c := range s.Active() {
		switch limit := c.Limit; {
		case limit.Until.After(now) && limit.Until.After(r.Until[limit.Agent]):
			put(&r.Until, limit.Agent, limit.Until)
		case limit.Agent != "" && limit.Until.IsZero() && c.Waiting == ReasonFailed && !c.Trashed:
			put(&r.Login, limit.Agent, c)
		}
	}
	return r
}

// AgentOf names a card's agent.
func (p Policy) AgentOf(c *Card) string { return cmp.Or(c.Agent, p.Agent) }

// QueuedUntil returns when the limits, here and in other projects, let a queued
// card start. It is in the past if none holds it.
func (p Policy) QueuedUntil(c *Card, here Refusals) time.Time {
	agent := p.AgentOf(c)
	if elsewhere := p.Limits[agent]; elsewhere.After(here.Until[agent]) {
		return elsewhere
	}
	return here.Until[agent]
}

// limited ends the agent, so that it cannot also go on by itself, and leaves the
// stage to start again when the limit is over.
func (d *decision) limited(c *Card, run *Run, text string, resetAt time.Time) {
	limit := Limit{Agent: d.policy.AgentOf(c), Until: resetAt, Tries: c.Limit.Tries + 1}
	if !resetAt.After(d.now) {
		limit.Until = d.now.Add(min(d.policy.Backoff<<min(c.Limit.Tries, 16), max(maxBackoff, d.policy.Backoff)))
	}
	c.Limit = limit
	d.log(c, EntryLimited, run.Stage, text)
	id := run.ID
	d.interrupt(c, func(r Run) bool { return r.ID == id })
}

// liftLimits is for when a person sends a card on. They have seen to the login,
// or, with all, want to try in spite of a rate limit.
func (d *decision) liftLimits(all bool) {
	for c := range d.Active() {
		if (c.Limit.Agent != "" && (all || c.Limit.Until.IsZero())) || (all && c.runOf(JobWait) != nil) {
			c = d.edit(c)
			c.Limit = Limit{}
			c.stopJob(JobWait)
		}
	}
}
