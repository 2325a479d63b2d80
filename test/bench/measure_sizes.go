package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// atSize times each screen and command with that many cards and idle agents. It
// returns the slowest of each, and prints them all to standard error.
func atSize(cards, agents int) func(*bench) result {
	return func(b *bench) result {
		p := projectWithIdeas(b, cards)
		for range agents {
			awaitPane(b, p, p.start(agentCommand(b, "idle")), readyText)
		}
		screen, screenTime := slowest(p.screenTimes())
		command, commandTime := slowest(p.commandTimes())
		return result{
			ours: fmt.Sprintf("%s ms for `%s`, %s ms for `%s`", figure(screenTime), screen, figure(commandTime), command),
			met:  max(screenTime, commandTime) <= 100,
		}
	}
}

type timing struct {
	name  string
	times samples
}

func slowest(timings []timing) (name string, most float64) {
	for _, t := range timings {
		fmt.Fprintf(os.Stderr, "%-20s %s\n", t.name, t.times.median())
		if t.times.p50() > most {
			name, most = t.name, t.times.p50()
		}
	}
	return name, most
}

func (p *project) screenTimes() (timings []timing) {
	t := p.open()
	defer t.close()
	t.await(readyText)
	for _, s := range []struct{ name, keys, shows, back string }{
		{"v", "v", "Column", "v"}, {"/", "/00001", "00001  ", "\x1b"}, {":", ":", "Commands for", "\x1b"}, {",", ",", "max_running", "\x1b"},
		{"L", "L", "Lessons", "\x1b"}, {"T", "T", "Trash", "\x1b"}, {"?", "?", "Keys", "\x1b"}, {"N", "N", "New card", "\x1b"},
		{"w", "w", readyText, "\x1b"}, {"b", "b", readyText, "\x1b"}, {"d", "d", "No changes", "\x1b"}, {"A", "A", "attached", "\x1d"},
	} {
		timings = append(timings, timing{s.name, sample(5, func() time.Duration {
			t.rest(150 * time.Millisecond)
			defer t.press(s.back)
			before := t.screen.Text()
			return t.timeKey(s.keys, "the screen "+s.name, func(screen string) bool { return screen != before && strings.Contains(screen, s.shows) })
		})})
	}
	return timings
}

func (p *project) commandTimes() (timings []timing) {
	running := strconv.Itoa(p.cards)
	for _, args := range [][]string{
		{"list"}, {"list", "--json"}, {"status"}, {"show", running}, {"screen", running}, {"diff", running}, {"idea", "More"},
		{"edit", "1", "--title", "Other"}, {"move", "1", "ideas", "--top"}, {"config"}, {"lesson", "list"}, {"trash"},
	} {
		timings = append(timings, timing{strings.Join(args[:min(len(args), 2)], " "), sample(5, func() time.Duration {
			began := time.Now()
			p.Run(args...)
			return time.Since(began)
		})})
	}
	return timings
}
