//go:build !race

// Drawing happens on one goroutine, so the race detector would only make these sweeps ten times slower.

package tui

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"slipway/board"
	"slipway/internal/api"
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

func TestOneCardAndTenThousand(t *testing.T) {
	for _, n := range []int{1, 10_000} {
		var list []api.Card
		for id := range n {
			list = append(list, api.Card{ID: id + 1, Title: awkward, Column: board.Columns()[id%6], Since: noon})
		}
		u := sit(t, startDaemon(t, api.Project{}, list), 80, 24)
		for _, keys := range []string{"", "G", "v", "vw"} {
			u.types(keys)
			u.sweeps()
		}
	}
}

func TestNoStateRestsOnColourAlone(t *testing.T) {
	for _, s := range slices.Concat(scenes()[:1], lifeScenes(), proofScenes()) {
		u := s.play(t, 160, 45)
		// Every form of every state, by its words without their styles.
		styled := map[string]string{}
		for _, column := range board.Columns() {
			for _, c := range u.cards.In(column) {
				for _, form := range slices.Concat(append(u.cards.Marks(c), u.cards.Status(c, noon).Forms)...) {
					if other, seen := styled[ansi.Strip(form)]; seen && other != form {
						t.Errorf("only the style tells %q from %q", form, other)
					}
					styled[ansi.Strip(form)] = form
				}
			}
		}
		if len(u.dialogs) == 0 && !strings.Contains(u.text(), "▌") {
			t.Errorf("in %s, the selection has no mark:\n%s", s.name, u.text())
		}
	}
}
