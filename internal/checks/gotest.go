package checks

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
)

// lastPart is the line that a compound check prints as its last part begins.
const lastPart = `{"Action":"last part"}`

const (
	maxEventLine = 1 << 20
	// maxHeld is how much of a running test's output is kept, in case it fails.
	maxHeld = 64 << 10
)

// goEvents reads the events of `go test -json` out of a command's output, and
// passes on what plain `go test` would print. All other output goes through as it is.
type goEvents struct {
	out         io.Writer
	tests       Tests
	reachedLast bool

	// line is the start of one that may be an event, and inText says that the present one is not.
	line     []byte
	inText   bool
	packages map[string]*goPackage
}

// goPackage is one whose tests are running.
type goPackage struct {
	// running has the output of each test that has not ended.
	running map[string][]byte
	failed  bool
	// concluded says that the test binary got as far as its own last line.
	concluded bool
}

// goEvent is described by `go doc cmd/test2json` and `go help buildjson`.
type goEvent struct {
	Action, Package, ImportPath, Test, Output, FailedBuild string
}

func (g *goEvents) Write(b []byte) (int, error) {
	// text is where the output that is not yet passed on begins.
	text, at := 0, 0
	for line := range bytes.Lines(b) {
		whole := line[len(line)-1] == '\n'
		if len(g.line) == 0 && (g.inText || line[0] != '{') {
			// Before Go 1.24, a failed build is no event.
			if !g.inText && bytes.HasPrefix(line, []byte("FAIL\t")) && bytes.HasSuffix(line, []byte(" failed]\n")) {
				g.tests.hide("a package does not build")
			}
			g.inText, at = !whole, at+len(line)
			continue
		}
		_, _ = g.out.Write(b[text:at])
		at += len(line)
		text = at
		if g.line = append(g.line, line...); whole || len(g.line) > maxEventLine {
			g.endLine()
			g.inText = !whole
		}
	}
	_, _ = g.out.Write(b[text:])
	return len(b), nil
}

func (g *goEvents) endLine() {
	var event goEvent
	switch {
	case string(g.line) == lastPart+"\n":
		g.reachedLast = true
	case json.Unmarshal(g.line, &event) == nil && event.Action != "" && event.Package+event.ImportPath != "":
		g.take(event)
	default:
		_, _ = g.out.Write(g.line)
	}
	g.line = g.line[:0]
}

func (g *goEvents) take(e goEvent) {
	g.tests.begin()
	if e.Package == "" {
		g.print(e.Output)
		return
	}
	pkg := g.packages[e.Package]
	if pkg == nil {
		if pkg = (&goPackage{running: map[string][]byte{}}); g.packages == nil {
			g.packages = map[string]*goPackage{}
		}
		g.packages[e.Package] = pkg
	}
	switch status := Status(e.Action); {
	case e.Action == "run":
		pkg.running[e.Test] = nil
	case e.Action == "output":
		g.output(pkg, e)
	case status != Passed && status != Failed && status != Skipped:
	case e.Test == "":
		g.endPackage(e)
	default:
		said := string(pkg.running[e.Test])
		delete(pkg.running, e.Test)
		g.tests.note(e.Package+"."+e.Test, status, said)
		if status == Failed {
			pkg.failed = true
			g.print("--- FAIL: " + e.Test + "\n" + said)
		}
	}
}

func (g *goEvents) output(pkg *goPackage, e goEvent) {
	held, running := pkg.running[e.Test]
	switch framing := strings.TrimLeft(e.Output, " "); {
	case e.Test == "" && (e.Output == "FAIL\n" || e.Output == "PASS\n"):
		pkg.concluded = true
	case strings.HasPrefix(framing, "=== "), strings.HasPrefix(framing, "--- FAIL: "+e.Test+" ("):
	case !running:
		g.print(e.Output)
	case len(held) > maxHeld:
		// The start of a panic says most, and the end of a chatty test.
		pkg.running[e.Test] = slices.Concat(held[:maxHeld/4], []byte("\n[…]\n"), held[len(held)-maxHeld/4:], []byte(e.Output))
	default:
		pkg.running[e.Test] = append(held, e.Output...)
	}
}

func (g *goEvents) endPackage(e goEvent) {
	pkg := g.packages[e.Package]
	delete(g.packages, e.Package)
	for _, test := range slices.Sorted(maps.Keys(pkg.running)) {
		g.print("--- UNFINISHED: " + test + "\n" + string(pkg.running[test]))
	}
	switch {
	case Status(e.Action) != Failed:
	case e.FailedBuild != "":
		g.tests.hide(e.Package + " does not build")
	case !pkg.concluded || len(pkg.running) > 0:
		g.tests.hide("the tests of " + e.Package + " did not run to their end")
	case !pkg.failed:
		g.tests.hide(e.Package + " failed outside its tests")
	}
}

// end deals with what the end of the output cut short.
func (g *goEvents) end() {
	g.endLine()
	for _, name := range slices.Sorted(maps.Keys(g.packages)) {
		g.endPackage(goEvent{Action: string(Failed), Package: name})
	}
}

func (g *goEvents) print(text string) { _, _ = io.WriteString(g.out, text) }
