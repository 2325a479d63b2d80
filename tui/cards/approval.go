package cards

import (
	"cmp"
	"strings"

	"slipway/board"
	"slipway/internal/api"
	"slipway/tui/look"
)

// Approval words one kind of wait that the user ends by approving the card's note.
type Approval struct {
	// Forms are for the card, and Does for the key.
	Forms []string
	Does  string
	// Question and Done are formats for the card's number.
	Question, Done string
}

// ApprovalOf returns the words for a card's wait, if its note is what there is to approve.
func ApprovalOf(c *api.Card) (a Approval, ok bool) {
	switch c.WaitingFor {
	case api.ForCommands:
		return Approval{[]string{"◆ commands to allow", "◆ commands"}, "allow them", "Let #%d run these commands?", "Allowed the commands of #%d."}, true
	case api.ForBudget:
		return Approval{[]string{"◆ over its budget", "◆ budget"}, "spend more", "Let #%d spend more?", "#%d goes on."}, true
	case api.ForSplit:
		return Approval{[]string{"◆ split to accept", "◆ split"}, "accept", "Split #%d into these cards?", "Split #%d."}, true
	case api.ForVerification:
		return Approval{[]string{"◆ inconclusive", "◆ unproven"}, "go on anyway", "Let #%d go on unproven?", "#%d goes on."}, true
	case api.ForFindings:
		return Approval{[]string{"◆ review is stuck", "◆ stuck"}, "go on anyway", "Let #%d go on as it is?", "#%d goes on."}, true
	case api.ForThorough:
		return Approval{nil, "try full", "Start #%d again with the workflow full?", "#%d starts again."}, true
	}
	a = Approval{[]string{"◆ to approve", "◆ approve"}, "approve", "Let #%d past " + strings.ReplaceAll(cmp.Or(c.Stage, "its gate"), "%", "%%") + "?", "Approved #%d."}
	return a, c.Waiting == board.ReasonApproval && !SpecWaits(c)
}

// Note lays out all of a card's note, with its first line in a style. It hides
// nothing, and its commands keep every space.
func Note(c *api.Card, style look.Style, width int) (lines []string) {
	first, rest, _ := strings.Cut(c.Note, "\n")
	lines = style.Wrap(look.Reveal(first), width)
	if rest == "" {
		return lines
	}
	for line := range strings.SplitSeq(rest, "\n") {
		if command, indented := strings.CutPrefix(line, "    "); indented && c.WaitingFor == api.ForCommands {
			lines = append(lines, Command(command, width)...)
			continue
		}
		text := strings.TrimLeft(strings.TrimPrefix(line, "- "), " ")
		if lead := line[:len(line)-len(text)]; len(lead) < width/2 {
			lines = append(lines, look.Hang(lead, look.Plain.Wrap(look.Reveal(text), width-len(lead)))...)
		} else {
			lines = append(lines, look.Plain.Wrap(look.Reveal(line), width)...)
		}
	}
	return lines
}

// Command lays out a command verbatim, set apart from the board's own words, which it
// could imitate. A shell cares where a line begins, so each has a $ and the rest of it a bar.
func Command(command string, width int) (lines []string) {
	for line := range strings.SplitSeq(command, "\n") {
		lead := "$ "
		for _, part := range look.Attention.Break(look.Reveal(line), width-2) {
			lines, lead = append(lines, look.Faint.On(lead)+part), "│ "
		}
	}
	return lines
}
