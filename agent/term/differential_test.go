//go:build differential

package term

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

const diffCols, diffRows = 60, 16

// tmux is a private tmux server, named by its folder.
type tmux string

func startTmux(t *testing.T) tmux {
	// t.TempDir can be too long for a socket's name.
	dir, err := os.MkdirTemp("", "term") //nolint:usetesting
	if err != nil {
		t.Fatal(err)
	}
	server := tmux(dir)
	t.Cleanup(func() { os.RemoveAll(dir) })
	server.run(t, "start-server", ";", "set", "-g", "exit-empty", "off", ";", "set", "-g", "status", "off")
	t.Cleanup(func() { server.run(t, "kill-server") })
	return server
}

func (s tmux) run(t *testing.T, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "tmux", append([]string{"-u", "-S", "socket", "-f", "/dev/null"}, args...)...)
	cmd.Dir = string(s)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + string(s), "SHELL=/bin/sh", "LC_ALL=C.UTF-8"}
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("tmux %q: %v\n%s", args, err, out)
	}
	return string(out)
}

// show plays input in a new pane. It returns the cursor as "x,y", and the rows
// plain and with their styles.
func (s tmux) show(t *testing.T, input string) (cursor string, plain, styled []string) {
	t.Helper()
	// The new title tells that tmux has read all that came before it.
	if err := os.WriteFile(filepath.Join(string(s), "input"), []byte(input+"\x1b]2;played\a"), 0o600); err != nil {
		t.Fatal(err)
	}
	out := s.run(t,
		"new-session", "-d", "-s", "pane", "-x", strconv.Itoa(diffCols), "-y", strconv.Itoa(diffRows), "stty raw -echo; exec cat input - >/dev/tty", ";",
		"set-hook", "-w", "pane-title-changed", "if -F '#{==:#{pane_title},played}' 'wait-for -S played'", ";",
		"wait-for", "played", ";",
		"display", "-p", "#{cursor_x},#{cursor_y}", ";",
		"capture-pane", "-p", ";", "capture-pane", "-p", "-e", ";", "kill-session")
	lines := strings.Split(out, "\n")
	return lines[0], lines[1 : 1+diffRows], lines[1+diffRows : 1+2*diffRows]
}

// compare checks text and cursor against tmux's own account, and styles by
// reading tmux's rendering of its screen.
func (s tmux) compare(t *testing.T, input string) {
	t.Helper()
	cursor, plain, styled := s.show(t, input)
	ours := feed(New(diffCols, diffRows), input)
	theirs := feed(New(diffCols, diffRows), strings.Join(styled, "\r\n"))
	x := ours.cur.x
	if ours.cur.atEdge {
		x++
	}
	if got := fmt.Sprintf("%d,%d", x, ours.cur.y); got != cursor {
		t.Errorf("cursor at %s, in tmux at %s", got, cursor)
	}
	for y, want := range plain {
		if got := ours.RowText(y); got != want {
			t.Errorf("row %d:\nours %q\ntmux %q", y, got, want)
		} else if got, want := styledText(ours, y), styledText(theirs, y); got != want {
			t.Errorf("styles of row %d:\nours %q\ntmux %q", y, got, want)
		}
	}
	if t.Failed() {
		t.Fatalf("input: %q", input)
	}
}

// styledText leaves out coloured blanks at the end, as tmux does.
func styledText(t *Terminal, y int) string {
	l := t.pack(t.screen, t.screen.rows[y])
	return string(l.data[:l.text])
}

// The recordings are of programs at 60x16 with TERM=xterm-256color. A NUL marks
// each point where the program waited for a key.
func TestRecordingsAgreeWithTmux(t *testing.T) {
	server := startTmux(t)
	for _, name := range []string{"vim", "bash", "less"} {
		t.Run(name, func(t *testing.T) {
			recording, err := os.ReadFile(filepath.Join("testdata", name+".ansi"))
			if err != nil {
				t.Fatal(err)
			}
			var input string
			for step := range strings.SplitSeq(string(recording), "\x00") {
				input += step
				server.compare(t, input)
			}
		})
	}
}

func TestRandomSequencesAgreeWithTmux(t *testing.T) {
	server := startTmux(t)
	for seed := range uint64(150) {
		server.compare(t, randomSequence(rand.New(rand.NewPCG(seed, 4))))
	}
}

// randomSequence keeps to what tmux and xterm agree on. It follows the cursor
// in order to steer clear of the rest.
func randomSequence(rng *rand.Rand) string {
	var out strings.Builder
	term := New(diffCols, diffRows)
	wideText := rng.IntN(3) == 0
	for range 120 {
		piece := randomPiece(rng, term, wideText)
		feed(term, piece)
		out.WriteString(piece)
	}
	return out.String()
}

func randomPiece(rng *rand.Rand, term *Terminal, wideText bool) string {
	csi := func(n int, finals string) string { return fmt.Sprintf("\x1b[%d%c", n, pick(rng, []byte(finals))) }
	cur := term.cur
	switch n := rng.IntN(14); {
	case n < 4 && wideText:
		// tmux can leave half of a wide character behind, so text goes on blanks.
		return "\r\n\x1b[J" + strings.Repeat(pick(rng, []string{"世界", "a語", "e\u0301", "한x "}), 1+rng.IntN(40))
	case n < 4:
		return strings.Repeat(pick(rng, []string{"text ", "0123456789", "é─", "x"}), 1+rng.IntN(9))
	case cur.atEdge: // tmux holds its cursor one column further right
		return "\r"
	case n < 6:
		return pick(rng, []string{"\r\n", "\n", "\r", "\t", "\x1bD", "\x1bE", "\x1bM", "\x1bH", "\x1b[g", "\x1b[Z"})
	case n < 7:
		return csi(rng.IntN(20), "ABCDEFGd")
	case n < 8:
		return fmt.Sprintf("\x1b[%d;%dH", rng.IntN(diffRows+2), rng.IntN(diffCols+2))
	case n < 9:
		return "\x1b[" + pick(rng, []string{"", "1", "3", "4", "4:3", "7", "9", "22", "24", "27", "31", "95", "39", "38;5;99", "38:2::1:2:3", "44", "48;2;9;8;7", "49"}) + "m"
	case wideText:
		return csi(rng.IntN(3), "ST")
	case n < 10:
		return csi(rng.IntN(3), "KKKJ")
	case n < 11:
		return csi(rng.IntN(8), "@PXST")
	case n < 12 && cur.y >= term.top && cur.y <= term.bottom:
		return csi(rng.IntN(4), "LM") + "\r"
	case n < 13:
		return fmt.Sprintf("\x1b[%d;%dr\x1b[H", 1+rng.IntN(diffRows/2), diffRows/2+1+rng.IntN(diffRows/2))
	}
	return pick(rng, []string{"\x1b[?6h", "\x1b[?6l", "\x1b7\x1b[H\x1b[1msaved\x1b8", "\r\x1b[4hinserted\x1b[4l", "\r=\x1b[9b", "\rab\b"})
}
