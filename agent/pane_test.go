package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m)
}

// viewer builds a picture from frames, as a client does.
type viewer struct {
	*Watcher
	t    testing.TB
	rows []string
}

func view(t testing.TB, p *Pane) *viewer {
	v := &viewer{Watcher: p.Watch(), t: t}
	t.Cleanup(v.Close)
	return v
}

func (v *viewer) next() Frame {
	v.t.Helper()
	ctx, cancel := context.WithTimeout(v.t.Context(), 20*time.Second)
	defer cancel()
	f, err := v.Next(ctx)
	if err != nil {
		v.t.Fatalf("%v, with this on the screen:\n%s", err, v.text())
	}
	if len(v.rows) != f.Rows {
		v.rows = make([]string, f.Rows)
	}
	for _, row := range f.Changed {
		v.rows[row.Y] = row.Text
	}
	return f
}

func (v *viewer) text() string {
	return strings.TrimRight(strings.Join(v.rows, "\n"), "\n")
}

func (v *viewer) await(text string) {
	v.t.Helper()
	for !strings.Contains(v.text(), text) {
		v.next()
	}
}

func (v *viewer) expect(text string) Frame {
	v.t.Helper()
	f := v.next()
	if v.text() != text {
		v.t.Fatalf("the view is %q, want %q", v.text(), text)
	}
	return f
}

func printLines(p *Pane, from, to int) {
	for n := from; n <= to; n++ {
		fmt.Fprintln(p, n)
	}
}

func TestFramesHoldOnlyWhatChanged(t *testing.T) {
	p := NewPane(20, 4)
	fmt.Fprint(p, "one\ntwo")
	v := view(t, p)
	if f := v.expect("one\ntwo"); len(f.Changed) != 4 || f.Cols != 20 || f.Live {
		t.Errorf("first frame: %+v", f)
	}
	fmt.Fprint(p, "\x1b[Hone\ntwo!")
	if f := v.next(); !slices.Equal(f.Changed, []Row{{1, "two!"}}) || f.Cursor.X != 4 {
		t.Errorf("after a repaint: %+v", f)
	}
	p.Resize(10, 4)
	if f := v.expect("one\ntwo!"); len(f.Changed) != 4 || f.Cols != 10 {
		t.Errorf("after a resize: %+v", f)
	}
	printLines(p, 1, 9)
	p.Clear()
	v.Scroll(5)
	if f := v.expect(""); f.Scrolled != 0 {
		t.Errorf("after Clear: %+v", f)
	}
}

func TestNextWaitsUntilCancelledOrClosed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := NewPane(20, 4)
		v := view(t, p)
		v.next()
		p.Resize(20, 4)
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if f, err := v.Next(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("with no change: %+v, %v", f, err)
		}
		time.AfterFunc(time.Hour, v.Close)
		if _, err := v.Next(t.Context()); !errors.Is(err, ErrWatcherClosed) {
			t.Errorf("after Close: %v", err)
		}
	})
}

func TestAFloodIsPacedAndAnEchoIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := NewPane(20, 4)
		v := view(t, p)
		go func() {
			for n := 1; n <= 1000; n++ {
				fmt.Fprintln(p, n)
				time.Sleep(time.Millisecond)
			}
		}()
		frames := 0
		for ; !strings.Contains(v.text(), "1000"); frames++ {
			v.next()
		}
		if frames < 58 || frames > 65 {
			t.Errorf("%d frames in a second", frames)
		}
		time.Sleep(100 * time.Millisecond)
		began := time.Now()
		fmt.Fprint(p, "x")
		if v.await("x"); time.Since(began) != 0 {
			t.Errorf("an echo took %s", time.Since(began))
		}
	})
}

func TestSynchronizedOutputIsShownWhole(t *testing.T) {
	const begin, end = "\x1b[?2026h", "\x1b[?2026l"
	synctest.Test(t, func(t *testing.T) {
		p := NewPane(20, 4)
		v := view(t, p)
		fmt.Fprint(p, begin+"half")
		time.AfterFunc(syncTimeout/2, func() { fmt.Fprint(p, " and half"+end+begin+"\nnever ended") })
		v.expect("half and half")
		began := time.Now()
		if v.expect("half and half\nnever ended"); time.Since(began) != syncTimeout {
			t.Errorf("an open block was shown after %s", time.Since(began))
		}
	})
}

func TestAScrolledViewStaysPut(t *testing.T) {
	// With more lines than the scrollback holds, its length stands still.
	for _, last := range []int{100, 12000} {
		p := NewPane(20, 2)
		v := view(t, p)
		printLines(p, 1, last)
		pair := func(n int) string { return fmt.Sprintf("%d\n%d", n, n+1) }
		v.Scroll(10)
		if f := v.expect(pair(last - 10)); f.Scrolled != 10 || f.Cursor.Visible {
			t.Errorf("scrolled: %+v", f)
		}
		printLines(p, last+1, last+50)
		if f := v.next(); f.Changed != nil || f.Scrolled != 60 {
			t.Errorf("after more output: %+v", f)
		}
		p.Resize(30, 2)
		v.Scroll(-3)
		v.expect(pair(last - 7))
		v.Scroll(1 << 62)
		v.expect(pair(max(1, last+50-10000)))
		v.Scroll(0)
		v.expect(fmt.Sprint(last + 50))
	}
}

func TestTheTranscriptHasAllTheText(t *testing.T) {
	for name, c := range map[string]struct {
		output []string
		want   string
	}{
		"wrapped rows":       {[]string{"\x1b[1mone\x1b[m\n012345678  abcdefgh日本\n\n2\n3\n4\n"}, "one\n012345678  abcdefgh日本\n\n2\n3\n4"},
		"alternate screen":   {[]string{"main\n\x1b[?1049h\x1b[Halt"}, "main\nalt"},
		"after leaving that": {[]string{"\x1b[?1049hal", "t\x1b[?1049lbye"}, "alt\nbye"},
	} {
		p := NewPane(10, 4)
		for _, output := range c.output {
			fmt.Fprint(p, output)
		}
		if got := escapeless(p.Transcript()); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if p.Clear(); p.Transcript() != "" {
			t.Errorf("%s: Clear left %q", name, p.Transcript())
		}
	}
	p := NewPane(10, 4)
	printLines(p, 1, 12_000)
	if lines := strings.Split(p.Transcript(), "\n"); len(lines) < 10_000 || lines[len(lines)-1] != "12000" {
		t.Errorf("%d lines, ending in %q", len(lines), lines[len(lines)-1])
	}
}

func TestAPaneFitsEveryClaim(t *testing.T) {
	p := NewPane(20, 4)
	wide, tall := view(t, p), view(t, p)
	expect := func(cols, rows int, cramped bool) {
		t.Helper()
		if f := wide.next(); f.Cols != cols || f.Rows != rows || f.Cramped != cramped {
			t.Errorf("got %dx%d, cramped %v; want %dx%d, %v", f.Cols, f.Rows, f.Cramped, cols, rows, cramped)
		}
	}
	wide.Claim(100, 10)
	p.Resize(30, 30)
	expect(100, 10, false)
	tall.Claim(50, 40)
	expect(50, 10, true)
	tall.Close()
	expect(100, 10, false)
}

func BenchmarkTranscript(b *testing.B) {
	p := NewPane(120, 32)
	for n := range 12_000 {
		fmt.Fprintf(p, "\x1b[32mok\x1b[m line %d %s\n", n, strings.Repeat("Some text ", 8))
	}
	for b.Loop() {
		p.Transcript()
	}
}
