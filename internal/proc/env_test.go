package proc

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func writeFile(t *testing.T, path, content string, mode os.FileMode) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), mode)); err != nil {
		t.Fatal(err)
	}
}

func TestEnvIsAValue(t *testing.T) {
	env := append(make(Env, 0, 10), "A=1", "AB=x=y", "A=2")
	one, two := env.With("A=3", "C=4", "C=5"), env.With("D=6")
	if want := (Env{"AB=x=y", "A=3", "C=5"}); !slices.Equal(one, want) {
		t.Errorf("With = %q, want %q", one, want)
	}
	if got := env.Get("A") + env.Get("AB") + env.Get("C") + two.Get("D"); got != "2x=y6" {
		t.Errorf("values = %q", got)
	}
	if empty := env.Without("A", "AB"); empty == nil || len(empty) != 0 {
		t.Errorf("Without = %#v, want empty but not nil", empty)
	}
}

func TestLookPath(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir+"/relative/tool", "", 0o700)
	writeFile(t, dir+"/plain/tool", "", 0o600)
	writeFile(t, dir+"/folder/tool/x", "", 0o700)
	writeFile(t, dir+"/bin/tool", "", 0o700)
	t.Chdir(dir)
	env := Env{"PATH=relative::" + dir + "/plain:" + dir + "/folder:" + dir + "/bin"}
	if got, err := env.LookPath("tool"); got != dir+"/bin/tool" {
		t.Errorf("LookPath = %q, %v", got, err)
	}
	if _, err := env.LookPath("sh"); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("a program on this process's PATH only: %v", err)
	}
}

func TestWithheldVariables(t *testing.T) {
	const (
		forAll    = "PATH HOME SLIPWAY_HOME SSH_AUTH_SOCK CLAUDE_CODE_USE_BEDROCK CLAUDE_CONFIG_DIR CODEX_HOME OPENCODE_CONFIG GIT_AUTHOR_NAME GIT_CONFIG_GLOBAL GITHUB_USER STYLE CLAUDE_CODE_MAX_OUTPUT_TOKENS"
		forAgents = "ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_OAUTH_TOKEN OPENAI_API_KEY GEMINI_API_KEY"
		forNone   = "GH_TOKEN GITHUB_TOKEN GITHUB_PERSONAL_ACCESS_TOKEN GITLAB_TOKEN GIT_DIR GIT_INDEX_FILE CLAUDECODE CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_MESSAGING_SOCKET CLAUDE_CODE_SESSION_ID CODEX_THREAD_ID OPENCODE GEMINI_CLI SLIPWAY_RUN SLIPWAY_CARD TMUX TERM_PROGRAM KITTY_PID COLUMNS"
	)
	env := func(names ...string) Env {
		return strings.Fields(strings.ReplaceAll(strings.Join(names, " ")+" ", " ", "=x "))
	}
	all := env(forAll, forAgents, forNone)
	if got := all.ForAgent(); !slices.Equal(got, env(forAll, forAgents)) {
		t.Errorf("ForAgent = %q", got)
	}
	if got := all.ForChecks(); !slices.Equal(got, env(forAll)) {
		t.Errorf("ForChecks = %q", got)
	}
}

func TestLoginEnv(t *testing.T) {
	const exports = "export FROM_PROFILE='two\nlines'\n"
	for name, profile := range map[string]string{
		"prints":     "echo Welcome; printf 'NOISE=1'; trap 'echo Bye' EXIT\n" + exports,
		"hands over": "case $- in *i*) exec true;; esac\n" + exports,
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			writeFile(t, home+"/.profile", profile, 0o600)
			env, err := LoginEnv(t.Context(), Env{"HOME=" + home, "SHELL=/bin/sh", "STRAY=1"})
			if err != nil {
				t.Fatal(err)
			}
			if env.Get("FROM_PROFILE") != "two\nlines" || env.Get("HOME") != home || env.Get("STRAY")+env.Get("NOISE") != "" {
				t.Errorf("env = %q", env)
			}
		})
	}
}

func TestLoginEnvFails(t *testing.T) {
	if _, err := LoginEnv(t.Context(), Env{"SHELL=/no/such/shell"}); err == nil || !strings.Contains(err.Error(), "/no/such/shell") {
		t.Errorf("a missing shell: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := LoginEnv(ctx, Env{"HOME=" + t.TempDir()}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
