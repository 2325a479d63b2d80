package skills

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"slipway/internal/plain"
)

// installation is an entry in Claude Code's installed_plugins.json.
type installation struct {
	Path string `json:"installPath"`
	// Project is set if the plugin was installed for one project only.
	Project string `json:"projectPath"`
}

// oneOrMany is a JSON list, or one item that stands for a list.
type oneOrMany[T any] []T

func (list *oneOrMany[T]) UnmarshalJSON(text []byte) error {
	if !bytes.HasPrefix(text, []byte("[")) {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]T)(list))
}

// plugins goes by Claude Code's record, since its folders also hold old versions
// and whole marketplaces.
func (s *search) plugins(claudeConfigDir, root string) {
	var record struct {
		Plugins map[string]oneOrMany[installation] `json:"plugins"`
	}
	s.report(readJSON(filepath.Join(claudeConfigDir, "plugins", "installed_plugins.json"), &record))
	for _, id := range slices.Sorted(maps.Keys(record.Plugins)) {
		installed := record.Plugins[id]
		at := slices.IndexFunc(installed, func(i installation) bool { return sameFolder(i.Project, root) })
		if at < 0 {
			at = slices.IndexFunc(installed, func(i installation) bool { return i.Project == "" })
		}
		if at >= 0 && filepath.IsAbs(installed[at].Path) {
			name, _, _ := strings.Cut(id, "@")
			s.plugin(installed[at].Path, source{origin: "plugin", prefix: plain.Line(name) + ":"})
		}
	}
}

func (s *search) plugin(dir string, from source) {
	var manifest struct {
		Skills oneOrMany[string] `json:"skills"`
	}
	s.report(readJSON(filepath.Join(dir, ".claude-plugin", "plugin.json"), &manifest))
	s.folder(filepath.Join(dir, "skills"), from)
	// Each of these is a skill, or a folder of them.
	for _, path := range append(manifest.Skills, ".") {
		if !filepath.IsLocal(path) {
			continue
		}
		if _, err := os.Lstat(filepath.Join(dir, path, skillFile)); err == nil {
			s.report(s.skill(filepath.Join(dir, path), from))
		} else if path != "." {
			s.folder(filepath.Join(dir, path), from)
		}
	}
}

func readJSON[T any](path string, into *T) error {
	text, err := readFile(path)
	if err != nil {
		return err
	}
	err = json.Unmarshal(text, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: not valid JSON: %w", path, 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func sameFolder(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
