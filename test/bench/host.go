package main

import (
	"strings"
	"time"
)

// host keeps programs in panes. Slipway and tmux are measured through it, so
// that both get the same method.
type host interface {
	// pid is that of the daemon or server, once a program has been started.
	pid() int
	start(command []string) (pane int)
	attach(pane int) *terminal
	// text is a pane's screen, and history the number of lines above it.
	text(pane int) string
	history(pane int) int
}

// onBothHosts measures Slipway and then tmux. Only one is running at a time.
func onBothHosts[T any](b *bench, measure func(host) T) (ours, theirs T) {
	b.must(b.try(func() { ours = measure(newProject(b)) }))
	b.must(b.try(func() { theirs = measure(newTmux(b)) }))
	return ours, theirs
}

// awaitPane polls, since tmux has no other way. Nothing is timed by it.
func awaitPane(b *bench, h host, pane int, text string) {
	for began := time.Now(); !strings.Contains(h.text(pane), text); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > patience {
			b.Fatalf("pane %d never showed %q:\n%s", pane, text, h.text(pane))
		}
	}
}

// stillPrinting notes what panes show, and returns a check that all have moved on.
func stillPrinting(b *bench, h host, panes []int) (check func()) {
	var before []string
	for _, pane := range panes {
		before = append(before, h.text(pane))
	}
	return func() {
		for i, pane := range panes {
			if h.text(pane) == before[i] {
				b.Fatalf("pane %d stood still:\n%s", pane, before[i])
			}
		}
	}
}
