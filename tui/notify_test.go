package tui

import (
	"errors"
	"testing"
	"time"

	"slipway/board"
	"slipway/internal/api"
)

// hears changes a card, and waits for the board to know.
func (u *user) hears(id int, f func(*api.Card)) {
	u.Helper()
	revision := u.daemon.edit(id, f).Revision
	u.until("the change", func() bool { return u.cards.Get(id).Revision == revision })
}

func (u *user) rang(times int) {
	u.Helper()
	if got := u.View().Bells; got != times {
		u.Fatalf("the bell has rung %d times, want %d", got, times)
	}
}

func becomesReady(c *api.Card) { c.Column, c.Waiting = board.HumanReview, board.ReasonReady }

func TestANewNeedRingsOnce(t *testing.T) {
	u := atShop(t)
	u.hears(7, func(c *api.Card) { c.Activity = "Read a.go" })
	u.rang(0)
	u.hears(7, becomesReady)
	u.rang(1)
	if title := u.View().Title; title != "(6) shop · slipway" {
		t.Errorf("the title is %q", title)
	}
	u.hears(8, becomesReady)
	u.rang(1)

	u.waits(burst)
	u.hears(7, func(c *api.Card) { c.Added = 9 })
	u.hears(10, func(c *api.Card) { c.Held = "" })
	u.rang(1)
	u.hears(6, func(c *api.Card) { c.Note = "And which rounding?" })
	u.rang(2)
}

func TestNoAlertWhenOffOrAttached(t *testing.T) {
	u := atShop(t, func(d *fakeDaemon) { d.project.Notify = "off" })
	u.hears(7, becomesReady)
	u.rang(0)

	u = atShop(t)
	u.picks(7)
	u.types("a")
	u.hears(7, becomesReady)
	u.rang(0)
	u.hears(8, becomesReady)
	u.rang(1)
}

func TestADesktopAlertFallsBackToTheBell(t *testing.T) {
	u := atShop(t, func(d *fakeDaemon) { d.project.Notify = "desktop" })
	var titles []string
	var refusal error
	u.alerts.desktop = func(title, _ string) (err error) {
		u.daemon.with(func() { titles, err = append(titles, title), refusal })
		return err
	}
	u.hears(7, becomesReady)
	u.until("the notification", func() bool { return len(u.recorded(&titles)) > 0 })
	u.rang(0)

	u.daemon.with(func() { refusal = errors.New("no desktop") })
	u.waits(burst)
	u.hears(8, becomesReady)
	u.until("the bell", func() bool { return u.View().Bells == 1 })
	if got := u.recorded(&titles); len(got) != 2 || got[0] != "#7 CSV export · shop" {
		t.Fatalf("the desktop got %q", got)
	}
}

func TestARateLimitCountsSecondsOnlyInItsLastMinute(t *testing.T) {
	d := startDaemon(t, api.Project{}, []api.Card{{ID: 1, Title: "Search", Column: board.Queue, Until: noon.Add(150 * time.Second)}})
	u := sit(t, d, 200, 45)
	for _, want := range []string{"in 3m", "in 2m", "in 60s", "in 59s"} {
		u.sees("resumes " + want)
		u.waits(u.View().WakeAt.Sub(u.clock))
	}
	u.waits(58 * time.Second)
	u.sees("○ next")
	if at := u.View().WakeAt; !at.IsZero() {
		t.Fatalf("the board still wakes at %v", at)
	}
}
