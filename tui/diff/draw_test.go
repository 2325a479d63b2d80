package diff

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"slipway/internal/patch"
	"slipway/tui/look"
)

func unstyled(int) look.Style { return look.Plain }

func TestLinesShowAllThatTheyHold(t *testing.T) {
	for text, want := range map[string]string{
		"a\tb\t表\tc": "a   b   表  c", "\x1b[2Jx\r": "␛[2Jx␍", "a\xffb": "a<FF>b", "a\u202eb\u200b": "a<U+202E>b<U+200B>", "e\u0301👩‍👩‍👧": "e\u0301👩‍👩‍👧",
	} {
		if got := ansi.Strip(cells(text, 0, 40, unstyled)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAnyPartOfAnyLineFitsAndIsSafe(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "\t", "表", "\x1b[2J", "\xff", "\xe8", "\u0301", "\u200d", "👩", "\r", "\x7f", "\u009b", "\u202e", "🇯", "\u0600"})
	rapid.Check(t, func(t *rapid.T) {
		text, room := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), ""), rapid.IntRange(0, 12).Draw(t, "room")
		drawn := cells(text, rapid.IntRange(0, 9).Draw(t, "left"), room, unstyled)
		if look.Width(drawn) > room || !utf8.ValidString(drawn) || strings.Contains(drawn, "\x1b[2J") || strings.ContainsFunc(ansi.Strip(drawn), unicode.IsControl) {
			t.Fatalf("%q became %q", text, drawn)
		}
	})
}

func marked(line string, spans []span) (parts []string) {
	for _, s := range spans {
		parts = append(parts, line[s.from:s.to])
	}
	return parts
}

func TestChangedWords(t *testing.T) {
	for _, c := range []struct {
		line, other string
		want        []string
	}{
		{"total(orders, 2) + tax", "sum(orders, 1) + tax", []string{"total", "2"}},
		{"say the big red word", "say the word", []string{"big red "}},
		{"請求書を送る", "請求書を見る", []string{"送"}},
		{"nothing alike", "return x;", nil},
	} {
		if got := marked(c.line, changedWords(c.line, c.other)); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.line, got, c.want)
		}
	}
}

func TestSyntaxRunsOverLinesOfTheNewSide(t *testing.T) {
	lines := []patch.Line{{}, {Kind: patch.Context, Text: "/* 表\r"}, {Kind: patch.Removed, Text: "*/"}, {Kind: patch.Added, Text: "if */ return x"}}
	spans := lex("a.go", lines)
	if got := marked(lines[3].Text, spans[3]); !slices.Equal(got, []string{"if */", "return"}) || spans[2] != nil {
		t.Errorf("got %q and %v", got, spans[2])
	}
}
