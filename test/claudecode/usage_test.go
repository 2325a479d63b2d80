//go:build realagent

package claudecode_test

import (
	"math"
	"testing"
	"time"

	"slipway/agent"
	"slipway/test/claudecode"
)

// awaitCost returns the usage once the status line has shown a large request's cost.
func (r *run) awaitCost() agent.Usage {
	r.t.Helper()
	for r.driver.Usage().Cost < 0.05 {
		select {
		case <-r.statusLines:
			r.apply(func() []agent.Event { return nil }) // the driver has read it by then
		case <-time.After(patience):
			r.t.Fatalf("the usage stays at %+v", r.driver.Usage())
		}
	}
	return r.driver.Usage()
}

func TestEachLaunchCountsOnlyItsOwnCost(t *testing.T) {
	c := claudeCard(t, "")
	c.model.FillContext(100_000)
	r := c.launch(agent.Launch{Prompt: firstPrompt})
	r.expect(agent.Started)
	conversation := r.expectPrompt(false)
	first := r.awaitCost()
	if first.Context == 0 {
		t.Errorf("no context in %+v", first)
	}
	claudecode.WaitSaved(t, c.env, "# Card")
	for _, end := range []func(*run){(*run).stop, (*run).kill} {
		end(r)
		r = c.launch(agent.Launch{Conversation: conversation})
		<-r.statusLines
		r.send(agent.Message{Text: "More.", FromUser: true})
		if again := r.awaitCost(); math.Abs(again.Cost-first.Cost) > first.Cost/10 {
			t.Errorf("one request cost %v, and after a resume %v", first.Cost, again.Cost)
		}
	}
}
