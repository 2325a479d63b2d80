package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"slipway/internal/api"
	"slipway/tui/paint"
)

// typed waits for a number of inputs to reach the pane, and words them.
func (u *user) typed(n int) (got []string) {
	u.Helper()
	u.until("the input", func() bool {
		u.daemon.mu.Lock()
		defer u.daemon.mu.Unlock()
		got = nil
		for _, in := range u.daemon.inputs {
			switch {
			case in.Key != nil:
				got = append(got, in.Key.Keystroke())
			case in.Mouse != nil:
				got = append(got, fmt.Sprintf("mouse %d,%d", in.Mouse.X, in.Mouse.Y))
			default:
				got = append(got, words("other", in))
			}
		}
		return len(got) >= n
	})
	return got
}

func TestEveryKeyReachesTheAgentInOrder(t *testing.T) {
	for _, detach := range []string{ctrlBracket, ctrlQ} {
		u := sit(t, shop(t), 80, 24)
		release := u.daemon.hold("pane")
		u.types("aq" + esc + ctrlC + shiftEnter + "\x1b3" + wheelUp)
		u.deliver(tea.PasteMsg{Content: "a\nb"})
		u.deliver(tea.BlurMsg{})
		u.types(detach + "?")
		u.sees("Getting around")
		release()
		want := []string{"q", "esc", "ctrl+c", "shift+enter", "alt+3", `other {"Scroll":3}`, `other {"Paste":"a\nb"}`, `other {"Focus":false}`}
		if got := u.typed(len(want)); !slices.Equal(got, want) {
			t.Errorf("the agent got %q, want %q", got, want)
		}
	}
}

func TestAttachingInThePanelResizesNothing(t *testing.T) {
	d := shop(t)
	d.mouse = true
	u := sit(t, d, 80, 24)
	u.types("a")
	u.sees("shortcuts")
	size := api.Size{Cols: 80, Rows: 20}
	want := []string{words("watch", size), words("pane", api.PaneRequest{Card: 5, Pane: api.ThreadPane, Attach: true, Size: size})}
	if got := append(u.reads("watch"), u.reads("pane")...); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := u.View().Cursor; got != (paint.Cursor{X: 2, Y: 20, Visible: true}) {
		t.Errorf("the cursor is at %v", got)
	}
	u.types(wheelUp)
	u.deliver(tea.WindowSizeMsg{Width: 160, Height: 45})
	if got, want := u.typed(2), []string{"mouse 4,16", `other {"Resize":{"Cols":160,"Rows":33}}`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	u.until("the new size", func() bool { return slices.Contains(u.reads("size"), `size {"Cols":160,"Rows":33}`) })
}

func TestKeysStayWithAnAttachedCardThatIsDeleted(t *testing.T) {
	u := sit(t, shop(t), 80, 24)
	u.types("a")
	u.daemon.edit(5, func(c *api.Card) { c.Trashed = true })
	u.sees("Human Review 3")
	u.types("x")
	if got := u.typed(1); got[0] != "x" {
		t.Errorf("the agent got %q", got)
	}
	u.sent()
}

func TestAHeldKeyPilesUpNoCalls(t *testing.T) {
	u := sit(t, shop(t), 80, 24)
	u.sees("Summary")
	release := u.daemon.hold("show")
	u.types("jjjkkjj")
	release()
	u.sees("stale")
	u.types("g")
	u.sees("Summary")
	u.daemon.edit(5, func(c *api.Card) { c.Title = "Renamed" })
	u.until("a refetch", func() bool { return len(u.reads("show")) >= 4 })
	want := []string{`show {"Card":5}`, `show {"Card":6}`, `show {"Card":15}`, `show {"Card":5}`}
	if got := u.reads("show"); !slices.Equal(got, want) || len(u.reads("diff")) > 0 {
		t.Errorf("got %q, want %q and no diff", got, want)
	}
}

func longPatch(lines int) string {
	var patch strings.Builder
	fmt.Fprintf(&patch, "diff --git a/big b/big\n@@ -0,0 +1,%d @@\n", lines)
	for n := range lines {
		fmt.Fprintf(&patch, "+line %d.\n", n+1)
	}
	return patch.String()
}

func TestALongDiffShowsBeforeItsEnd(t *testing.T) {
	d := shop(t)
	d.patch = longPatch(50_000)
	release := d.hold("diff")
	u := sit(t, d, 80, 24)
	u.types("d")
	u.sees("1 + line 1.")
	u.types("G")
	release()
	u.sees("/50002")
	u.sees("50000 + line 50000.")
	u.until("the end of the diff", func() bool { return !u.screen.(*reviewScreen).Loading() })

	d.with(func() { d.patch = longPatch(50_001) })
	d.edit(5, func(*api.Card) {})
	u.sees("50002/50003")
	if got := u.reads("diff"); len(got) != 2 {
		t.Errorf("fetched %q", got)
	}
}

func TestAHugeDiffIsCutAndSaysSo(t *testing.T) {
	d := shop(t)
	d.patch = longPatch(210_000)
	u := sit(t, d, 80, 24)
	u.types("d")
	u.sees("/200001")
	u.types("G")
	u.sees("`slipway diff 5` prints it all")
}

func TestALongLineCanBeReadToItsEnd(t *testing.T) {
	d := shop(t)
	d.patch = "diff --git a/f b/f\n@@ -0,0 +1 @@\n+" + strings.Repeat(" ", 100) + "hidden"
	u := sit(t, d, 80, 24)
	u.types("d")
	u.sees("…")
	u.types("lll")
	u.sees("hidden")
}
