// Package proc is how Slipway deals with other processes: the environment they
// get, telling one from another, and ending all that a run started.
package proc

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Env is an environment as "NAME=value" pairs. No method changes its receiver,
// and none returns nil, which os/exec would take for this process's own.
type Env []string

// Get returns a variable's value, or "". The last of several wins, as in os/exec.
func (e Env) Get(name string) string {
	for _, pair := range slices.Backward(e) {
		if n, value, _ := strings.Cut(pair, "="); n == name {
			return value
		}
	}
	return ""
}

// With returns a copy in which the "NAME=value" pairs are set.
func (e Env) With(pairs ...string) Env {
	out := e.Without()
	for _, pair := range pairs {
		out = append(slices.DeleteFunc(out, func(old string) bool { return nameOf(old) == nameOf(pair) }), pair)
	}
	return out
}

// Without returns a copy that lacks the named variables.
func (e Env) Without(names ...string) Env {
	return e.keep(func(name string) bool { return !slices.Contains(names, name) })
}

func (e Env) keep(wanted func(name string) bool) Env {
	out := make(Env, 0, len(e))
	for _, pair := range e {
		if wanted(nameOf(pair)) {
			out = append(out, pair)
		}
	}
	return out
}

func nameOf(pair string) string {
	name, _, _ := strings.Cut(pair, "=")
	return name
}

// LookPath finds a program on this environment's PATH; a name with a slash is
// only checked. Relative entries of PATH are passed over, since they would let
// a repository stand in for any program.
func (e Env) LookPath(name string) (string, error) {
	if strings.Contains(name, "/") {
		return exec.LookPath(name)
	}
	for _, dir := range filepath.SplitList(e.Get("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%q: %w", name, exec.ErrNotFound)
}
