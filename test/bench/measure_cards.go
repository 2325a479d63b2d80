package main

import (
	"strings"
	"time"
)

// timeLaunch ends when the five cards at the top of Ideas are on the screen.
func (p *project) timeLaunch() time.Duration {
	// What the last board left the daemon to do is not this one's.
	time.Sleep(20 * time.Millisecond)
	t := p.open()
	defer t.close()
	var top []string
	for i := range 5 {
		top = append(top, title(p.cards-i))
	}
	return t.await(top...).Sub(t.started)
}

func launch(b *bench) result {
	return sample(50, projectWithIdeas(b, 10).timeLaunch).within(13)
}

func launchLarge(b *bench) result {
	times := sampleInTurn(30, projectWithIdeas(b, 10_000).timeLaunch, projectWithIdeas(b, 10).timeLaunch)
	return times[0].against(times[1], 2)
}

func idea(b *bench) result {
	p := projectWithIdeas(b, 1000)
	times := sample(50, func() time.Duration {
		p.cards++
		took, _ := p.open("idea", title(p.cards)).finish()
		return took
	})
	p.timeList()
	return times.within(33.8)
}

func list(b *bench) result {
	return sample(50, projectWithIdeas(b, 1000).timeList).within(24.5)
}

// timeList fails unless every card is listed.
func (p *project) timeList() time.Duration {
	took, printed := p.open("list").finish()
	if listed := strings.Count(printed, titlePrefix); listed != p.cards {
		p.b.Fatalf("slipway list printed %d of %d cards", listed, p.cards)
	}
	return took
}
