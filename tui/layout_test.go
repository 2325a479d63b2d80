package tui

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"slipway/agent/term"
	"slipway/internal/api"
)

const awkward = " 請求👩‍👩‍👧🇯🇵❤️e\u0301\u03231️⃣☺\ufe0e👍🏽한ｶﾞ"

// shows is fits on an emulator, on which each line must take the cells that the layout gave it.
func (u *user) shows() {
	u.Helper()
	screen := term.New(u.size.Cols+20, u.size.Rows+5)
	for y, line := range u.fits().Lines {
		_, _ = screen.Write([]byte(line))
		if at := screen.Cursor(); at.Y != y || at.X != ansi.StringWidth(line) {
			u.Fatalf("at %v, line %d ends at %d,%d and not %d: %q", u.size, y, at.X, at.Y, ansi.StringWidth(line), line)
		}
		_, _ = screen.Write([]byte("\r\n"))
	}
}

func (u *user) sweeps() {
	u.Helper()
	for _, size := range [][2]int{{40, 16}, {41, 24}, {47, 40}, {59, 17}, {79, 24}, {80, 24}, {81, 25}, {99, 31}, {120, 32}, {161, 45}, {300, 24}, {80, 80}, {300, 80}} {
		u.resizes(size[0], size[1])
		u.shows()
		u.lacks("needs a terminal")
	}
}

// retitles gives a card an awkward title.
func (u *user) retitles(id int) {
	u.daemon.edit(id, func(c *api.Card) { c.Title += awkward + awkward })
	u.until("the new title", func() bool { return strings.HasSuffix(u.cards.Get(id).Title, awkward) })
}

func TestANarrowBoardScrollsSideways(t *testing.T) {
	u := sit(t, shop(t), 40, 24)
	u.picks(21)
	u.sees("Brainstorm 1")
	u.lacks("Done")
	u.matches("narrow-40x24")
	u.types("lllll")
	u.sees("Done 2")
	u.lacks("Ideas")
}

func TestLongWorkShowsProgress(t *testing.T) {
	d := shop(t)
	d.edit(8, func(c *api.Card) { c.Step, c.Steps = 2, 3 })
	u := sit(t, d, 160, 45)
	u.picks(8)
	u.sees("● checks 40s")
	u.sees("Running the checks  40s  2/3 go test ./...")
	u.waits(u.View().WakeAt.Sub(u.clock))
	u.sees("● checks 41s")
	u.sees("Running the checks  41s")

	u.picks(21)
	u.types("/webhooks" + enter)
	if at := u.View().WakeAt; !at.IsZero() {
		t.Fatalf("with the work out of view, the board wakes in %v", at.Sub(u.clock))
	}
}

func TestMergingWarnsOfUnsentCommentsAndStaleChecks(t *testing.T) {
	d := shop(t)
	d.edit(5, func(c *api.Card) { c.Unsent, c.Stale = 2, true })
	d.with(func() { d.details[5] = api.Detail{Stale: true} })
	u := sit(t, d, 160, 45)
	u.sees("stale checks")
	u.lacks("✓ ready")
	u.types("m")
	u.sees("2 comments of yours not sent")
	u.lacks("checks passed")
}

func TestFiftyAgents(t *testing.T) {
	u := sit(t, crowd(t, 50), 300, 80)
	u.retitles(u.columns.Selected().ID)
	u.sweeps()
	u.types("w")
	u.seesTiles(50)
	u.sweeps()
}
