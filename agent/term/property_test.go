package term

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

func pick[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }

func styledRows(t *Terminal) []string {
	var rows []string
	for y := -t.History(); y < t.rows; y++ {
		rows = append(rows, string(t.AppendRow(nil, y)))
	}
	return rows
}

// snapshot is all that a caller can see of the terminal.
func snapshot(t *Terminal) string {
	return fmt.Sprintf("%q %+v %q %q %q %b", styledRows(t), t.Cursor(), t.Title(), t.TakeReplies(), t.TakeStatus(), t.modes)
}

// noise returns text, whole sequences, pieces of them and stray bytes.
func noise(rng *rand.Rand, pieces int) []byte {
	fragments := []string{
		"text ", "a much longer run of text", "世界", "한", "\u1112", "\u1161", "\u0301", "❤", "\ufe0f", "\u200d", "👩", "🏽", "🇯",
		"क", "\u094d", "\u0903", "\u0d4e", "\u0600", "\u200b", "\r\n", "\n", "\r", "\b", "\t", "\x0e", "\x0f", "\x1b", "\x1b[", "\x1b]", "\x1bP", "\x1b\\", "\a",
		"\x1b7", "\x1b8", "\x1bM", "\x1b(0", "\x1b(B", "\x1b]0;✳ title\a", "\x1b]8;;https://example.com\a", "\x1b]8;;\a", "\x1b]7501;state=idle\a",
		"\x1b[m", "\x1b[41m", "\x1b[38:2::1:2:3m", "\x1b[4h", "\x1b[4l", "\x1b[6n", "\xe4\xb8", "\xf0\x9f",
		"\x1b#8", "\x1bP$qm\x1b\\", "\x1bP+q436f;", "\x1b]4;1;?", "\x1b]10;?;?;?;?\a", "\x1b]8;;http://\u009c\x7f\"", "\x1b[65535b", "\x1b[99999999999;65535",
	}
	var out []byte
	for range pieces {
		switch n := rng.IntN(20); {
		case n < 13:
			out = append(out, pick(rng, fragments)...)
		case n < 18:
			out = fmt.Appendf(out, "\x1b[%d;%d%c", rng.IntN(8), rng.IntN(14), pick(rng, []byte("@ABCDEFGHIJKLMPSTXZbdgmr")))
		case n < 19:
			out = fmt.Appendf(out, "\x1b[?%d%c", pick(rng, []int{6, 7, 47, 1048, 1049}), pick(rng, []byte("hl")))
		default:
			out = append(out, byte(rng.IntN(256)))
		}
	}
	return out
}

// checker asserts what must hold of a terminal after any input.
type checker struct {
	allowed  *regexp.Regexp
	answers  *regexp.Regexp
	versions map[uint64]string
}

func newChecker() checker {
	return checker{
		allowed: regexp.MustCompile(`\x1b\[[0-9;:]*m|\x1b\]8;;((?i:https?|file)://[!-~]*)?\x1b\\`),
		answers: regexp.MustCompile(`\x1b\[[?>]?[0-9;]*([cnRtmu]|\$y)|` +
			`\x1b\]([0-9;]+rgb:[0-9a-f/]{14}|7501;\?)(\a|\x1b\\)|` +
			`\x1bP(>\|slipway|[01]\+r[0-9A-F=]*|[01]\$r([0-9;:]+(m|r| q))?)\x1b\\`),
		versions: map[uint64]string{},
	}
}

func (c checker) check(t *testing.T, term *Terminal) {
	t.Helper()
	if cur := term.Cursor(); cur.X < 0 || cur.X >= term.cols || cur.Y < 0 || cur.Y >= term.rows {
		t.Fatalf("cursor %+v is off the screen", cur)
	}
	if typed := c.answers.ReplaceAll(term.TakeReplies(), nil); len(typed) > 0 {
		t.Fatalf("output made the terminal type %q", typed)
	}
	for y := -min(term.History(), 20); y < term.rows; y++ {
		row := string(term.AppendRow(nil, y))
		text := c.allowed.ReplaceAllString(row, "")
		if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
			t.Fatalf("row %d holds a control: %q", y, row)
		}
		if got := term.RowText(y); got != strings.TrimRight(text, " ") {
			t.Fatalf("row %d is %q but its text is %q", y, row, got)
		}
		if width := ansi.StringWidth(row); width > term.cols || y >= 0 && width != len(term.screen.rows[y].trimmed()) {
			t.Fatalf("row %d measures %d, unlike its cells: %+q", y, width, row)
		}
		version := term.RowVersion(y)
		if seen, ok := c.versions[version]; ok && seen != row {
			t.Fatalf("version %d was %q and is now %q", version, seen, row)
		}
		c.versions[version] = row
	}
}

func TestAnySplitGivesTheSameScreen(t *testing.T) {
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 1))
		input := noise(rng, 200)
		whole, split := feed(New(12, 5), string(input)), New(12, 5)
		for part := range slices.Chunk(input, 1+int(seed%7)) {
			feed(split, string(part))
		}
		if got, want := snapshot(split), snapshot(whole); got != want {
			t.Fatalf("seed %d:\nsplit %s\nwhole %s", seed, got, want)
		}
	}
}

func TestRowsStaySoundUnderNoise(t *testing.T) {
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 2))
		term, c := New(12, 5), newChecker()
		for range 150 {
			switch rng.IntN(40) {
			case 0:
				term.Resize(rng.IntN(16), rng.IntN(8))
			case 1:
				term.Handover()
			case 2:
				before := styledRows(feed(term, "\x00")) // NUL ends any half-read character
				term.screen.allowance = -1
				if after := styledRows(feed(term, "\x00")); !slices.Equal(before, after) {
					t.Fatalf("seed %d: collecting turned %q into %q", seed, before, after)
				}
			default:
				feed(term, string(noise(rng, 3)))
			}
			c.check(t, term)
		}
	}
}

func TestHugeParametersAreCheap(t *testing.T) {
	term, c := New(80, 24), newChecker()
	for _, prefix := range []string{"", "?", ">", "<", "="} {
		for final := '@'; final <= '~'; final++ {
			feed(term, strings.Repeat(fmt.Sprintf("x\x1b[%s4294967297;2147483648%c", prefix, final), 50))
			c.check(t, term)
		}
		if pushed := term.history.pushed; pushed > 5000 {
			t.Fatalf("scrolled by %d lines", pushed)
		}
	}
}

func TestWidthsAgreeWithTheBoard(t *testing.T) {
	samples := []string{"1\ufe0f\u20e3", "👍🏽", "🏳\ufe0f\u200d🌈", "🇯🇵🇫", "\u1112\u1161\u11ab", "क्षि", "กำ", "ｶﾞ", "☺\ufe0e", "\u0d4ea", "⏺ ✻ ⎿"}
	for r := rune(0xa0); r < 0x20000; r++ {
		// A zero-width prefix hides the next letter from StringWidth; the pane shows it.
		if text := fmt.Sprintf("a%c%[1]cb", r); utf8.ValidRune(r) && ansi.StringWidth(string(r)+"b") > 0 {
			samples = append(samples, text)
		}
	}
	term := New(20, 1)
	for _, text := range samples {
		if got, want := feed(term, "\r\x1b[K"+text).Cursor().X, ansi.StringWidth(text); got != want {
			t.Fatalf("%+q takes %d cells, want %d", text, got, want)
		}
	}
}

func FuzzWrite(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(noise(rand.New(rand.NewPCG(seed, 3)), 40), uint8(seed*5), uint8(seed), uint16(seed*20))
	}
	f.Add([]byte("\x1b[5;9r\x1b[?6h\x1b[9H\x1b7\x1b[?1049h\x1b[65535L\x1b8x\x1b[65535b"), uint8(3), uint8(2), uint16(23))
	f.Fuzz(func(t *testing.T, input []byte, cols, rows uint8, at uint16) {
		cut := min(int(at), len(input))
		head, tail := string(input[:cut]), string(input[cut:])
		if got, want := snapshot(feed(feed(New(20, 10), head), tail)), snapshot(feed(New(20, 10), head+tail)); got != want {
			t.Fatalf("split %s\nwhole %s", got, want)
		}
		term, c := feed(New(20, 10), head), newChecker()
		c.check(t, term)
		term.Resize(int(cols%40), int(rows%16))
		c.check(t, feed(term, tail))
		term.Handover()
		c.check(t, term)
	})
}

// retained returns the bytes of heap that the terminal from build holds.
func retained(build func() *Terminal) int {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties sync.Pools
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := heap()
	term := build()
	defer runtime.KeepAlive(term)
	return heap() - before
}

func TestMemoryIsBounded(t *testing.T) {
	long := strings.Repeat("x", 2000)
	tests := []struct {
		name, start  string
		piece        func(i int) string
		count, limit int
	}{
		{"idle", "$ ", nil, 0, 16 << 10},
		{"full scrollback of full rows", "", func(int) string { return long }, 3000, 3 << 20},
		{"endless title", "\x1b]0;", func(int) string { return long }, 2000, 64 << 10},
		{"endless query", "\x1bP+q", func(int) string { return long }, 2000, 64 << 10},
		{"endless image", "\x1b_G", func(int) string { return long }, 2000, 16 << 10},
		{"endless number", "\x1b[", func(int) string { return "99999999" }, 100_000, 16 << 10},
		{"endless switching", "", func(int) string { return "\x1b[?1049hx\x1b[?1049l" }, 5000, 64 << 10},
		{"ever new colours in the scrollback", "", func(i int) string {
			return fmt.Sprintf("\x1b[38;2;100;%d;%d;48;2;200;200;200mx", i>>8&255, i&255)
		}, 300_000, 16 << 20},
		{"endless parameters", "\x1b[", func(int) string { return "1;" }, 100_000, 64 << 10},
		{"endless marks", "e", func(int) string { return "\u0301" }, 50_000, 64 << 10},
		{"unread queries", "", func(int) string { return "\x1b[c\x1b[>1u\x1b]7501;x\a" }, 50_000, 64 << 10},
		{"ever new colours", "", func(i int) string { return fmt.Sprintf("\r\x1b[38;2;0;%d;%dmx", i>>8, i&255) }, 60_000, 256 << 10},
		{"ever new clusters", "", func(i int) string { return fmt.Sprintf("\r%c\u0301", 0x4e00+i) }, 20_000, 256 << 10},
		{"a long link in each cell", "", func(i int) string { return fmt.Sprintf("\x1b]8;;http://%d%s\ax", i, long) }, 20_000, 16 << 20},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := retained(func() *Terminal {
				term := feed(New(200, 50), tt.start)
				for i := range tt.count {
					feed(term, tt.piece(i))
				}
				return term
			})
			if got > tt.limit {
				t.Errorf("holds %d bytes, more than %d", got, tt.limit)
			}
		})
	}
}
