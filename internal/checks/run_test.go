package checks

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"slipway/internal/proc"
)

func shell(t *testing.T, line string) Command {
	return Command{Line: line, Dir: t.TempDir(), Env: proc.Env{"PATH=/usr/bin:/bin"}}
}

type writerFunc func([]byte)

func (f writerFunc) Write(b []byte) (int, error) {
	f(b)
	return 0, errors.New("the viewer has gone")
}

func TestRun(t *testing.T) {
	t.Setenv("NOT_PASSED", "leaked")
	var live strings.Builder
	var root proc.ID
	c := shell(t, `cat; echo out$NOT_PASSED; printf '\033[31merr\033[m\n' >&2; echo again; exit 3`)
	c.Output, c.Started = &live, func(id proc.ID) { root = id }
	r, err := Run(t.Context(), c)
	if err != nil || r.ExitCode != 3 || r.TimedOut || r.Duration <= 0 || r.Output != "out\nerr\nagain\n" {
		t.Errorf("result %+v, error %v", r, err)
	}
	if live.String() != "out\n\x1b[31merr\x1b[m\nagain\n" || root.PID == 0 {
		t.Errorf("live output %q, root %v", live.String(), root)
	}
}

func TestRunReportsHowItEnded(t *testing.T) {
	for line, want := range map[string]int{"true": 0, "no-such-program": 127, "-x": 127, "kill -9 $$": 137} {
		if r, err := Run(t.Context(), shell(t, line)); err != nil || r.ExitCode != want {
			t.Errorf("%s: %+v, %v", line, r, err)
		}
	}
	c := shell(t, "true")
	c.Dir += "/gone"
	if r, err := Run(t.Context(), c); err == nil || !strings.Contains(err.Error(), c.Dir) || r.ExitCode == 0 {
		t.Errorf("in a missing folder: %+v, %v", r, err)
	}
}

func TestATimeoutIsNeverAPass(t *testing.T) {
	c := shell(t, "trap 'exit 0' TERM; sleep 600 & wait")
	c.Timeout = 50 * time.Millisecond
	if r, err := Run(t.Context(), c); err != nil || !r.TimedOut || r.ExitCode == 0 {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestRunLeavesNothing(t *testing.T) {
	for _, cancelled := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		c := shell(t, "exec 3>held; sleep 600 &")
		if cancelled {
			c.Line += " echo ready; wait"
			c.Output = writerFunc(func([]byte) { cancel() })
		}
		// The FIFO reads as ended only when no process has it open for writing.
		if err := syscall.Mkfifo(c.Dir+"/held", 0o600); err != nil {
			t.Fatal(err)
		}
		held, err := syscall.Open(c.Dir+"/held", os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
		if err != nil {
			t.Fatal(err)
		}
		defer syscall.Close(held)
		if r, err := Run(ctx, c); errors.Is(err, context.Canceled) != cancelled || (r.ExitCode != 0) != cancelled {
			t.Errorf("cancelled %v: %+v, %v", cancelled, r, err)
		}
		if _, err := syscall.Read(held, make([]byte, 1)); err != nil {
			t.Errorf("cancelled %v: the child still runs: %v", cancelled, err)
		}
	}
}

func TestLongOutputKeepsBothEnds(t *testing.T) {
	for _, lines := range []string{"10000", "500000"} {
		c := shell(t, "echo first; yes 日本語 | head -n "+lines+"; echo last")
		c.Output = writerFunc(func([]byte) {})
		r, err := Run(t.Context(), c)
		if err != nil || len(r.Output) > outputLimit || len(r.Output) < outputLimit*3/4 || !strings.HasPrefix(r.Output, "first\n") ||
			!strings.HasSuffix(r.Output, "\nlast\n") || !strings.Contains(r.Output, "is cut here …]\n日本語\n") {
			t.Errorf("%s lines: %d bytes, %v", lines, len(r.Output), err)
		}
	}
}

func TestPlain(t *testing.T) {
	for output, want := range map[string]string{
		"10%\r50%\r\x1b[Kdone\r\nnext": "done\nnext",
		"\x1b]0;never closed\nFAIL":    "\nFAIL",
		"a\tb\x00\a\u009b\xff ✳":       "a\tb\uFFFD ✳",
		"\x1b]8;;u\x1b\\x\x1b]8;;\a":   "x",
	} {
		if got := plain(output); got != want {
			t.Errorf("plain(%q) = %q, want %q", output, got, want)
		}
	}
}

func TestAnyOutputGivesBoundedText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var e excerpt
		piece := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "語", "\n", "\r", "\x1b", "[", "]", "m", "\xff", "\xc2", "\x9b"}), 1, 12)
		for range 2 {
			_, _ = io.WriteString(&e, strings.Repeat(strings.Join(piece.Draw(t, "piece"), ""), rapid.IntRange(1, 40000).Draw(t, "times")))
		}
		text := e.String()
		control := func(r rune) bool { return unicode.IsControl(r) && r != '\n' }
		if len(text) > outputLimit || !utf8.ValidString(text) || strings.ContainsFunc(text, control) || len(e.end) > 2*rawLimit {
			t.Errorf("%d bytes from %d kept: %.80q", len(text), len(e.end), text)
		}
	})
}
