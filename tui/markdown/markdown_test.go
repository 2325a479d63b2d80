package markdown

import (
	"flag"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"slipway/tui/look"
)

func text(lines []string) string {
	var out []string
	for _, line := range lines {
		out = append(out, strings.TrimRight(ansi.Strip(line), " "))
	}
	return strings.Join(out, "\n")
}

func TestRender(t *testing.T) {
	for _, c := range []struct{ name, in, want string }{
		{"heading and wrapping", "# Plan\r\n\r\nOne *two* `three`\r\nfour five six seven", "Plan\nOne two three four five\nsix seven"},
		{"lists", "9. a\n10. b\n    - c\n\n- [ ] d\n- [x] e", " 9. a\n10. b\n    • c\n\n[ ] d\n[x] e"},
		{"code", "```go\nif a {\n\tb()\n}\n```", "│ go\n│ if a {\n│     b()\n│ }"},
		{"CJK", "- 請求書を日本語で出力するための長い題名", "• 請求書を日本語で出力す\n  るための長い題名"},
		{"table", "| File | N |\n|---|--:|\n| 表.go | 1 |\n| a | 200 |", "File     N\n─────  ───\n表.go    1\na      200"},
		{"squeezed table", "| A | B |\n|-|-|\n| one two three four five six | x |", "A                      B\n─────────────────────  ─\none two three four     x\nfive six"},
		{"wide table", "|A|B|C|\n|-|-|-|\n|aaaaaaaaa|bbbbbbbbb|ccccccccc|", "A: aaaaaaaaa\nB: bbbbbbbbb\nC: ccccccccc"},
		{"a cell with no heading", "|A|\n|-|\n| ls | wc |", "A\n───────\nls | wc"},
		{"nothing is hidden", "<!-- a -->\n\n[b](c \"d\") <i>\n\n[e]: f", "<!-- a -->\n\nb (c d) <i>\n\n[e]: f"},
		{"controls", "a\x1b[2J &#27;[m b\u200bc", "a␛[2J ␛[m b<U+200B>c"},
	} {
		if got := text(Render(c.in, 24)); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got, c.want)
		}
	}
}

func TestEveryWordIsShownInsideTheWidth(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	pieces := []string{"Q", "Q", "語", " ", "\n", "\n\n", "# ", "- ", "1. ", "> ", "[ ] ", "**", "`", "```", "|", "\n|-|-|\n", "[", "](", ")", "<", ">", "\t", "&#27;"}
	rapid.Check(t, func(t *rapid.T) {
		in := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60).Draw(t, "pieces"), "")
		width := rapid.IntRange(20, 60).Draw(t, "width")
		lines := Render(in, width)
		for _, line := range lines {
			at := strings.LastIndex(line, "\x1b")
			if look.Width(line) > width || strings.ContainsFunc(ansi.Strip(line), unicode.IsControl) || at >= 0 && !strings.HasPrefix(line[at:], look.Reset) {
				t.Fatalf("%q gives the line %q", in, line)
			}
		}
		if got := text(lines); strings.Count(got, "Q") < strings.Count(in, "Q") {
			t.Fatalf("%q gives\n%s", in, got)
		}
	})
}
