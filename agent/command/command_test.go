package command

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"slipway/agent"
	"slipway/internal/proc"
)

func TestPromptAndMessageArriveAsText(t *testing.T) {
	const prompt = "$(touch ran) {prompt_file} 'a' \"b\"\n*"
	dir := t.TempDir()
	adapter := Adapter{Command: []string{
		"sh", "-c", `read -r line; printf '%s|' "$@" "$line" >out`, "sh", "--task={prompt}", "{prompt_file}", "{effort}",
	}}
	driver, err := adapter.Prepare(agent.Launch{Env: proc.Env{"PATH=/usr/bin:/bin"}, Prompt: prompt, PromptFile: "/p/{prompt}", Effort: "low"})
	if err != nil {
		t.Fatal(err)
	}
	argv, env := driver.Command()
	session, err := agent.NewPane(80, 24).Start(argv, dir, env, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Stop() }()
	if err := driver.Send(t.Context(), session, agent.Message{Text: "hello"}); err != nil {
		t.Fatal(err)
	}
	<-session.Done()
	got, err := os.ReadFile(filepath.Join(dir, "out"))
	if want := "--task=" + prompt + "|/p/{prompt}|low|hello|"; string(got) != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestPromptThatCannotBeAnArgument(t *testing.T) {
	for prompt, wantEnd := range map[string]string{
		"--help":                   "Message: --help",
		"a\x00b":                   "ab",
		strings.Repeat("é", 1<<17): "/p/prompt.md]",
	} {
		launch := agent.Launch{Prompt: prompt, PromptFile: "/p/prompt.md"}
		driver, err := Adapter{Command: []string{"/bin/sh", "{prompt}"}}.Prepare(launch)
		if err != nil {
			t.Fatal(err)
		}
		if argv, _ := driver.Command(); !strings.HasSuffix(argv[1], wantEnd) || len(argv[1]) >= 128<<10 {
			t.Errorf("%.20q became %.40q, want it to end in %q", prompt, argv[1], wantEnd)
		}
	}
}

func TestMissingProgram(t *testing.T) {
	for want, command := range map[string][]string{"empty": nil, "no-such-agent": {"no-such-agent"}} {
		if _, err := (Adapter{command}).Find(proc.Env{"PATH=" + t.TempDir()}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
