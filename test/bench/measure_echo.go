package main

import (
	"fmt"
	"time"
)

func quietEcho(b *bench) result {
	ours, theirs := echoTimes(b, 0)
	ratio := ours.p50() / theirs.p50()
	return result{withRatio(ours.spread(), ratio), theirs.spread(), ratio <= 1.5}
}

func floodedEcho(b *bench) result {
	ours, theirs := echoTimes(b, 4)
	p50, p99 := ours.p50()/theirs.p50(), ours.p99()/theirs.p99()
	return result{fmt.Sprintf("%s (%.2f×, %.2f×)", ours.spread(), p50, p99), theirs.spread(), p50 <= 0.2 && p99 <= 0.5}
}

func echoTimes(b *bench, floods int) (ours, theirs samples) {
	return onBothHosts(b, func(h host) samples {
		t := h.attach(h.start(agentCommand(b, "echo")))
		t.await(readyText)
		var flooding []int
		for range floods {
			pane := h.start(agentCommand(b, "flood"))
			awaitPane(b, h, pane, readyText)
			flooding = append(flooding, pane)
		}
		checkFloods := stillPrinting(b, h, flooding)
		typed := 0
		times := sample(500, func() time.Duration {
			t.rest(keyGap())
			typed++
			key := string(rune('a' + typed%26))
			echo := fmt.Sprintf(echoFormat, typed, key)
			return t.timeKey(key, echo, showing(echo))
		})
		checkFloods()
		return times
	})
}
