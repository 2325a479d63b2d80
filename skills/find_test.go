package skills

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
	return path
}

func skillIn(t *testing.T, dir, description string) string {
	t.Helper()
	write(t, dir+"/SKILL.md", "---\ndescription: "+description+"\n---\nDo it.")
	return dir
}

func finds(t *testing.T, root, home, claudeConfigDir string, want ...string) {
	t.Helper()
	found, problems := Find(root, home, claudeConfigDir)
	must(t, problems...)
	var got []string
	for _, s := range found {
		got = append(got, s.Name+" "+s.Origin+" "+s.Description)
	}
	if !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
}

func TestTheNearerSkillWins(t *testing.T) {
	root, home, elsewhere := t.TempDir(), t.TempDir(), t.TempDir()
	places := []string{root + "/.slipway", root + "/.claude", root + "/.agents", home + "/.slipway", home + "/.claude", home + "/.agents"}
	for i, place := range places {
		for name := range i + 1 {
			skillIn(t, fmt.Sprintf("%s/skills/s%d", place, name), fmt.Sprint(i))
		}
	}
	write(t, root+"/.claude/skills/README.md", "Not a skill.")
	write(t, root+"/.claude/skills/notes/other.md", "Nor this.")
	finds(t, root, home, "", "s0 project 0", "s1 project 1", "s2 project 2", "s3 user 3", "s4 user 4", "s5 user 5")
	skillIn(t, elsewhere+"/skills/moved", "m")
	finds(t, "", "", elsewhere, "moved user m")
	finds(t, "", "", "")
}

func TestLinkedFoldersAreFollowedOnce(t *testing.T) {
	root := t.TempDir()
	skillIn(t, root+"/.agents/skills/a", "first")
	must(t, os.Mkdir(root+"/.claude", 0o700), os.Symlink("../.agents/skills", root+"/.claude/skills"),
		os.Symlink(skillIn(t, t.TempDir(), "second"), root+"/.agents/skills/b"))
	finds(t, root, root, "", "a project first", "b project second")
}

func TestFrontMatterAsPeopleWriteIt(t *testing.T) {
	const clean = "---\nname: tdd\ndescription: \"Use when: é\"\n---\nDo it.\n\n---\n\nAgain.\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	texts := []string{clean, "\uFEFF" + clean, "\n" + clean, wide, strings.ReplaceAll(clean, "\n", "\r\n"), strings.Replace(clean, "---\n", "--- \n", 2)}
	texts = append(texts, strings.ReplaceAll(clean, ": ", ":\u00a0"), strings.Replace(clean, "name: tdd", "\x1b[1mname: tdd\x1b[0m", 1))
	for _, description := range []string{
		"Use when: é",
		"Use\n  when: é",
		"\n  Use when: é",
		">-\n  Use when:\n  é\nallowed-tools: Read, Grep",
		"|\n  Use when:\n\n  é\nargument-hint: [file] [line]\nallowed-tools:\n- Read",
		"Use when: é\n# A note\nmetadata:\n  name: other\n  description: other",
		"\"Use \\e[31mwhen: é\"",
	} {
		texts = append(texts, strings.Replace(clean, `"Use when: é"`, description, 1))
	}
	for _, text := range texts {
		root := t.TempDir()
		path := write(t, root+"/.claude/skills/folder/SKILL.md", text)
		finds(t, root, "", "", "tdd project Use when: é")
		if file, _ := readDocument(path); file.body != "Do it.\n\n---\n\nAgain." {
			t.Errorf("%q has the instructions %q", text, file.body)
		}
	}
	for text, want := range map[string]string{
		"# Test first\n\nDo it.":                          "folder project Test first",
		"---\n---\nDo it.":                                "folder project Do it.",
		"---\nname: 2048\ndescription: [TODO: this]\n---": "2048 project [TODO: this]",
		"---\ndescription: \"Red\" then green\n---":       `folder project "Red" then green`,
	} {
		root := t.TempDir()
		write(t, root+"/.claude/skills/folder/SKILL.md", text)
		finds(t, root, "", "", want)
	}
}

func TestABrokenSkillIsReportedAndHidesNoOther(t *testing.T) {
	file := func(text string) func(string) error {
		return func(path string) error { return os.WriteFile(path, []byte(text), 0o600) }
	}
	secret := write(t, t.TempDir()+"/credentials", "key")
	for want, create := range map[string]func(path string) error{
		":1: the front matter has no closing":  file("---\nname: a\nDo it."),
		":3: the quote that opens":             file("---\nname: a\ndescription: \"open\n---\n"),
		":4: the front matter needs `key: val": file("---\nname: a\ndescription: one\ntwo\n---\n"),
		":3: name is given twice":              file("---\nname: a\nname: b\n---\n"),
		":2: the name is not valid":            file("---\nname: [a]\n---\n"),
		":2: save the file as UTF-8":           file("---\nname: \xe9\n---\n"),
		":1: the skill has no description":     file(""),
		":1: the name is longer":               file("---\nname: " + strings.Repeat("a", 300) + "\n---\nDo it."),
		"limit of 64 KiB":                      file("---\n" + strings.Repeat("#\n", 40<<10) + "---\n"),
		"limit of 1 MiB":                       file(strings.Repeat("a", 2<<20)),
		"not a regular file":                   func(path string) error { return syscall.Mkfifo(path, 0o600) },
		"no such file":                         func(path string) error { return os.Symlink("gone.md", path) },
		"other than a .md file":                func(path string) error { return os.Symlink(secret, path) },
	} {
		root := t.TempDir()
		skillIn(t, root+"/.claude/skills/good", "g")
		skillIn(t, root+"/.agents/skills/bad", "farther")
		path := root + "/.claude/skills/bad/SKILL.md"
		must(t, os.Mkdir(filepath.Dir(path), 0o700), create(path))
		found, problems := Find(root, "", "")
		if len(found) != 2 || len(problems) != 1 || !strings.Contains(problems[0].Error(), path) || !strings.Contains(problems[0].Error(), want) {
			t.Errorf("%s: %v, %v", want, found, problems)
		}
	}
}

func TestOddFoldersAreReportedOrPassedOver(t *testing.T) {
	root := t.TempDir()
	write(t, root+"/.claude/skills/a/SKILL.md", "Do it.")
	write(t, root+"/.claude/skills/copy/SKILL.md", "---\nname: a\n---\nDo it.")
	must(t, os.Symlink("loop", root+"/.claude/skills/loop"), os.Mkdir(root+"/.agents", 0o700), syscall.Mkfifo(root+"/.agents/skills", 0o600))
	found, problems := Find(root, "", "")
	if len(found) != 1 || len(problems) != 2 {
		t.Fatal(found, problems)
	}
	holds(t, errors.Join(problems...).Error(), `has the name "a" too`, "loop leads nowhere")
}

func TestOnlyInstalledPluginsCount(t *testing.T) {
	root, home := t.TempDir(), t.TempDir()
	plugins := home + "/.claude/plugins"
	for _, dir := range []string{"cache/kit/1", "cache/kit/2", "cache/kit/3", "cache/theirs", "cache/old", "marketplaces/m/unused"} {
		skillIn(t, plugins+"/"+dir+"/skills/review", dir)
	}
	write(t, plugins+"/cache/kit/3/.claude-plugin/plugin.json", `{"skills": ["./skills", "./more/", "./one", "../1/skills"]}`)
	skillIn(t, plugins+"/cache/kit/3/more/lint", "more")
	write(t, plugins+"/cache/kit/3/one/SKILL.md", "---\nname: kit:one\n---\nalone")
	record := write(t, plugins+"/installed_plugins.json", strings.NewReplacer("CACHE", plugins+"/cache", "ROOT", root).Replace(`{"version": 2, "plugins": {
		"kit@m": [{"scope": "user", "installPath": "CACHE/kit/2"}, {"scope": "local", "projectPath": "ROOT", "installPath": "CACHE/kit/3"}],
		"theirs@m": [{"scope": "project", "projectPath": "CACHE", "installPath": "CACHE/theirs"}],
		"gone@m": [{"installPath": "CACHE/gone"}],
		"old@m": {"installPath": "CACHE/old"}}}`))
	finds(t, root, home, "", "kit:lint plugin more", "kit:one plugin alone", "kit:review plugin cache/kit/3", "old:review plugin cache/old")
	finds(t, t.TempDir(), home, "", "kit:review plugin cache/kit/2", "old:review plugin cache/old")

	write(t, record, "{\n,")
	if found, problems := Find(root, home, ""); found != nil || len(problems) != 1 || !strings.HasPrefix(problems[0].Error(), record+":2:") {
		t.Error(found, problems)
	}
}

func TestPick(t *testing.T) {
	found := []Skill{{Name: "kit:review", Dir: "/review"}, {Name: "tdd", Dir: "/test-first"}}
	if got, err := Pick(found, []string{"TDD", "kit:review", "tdd"}); err != nil || !slices.Equal(got, []Skill{found[1], found[0]}) {
		t.Error(got, err)
	}
	for name, want := range map[string]string{"ttd": "did you mean tdd?", "review": "did you mean kit:review?", "test-first": "did you mean tdd?", "zzzzzz": "slipway skill list"} {
		if got, err := Pick(found, []string{name, "tdd"}); len(got) != 1 || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestSkillsAreInlineWhileTheyFit(t *testing.T) {
	root := t.TempDir()
	dir := root + "/.claude/skills/"
	write(t, dir+"a/SKILL.md", "---\ndescription: Long.\n---\n"+strings.Repeat("Many words.\n", 7000))
	write(t, dir+"b/SKILL.md", "---\ndescription: Short.\n---\nRun ${CLAUDE_SKILL_DIR}/go.sh first.")
	found, _ := Find(root, "", "")
	prompt := Brief{Skills: found}.Opening()
	holds(t, prompt, "Long.", "read its instructions in "+dir+"a/SKILL.md", "files are in "+dir+"a\n", "relative to "+dir+"b\n", "Run "+dir+"b/go.sh first.")
	lacks(t, prompt, "Many words", "description:", "Cut to fit")
}
