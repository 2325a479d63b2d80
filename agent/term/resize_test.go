package term

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestResize(t *testing.T) {
	tests := []struct {
		name, before string
		cols, rows   int
		after, want  string
		history      int
	}{
		{"narrower", "0123456\r\nab", 4, 4, "!", "0123|456|ab!", 0},
		{"wider", "0123456789ab", 20, 4, "!", "0123456789ab!", 0},
		{"spaces at the wrap", "01234567   b", 20, 4, "!", "01234567   b!", 0},
		{"a full row is not joined", "0123456789\r\nab", 20, 4, "!", "0123456789|ab!", 0},
		{"the gap before a wide glyph closes", "012345678世", 20, 4, "!", "012345678世!", 0},
		{"wide glyphs stay whole", "世界世", 3, 4, "!", "世|界|世!", 0},
		{"cursor in the text", "01234567\x1b[5G", 4, 4, "!", "0123|!567", 0},
		{"cursor after a prompt", "$ ", 5, 4, "!", "$ !", 0},
		{"cursor at the old edge", "0123456789", 20, 4, "!", "0123456789!", 0},
		{"cursor at the new edge", "0123", 4, 4, "!", "0123|!", 0},
		{"shorter", fourRows, 10, 2, "!", "a|b|c|d!", 2},
		{"shorter drops blank rows first", "a\r\nb", 10, 2, "!", "a|b!", 0},
		{"text below the cursor survives", fourRows + "\x1b[H", 10, 2, "", "a|b|c|d", 2},
		{"taller draws lines back", fourRows + "\r\ne\r\nf", 10, 5, "!", "a|b|c|d|e|f!", 1},
		{"a cleared screen stays clear", fourRows + "\r\ne\x1b[H\x1b[2J$", 20, 8, "!", "a|$!", 1},
		{"nor does it continue the scrollback", "0123456789x\n\n\n\x1b[H\x1b[2J$", 20, 4, "", "0123456789|$", 1},
		{"coloured blanks do not wrap", "a\x1b[44m\x1b[K\x1b[m\r\nb", 3, 4, "!", "a|b!", 0},
		{"margins are reset", "\x1b[1;2r", 5, 4, fourRows, "a|b|c|d", 0},
		{"alternate screen is cropped", "\x1b[?1049h0123世\x1b[4;9H\x1b7", 5, 2, "\x1b8!", "0123|    !", 0},
		{"main screen reflows behind it", "0123456\x1b[?1049h", 4, 4, "\x1b[?1049l!", "0123|456!", 0},
		{"half a sequence survives", "a\x1b[2", 5, 4, "Cb", "a  b", 0},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			term := feed(New(10, 4), tt.before)
			term.Resize(tt.cols, tt.rows)
			if got := allText(feed(term, tt.after)); got != tt.want || term.History() != tt.history {
				t.Errorf("got %q with %d in the scrollback, want %q with %d", got, term.History(), tt.want, tt.history)
			}
		})
	}
}

func TestSillySizesAreClamped(t *testing.T) {
	term := New(-1, 0)
	if cols, rows := term.Size(); cols != minCols || rows != 1 {
		t.Errorf("size is %dx%d", cols, rows)
	}
	term.Resize(1<<30, 1<<30)
	if cols, rows := term.Size(); cols != maxCols || rows != maxRows {
		t.Errorf("size is %dx%d", cols, rows)
	}
}

func TestResizingAndBackChangesNothing(t *testing.T) {
	words := []string{"word", " ", "  ", "世界", "e\u0301", "❤\ufe0f", "🇯🇵", "\x1b[1;31mred\x1b[m", "\x1b]8;;https://example.com\alink\x1b]8;;\a", ".\r\n"}
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 0))
		term := New(20, 5)
		for range 100 {
			feed(term, pick(rng, words))
		}
		want := styledRows(feed(term, "$ "))
		for range 4 {
			term.Resize(2+rng.IntN(40), 1+rng.IntN(10))
		}
		term.Resize(20, 5)
		if got := styledRows(term); !slices.Equal(got, want) {
			t.Fatalf("seed %d:\n got %q\nwant %q", seed, got, want)
		}
	}
}

func TestScrollbackKeepsTheNewestLines(t *testing.T) {
	term := New(20, 2)
	const lines = 3 * maxHistory
	for i := range lines {
		fmt.Fprintf(term, "line %d\r\n", i)
	}
	if term.History() != maxHistory {
		t.Fatalf("%d lines of scrollback", term.History())
	}
	for y := -maxHistory; y <= 0; y++ {
		if got, want := term.RowText(y), fmt.Sprint("line ", lines-1+y); got != want {
			t.Fatalf("row %d is %q, want %q", y, got, want)
		}
	}
	if term.RowText(-maxHistory-1) != "" || term.RowText(2) != "" {
		t.Error("a row out of range has text")
	}
	if feed(term, "\x1b[?1049h"+strings.Repeat("alt\n", 9)).History() != 0 {
		t.Error("the alternate screen has scrollback")
	}
	if got := feed(term, "\x1b[?1049l").RowText(-1); !strings.HasPrefix(got, "line") {
		t.Errorf("the alternate screen left %q in the scrollback", got)
	}
	if feed(term, "\x1b[3J").History() != 0 {
		t.Error("ED 3 left scrollback")
	}
}

func TestVersionFollowsItsRow(t *testing.T) {
	term := feed(New(10, 2), "a\r\nb")
	a, b := term.RowVersion(0), term.RowVersion(1)
	feed(term, "\r\nc")
	if term.RowVersion(-1) != a || term.RowVersion(0) != b {
		t.Errorf("versions %d and %d became %d and %d", a, b, term.RowVersion(-1), term.RowVersion(0))
	}
}
