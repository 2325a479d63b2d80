package scrollback

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func showing(text string, width, height int) *Model {
	m := New(width, height)
	m.Show(text)
	return m
}

func TestSearchFindsWhatWrapped(t *testing.T) {
	const text = "a \x1b[0;31mNeedle\x1b[m here\nİ needle\n  here, NEEDLE"
	for query, want := range map[string][]string{
		"needle": {"Needle", "needle", "NEEDLE"}, "Needle": {"Needle"}, "needle here": {"Needle here", "needle\n  here"},
		"needlehere": nil, " ": nil, "31m": nil,
	} {
		m := showing(text, 5, 3)
		m.Search(query)
		var got []string
		for _, match := range m.matches {
			got = append(got, m.text.plain[match.from:match.to])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q found %q, want %q", query, got, want)
		}
	}
}

func TestMatchesAreMarkedAndVisitedInTurn(t *testing.T) {
	m := showing("one hit\n\x1b[0;32mtwo hit\x1b[m\nthree hit\nlast", 5, 9)
	m.BeginSearch()
	m.Search("hit")
	for _, step := range [][2]int{{0, 3}, {-1, 2}, {-1, 1}, {-1, 3}, {1, 1}, {1, 2}} {
		m.NextMatch(step[0])
		if current, total := m.Matches(); current != step[1] || total != 3 {
			t.Fatalf("at %d of %d, want %d", current, total, step[1])
		}
	}
	lines, _ := m.View()
	if want := []string{"one \x1b[00;4;33;1mh\x1b[m", "\x1b[00;4;33;1mit\x1b[m", "\x1b[0;32mtwo \x1b[00;7;33;1mh\x1b[m"}; !slices.Equal(lines[:3], want) {
		t.Errorf("got %q, want %q", lines[:3], want)
	}
	if m.Search("hitch"); m.Selected() != "last" {
		t.Errorf("with no match the cursor is on %q", m.Selected())
	}
}

func TestASelectionJoinsWrappedRows(t *testing.T) {
	m := showing("go test 日本語 ./...\x1b[0;44m      \x1b[m\nok", 6, 9)
	m.Point(3, 0)
	m.Select(Characters)
	m.Point(1, 2)
	if got := m.Selected(); got != "test 日本語" {
		t.Errorf("characters: %q", got)
	}
	m.Resize(40, 9)
	m.Down(1)
	if m.Select(Lines); m.Selected() != "go test 日本語 ./...\nok" {
		t.Errorf("lines: %q", m.Selected())
	}
}

func TestAnyMovesKeepTheViewWhole(t *testing.T) {
	pieces := []string{"a", "word", " ", "   ", "\n", "日", "👩‍👩‍👧", "e\u0301", "\u0301", "1️⃣", "\x1b[0;1m", "\x1b[m", "\x1b]8;;https://a.invalid\x1b\\", noLink}
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		var text strings.Builder
		for range r.IntN(80) {
			text.WriteString(pieces[r.IntN(len(pieces))])
		}
		m := showing(text.String(), 8, 4)
		for range 60 {
			step := r.IntN(2)*2 - 1
			[]func(){
				func() { m.Down(step) }, func() { m.Across(step) }, func() { m.Word(step) }, func() { m.Edge(step) },
				func() { m.Page(step) }, func() { m.NextMatch(step) }, func() { m.Select(Unit(r.IntN(3))) },
				func() { m.Search(pieces[r.IntN(9)]) }, func() { m.Point(r.IntN(30)-2, r.IntN(9)-2) },
				func() { m.Resize(4+r.IntN(20), 1+r.IntN(6)) },
			}[r.IntN(10)]()
			lines, cursor := m.View()
			tooWide := slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) > m.text.width })
			if tooWide || cursor.Y < 0 || cursor.Y >= m.height || strings.Contains(m.Selected(), "\x1b") {
				t.Fatalf("seed %d: %q at width %d, cursor %v, selected %q", seed, lines, m.text.width, cursor, m.Selected())
			}
		}
	}
}

func BenchmarkOpenAndSearch(b *testing.B) {
	var text strings.Builder
	for n := range 10_000 {
		fmt.Fprintf(&text, "\x1b[0;32mok\x1b[m line %d %s\n", n, strings.Repeat("Some text ", 8))
	}
	for b.Loop() {
		showing(text.String(), 120, 40).Search("line 77")
	}
}
