package main

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
)

// window is how long output and CPU are watched.
const window = 8 * time.Second

// busyBoard is an open board with ten agents, and the first in the panel.
type busyBoard struct {
	*terminal
	project *project
	cards   []int
}

func openBusyBoard(b *bench, kind, firstWords string) busyBoard {
	bb := busyBoard{project: newProject(b)}
	for range 10 {
		card := bb.project.start(agentCommand(b, kind))
		awaitPane(b, bb.project, card, firstWords)
		bb.cards = append(bb.cards, card)
	}
	bb.terminal = bb.project.open()
	bb.until("the first card selected", selected(bb.cards[0]))
	bb.await(firstWords)
	// Two seconds after a board opens, the daemon reads the worktrees once.
	bb.rest(3 * time.Second)
	return bb
}

// withChattyBoard checks that all the agents went on printing during a measurement.
func withChattyBoard(b *bench, measure func(busyBoard)) {
	bb := openBusyBoard(b, "chatty", "wrote at")
	check := stillPrinting(b, bb.project, bb.cards)
	measure(bb)
	check()
}

func chatOf(card int) string { return fmt.Sprintf(chatFormat, strconv.Itoa(card)) }

// follow returns how late each line reached the panel, for a window's worth of
// lines. Lines that come together each count from their own writing.
func (bb busyBoard) follow() (delays samples) {
	stamps := regexp.MustCompile(chatOf(bb.cards[0]) + `(\d+) `)
	last := time.Now().UnixNano()
	bb.until("a window of the agent's lines", func(screen string) bool {
		for _, match := range stamps.FindAllStringSubmatch(screen, -1) {
			if written, _ := strconv.ParseInt(match[1], 10, 64); written > last {
				last = written
				delays = append(delays, milliseconds(bb.shown.Sub(time.Unix(0, written))))
			}
		}
		return len(delays) >= int(window/chatInterval)
	})
	return delays
}

// cpuDuring returns the shares of a core, in percent.
func (bb busyBoard) cpuDuring(work func()) (board, daemon float64) {
	boardPID, daemonPID := bb.cmd.Process.Pid, bb.project.pid()
	bb.rest(time.Second / 4)
	began, boardBefore, daemonBefore := time.Now(), cpuTime(bb.b, boardPID), cpuTime(bb.b, daemonPID)
	work()
	percent := time.Since(began).Seconds() / 100
	return (cpuTime(bb.b, boardPID) - boardBefore).Seconds() / percent, (cpuTime(bb.b, daemonPID) - daemonBefore).Seconds() / percent
}

func inParts(board, daemon float64, unit string) string {
	return fmt.Sprintf("%s%s (board %s, daemon %s)", figure(board+daemon), unit, figure(board), figure(daemon))
}

func keyToRepaint(b *bench) (r result) {
	withChattyBoard(b, func(bb busyBoard) {
		at := 0
		times := sample(500, func() time.Duration {
			bb.rest(keyGap())
			key := []string{"j", "k"}[at]
			at = 1 - at
			took := bb.timeKey(key, title(bb.cards[at])+" selected", selected(bb.cards[at]))
			bb.await(chatOf(bb.cards[at]))
			return took
		})
		r = result{ours: times.spread(), met: times.p50() <= 4.3 && times.p99() <= 7.3}
	})
	return r
}

func outputToPanel(b *bench) (r result) {
	withChattyBoard(b, func(bb busyBoard) {
		delays := bb.follow()
		r = result{ours: delays.spread(), met: delays.p50() <= 17}
	})
	return r
}

func chattyCPU(b *bench) (r result) {
	withChattyBoard(b, func(bb busyBoard) {
		board, daemon := bb.cpuDuring(func() { bb.follow() })
		r = result{ours: inParts(board, daemon, "%"), met: board+daemon <= 2.85}
	})
	return r
}

func idleCPU(b *bench) result {
	bb := openBusyBoard(b, "idle", readyText)
	board, daemon := bb.cpuDuring(func() { bb.rest(window) })
	for _, card := range bb.cards {
		if c := bb.project.Show(card); c.Doing == "" {
			b.Fatalf("the agent of #%d ended: %s", card, c.Note)
		}
	}
	return result{ours: inParts(board, daemon, "%"), met: board+daemon < 0.1}
}

func boardMemory(b *bench) (r result) {
	withChattyBoard(b, func(bb busyBoard) {
		daemonPID := bb.project.pid()
		bb.follow()
		board, daemon := pss(b, bb.cmd.Process.Pid), pss(b, daemonPID)
		r = result{ours: inParts(board, daemon, " MB"), met: board+daemon <= 21}
	})
	return r
}
