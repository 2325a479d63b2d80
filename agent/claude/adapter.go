// Package claude runs Claude Code as an agent. Its hooks and its status records
// say what it is doing; everything that Slipway adds to its configuration is
// given on the command line, so the user's own files are never written.
package claude

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"slipway/agent"
	"slipway/internal/proc"
)

// readOnlyTools leaves out Bash, which an allow rule of the user's would let
// write. ToolSearch is how the model waits for Slipway's MCP server, which may
// still be connecting when the first request goes out.
const readOnlyTools = "Read,Grep,Glob,ToolSearch"

// Adapter runs the `claude` on the PATH.
type Adapter struct{}

func (Adapter) Find(env proc.Env) (string, error) {
	path, err := env.LookPath("claude")
	if err != nil {
		return "", errors.New("cannot find Claude Code: put `claude` on your PATH, or install it with `npm install -g @anthropic-ai/claude-code`")
	}
	return path, nil
}

func (a Adapter) Prepare(l agent.Launch) (agent.Driver, error) {
	program, err := a.Find(l.Env)
	if err != nil {
		return nil, err
	}
	settings, err := writeSettings(l)
	if err != nil {
		return nil, fmt.Errorf("write Claude Code's settings: %w", err)
	}
	servers, err := writeMCPConfig(l)
	if err != nil {
		return nil, fmt.Errorf("write Claude Code's MCP configuration: %w", err)
	}
	argv := []string{program, "--mcp-config", servers, "--settings", settings}
	for _, flag := range [][2]string{{"--resume", l.Conversation}, {"--model", l.Model}, {"--effort", l.Effort}} {
		if flag[1] != "" {
			argv = append(argv, flag[0]+"="+flag[1])
		}
	}
	if l.ReadOnly {
		argv = append(argv, "--permission-mode=dontAsk", "--tools="+readOnlyTools)
	}
	d := &driver{env: l.Env, changed: make(chan struct{}), sending: make(chan struct{}, 1)}
	if l.Prompt != "" {
		argv = append(argv, "--", asText(l.PromptArgument()))
		d.turn.phase = opening
	}
	d.argv = argv
	return d, nil
}

// asText keeps Claude Code from taking a message for anything else. At the
// start, a sign such as / or ! picks a mode, and some words on their own quit.
// A space at the end keeps a backslash from continuing the line, an @ from
// opening a menu, and a word from naming a subcommand.
func asText(message string) string {
	message = strings.TrimSpace(message)
	if strings.IndexAny(message, "/!&?:") == 0 || message == "exit" || message == "quit" {
		message = "Message: " + message
	}
	return message + " "
}

type driver struct {
	argv []string
	env  proc.Env
	// sending is held by the one Send that is under way.
	sending chan struct{}

	mu    sync.Mutex
	turn  turn
	inbox inbox
	// changed is closed, and replaced, after every hook and status record.
	changed chan struct{}
}

func (d *driver) Command() ([]string, proc.Env) { return d.argv, d.env }
func (*driver) Turns() bool                     { return true }

func (*driver) Confined() bool                               { return true }
func (*driver) Note(string)                                  {}
func (*driver) Decide(agent.Decision) ([]agent.Event, error) { return nil, agent.ErrNotPending }

func (d *driver) Hook(call agent.HookCall) ([]agent.Event, agent.Reply, error) {
	h, err := parseHook(call.Input)
	if err != nil {
		return nil, nil, err
	}
	d.mu.Lock()
	defer d.unlockAndWake()
	d.inbox.started = true
	if socket := call.Env.Get("CLAUDE_CODE_MESSAGING_SOCKET"); socket != "" {
		d.inbox.socket = socket
	}
	isReminder := h.Event == userPromptSubmit && d.inbox.arrived(h.Prompt)
	return d.turn.hook(h, isReminder), nil, nil
}

func (d *driver) Status(payload string) []agent.Event {
	r, ok := parseRecord(payload)
	if !ok {
		return nil
	}
	d.mu.Lock()
	defer d.unlockAndWake()
	return d.turn.record(r, len(d.inbox.awaited) > 0)
}

func (d *driver) unlockAndWake() {
	close(d.changed)
	d.changed = make(chan struct{})
	d.mu.Unlock()
}
