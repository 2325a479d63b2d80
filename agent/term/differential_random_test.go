//go:build differential

package term

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first random case")
	caseCount = flag.Uint64("cases", 300, "how many random cases to play")
)

// A case ends at the first step on which the references differ.
func TestDifferentialRandom(t *testing.T) {
	const stepsPerCase = 60
	refs := references{startTmux(t), startXterm(t)}
	var agreed, whole uint64
	for n := range *caseCount {
		seed := *firstSeed + n
		rng := rand.New(rand.NewPCG(seed, 4))
		cols, rows := 8+rng.IntN(16), 3+rng.IntN(6)
		steps := randomSteps(rng, cols, rows, stepsPerCase)
		for i, v := range refs.play(t, cols, rows, steps) {
			if v.tmux != v.xterm {
				break
			}
			if v.ours != v.tmux {
				t.Errorf("seed %d, %dx%d: %q\nours: %s\ntheirs: %s", seed, cols, rows, steps[:i+1], v.ours, v.tmux)
				break
			}
			if agreed++; i == stepsPerCase-1 {
				whole++
			}
		}
	}
	t.Logf("the references agree on %d screens, and on all of %d cases out of %d", agreed, whole, *caseCount)
	if agreed < *caseCount*stepsPerCase/3 {
		t.Error("that is too few to prove much")
	}
}

// Terminals differ in how much of the text they leave on the screen, so this
// compares the rows of scrollback and screen together.
func TestDifferentialReflow(t *testing.T) {
	words := []string{"word", "a longer phrase ", "世界", "e\u0301", "\x1b[1;31mred\x1b[m", "\x1b[44mblue\x1b[m", ".\r\n", ".\r\n\r\n"}
	rowsOf := func(description string) string {
		_, rows, _ := strings.Cut(description, "\n")
		return strings.TrimRight(rows, "|\n")
	}
	refs := references{startTmux(t), startXterm(t)}
	cases, agreed := *caseCount/4, uint64(0)
	for n := range cases {
		rng := rand.New(rand.NewPCG(*firstSeed+n, 5))
		var steps []string
		for range 4 {
			var text string
			for range rng.IntN(20) {
				text += pick(rng, words)
			}
			steps = append(steps, text+"$\r\n", fmt.Sprintf(resizeStep, 3+rng.IntN(8), 6+rng.IntN(30)))
		}
		for i, v := range refs.play(t, 20, 6, steps) {
			if i%2 == 0 {
				continue
			}
			if rowsOf(v.tmux) != rowsOf(v.xterm) {
				break
			}
			if agreed++; rowsOf(v.ours) != rowsOf(v.tmux) {
				t.Errorf("seed %d: %q\nours: %s\ntheirs: %s", *firstSeed+n, steps[:i+1], v.ours, v.tmux)
				break
			}
		}
	}
	t.Logf("the references agree after %d of %d resizes", agreed, cases*4)
	if agreed < cases*2 {
		t.Error("that is too few to prove much")
	}
}

// randomSteps draws on text and a few other kinds of step, so that a kind on
// which the references often differ does not cut every case short.
func randomSteps(rng *rand.Rand, cols, rows, count int) []string {
	oneOf := func(choices ...string) func() string { return func() string { return pick(rng, choices) } }
	csi := func(limit int, finals string) func() string {
		return func() string { return fmt.Sprintf("\x1b[%d%c", rng.IntN(limit), pick(rng, []byte(finals))) }
	}
	text := func(words ...string) func() string {
		return func() string { return strings.Repeat(pick(rng, words), 1+rng.IntN(4)) }
	}
	kinds := []func() string{
		text("世界", "a語", "e\u0301", "한x ", "🛒"),
		oneOf("\n", "\r", "\b", "\v", "\f", "\x1bD", "\x1bE", "\x1bM"),
		oneOf("\t", "\t", "\x1bH", "\x1b[g", "\x1b[3g", "\x1b[Z", "\x1b[2Z"),
		csi(rows+2, "ABEFd"),
		csi(cols+2, "CDG`"),
		csi(3, "KKJ"),
		csi(cols/2, "@PX"),
		csi(rows, "ST"),
		func() string { return csi(rows, "LM")() + oneOf("\r", "\r", "")() },
		func() string { return "=" + csi(cols/2, "b")() },
		func() string { return fmt.Sprintf("\x1b[%d;%dr", rng.IntN(rows), 1+rng.IntN(rows+1)) },
		func() string {
			return "\x1b[" + oneOf("", "0", "1", "2", "3", "4", "4:3", "4:0", "5", "7", "8", "9", "21", "22", "23", "24", "25", "27", "28", "29",
				"31", "95", "39", "38;5;99", "38:5:9", "38:2::1:2:3", "1;;4")() + "m"
		},
		oneOf("\x1b[44m", "\x1b[103m", "\x1b[48;2;9;8;7m", "\x1b[49m", "\x1b[m"),
		oneOf("\x1b7", "\x1b8", "\x1b[s", "\x1b[u"),
		oneOf("\x1b[?1049h", "\x1b[?1049l"),
		oneOf("\x1b[99G|\r"), // shows the colour of erased cells
		oneOf("\x1b[?47h", "\x1b[?47l", "\x1b[?1047h", "\x1b[?1047l"),
		oneOf("\x1b[?6h", "\x1b[?6l"),
		oneOf("\x1b[?7h", "\x1b[?7l"),
		oneOf("\x1b[4h", "\x1b[4l"),
		oneOf("\x1bc", "\x1b#8"),
		oneOf("\x1b]0;title\a", "\x1bPzz\x1b\\", "\x1b_x\x1b\\", "\x1b[3\x18", "\x1b[2\rC", "\x1b[?2026h\x1b[?2026l", "\x1b[1?2C", "\x7f", "\a"),
	}
	chosen := []func() string{
		text("text ", "0123456789", "é─", "x"), text("a", "bc", "def"), oneOf("\r\n"),
		func() string { return fmt.Sprintf("\x1b[%d;%dH", rng.IntN(rows+2), rng.IntN(cols+2)) },
	}
	for range 3 + rng.IntN(6) {
		chosen = append(chosen, pick(rng, kinds))
	}
	steps := make([]string, count)
	for i := range steps {
		steps[i] = pick(rng, chosen)()
	}
	return steps
}
