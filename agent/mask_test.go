package agent

import (
	"strings"
	"testing"
)

func TestMask(t *testing.T) {
	const secret = "sk-live-0123456789abcdef"
	dots := func(n int) string { return strings.Repeat("•", n) }
	for _, test := range []struct{ name, output, want string }{
		{"wrapped by the terminal", "key: " + secret + " end", "key: " + dots(15) + "\n" + dots(9) + " end"},
		{"wrapped in a box", "│ sk-live-01234567 │\n│ 89abcdef end     │", "│ " + dots(16) + " │\n│ " + dots(8) + " end     │"},
		{"drawn backwards in colours", "\x1b[7G\x1b[31m2\r\x1b[1mhunt\x1b[mer", dots(7)},
		{"cut short", secret[:14] + "…", dots(14) + "…"},
		{"half scrolled away", secret + "\n\n", dots(4)},
		{"wide", "a 合言葉 b", "a " + dots(6) + " b"},
		{"in a link", "\x1b]8;;https://a.invalid/" + secret + "\x1b\\here\x1b]8;;\x1b\\", "here"},
		{"not a secret", "sk-live hunter", "sk-live hunter"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := NewPane(20, 3)
			p.Mask([]string{secret, "", " "})
			p.Mask([]string{"hunter2", "合言葉"})
			for _, b := range []byte(test.output) {
				_, _ = p.Write([]byte{b})
			}
			saved, loaded := p.Transcript(), NewPane(20, 3)
			if strings.Contains(saved, "0123") {
				t.Fatalf("saved %q", saved)
			}
			_, _ = loaded.Write([]byte(saved))
			if strings.HasSuffix(test.output, "\n\n") {
				_, _ = loaded.Write([]byte("\n\n"))
			}
			if p.Text() != test.want || loaded.Text() != test.want {
				t.Errorf("got %q, and %q once saved, want %q", p.Text(), loaded.Text(), test.want)
			}
		})
	}
}

func TestMaskRedrawsARowThatTheNextOneGivesAway(t *testing.T) {
	p := NewPane(10, 3)
	p.Mask([]string{"hunter2"})
	w := p.Watch()
	defer w.Close()
	for _, step := range [][2]string{{"key is hun", "key is hun"}, {"ter2", "key is •••"}} {
		_, _ = p.Write([]byte(step[0]))
		if frame, err := w.Next(t.Context()); err != nil || frame.Changed[0] != (Row{Text: step[1]}) {
			t.Fatalf("got %+v (%v), want the row %q", frame, err, step[1])
		}
	}
}
