package skills

import (
	"os"
	"strings"
	"testing"

	"slipway/board"
)

func TestEveryBuiltinRoleExists(t *testing.T) {
	workflows, err := board.Workflows()
	must(t, err)
	for name, workflow := range workflows {
		for _, stage := range workflow.Stages {
			if text, _ := Role(stage.Role); stage.Kind == board.AgentStage && text == "" {
				t.Errorf("%s: no instructions for %s", name, stage.Role)
			}
		}
	}
}

func TestTheFirstOverrideOfARoleWins(t *testing.T) {
	project, user := t.TempDir(), t.TempDir()
	write(t, project+"/build/SKILL.md", "---\r\nname: build\r\n---\r\nOurs.\r\n")
	write(t, user+"/build/SKILL.md", "Mine.")
	write(t, user+"/audit/SKILL.md", "Audit it.")
	for name, want := range map[string]string{"build": "Ours.", "audit": "Audit it.", "plan": "You are planning"} {
		if got, err := Role(name, "", project, user); err != nil || !strings.HasPrefix(got, want) {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
	write(t, project+"/plan/SKILL.md", "---\nname: plan\n---\n")
	write(t, project+"/triage/SKILL.md", "---\nname: triage\n")
	for name, want := range map[string]string{"plan": "no instructions", "triage": "SKILL.md:1:", "other": "no role", "": "no role", "plan/../build": "no role"} {
		if _, err := Role(name, project, user); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestInstallReplacesOnlyItsOwnUnchangedFile(t *testing.T) {
	home := t.TempDir()
	dir := home + "/.claude/skills"
	path, err := Install(dir)
	must(t, err)
	if found, problems := Find("", home, ""); len(found) != 1 || found[0].Name != "slipway" || found[0].Dir+"/SKILL.md" != path || problems != nil {
		t.Fatal(found, problems)
	}
	read := func() string {
		text, err := os.ReadFile(path)
		must(t, err)
		return string(text)
	}
	current := read()
	for _, ours := range []string{current, stamped("An older version.\n"), strings.ReplaceAll(stamped("Older.\n"), "\n", "\r\n")} {
		write(t, path, ours)
		if _, err := Install(dir); err != nil || read() != current {
			t.Errorf("%.30q was not brought up to date: %v", ours, err)
		}
	}
	for _, theirs := range []string{"My own.", current + "And this.\n", strings.Replace(current, "Read", "Look", 1)} {
		write(t, path, theirs)
		if _, err := Install(dir); err == nil || !strings.Contains(err.Error(), "left alone") || read() != theirs {
			t.Errorf("%.30q was not left alone: %v", theirs, err)
		}
	}
}
