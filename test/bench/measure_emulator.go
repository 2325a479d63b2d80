package main

import (
	"time"

	"slipway/test/rig"
)

// player is an agent that prints a payload when it is told to, in a pane that
// nobody watches.
type player struct {
	pane          int
	before, after *rig.Gate
}

func startPlayer(b *bench, h host, kind string) player {
	gates := &rig.World{T: b, Dir: b.TempDir()}
	p := player{before: gates.Gate("before"), after: gates.Gate("after")}
	p.pane = h.start(agentCommand(b, "play", kind, p.before.Path, p.after.Path))
	awaitPane(b, h, p.pane, readyText)
	p.before.Reached()
	return p
}

func (p player) play() {
	p.before.Open()
	p.after.Open()
}

func emulator(kind string, least float64) func(*bench) result {
	return func(b *bench) result {
		megabytes := float64(len(payload(kind))) / 1e6
		ours, theirs := onBothHosts(b, func(h host) float64 {
			p := startPlayer(b, h, kind)
			pid := h.pid()
			spent := sample(3, func() time.Duration {
				before := cpuTime(b, pid)
				p.play()
				return cpuTime(b, pid) - before
			})
			awaitPane(b, h, p.pane, playedText)
			return megabytes / (spent.p50() / 1000)
		})
		return result{withRatio(figure(ours), ours/theirs), figure(theirs), ours/theirs >= least}
	}
}

// scrollback fills several panes, since one is lost in the steps by which a heap grows.
func scrollback(b *bench) result {
	ours, theirs := onBothHosts(b, func(h host) float64 {
		players := make([]player, 10)
		for i := range players {
			players[i] = startPlayer(b, h, "scrollback")
		}
		pid := h.pid()
		before := pss(b, pid)
		for _, p := range players {
			p.play()
		}
		grown := pss(b, pid) - before
		for _, p := range players {
			if kept := h.history(p.pane); kept < scrollbackLines {
				b.Fatalf("pane %d kept only %d lines", p.pane, kept)
			}
		}
		return grown / float64(len(players))
	})
	return result{withRatio(figure(ours)+" MB", ours/theirs), figure(theirs) + " MB", ours/theirs <= 0.5}
}
