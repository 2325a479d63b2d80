//go:build !race

// Drawing happens on one goroutine, so the race detector would only make these sweeps ten times slower.

package tui

import (
	"slices"
	"testing"
)

func TestEveryScreenFitsEverySize(t *testing.T) {
	for _, s := range slices.Concat(scenes(), lifeScenes(), proofScenes()) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			u := s.play(t, 80, 24)
			for _, rows := range []int{1, 5, 15, 16, 17, 24, 29, 31, 32, 45, 70} {
				for _, cols := range []int{1, 39, 40, 59, 60, 61, 67, 79, 80, 81, 83, 90, 101, 119, 120, 121, 160, 251} {
					u.resizes(cols, rows)
					u.fits()
				}
			}
		})
	}
}

func TestAwkwardTitlesOnEveryScreen(t *testing.T) {
	for _, s := range slices.Concat(scenes(), lifeScenes(), proofScenes(), pageScenes()) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			before := s.before
			s.before = func(d *fakeDaemon) {
				if before != nil {
					before(d)
				}
				for id, c := range d.cards {
					c.Title += awkward + awkward
					d.cards[id] = c
				}
			}
			s.play(t, 200, 60).sweeps()
		})
	}
}
