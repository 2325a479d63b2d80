package demo

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"slipway/agent/scripted"
)

// usersGitConfig would fail any commit that it had a say in.
const usersGitConfig = "[commit]\ngpgSign = true\n[gpg]\nprogram = false\n[user]\nuseConfigOnly = true\n[init]\ndefaultBranch = trunk\n"

func TestEveryCardPassesAndMerges(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	write(t, filepath.Join(home, ".gitconfig"), usersGitConfig)
	p, err := Create(filepath.Join(t.TempDir(), `it's a "démo"`))
	if err != nil {
		t.Fatal(err)
	}
	script, err := scripted.Load(filepath.Join(p.Home, "script.toml"))
	if err != nil {
		t.Fatal(err)
	}

	var failures, questions int
	touched := map[string]string{}
	cards := slices.Concat(p.Cards, []Card{{Title: "A visitor's $(own) idea"}})
	for i, card := range cards {
		mustRun(t, p.Repo, fmt.Sprintf("git switch -c card%d main", i))
		player := &scripted.Player{Script: script}
		last := play(t, p.Repo, player, fmt.Sprintf("# Card %d: %s\n\n%s", i+1, card.Title, card.Body))
		if isOwn := i < len(p.Cards); isOwn == strings.Contains(last.Finish, "cannot") {
			t.Errorf("%s ends with %+v", card.Title, last)
		}
		if last.Ask != "" {
			questions++
			play(t, p.Repo, player, "The user answers: yes")
		}
		if output, err := run(p.Repo, check); err != nil {
			failures++
			play(t, p.Repo, player, "The checks failed\n"+output)
		}
		for _, message := range []string{"The user asks for changes: more", "You were interrupted", "hello"} {
			play(t, p.Repo, player, message)
		}
		mustRun(t, p.Repo, check+` && test -z "$(git status --porcelain)"`)
		for file := range strings.FieldsSeq(mustRun(t, p.Repo, "git diff --name-only main")) {
			if other, taken := touched[file]; taken {
				t.Errorf("%q and %q both touch %s", card.Title, other, file)
			}
			touched[file] = card.Title
		}
	}
	if failures != 1 || questions != 1 {
		t.Errorf("%d cards fail their check and %d ask, want one of each", failures, questions)
	}
	mustRun(t, p.Repo, "git switch main")
	for i := range cards {
		mustRun(t, p.Repo, fmt.Sprintf("git merge --no-edit card%d && %s", i, check))
	}
}

// play carries out the answer to a message at full speed, and returns its last step.
func play(t *testing.T, repo string, player *scripted.Player, message string) (last scripted.Step) {
	t.Helper()
	player.Begin(message)
	for step, ok := player.Next(); ok; step, ok = player.Next() {
		if last = step; step.Write != "" {
			write(t, filepath.Join(repo, step.Write), step.Text)
		} else if step.Command() != "" {
			mustRun(t, repo, step.Command())
		}
	}
	return last
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func run(dir, command string) (string, error) {
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + os.Getenv("HOME"), "PATH=" + os.Getenv("PATH")}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func mustRun(t *testing.T, dir, command string) string {
	t.Helper()
	output, err := run(dir, command)
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return output
}
