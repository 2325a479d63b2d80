// Package config works out a project's settings from layers, and says where
// each value comes from and which ones need the user's trust.
package config

import (
	"fmt"
	"time"
)

// Settings are the values in force. docs/settings.md describes each.
type Settings struct {
	// Agent is empty for the first supported CLI on PATH.
	Agent      string
	Workflow   string
	MaxRunning int
	// Base is empty if it is to be found from git.
	Base  string
	Merge string

	Checks, Setup              []string
	CheckTimeout, SetupTimeout time.Duration
	// CheckRounds is how often a failure goes back to the agent.
	CheckRounds int
	// Copy names ignored files to copy into worktrees.
	Copy []string
	// IdleTimeout is how long a waiting card's agent is kept.
	IdleTimeout time.Duration
	DetachKeys  []string
	Agents      map[string]Agent
}

// Agent is an agent that the settings define. Exactly one field is set.
type Agent struct {
	// Command may hold {prompt} and {prompt_file}.
	Command []string
	// Script is the absolute path of a script for the scripted stand-in.
	Script string
}

// key is all that is known about one setting.
type key struct {
	name string
	// builtIn is the default, as TOML decodes it.
	builtIn any
	set     setter
	// runs: the value is commands, which need trust unless the user wrote them.
	runs bool
	// userOnly: a repository has no say in it.
	userOnly bool
}

// setter checks a decoded TOML value, stores it, and returns it as TOML. Its
// error says what was expected.
type setter func(value any) (string, error)

// keys lists the settings, bound to the fields of s, in the order they are shown.
func (s *Settings) keys() []key {
	return []key{
		{name: "agent", builtIn: "", set: into(&s.Agent, word("claude"))},
		{name: "workflow", builtIn: "direct", set: into(&s.Workflow, required(word("direct")))},
		{name: "max_running", builtIn: int64(3), set: into(&s.MaxRunning, count(1))},
		{name: "base", builtIn: "", set: into(&s.Base, word("main"))},
		{name: "merge", builtIn: "squash", set: into(&s.Merge, oneOf("squash", "merge", "rebase"))},
		{name: "checks", builtIn: []any{}, set: into(&s.Checks, commands), runs: true},
		{name: "setup", builtIn: []any{}, set: into(&s.Setup, commands), runs: true},
		{name: "check_timeout", builtIn: "10m", set: into(&s.CheckTimeout, duration)},
		{name: "setup_timeout", builtIn: "10m", set: into(&s.SetupTimeout, duration)},
		{name: "check_rounds", builtIn: int64(3), set: into(&s.CheckRounds, count(0))},
		{name: "copy", builtIn: []any{}, set: into(&s.Copy, projectPaths)},
		{name: "idle_timeout", builtIn: "10m", set: into(&s.IdleTimeout, duration)},
		{name: "detach_keys", builtIn: []any{"ctrl+]", "ctrl+q"}, set: into(&s.DetachKeys, keystrokes), userOnly: true},
	}
}

func into[T any](field *T, parse func(value any) (T, error)) setter {
	return func(value any) (string, error) {
		parsed, err := parse(value)
		if err != nil {
			return "", fmt.Errorf("must be %w, not %s", err, brief(value))
		}
		*field = parsed
		if list, ok := any(parsed).([]string); ok {
			return format(list), nil
		}
		return format(value), nil
	}
}
