package tui

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"slipway/board"
	"slipway/internal/api"
)

// withRuns gives every card three runs, served on a second socket.
func withRuns(t *testing.T, d *fakeDaemon) *fakeDaemon {
	runs := []api.Run{
		{Number: 1, Stage: "plan", Started: noon.Add(-time.Hour), Ended: noon.Add(-57 * time.Minute)},
		{Number: 2, Stage: "checks", Started: noon.Add(-30 * time.Minute)},
		{Number: 3, Stage: "build", Started: noon.Add(-time.Minute), Running: true},
	}
	var build strings.Builder
	for n := range 60 {
		fmt.Fprintf(&build, "\x1b[0;32m●\x1b[m Update(export/part%d.go) 表\n  Added %d lines\n", n, n+2)
	}
	build.WriteString("$ go test " + strings.Repeat("./export/part ", 5) + "./export/wrapped/over/the/edge\nok")
	texts := []string{"The plan has two steps.", "--- FAIL: TestExport", build.String()}
	server := d.routes()
	api.Runs.Handle(server, func(context.Context, *api.Call, api.CardRef) ([]api.Run, error) { return runs, nil })
	api.ReadRun.Handle(server, func(_ context.Context, _ *api.Call, in api.RunRequest) (api.Transcript, error) {
		at := cmp.Or(in.Run, 3) - 1
		return api.Transcript{Run: runs[at], Text: texts[at], Runs: runs}, nil
	})
	d.socket += "2"
	listener, err := net.Listen("unix", d.socket)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				server.Serve(t.Context(), conn, 0)
			}()
		}
	}()
	return d
}

// crowd is a board with n agents at work.
func crowd(t *testing.T, n int) *fakeDaemon {
	d := shop(t)
	clear(d.cards)
	for id := 1; id <= n; id++ {
		d.cards[id] = api.Card{ID: id, Title: "請求書 for shop " + fmt.Sprint(id), Column: board.InProgress, Doing: "build", Job: board.JobAgent, Since: noon}
	}
	return d
}

func (u *user) seesTiles(n int) {
	u.Helper()
	u.until("the tiles", func() bool { return strings.Count(u.text(), "? for shortcuts") == n })
}

func TestPaneScreens(t *testing.T) {
	for _, s := range []struct{ name, keys, sign string }{
		{"scrollback", "b", "run 3/3"},
		{"search", "b/over/the", "match 1/1"},
		{"selection", "bkkVk", "selecting"},
		{"earlier-run", "b[", "FAIL"},
		{"scrollback-help", "b?", "export all runs"},
		{"wall", "w", "4 running"},
		{"wall-help", "w?", "back to the board"},
	} {
		t.Run(s.name, func(t *testing.T) {
			u := sit(t, withRuns(t, shop(t)), 80, 24)
			u.picks(7)
			if keys, wall := strings.CutPrefix(s.keys, "w"); wall {
				u.types("w")
				u.seesTiles(4)
				s.keys = keys
			}
			u.types(s.keys)
			u.idle()
			u.sees(s.sign)
			u.matches("panes/" + s.name + "-80x24")
			u.deliver(tea.WindowSizeMsg{Width: 160, Height: 45})
			u.matches("panes/" + s.name + "-160x45")
			u.retitles(7)
			if s, ok := u.screen.(*scrollbackScreen); ok {
				s.card = u.cards.Get(7)
			}
			u.sweeps()
			for _, rows := range []int{1, 16, 17, 24, 80} {
				for _, cols := range []int{1, 60, 61, 79, 121, 300} {
					u.deliver(tea.WindowSizeMsg{Width: cols, Height: rows})
					u.fits()
				}
			}
		})
	}
}

func TestTheWallStreamsOnlyWhatItShows(t *testing.T) {
	for _, c := range []struct{ agents, cols, rows, shown int }{{0, 80, 24, 0}, {1, 80, 24, 1}, {7, 160, 45, 7}, {50, 80, 24, 6}, {50, 300, 80, 50}} {
		u := sit(t, crowd(t, c.agents), c.cols, c.rows)
		u.types("w")
		u.seesTiles(c.shown)
		u.fits()
		u.matches(fmt.Sprintf("panes/wall-of-%d-%dx%d", c.agents, c.cols, c.rows))
		opened := strings.Join(u.reads("pane"), "\n")
		if strings.Count(opened, "Glance") != c.shown || strings.Contains(opened, `"Attach":true`) {
			t.Errorf("%+v opened:\n%s", c, opened)
		}
		u.types("Gjk]a" + ctrlQ + "b")
	}
}

func TestTheWallKeepsItsSelection(t *testing.T) {
	u := sit(t, withRuns(t, crowd(t, 9)), 80, 24)
	u.types("wg]l")
	u.sees("page 2/2")
	u.daemon.edit(2, func(c *api.Card) { c.Column, c.Job = board.Done, "" })
	u.sees("8 running")
	u.types("a")
	u.sees("#8 attached")
	u.types(ctrlQ + "b")
	u.sees("run 3/3")
	u.types("q")
	u.sees("▌ #8")
	u.types(esc)
	if c := u.columns.Selected(); u.screen != nil || c.ID != 8 {
		t.Errorf("the board is at #%d", c.ID)
	}
}

func TestRunsAreExportedFromTheBoard(t *testing.T) {
	d := withRuns(t, shop(t))
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	u := sit(t, d, 160, 45)
	u.types("b[[[")
	u.sees("No earlier run")
	u.types("e")
	u.sees("Wrote 3 runs")
	files, _ := filepath.Glob(filepath.Join(scratch, "slipway-5-runs-*.txt"))
	text, err := os.ReadFile(strings.Join(files, ""))
	const want = "=== Run 1: plan, Mar 14 11:00:00, 3m0s ===\nThe plan has two steps.\n\n=== Run 2: checks, Mar 14 11:30:00, cut off ===\n--- FAIL"
	if !strings.HasPrefix(string(text), want) || strings.Contains(string(text), "\x1b") {
		t.Errorf("wrote %q (%v)", text, err)
	}
}
