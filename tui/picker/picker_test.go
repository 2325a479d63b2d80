package picker

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"slipway/tui/dialog"
	"slipway/tui/paint"
)

func many() []Item {
	items := make([]Item, 10_000)
	for i := range items {
		items[i] = Item{Key: fmt.Sprint(i + 1), Label: fmt.Sprintf("#%d A title of about the usual length", i+1), Detail: "Queue"}
	}
	return items
}

// press types text, in which a few control characters stand for keys.
func press(d dialog.Dialog, text string) (last dialog.Action) {
	codes := map[rune]rune{'\r': tea.KeyEnter, '\x1b': tea.KeyEscape, '\b': tea.KeyBackspace, '\n': tea.KeyDown, '\f': tea.KeyEnd}
	for _, r := range text {
		key := tea.KeyPressMsg{Code: r, Text: string(r)}
		if code, ok := codes[r]; ok {
			key = tea.KeyPressMsg{Code: code}
		}
		last = d.Update(key)
	}
	return last
}

func drawn(d dialog.Dialog) string {
	screen := paint.Screen{Lines: make([]string, 24)}
	dialog.Stack{d}.Draw(&screen, 80, true)
	return ansi.Strip(strings.Join(screen.Lines, "\n"))
}

func TestChoosing(t *testing.T) {
	for name, c := range map[string]struct {
		before []string
		keys   string
		want   []string
	}{
		"by marking":                  {nil, "\n \n \r", []string{"2", "3"}},
		"enter takes what was sought": {[]string{"9"}, "77\r", []string{"9", "77"}},
		"but not what was unmarked":   {[]string{"77"}, "77 \r", nil},
		"across filters":              {nil, "12 \b\b7 \r", []string{"12", "7"}},
		"nothing matches":             {[]string{"9"}, "zzz \r", []string{"9"}},
		"an unknown key stays":        {[]string{"gone"}, "\f \r", []string{"gone", "10000"}},
		"cancelled":                   {[]string{"9"}, " \x1b", []string{"not called"}},
	} {
		t.Run(name, func(t *testing.T) {
			got, before := []string{"not called"}, slices.Clone(c.before)
			action := press(New("After", many(), c.before, func(chosen []string) { got = chosen }), c.keys)
			if action != (dialog.Close{}) || !slices.Equal(got, c.want) || !slices.Equal(before, c.before) {
				t.Fatalf("got %q and %v, and the caller's list is %q", got, action, c.before)
			}
		})
	}
}

func TestTheSelectionStaysInView(t *testing.T) {
	d := New("After", many(), nil, nil)
	for _, step := range [][2]string{{"\f", "▌ [ ] #10000 "}, {"42", "▌ [ ] #42 "}, {"\b\bqueue", "1/10000"}, {"s", "Nothing matches."}} {
		if press(d, step[0]); !strings.Contains(drawn(d), step[1]) {
			t.Fatalf("no %q in\n%s", step[1], drawn(d))
		}
	}
}

func TestAPasteIsOneSafeLine(t *testing.T) {
	d := New("After", many(), nil, nil)
	d.Update(tea.PasteMsg{Content: "one\x1b[2J\ntwo\x00" + strings.Repeat(" ", 1<<20)})
	if !strings.Contains(drawn(d), "› one two ") {
		t.Fatal(drawn(d))
	}
}

func BenchmarkFilter(b *testing.B) {
	d := New("After", many(), nil, nil)
	press(d, "tit")
	for i := 0; b.Loop(); i++ {
		press(d, []string{"l", "\b"}[i%2])
		drawn(d)
	}
}
