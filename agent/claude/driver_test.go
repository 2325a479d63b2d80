package claude

import (
	"slices"
	"strings"
	"testing"

	"slipway/agent"
)

// These tests force the orders in which hooks and records can race. What the
// real program sends is tested in test/claudecode.

func signals() map[string]string {
	return map[string]string{
		"Start":        `{"hook_event_name": "SessionStart", "source": "startup"}`,
		"Compact":      `{"hook_event_name": "SessionStart", "source": "compact"}`,
		"Prompt":       `{"hook_event_name": "UserPromptSubmit", "prompt": "hi"}`,
		"Tool":         `{"hook_event_name": "PreToolUse", "tool_name": "Edit"}`,
		"SubagentTool": `{"hook_event_name": "PreToolUse", "tool_name": "Edit", "agent_id": "a"}`,
		"SubagentFail": `{"hook_event_name": "StopFailure", "agent_id": "a"}`,
		"Permission":   `{"hook_event_name": "PermissionRequest", "tool_name": "Bash"}`,
		"Stop":         `{"hook_event_name": "Stop", "background_tasks": []}`,
		"StopBusy":     `{"hook_event_name": "Stop", "background_tasks": [{}]}`,
		"idle":         "state=idle:app=claude-code",
		"working":      "state=working:app=claude-code",
		"done":         "state=done:app=claude-code",
		"asking":       "state=blocked:app=claude-code:kind=permission",
		"dialog":       "state=blocked:app=claude-code",
		"taskIdle":     "state=idle:app=claude-code:id=b1",
		"otherIdle":    "state=idle:app=other",
	}
}

func TestRaces(t *testing.T) {
	for _, test := range []struct{ name, signals, want string }{
		{"start-up records come late", "Start Prompt idle working Stop done", "started prompted turn-ended"},
		{"every record comes late", "Prompt Tool Stop idle working asking working done", "prompted working turn-ended"},
		{"a turn's end comes in the next", "idle working Prompt Stop Prompt done working Stop", "prompted turn-ended prompted turn-ended"},
		{"idle after a normal end", "working Prompt Stop idle", "prompted turn-ended"},
		{"Esc", "idle working Prompt idle", "prompted interrupted"},
		{"Esc overtakes a tool's hook", "working Prompt idle Tool", "prompted interrupted"},
		{"Esc's record comes in the next turn", "working Prompt Prompt idle working Stop done", "prompted prompted interrupted working turn-ended"},
		{"a command of Claude Code's own after Esc", "working Prompt idle working done", "prompted interrupted working interrupted"},
		{"a late working leaves a prompt open", "idle Prompt Tool Permission working asking", "prompted working blocked"},
		{"a late hook leaves a prompt closed", "working Prompt asking working Permission", "prompted blocked working"},
		{"a subagent works behind a prompt", "working Prompt asking SubagentTool working", "prompted blocked working"},
		{"a subagent ends nothing", "working Prompt SubagentFail taskIdle otherIdle Compact", "prompted"},
		{"a subagent asks in a pause", "working Prompt StopBusy SubagentTool asking working", "prompted turn-paused blocked turn-paused"},
		{"a dialog after the turn", "working Prompt Stop dialog done", "prompted turn-ended"},
		{"a start-up dialog's end comes late", "dialog Start Prompt idle working", "blocked started prompted"},
		{"the user's Stop hook goes on", "working Prompt Stop Tool idle", "prompted turn-ended working interrupted"},
		{"no records", "Prompt Permission Tool Stop", "prompted blocked working turn-ended"},
	} {
		t.Run(test.name, func(t *testing.T) {
			d := &driver{turn: turn{phase: opening}, changed: make(chan struct{})}
			var got []string
			for name := range strings.FieldsSeq(test.signals) {
				for _, event := range feed(t, d, signals()[name]) {
					got = append(got, string(event.Kind))
				}
			}
			if !slices.Equal(got, strings.Fields(test.want)) {
				t.Errorf("%s gave %v, want %s", test.signals, got, test.want)
			}
		})
	}
}

func feed(t *testing.T, d *driver, signal string) []agent.Event {
	if strings.HasPrefix(signal, "state=") {
		return d.Status(signal)
	}
	events, _, err := d.Hook(agent.HookCall{Input: []byte(signal)})
	if err != nil {
		t.Fatal(err)
	}
	return events
}

func TestActivity(t *testing.T) {
	for input, want := range map[string]string{
		`"Edit", "tool_input": {"file_path": "/w/export/csv.go"}`:                    "Edit csv.go",
		`"Bash", "tool_input": {"description": "d", "command": "a\n\u001b[2J\tb"}`:   "Bash a b",
		`"mcp__slipway__finish_stage", "tool_input": {"command": ["not", "a text"]}`: "finish_stage",
	} {
		got := feed(t, &driver{changed: make(chan struct{})}, `{"hook_event_name": "PreToolUse", "tool_name": `+input+`}`)
		if len(got) != 1 || got[0].Text != want {
			t.Errorf("%s gave %+v, want %q", input, got, want)
		}
	}
}

func TestPartOfACheckIsNeverAWildcard(t *testing.T) {
	got := checkRules("rm -f *.o && make test")
	if want := []string{"Bash(make test)"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
