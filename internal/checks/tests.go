package checks

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// Status is how one test came out.
type Status string

const (
	Passed  Status = "pass"
	Failed  Status = "fail"
	Skipped Status = "skip"
)

// Tests is what a command reported test by test.
type Tests struct {
	// Status is by name. It is nil if the command gave no report.
	Status map[string]Status `json:"status"`
	// Hidden lists what kept tests from running or from being reported, such as a failed build.
	Hidden []string `json:"hidden,omitempty"`
	// Opaque says why the command may have failed for more than its tests.
	Opaque string `json:"opaque,omitempty"`
	// Complete says that the runner tells of whatever hides a test, as JUnit XML does not.
	Complete bool `json:"complete,omitempty"`
	// Messages has what each failing test said.
	Messages map[string]string `json:"-"`
}

// RunTests is Run for a check, and also reads the result of each test: from
// `go test`, which it asks for JSON and shows as text, and from the JUnit XML
// that the command writes, at the given globs or else in the usual places.
func RunTests(ctx context.Context, c Command, reports []string) (Result, error) {
	shape := shapeOf(c.Line)
	before := findReports(c.Dir, reports)
	events := &goEvents{}
	c.Line, c.events, c.Stdout = shape.line, events, nil
	result, err := Run(ctx, c)
	tests := events.tests
	tests.Complete = tests.Status != nil
	reported := tests.readReports(findReports(c.Dir, reports).since(before))
	switch {
	case shape.opaque != "":
		tests.Opaque = shape.opaque
	case shape.compound && !events.reachedLast:
		tests.Opaque = "a part of it failed, so the rest did not run"
	// Such a flag can also come from a variable, or from pytest's own settings.
	case tests.Complete && strings.Contains(c.Line+c.Env.Get("GOFLAGS"), "-failfast"), reported && strings.Contains(result.Output, "! stopping after "):
		tests.Opaque = stopsEarly
	case !shape.runner && (!reported || len(reports) == 0):
		tests.Opaque = "it may run more than tests, and wrote no report that `test_reports` names"
	}
	result.Tests = tests
	return result, err
}

func (t *Tests) begin() {
	if t.Status == nil {
		t.Status, t.Messages = map[string]Status{}, map[string]string{}
	}
}

// note records a result. Of a test that runs several times, any failure counts.
func (t *Tests) note(name string, status Status, message string) {
	// A suite in which everything fails must not fill the memory with saying so.
	const maxMessages, maxMessage = 500, 4 << 10
	t.begin()
	if t.Status[name] == Failed {
		return
	}
	t.Status[name] = status
	if status == Failed && len(t.Messages) < maxMessages {
		if len(message) > maxMessage {
			message = message[:maxMessage/2] + "\n[…]\n" + message[len(message)-maxMessage/2:]
		}
		t.Messages[name] = strings.Trim(plain(message), "\n")
	}
}

func (t *Tests) hide(why string) {
	if !slices.Contains(t.Hidden, why) {
		t.Hidden = append(t.Hidden, why)
	}
}

// Failures lists the failing tests, without those that fail through a subtest.
func (t Tests) Failures() []string {
	failing := map[string]bool{}
	for name, status := range t.Status {
		if status == Failed {
			failing[name] = true
		}
	}
	for _, name := range slices.Collect(maps.Keys(failing)) {
		for _, parent := range t.parents(name) {
			delete(failing, parent)
		}
	}
	return slices.Sorted(maps.Keys(failing))
}

// parents returns the tests that a subtest lies in. Only Go has those.
func (t Tests) parents(name string) (parents []string) {
	for i, c := range name {
		if t.Complete && c == '/' && t.Status[name[:i]] != "" {
			parents = append(parents, name[:i])
		}
	}
	return parents
}

// Explain returns what some failing tests said, each under its name.
func (t Tests) Explain(names []string) string {
	var text excerpt
	for _, name := range names {
		_, _ = text.Write([]byte(strings.TrimSpace("FAIL "+name+"\n"+t.Messages[name]) + "\n"))
	}
	return text.String()
}
