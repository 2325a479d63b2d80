package checks

import (
	"fmt"
	"maps"
	"slices"
	"syscall"
)

// Missing reports whether the shell could not find or execute a program.
func (r Result) Missing() bool { return r.ExitCode == 126 || r.ExitCode == 127 }

// Passing reports whether the command asked to be tried later, or was ended from
// outside. A crash, such as SIGSEGV or SIGABRT, is the program's own failure.
func (r Result) Passing() bool {
	const tempFail = 75 // sysexits.h
	outside := []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGKILL, syscall.SIGTERM}
	return !r.TimedOut && (r.ExitCode == tempFail || slices.Contains(outside, syscall.Signal(r.ExitCode-128)))
}

// Incomparable says why the failure of a command cannot be put down to its
// failing tests alone, or is empty if it can.
func (r Result) Incomparable() string {
	switch t := r.Tests; {
	case r.TimedOut:
		return "it timed out"
	case len(t.Hidden) > 0:
		return t.Hidden[0]
	case len(t.Failures()) == 0:
		return "it reported no failing test"
	default:
		return t.Opaque
	}
}

// Comparison sets a command's tests beside its tests at the base.
type Comparison struct {
	// New and Old are the failing tests, by whether they fail at the base too.
	New, Old []string
	// Removed and Skipped ran at the base, and did not here.
	Removed, Skipped []string
	// Doubt says why a failing command blocks, even with no New failure.
	Doubt string
}

// Compare sets a result beside the base's. edited says that the change takes
// lines out of test files, which accounts for tests that are gone.
func Compare(here, base Result, edited bool) Comparison {
	var c Comparison
	old := base.Tests.Failures()
	for _, name := range here.Tests.Failures() {
		if _, found := slices.BinarySearch(old, name); found {
			c.Old = append(c.Old, name)
		} else {
			c.New = append(c.New, name)
		}
	}
	if here.ExitCode != 0 {
		if c.Doubt = here.Incomparable(); c.Doubt != "" {
			return c
		}
	}
	c.Removed, c.Skipped = noLongerRun(here.Tests, base.Tests)
	switch {
	case here.ExitCode == 0 || len(c.New) > 0:
	case here.ExitCode > base.ExitCode:
		c.Doubt = fmt.Sprintf("at the base it exits with status %d", base.ExitCode)
	case len(c.Removed) > 0 && !here.Tests.Complete && !edited:
		c.Doubt = fmt.Sprintf("its report lacks %s, which the base runs", c.Removed[0])
	}
	return c
}

func noLongerRun(here, base Tests) (removed, skipped []string) {
	isLost := func(name string) bool {
		return base.Status[name] != Skipped && (here.Status[name] == "" || here.Status[name] == Skipped)
	}
	// A test that fails may stop short of its subtests.
	accountsFor := func(parent string) bool { return isLost(parent) || here.Status[parent] == Failed }
	for _, name := range slices.Sorted(maps.Keys(base.Status)) {
		switch {
		case !isLost(name) || slices.ContainsFunc(base.parents(name), accountsFor):
		case here.Status[name] == Skipped:
			skipped = append(skipped, name)
		default:
			removed = append(removed, name)
		}
	}
	return removed, skipped
}

// Red reports whether a command has a failure that it does not have at the base.
// Tests that do not build yet are one.
func Red(here, base Result) bool {
	newlyHidden := slices.ContainsFunc(here.Tests.Hidden, func(why string) bool { return !slices.Contains(base.Tests.Hidden, why) })
	switch {
	case here.ExitCode == 0:
		return false
	case base.ExitCode == 0:
		return true
	case base.Tests.Status == nil || base.TimedOut:
		return false
	}
	// A failure that the base hides may well be the base's own.
	return newlyHidden || slices.ContainsFunc(Compare(here, base, true).New, func(name string) bool {
		return len(base.Tests.Hidden) == 0 || base.Tests.Status[name] == Passed
	})
}
