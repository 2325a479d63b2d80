package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"slipway/internal/keymap"
)

func keysFile(t *testing.T, path, lines string) string {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte("[keys]\n"+lines), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestKeysAsPeopleWriteThem(t *testing.T) {
	file := keysFile(t, filepath.Join(t.TempDir(), "config.toml"), "merge = ['Shift+M', 'Ctrl+G']\ndelete = 'u'\nundo = 'x'\nsplit = 't'\npage_down = 'PgDn'")
	loaded, err := Load(Sources{UserFile: file})
	want := keymap.Map{"merge": {"M", "ctrl+g"}, "delete": {"u"}, "undo": {"x"}, "split": {"t"}, "page_down": {"pgdown"}}
	if err != nil || !reflect.DeepEqual(loaded.Settings.Keys, want) {
		t.Fatalf("got %v, %v", loaded.Settings.Keys, err)
	}
}

func TestBadKeysAreRefusedWithTheirLine(t *testing.T) {
	for line, want := range map[string]string{
		"merg = 'M'":       "did you mean merge?",
		"merge = 'x'":      `merge and delete would both have the key "x" (in: board, panel)`,
		"merge = 'c'":      "merge and comment",
		"merge = 'ctl+m'":  `cannot have the key "ctl+m"`,
		"merge = 'alt+m'":  "esc and then that key",
		"merge = 'ctrl+m'": "as tab, enter and esc",
		"merge = []":       "one or more",
		"to_queue = 7":     "in quotes",
		"cancel = 'z'":     "while you type",
		"max_running = 2":  "move it above",
	} {
		file := keysFile(t, filepath.Join(t.TempDir(), "config.toml"), "help = 'f1'\n"+line)
		if _, err := Load(Sources{UserFile: file}); err == nil || !strings.Contains(err.Error(), file+":3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func TestOnlyTheUsersFileHasKeys(t *testing.T) {
	root := t.TempDir()
	keysFile(t, filepath.Join(root, RepositoryFile), "merge = 'M'")
	if _, err := Load(Sources{Root: root}); err == nil || !strings.Contains(err.Error(), "config.toml:1: keys are each user's own") {
		t.Errorf("from a repository: %v", err)
	}
	if _, err := Parse("keys.merge", "M"); err == nil || !strings.Contains(err.Error(), "[keys] table") {
		t.Errorf("as a stored value: %v", err)
	}
}
