package tui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"slipway/internal/api"
)

// stuckAfter is how long a call may hold up the keys before the board says so.
const stuckAfter = time.Second

// call is one command for the daemon. Each has a connection of its own, so to
// keep their order the next is sent only when the daemon has taken the last.
//
// A quick call also holds back the keys, which then find the board as the call
// left it. A long one does not, and counts as taken once the watch shows it.
type call struct {
	method string
	// send runs away from the loop. The function that it returns runs on it.
	send func(context.Context, *api.Client) (then func(), err error)
	// refused hears of an error.
	refused func(error)
	// taken, if set, ends the wait for the reply.
	taken func() bool
	// afterwards, if set, runs once the daemon has taken the call, however that shows.
	afterwards func()
	long       bool
	sent       time.Time
}

type answered struct {
	call *call
	then func()
	err  error
}

// calls are those that the daemon has yet to take, the oldest first.
type calls []*call

func (q calls) holdKeys() bool { return slices.ContainsFunc(q, func(c *call) bool { return !c.long }) }

// stuckAt is when the oldest call will have taken too long, or zero.
func (q calls) stuckAt() time.Time {
	if len(q) == 0 {
		return time.Time{}
	}
	return q[0].sent.Add(stuckAfter)
}

func (q calls) stuck(now time.Time) bool { return len(q) > 0 && !now.Before(q.stuckAt()) }

// ask queues a call. Unless its refused is replaced, an error goes to the status line.
func ask[In, Out any](m *model, method api.Method[In, Out], in In, then func(Out)) *call {
	c := &call{method: method.Name, refused: m.fail, send: func(ctx context.Context, client *api.Client) (func(), error) {
		out, err := method.Call(ctx, client, in)
		return func() { then(out) }, err
	}}
	m.calls = append(m.calls, c)
	return c
}

// change queues a call that returns the card that it changed.
func change[In any](m *model, method api.Method[In, api.Card], in In, then func(api.Card)) *call {
	return ask(m, method, in, func(c api.Card) {
		m.cards.Adopt(c)
		m.columns.Follow()
		if then != nil {
			then(c)
		}
	})
}

func (m *model) sendNext() {
	for len(m.calls) > 0 {
		c := m.calls[0]
		if c.sent.IsZero() {
			c.sent = m.now()
			m.do(func() tea.Msg {
				then, err := c.send(m.ctx, m.client)
				return answered{c, then, err}
			})
			return
		}
		if c.taken == nil || !c.taken() {
			return
		}
		m.calls = m.calls[1:]
		c.finish()
	}
}

func (c *call) finish() {
	if c.afterwards != nil {
		c.afterwards()
		c.afterwards = nil
	}
}

func (m *model) answered(a answered) {
	m.calls = slices.DeleteFunc(m.calls, func(c *call) bool { return c == a.call })
	switch {
	case a.err == nil:
		a.then()
		a.call.finish()
	case api.CodeOf(a.err) == api.CodeUntrusted && a.call.method != api.Trust.Name && len(m.cards.Project.Untrusted) > 0:
		m.trustFirst(a.call, a.err)
	default:
		a.call.refused(a.err)
	}
}
