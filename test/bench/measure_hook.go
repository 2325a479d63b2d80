package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const hooksTimedText = "hooks timed"

// hook leaves the timing to an agent, since the daemon takes hooks from no one else.
func hook(b *bench) result {
	p := newProject(b)
	empty, report := filepath.Join(p.Dir, "empty"), filepath.Join(p.Dir, "times.json")
	if out, err := exec.Command("go", "build", "-o", empty, "slipway/test/bench/empty").CombinedOutput(); err != nil {
		b.Fatalf("cannot build the empty program: %v\n%s", err, out)
	}
	p.AwaitThread(p.start(agentCommand(b, "hooks", empty, report)), hooksTimedText)
	var times []samples
	b.must(json.Unmarshal([]byte(p.Read(report)), &times))
	return times[0].against(times[1], 4)
}

// timeHooks runs in the agent. A hook exits with 0 only if the daemon accepted it.
func timeHooks(empty, report string) error {
	const input = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"go test ./..."}}`
	slipway, failed := exec.LookPath("slipway")
	timer := func(program string) func() time.Duration {
		return func() time.Duration {
			cmd := exec.Command(program, "hook")
			cmd.Stdin, cmd.Stderr = strings.NewReader(input), os.Stderr
			began := time.Now()
			if err := cmd.Run(); failed == nil {
				failed = err
			}
			return time.Since(began)
		}
	}
	times, err := json.Marshal(sampleInTurn(200, timer(slipway), timer(empty)))
	if err := errors.Join(failed, err); err != nil {
		return err
	}
	if err := os.WriteFile(report, times, 0o600); err != nil {
		return err
	}
	_, err = fmt.Print(hooksTimedText)
	return err
}
