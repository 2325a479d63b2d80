package daemon

import (
	"fmt"
	"io"
	"os"
	"time"

	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/checks"
	"slipway/internal/plain"
)

// shell runs a project's own commands for a run, with their output on a pane.
type shell struct {
	run  *run
	pane io.Writer
	port int
}

// script runs commands in turn until one fails, which is then the error.
func (sh shell) script(dir string, lines []string, timeout time.Duration, what string) ([]api.Check, error) {
	r := sh.run
	// CI keeps test runners from waiting for changes or for a key.
	env := r.environ(r.project.env.get(r.ctx).ForChecks(), sh.port).With("CI=true", "PWD="+dir)
	results := make([]api.Check, len(lines))
	for i, line := range lines {
		results[i] = api.Check{Command: plain.Text(line), Outcome: api.CheckNotRun}
	}
	for i, line := range lines {
		check := &results[i]
		r.project.setStep(r.RunRef, plain.Line(line), i+1, len(lines))
		fmt.Fprintf(sh.pane, "\x1b[1m$ %s\x1b[m\n", check.Command)
		result, err := checks.Run(r.ctx, checks.Command{Line: line, Dir: dir, Env: env, Timeout: timeout, Output: sh.pane, Started: r.adopt})
		if err != nil {
			return nil, err
		}
		check.ExitCode, check.Seconds, check.Output = result.ExitCode, result.Duration.Seconds(), r.project.text(result.Output)
		var how string
		switch {
		case result.TimedOut:
			check.Outcome, how = api.CheckTimedOut, fmt.Sprintf("timed out after %v", timeout)
		case result.ExitCode != 0:
			check.Outcome, how = api.CheckFailed, fmt.Sprintf("exited with status %d", result.ExitCode)
		default:
			check.Outcome = api.CheckPassed
			continue
		}
		fmt.Fprintf(sh.pane, "\n\x1b[31m%s\x1b[m\n", how)
		return results, &failure{text: fmt.Sprintf("%s `%s` %s", what, check.Command, how), output: check.Output, fault: board.FaultWork}
	}
	return results, nil
}

// setUp runs the set-up commands in a worktree, unless the stamp shows that they
// have run there on the same manifests and lock files.
func (sh shell) setUp(dir, stamp string) error {
	s := sh.run.settings
	if sh.isSetUp(dir, stamp) {
		return nil
	}
	if err := os.RemoveAll(stamp); err != nil {
		return err
	}
	if _, err := sh.script(dir, s.Setup, s.SetupTimeout, "the set-up command"); err != nil {
		return err
	}
	return writePrivate(stamp, []byte(checks.SetupKey(dir, s.Setup)))
}

func (sh shell) isSetUp(dir, stamp string) bool {
	commands := sh.run.settings.Setup
	done, _ := os.ReadFile(stamp)
	return len(commands) == 0 || string(done) == checks.SetupKey(dir, commands)
}

// check runs the checks in a worktree.
func (sh shell) check(dir string) ([]api.Check, board.Verdict, error) {
	s := sh.run.settings
	if len(s.Checks) == 0 {
		return []api.Check{}, board.NoChecks, nil
	}
	results, err := sh.script(dir, s.Checks, s.CheckTimeout, "the check")
	if err != nil {
		return results, board.ChecksFailed, err
	}
	return results, board.ChecksPassed, nil
}
