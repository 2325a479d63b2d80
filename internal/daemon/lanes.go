package daemon

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"slipway/board"
	"slipway/internal/api"
)

// Agents that run side by side each have a lane of the card's thread pane, named
// after their stage. Any other agent has the lane "". A viewer sees one at a time.

func laneOf(policy board.Policy, c *board.Card, run board.Run) string {
	if stage := policy.StageOf(c, run); run.Job.IsAgent() && stage.Group != "" {
		return stage.Name
	}
	return ""
}

// frontAgent returns the agent that waits for the user, or else the first, or nil.
func frontAgent(c *board.Card) *board.Run {
	if held, ok := c.Held(); ok {
		return &held
	}
	return c.AgentRun()
}

// agentIn returns the agent of a lane, or nil.
func (s *snapshot) agentIn(c *board.Card, lane string) *board.Run {
	if at := slices.IndexFunc(c.Runs, func(r board.Run) bool { return r.Job.IsAgent() && laneOf(s.policy, c, r) == lane }); at >= 0 {
		return &c.Runs[at]
	}
	return nil
}

// laneAfter returns the lane that a viewer of one should see now. A viewer who
// types stays with an agent while it runs, so that no key goes to another.
func (s *snapshot) laneAfter(c *board.Card, lane string, types bool) string {
	switch front := frontAgent(c); {
	case busy(c).Job == board.JobSetUp:
		return ""
	case front == nil, types && s.agentIn(c, lane) != nil:
		return lane
	default:
		return laneOf(s.policy, c, *front)
	}
}

// whileInFront returns a context that ends when a viewer should leave a lane.
func (s *snapshot) whileInFront(ctx context.Context, in api.PaneRequest, lane string) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if in.Pane == api.ThreadPane {
		go func() {
			if _, _, err := s.await(ctx, in.Card, func(s *snapshot, c *board.Card) bool { return s.laneAfter(c, lane, in.Attach) != lane }); err == nil {
				cancel()
			}
		}()
	}
	return ctx, cancel
}

// threadText returns a card's screen, or with several agents each one's under its name.
func (p *project) threadText(s *snapshot, c *board.Card) string {
	text := func(lane string) string {
		pane, release := p.panes.hold(paneKey{c.ID, api.ThreadPane, lane})
		defer release()
		return pane.Text()
	}
	var screens []string
	for _, run := range c.Runs {
		if lane := laneOf(s.policy, c, run); lane != "" {
			screens = append(screens, fmt.Sprintf("=== %s ===\n%s", lane, text(lane)))
		}
	}
	if len(screens) == 0 {
		return text("")
	}
	return strings.Join(screens, "\n\n")
}
