package board

import "slices"

// BrainstormStage runs while a card is in the Brainstorm column, outside its
// workflow. It takes no slot, and the card waits in that column between turns.
const BrainstormStage = "brainstorm"

func brainstormStage() Stage {
	return Stage{Name: BrainstormStage, Kind: AgentStage, Role: BrainstormStage, Report: SpecShape, Fresh: true}
}

// currentStage names the stage that the card runs, or would.
func (c *Card) currentStage() string {
	if c.Column == Brainstorm {
		return BrainstormStage
	}
	return c.Stage
}

// brainstorm starts the interview, unless the card waits for the user.
func (d *decision) brainstorm(c *Card) {
	if !c.busy() && c.Waiting == "" && !d.policy.Hold {
		d.begin(c, []Stage{brainstormStage()})
	}
}

// leaveBrainstorm drops what only the interviewer was to hear.
func (c *Card) leaveBrainstorm() {
	c.Feedback = slices.DeleteFunc(c.Feedback, func(f Feedback) bool { return f.For == BrainstormStage })
}
