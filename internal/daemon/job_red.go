package daemon

import (
	"fmt"
	"strings"

	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/checks"
	"slipway/worktree"
)

// confirmRed passes if the checks have a failure that the base does not. It comes
// to no verdict, so the card's evidence stays as it is.
func confirmRed(r *run) board.Event {
	return proving(r, func(p *proof, tree worktree.Tree) error {
		lines := p.checkLines(r)
		if len(lines) == 0 {
			return fmt.Errorf("there are no checks, so it cannot be confirmed that the new tests fail: "+
				"set `checks` in the settings and `slipway move %d queue`, or choose another workflow", r.Card)
		}
		return inWorktree(r, tree, func(sh shell) error { return sh.findRed(tree, lines) })
	})
}

func (sh shell) findRed(tree worktree.Tree, lines []string) error {
	base := startOfWork(sh.run, tree)
	var reasons []string
	for i, line := range lines {
		var record api.Check
		sh.announce(line, i+1, len(lines))
		result, failed, err := sh.runCheck(tree.Path, line, &record)
		if err != nil {
			return err
		}
		if failed == nil {
			reasons = append(reasons, fmt.Sprintf("`%s` passes", record.Command))
			continue
		}
		before, err := sh.compared(base, line, result, failed)
		if err != nil {
			return forTheUser(err)
		}
		if checks.Red(result, before) {
			fmt.Fprint(sh.pane, "\n\x1b[32mThe base does not have this failure, as it should be.\x1b[m\n")
			return nil
		}
		reasons = append(reasons, fmt.Sprintf("`%s` fails at the base too, and shows nothing new", record.Command))
	}
	return &failure{
		text:   "no new test fails: " + strings.Join(reasons, "; "),
		output: "Write tests that these checks run, and that fail until the change is built. Do not build it yet.",
		fault:  board.FaultWork,
	}
}
