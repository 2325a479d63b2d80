package cards

import (
	"fmt"
	"time"

	"slipway/board"
	"slipway/internal/api"
)

// Toiling reports whether Slipway itself is at long work on a card: set-up, checks or landing.
func Toiling(c *api.Card) bool { return c.Job == board.JobSetUp || Checking(c) }

// Activity is what a card is busy with, and for a command which of how many that is.
func Activity(c *api.Card) string {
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
