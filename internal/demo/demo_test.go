package demo

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"slipway/agent/scripted"
	"slipway/board"
	"slipway/skills"
)

// usersGitConfig would fail any commit that it had a say in.
const usersGitConfig = "[commit]\ngpgSign = true\n[gpg]\nprogram = false\n[user]\nuseConfigOnly = true\n[init]\ndefaultBranch = trunk\n"

const (
	ownIdea    = "A visitor's $(own) idea"
	usersWords = "Keep the output short."
)

func TestEveryCardPassesAndEveryFlowShows(t *testing.T) {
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

	seen := map[string]int{}
	// The verified card needs a daemon, and has its test in test/e2e.
	cards := slices.Concat(slices.DeleteFunc(p.Cards, func(c Card) bool { return c.Verified }), []Card{{Title: ownIdea, Column: "brainstorm"}})
	for i, card := range cards {
		base := "main"
		for _, earlier := range card.After {
			base = fmt.Sprint("card", earlier)
		}
		mustRun(t, p.Repo, fmt.Sprintf("git switch -c card%d %s", i, base))
		v := visit{t, p.Repo, script, skills.Brief{Card: i + 1, Title: card.Title, Body: card.Body}, seen}
		if card.Column == "brainstorm" {
			v.brainstorm()
		}
		v.work()
		mustRun(t, p.Repo, check+` && test -z "$(git status --porcelain)"`)
	}
	mustRun(t, p.Repo, "git switch main")
	for i := range cards {
		if _, err := run(p.Repo, fmt.Sprintf("git merge --no-edit card%d", i)); err != nil {
			seen["conflict"]++
			mustRun(t, p.Repo, "git merge --abort")
		}
		mustRun(t, p.Repo, check)
	}
	want := map[string]int{
		"plan": 2, "options": 1, "secret": 1, "permit": 1, "question": 1, "limit": 1, "failed check": 1, "finding": 1,
		"conflict": 1, "lesson": len(cards), "light": 4, "standard": 8, "deep": 1,
	}
	if !maps.Equal(seen, want) {
		t.Errorf("the demo shows %v, want %v", seen, want)
	}
}

// visit takes a card through its stages with Slipway's real prompts, and counts
// the flows that it meets.
type visit struct {
	t      *testing.T
	repo   string
	script scripted.Script
	brief  skills.Brief
	seen   map[string]int
}

func (v visit) brainstorm() {
	player := &scripted.Player{Script: v.script}
	for _, message := range []string{v.stage("brainstorm").Opening(), "Typed."} {
		if last := v.play(player, message); !strings.Contains(last.Say, "?") {
			v.t.Errorf("%s asks nothing: %+v", v.brief.Title, last)
		}
	}
	if last := v.play(player, v.followUp(board.Answered)); last.Report["spec"] == nil {
		v.t.Errorf("%s has no spec: %+v", v.brief.Title, last)
	}
}

func (v visit) work() {
	triage := v.fresh("triage").Report
	v.seen[fmt.Sprint(triage["tier"])]++
	player, prompt := &scripted.Player{Script: v.script}, v.stage("build").Opening()
	if triage["needs_plan"] == true || v.brief.Title == ownIdea {
		v.play(player, v.stage("plan").Opening())
		if plan := v.play(player, v.followUp(board.ChangesRequested)).Report["plan"]; strings.Contains(fmt.Sprint(plan), usersWords) {
			v.seen["plan"]++
		}
		prompt = v.stage("build").Handover()
	}
	last := v.play(player, prompt)
	if last.Ask != "" {
		last = v.play(player, v.followUp(board.Answered))
	}
	if isOwn := v.brief.Title == ownIdea; last.Finish == "" || isOwn != strings.Contains(last.Finish, "cannot") {
		v.t.Errorf("%s ends with %+v", v.brief.Title, last)
	}
	if _, err := run(v.repo, check); err != nil {
		v.seen["failed check"]++
		v.play(player, v.followUp(board.StageFailed))
	}
	for range 2 {
		if findings := v.fresh("validate").Report["findings"].([]any); len(findings) > 0 {
			v.seen["finding"]++
			v.play(player, v.followUp(board.ReviewFound))
		}
	}
	for _, message := range []string{v.followUp(board.ChangesRequested), v.followUp(board.WasInterrupted), "hello"} {
		v.play(player, message)
	}
}

func (v visit) stage(name string) skills.Brief {
	v.brief.Stage = name
	return v.brief
}

func (v visit) fresh(stage string) scripted.Step {
	v.brief.Diff = mustRun(v.t, v.repo, "git diff main")
	return v.play(&scripted.Player{Script: v.script}, v.stage(stage).Opening())
}

func (v visit) followUp(kind board.FeedbackKind) string {
	v.brief.Feedback = []board.Feedback{{Kind: kind, From: "checks", Text: usersWords}}
	return v.brief.Continuation()
}

// play carries out the answer to a message at full speed, and returns its last step.
func (v visit) play(player *scripted.Player, message string) (last scripted.Step) {
	v.t.Helper()
	player.Begin(message)
	for step, ok := player.Next(); ok; step, ok = player.Next() {
		if last = step; step.Write != "" {
			write(v.t, filepath.Join(v.repo, step.Write), step.Text)
		} else if step.Command() != "" {
			mustRun(v.t, v.repo, step.Command())
		}
		for flow, shown := range map[string]bool{
			"options": step.Ask != "" && step.Options != nil, "secret": step.Secret != "", "permit": step.Permit != "",
			"question": step.Question != "", "limit": step.Limit != "", "lesson": step.Lesson == usersWords,
		} {
			if shown {
				v.seen[flow]++
			}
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
