// Package command runs any program as an agent. Slipway sees nothing of what
// it does, so its stage ends when it reports or exits.
package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"slipway/agent"
	"slipway/internal/proc"
)

// defaultEffort keeps an argument such as --effort={effort} from being empty.
const defaultEffort = "medium"

// Adapter runs Command, with {prompt}, {prompt_file} and {effort} replaced
// inside its arguments. No shell is involved.
type Adapter struct {
	Command []string
}

func (a Adapter) Find(env proc.Env) (string, error) {
	if len(a.Command) == 0 {
		return "", errors.New(`the agent's command is empty: set one, such as command = ["my-agent", "{prompt}"]`)
	}
	path, err := env.LookPath(a.Command[0])
	if err != nil {
		return "", fmt.Errorf("cannot find the agent's program %q: install it, or correct the agent's command in the settings", a.Command[0])
	}
	return path, nil
}

func (a Adapter) Prepare(l agent.Launch) (agent.Driver, error) {
	program, err := a.Find(l.Env)
	if err != nil {
		return nil, err
	}
	fill := strings.NewReplacer("{prompt}", l.PromptArgument(), "{prompt_file}", l.PromptFile, "{effort}", cmp.Or(l.Effort, defaultEffort))
	argv := []string{program}
	for _, arg := range a.Command[1:] {
		argv = append(argv, fill.Replace(arg))
	}
	return driver{argv, l.Env}, nil
}

type driver struct {
	argv []string
	env  proc.Env
}

func (d driver) Command() ([]string, proc.Env) { return d.argv, d.env }
func (driver) Turns() bool                     { return false }
func (driver) Confined() bool                  { return false }
func (driver) Usage() agent.Usage              { return agent.Usage{} }
func (driver) Note(string)                     {}
func (driver) Status(string) []agent.Event     { return nil }

func (driver) Hook(agent.HookCall) ([]agent.Event, agent.Reply, error) { return nil, nil, nil }

func (driver) Decide(agent.Decision) ([]agent.Event, error) { return nil, agent.ErrNotPending }

func (driver) Send(_ context.Context, s *agent.Session, m agent.Message) error {
	return s.Submit(m.Text)
}
