package scripted

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// The program as a whole is tested beside the real agent, in test/claudecode.

func TestBadScripts(t *testing.T) {
	for script, want := range map[string]string{
		"[[rule]]\nwen = 'x'":                                        "line 2: unknown key rule.wen",
		"[[rule]]\nsteps = [":                                        "line 2",
		"[[rule]]\nsteps = [{ pause = 'soon' }]":                     "soon",
		"[[rule]]\nsteps = [{ say = 'a' }, {}]":                      "rule 1, step 2: give exactly one",
		"[[rule]]\nsteps = [{ say = 'a', finish = 'b' }]":            "rule 1, step 1: give exactly one",
		"\ufeff[[rule]]\r\nsteps = [{ say = 'a', text='b' }]":        "text only goes with write",
		"[[rule]]\nsteps = [{ say = 'a', report = { plan = 'b' } }]": "report only goes with finish",
		"[[rule]]\nsteps = [{ question = 'a', options = ['b'] }]":    "two to four options",
	} {
		if _, err := Parse([]byte(script)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want an error with %q", script, err, want)
		}
	}
}

func TestPlayer(t *testing.T) {
	p := Player{Script: Script{Rules: []Rule{
		{When: "again", Earlier: "again", Steps: []Step{{Say: "twice"}}},
		{When: "again", Steps: []Step{{Say: "once, on {card} {title}"}}},
		{When: "# Card", Steps: []Step{{Say: "dropped"}}},
		{When: "echo", Steps: []Step{{Run: "echo {message}"}, {Say: "{message}"}}},
	}}}
	p.Begin("Hello.\r\n# Card 12: A: b\r\n")
	p.Begin("again")
	p.Interject("again")
	p.Interject("echo {card}")
	want := []Step{{Run: "echo {message}"}, {Say: "echo {card}"}, {Say: "twice"}, {Say: "once, on 12 A: b"}}
	if !reflect.DeepEqual(p.steps, want) {
		t.Errorf("got %+v, want %+v", p.steps, want)
	}
}

func TestRulesByStageTitleAndPlace(t *testing.T) {
	p := Player{Script: Script{Rules: []Rule{
		{Title: "A", Steps: []Step{{Say: "another card"}}},
		{Stage: "plan", Nth: 2, Title: "A b", Steps: []Step{{Say: "second: {reply}"}}},
		{Nth: 1, Steps: []Step{{Say: "first"}}},
		{Steps: []Step{{Say: "{reply}"}}},
	}}}
	for _, turn := range [][2]string{
		{"# Card 1: A b\n\n## Stage: plan\n", "first"},
		{"The user asks for changes:\n\nShorter.\n\nWhen you are done, report.", "second: Shorter."},
		{"Typed.", "Typed."},
		{"## Stage: build", "first"},
		{"The user answers", "The user answers"},
	} {
		p.Begin(turn[0])
		if step, _ := p.Next(); step.Say != turn[1] {
			t.Errorf("%q gave %q, want %q", turn[0], step.Say, turn[1])
		}
	}
}

func TestAllowRules(t *testing.T) {
	for rule, want := range map[string]bool{
		"Bash": true, "Bash(make test)": true, "Bash(make *)": true, "Bash(make test:*)": true,
		"Bash(make)": false, "Bash(mak *)": false, "Read": false,
	} {
		if covers(rule, "make test") != want {
			t.Errorf("%s: want %t", rule, want)
		}
	}
}

func TestConversationSurvivesHalfALine(t *testing.T) {
	dir := t.TempDir()
	c, _, err := openConversation(dir, "")
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(c.path, []byte(`{"Kind":"message","Te`), 0o600); err != nil {
		t.Fatal(err)
	}
	want := entry{messageEntry, "two\nlines"}
	if err := c.keep(want); err != nil {
		t.Fatal(err)
	}
	if _, got, err := openConversation(dir, c.id); !slices.Equal(got, []entry{want}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEditing(t *testing.T) {
	var in input
	in.insert("one twö three ")
	for _, key := range []uv.KeyPressEvent{
		{Code: 'w', Mod: uv.ModCtrl}, {Code: uv.KeyLeft}, {Code: uv.KeyBackspace}, {Code: 'o', Text: "O"},
		{Code: uv.KeyHome}, {Code: uv.KeyBackspace}, {Code: uv.KeyDelete}, {Code: uv.KeyEnd}, {Code: uv.KeyDelete},
		{Code: uv.KeyEnter, Mod: uv.ModShift}, {Code: uv.KeyUp},
	} {
		in.edit(key)
	}
	if got := string(in.text); got != "ne twO \n" {
		t.Errorf("got %q", got)
	}
}

func TestViewFitsAnyScreen(t *testing.T) {
	text := strings.Repeat("日本語 and averyveryverylongword\x1b[2J\t", 12)
	var v view
	for _, kind := range []entryKind{messageEntry, speechEntry, toolEntry, outputEntry, failureEntry} {
		v.entries = append(v.entries, entry{kind, text})
	}
	v.input.insert(text)
	for width := 10; width < 90; width += 7 {
		for _, height := range []int{1, 5, 24, 500} {
			rows, y, x := v.rows(width, height)
			if len(rows) > height || y >= len(rows) || x >= width {
				t.Errorf("%dx%d: %d rows, cursor at %d,%d", width, height, len(rows), x, y)
			}
			for _, row := range rows {
				if ansi.StringWidth(row) > width || strings.Contains(row, "\x1b[2J") {
					t.Errorf("%dx%d: row %q", width, height, row)
				}
			}
		}
	}
}
