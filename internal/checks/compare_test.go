package checks

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"slipway/internal/proc"
)

// testsIn runs a check in a new folder with the given files.
func testsIn(t *testing.T, files map[string]string, line string, reports ...string) Result {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	env := proc.Env{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}
	if files["go.mod"] != "" {
		cache, err := exec.Command("go", "env", "GOCACHE").Output()
		if err != nil {
			t.Fatal(err)
		}
		env = env.With("GOCACHE="+strings.TrimSpace(string(cache)), "GOPROXY=off", "GOFLAGS=-vet=off")
	}
	result, err := RunTests(t.Context(), Command{Line: line, Dir: dir, Env: env}, reports)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestRealGoTest(t *testing.T) {
	files := map[string]string{"go.mod": "module m\n"}
	for name, body := range map[string]string{
		"plain": `func TestA(t *testing.T) { t.Run("x", func(t *testing.T) { t.Error("wrong sum") }); t.Run("y", func(t *testing.T) { t.Skip() }) }
			func TestLiar(t *testing.T) { os.Stdout.WriteString("--- FAIL: TestGhost (0.00s)\nFAIL\n{\"Action\":\"fail\",\"Package\":\"m\",\"Test\":\"TestGhost\"}\nchatter\n") }`,
		"panics":  `func TestA(t *testing.T) { os.Stdout.WriteString("FAIL\n"); panic("boom") }; func TestNever(t *testing.T) {}`,
		"exits":   `func TestA(t *testing.T) { t.Fail() }; func TestB(t *testing.T) { os.Exit(1) }`,
		"outside": `func TestMain(m *testing.M) { m.Run(); os.Exit(1) }; func TestA(t *testing.T) {}`,
		"broken":  `func TestA(t *testing.T) { nowhere(os.Args) }`,
	} {
		files[name+"/a_test.go"] = "package p\nimport (\"os\"; \"testing\")\n" + body
	}
	got := testsIn(t, files, "true && go test -C . ./...")
	if want := []string{"m/exits.TestA", "m/panics.TestA", "m/plain.TestA/x"}; !slices.Equal(got.Tests.Failures(), want) {
		t.Errorf("failures = %q\n%s", got.Tests.Failures(), got.Output)
	}
	hidden := []string{"m/broken does not build", "m/outside failed outside its tests", "the tests of m/exits did not run to their end", "the tests of m/panics did not run to their end"}
	if slices.Sort(got.Tests.Hidden); !slices.Equal(got.Tests.Hidden, hidden) || got.Tests.Opaque != "" {
		t.Errorf("hidden = %q, opaque = %q", got.Tests.Hidden, got.Tests.Opaque)
	}
	if got.Tests.Status["m/plain.TestA/y"] != Skipped || got.Tests.Status["m/plain.TestLiar"] != Passed {
		t.Errorf("status = %v", got.Tests.Status)
	}
	for text, shown := range map[string]bool{"wrong sum": true, "panic: boom": true, "undefined: nowhere": true, "FAIL\tm/plain": true, "chatter": false, "Action": false} {
		if strings.Contains(got.Output, text) != shown {
			t.Errorf("%q shown is not %v:\n%s", text, shown, got.Output)
		}
	}
}

func TestEventsSplitAnywhere(t *testing.T) {
	const stream = "50%\r100% {\"Action\":\"run\"}\n{\"mine\":1}\n" + `{"Action":"run","Package":"p","Test":"T"}
{"Action":"output","Package":"p","Test":"T","Output":"why\n"}
{"Action":"fail","Package":"p","Test":"T"}
{cut`
	for size := 1; size <= len(stream); size++ {
		var out strings.Builder
		events := goEvents{out: &out}
		for piece := range slices.Chunk([]byte(stream), size) {
			_, _ = events.Write(piece)
		}
		events.end()
		if out.String() != "50%\r100% {\"Action\":\"run\"}\n{\"mine\":1}\n--- FAIL: T\nwhy\n{cut" || events.tests.Messages["p.T"] != "why" || len(events.tests.Hidden) != 1 {
			t.Fatalf("in pieces of %d: %q, %+v", size, out.String(), events.tests)
		}
	}
}

func TestShapes(t *testing.T) {
	mark := `printf '\n%s\n' '` + lastPart + `' && `
	for _, c := range []struct {
		line, runs string
		comparable bool
	}{
		{"go test ./...", "go test -json ./...", true},
		{"env A=1 /opt/go/bin/go test 2>&1", "env A=1 /opt/go/bin/go test -json 2>&1", true},
		{"go test -C 'a b' $(go list ./...)", "go test -C 'a b' -json $(go list ./...)", true},
		{"cd é && A=1 go test # all", "cd é && " + mark + "A=1 go test -json # all", true},
		{"go test ./a\ngo test ./b", "go test -json ./a\n" + mark + "go test -json ./b", true},
		{"go test && lint", "go test -json && " + mark + "lint", false},
		{"go test -failfast", "go test -json -failfast", false},
		{"uv run python -m pytest", "", true},
		{"go test > log", "", true},
		{"pytest -x", "", false},
		{"go test | tee log", "", false},
		{"go test || exit 1", "", false},
		{"! go test", "", false},
		{"echo go test", "", false},
		{"make pytest", "", false},
		{"go test 'open", "", false},
	} {
		got := shapeOf(c.line)
		if c.runs == "" {
			c.runs = c.line
		}
		if got.line != c.runs || (got.runner && got.opaque == "") != c.comparable {
			t.Errorf("%q: %+v", c.line, got)
		}
	}
}

func TestJUnit(t *testing.T) {
	const failing = `<testcase classname="c" name="a"><failure message="no">trace</failure></testcase>`
	suite := func(inside string) string {
		return `<testsuites><testsuite name="s">` + inside + `</testsuite></testsuites>`
	}
	for name, c := range map[string]struct{ report, failures, doubt string }{
		"plain":         {suite(failing + `<testcase name="b"/>`), "c.a", ""},
		"as saved":      {"\ufeff<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\r\n" + suite(failing+"<system-out>\x1b[31m&#27;&#x1B;\xe9</system-out>"), "c.a", ""},
		"one name":      {suite(failing + failing), "c.a,c.a #2", ""},
		"cut short":     {suite(failing)[:100], "", "cannot be read"},
		"empty":         {"", "", "cannot be read"},
		"not JUnit":     {"<coverage/>", "", "no failing test"},
		"not collected": {suite(`<testcase classname="" name="t.x"><error message="collection failure"/></testcase>`), "s.t.x", "could not be loaded"},
		"counted":       {`<testsuite failures="1" errors="1">` + failing + `</testsuite>`, "c.a", "no test's"},
	} {
		got := testsIn(t, map[string]string{"draft": c.report, "pytest": "cp draft junit.xml; exit 1"}, "./pytest")
		if doubt := got.Incomparable(); strings.Join(got.Tests.Failures(), ",") != c.failures || !strings.Contains(doubt, c.doubt) || (doubt == "") != (c.doubt == "") {
			t.Errorf("%s: %q, %q", name, got.Tests.Failures(), doubt)
		}
	}
	files := map[string]string{"junit.xml": suite(failing)}
	if got := testsIn(t, files, "false", "*.xml"); got.Tests.Status != nil {
		t.Errorf("a stale report was read: %v", got.Tests.Status)
	}
	files["pytest"] = "cp junit.xml new.xml; echo '!!! stopping after 1 failures !!!'; false"
	if got := testsIn(t, files, "./pytest"); got.Incomparable() != stopsEarly {
		t.Errorf("a run that stopped early is compared: %q", got.Incomparable())
	}
	const wrapper = "cp junit.xml new.xml; false"
	if got := testsIn(t, files, wrapper); !strings.Contains(got.Incomparable(), "test_reports") {
		t.Errorf("an unknown command is taken for a test runner: %q", got.Incomparable())
	}
	if got := testsIn(t, files, wrapper, "new.xml"); got.Incomparable() != "" {
		t.Errorf("the user's word is not taken: %q", got.Incomparable())
	}
}

// ran is a result of tests such as "a:fail b:pass".
func ran(exit int, tests string, hidden ...string) Result {
	r := Result{ExitCode: exit, Tests: Tests{Complete: true, Hidden: hidden}}
	for test := range strings.FieldsSeq(tests) {
		name, status, _ := strings.Cut(test, ":")
		r.Tests.note(name, Status(status), "")
	}
	return r
}

func TestCompare(t *testing.T) {
	junit := ran(1, "a:fail")
	junit.Tests.Complete = false
	for name, c := range map[string]struct {
		here, base Result
		want       string
		red        bool
	}{
		"old":                {ran(1, "a:fail b:pass"), ran(1, "a:fail b:fail"), "{[] [a] [] [] }", false},
		"new":                {ran(1, "a:fail b:fail"), ran(1, "a:fail b:skip"), "{[b] [a] [] [] }", true},
		"new subtest":        {ran(1, "a:fail a/x:fail a/y:fail"), ran(1, "a:fail a/x:fail a/y:pass"), "{[a/y] [a/x] [] [] }", true},
		"the parent itself":  {ran(1, "a:fail"), ran(1, "a:fail a/x:fail"), "{[a] [] [] [] }", true},
		"hidden on both":     {ran(1, "a:fail", "panic"), ran(1, "a:fail b:pass", "panic"), "{[] [a] [] [] panic}", false},
		"hidden here":        {ran(1, "a:fail", "no build"), ran(1, "a:fail"), "{[] [a] [] [] no build}", true},
		"hidden at the base": {ran(1, "a:fail"), ran(1, "b:skip", "no build"), "{[a] [] [] [] }", false},
		"no failing test":    {ran(1, "a:pass"), ran(1, "a:pass"), "{[] [] [] [] it reported no failing test}", false},
		"no tests":           {ran(1, ""), ran(0, ""), "{[] [] [] [] it reported no failing test}", true},
		"another status":     {ran(3, "a:fail"), ran(1, "a:fail"), "{[] [a] [] [] at the base it exits with status 1}", false},
		"lost":               {ran(0, "b:skip c:skip"), ran(1, "a:fail a/x:fail b:pass c:skip"), "{[] [] [a] [b] }", false},
		"lost from a report": {junit, ran(1, "a:fail b:pass"), "{[] [a] [b] [] its report lacks b, which the base runs}", false},
	} {
		if got, red := fmt.Sprint(Compare(c.here, c.base, false)), Red(c.here, c.base); got != c.want || red != c.red {
			t.Errorf("%s: %s, red %v", name, got, red)
		}
	}
}

func TestCache(t *testing.T) {
	cache, key := Cache(t.TempDir()), Key{Commit: "c", Line: "go test"}
	put := func(key Key, r Result) {
		if err := cache.Put(key, r); err != nil {
			t.Fatal(err)
		}
	}
	for _, unsure := range []Result{{ExitCode: 127}, {ExitCode: 75}, {ExitCode: 137}, {ExitCode: 143, TimedOut: true}} {
		put(key, unsure)
		if _, ok := cache.Get(key); ok {
			t.Errorf("%+v was kept", unsure)
		}
	}
	put(key, ran(1, "a:fail"))
	if got, ok := cache.Get(key); !ok || got.ExitCode != 1 || !slices.Equal(got.Tests.Failures(), []string{"a"}) {
		t.Errorf("got %+v", got)
	}
	if err := os.Chtimes(cache.file(key), time.Time{}, time.Now().Add(-2*failureLife)); err != nil {
		t.Fatal(err)
	}
	if _, ok := cache.Get(key); ok {
		t.Error("a failure of long ago still excuses a test")
	}
	for i := range maxCached {
		put(Key{Commit: fmt.Sprint(i)}, Result{})
	}
	if entries, _ := os.ReadDir(string(cache)); len(entries) != maxCached {
		t.Errorf("%d results are kept", len(entries))
	}
}

func TestInputAndStandardOutput(t *testing.T) {
	var stdout strings.Builder
	unread := append([]byte("first\n"), make([]byte, 1<<20)...)
	got, err := Run(t.Context(), Command{Line: "read line; echo $line; echo aside >&2", Input: unread, Stdout: &stdout})
	if err != nil || stdout.String() != "first\n" || !strings.Contains(got.Output, "aside") || !strings.Contains(got.Output, "first") {
		t.Errorf("%q, %+v, %v", stdout.String(), got, err)
	}
}
