package transcripts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"slipway/internal/api"
)

func save(t *testing.T, f Folder, number int, text string) {
	t.Helper()
	if err := f.Save(Header{Run: api.Run{Number: number, Stage: "build"}}, text); err != nil {
		t.Fatal(err)
	}
}

func TestAFolderStaysWithinItsLimits(t *testing.T) {
	f := Folder(filepath.Join(t.TempDir(), "runs"))
	line := strings.Repeat("x", 999) + "\n"
	for number := 1; number <= 12; number++ {
		save(t, f, number, strings.Repeat(line, 3000)+"the end")
		entries, _ := os.ReadDir(string(f))
		var size int64
		for _, entry := range entries {
			info, _ := entry.Info()
			size += info.Size()
		}
		if size > MaxBytes {
			t.Fatalf("%d bytes after run %d", size, number)
		}
	}
	header, text, err := f.Read(12, 2*MaxRunBytes)
	if err != nil || header.Stage != "build" || len(text) > MaxRunBytes || !strings.HasPrefix(text, line) || !strings.HasSuffix(text, "the end") {
		t.Errorf("read %+v with %d bytes (%v)", header, len(text), err)
	}
	if numbers := f.Numbers(); len(numbers) < 7 || numbers[0] != 13-len(numbers) {
		t.Errorf("kept %v", numbers)
	}
	for number := 13; number <= 13+MaxRuns; number++ {
		save(t, f, number, "short")
	}
	if numbers := f.Numbers(); len(numbers) != MaxRuns || numbers[0] != 14 {
		t.Errorf("kept %d runs, from %d", len(numbers), numbers[0])
	}
}

func TestReadCutsBetweenLinesOrCharacters(t *testing.T) {
	f := Folder(t.TempDir())
	for _, c := range []struct {
		text  string
		limit int
		want  string
	}{
		{"one\ntwo", 7, "one\ntwo"}, {"one\ntwo", 6, "two"}, {"one\ntwo", 3, "two"}, {"", 3, ""},
		{"日本語", 7, "本語"}, {"\x1b[0;31mab\x1b[mcd", 10, "\x1b[mcd"},
	} {
		save(t, f, 1, c.text)
		if _, got, err := f.Read(1, c.limit); got != c.want || err != nil {
			t.Errorf("%d bytes of %q: got %q (%v), want %q", c.limit, c.text, got, err, c.want)
		}
	}
}
