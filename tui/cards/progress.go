package cards

import (
	"fmt"
	"strings"
	"time"

	"slipway/board"
	"slipway/internal/api"
)

// Toiling reports whether Slipway itself is at long work on a card: set-up, checks or landing.
func Toiling(c *api.Card) bool { return c.Job == board.JobSetUp || Checking(c) }

// Activity is what a card is busy with, and for a command which of how many that is.
func Activity(c *api.Card) string {
	if len(c.Running) > 0 {
		return fmt.Sprintf("%d left: %s", len(c.Running), strings.Join(c.Running, ", "))
	}
	if c.Steps > 1 {
		return fmt.Sprintf("%d/%d %s", c.Step, c.Steps, c.Activity)
	}
	return c.Activity
}

// Stopwatch words the time since a moment to the second, and says when the words change.
func Stopwatch(since, now time.Time) (string, time.Time) {
	elapsed := max(now.Sub(since), 0).Truncate(time.Second)
	if elapsed >= time.Hour {
		return age(since, now)
	}
	return elapsed.String(), since.Add(elapsed + time.Second)
}

// age words the time since a moment in one unit, and says when the words change.
// Under a minute it is empty: seconds would keep the board awake.
func age(since, now time.Time) (string, time.Time) {
	const day = 24 * time.Hour
	elapsed := max(now.Sub(since), 0)
	unit, suffix := time.Minute, "m"
	switch {
	case elapsed >= day:
		unit, suffix = day, "d"
	case elapsed >= time.Hour:
		unit, suffix = time.Hour, "h"
	case elapsed < time.Minute:
		return "", since.Add(time.Minute)
	}
	return fmt.Sprint(int64(elapsed/unit), suffix), since.Add(elapsed.Truncate(unit)).Add(unit)
}

// Ago is age as a phrase.
func Ago(since, now time.Time) (string, time.Time) {
	elapsed, until := age(since, now)
	if elapsed == "" {
		return "just now", until
	}
	return elapsed + " ago", until
}
