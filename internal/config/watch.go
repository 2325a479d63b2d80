package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"slipway/internal/checks"
)

// settle is how long files must be quiet, since one save is several events.
const settle = 50 * time.Millisecond

type watch struct {
	events *fsnotify.Watcher
	files  []string
	// workflows and roles are folders whose every entry counts.
	workflows, roles []string
	// paths are those whose change can change one of the files.
	paths map[string]bool
}

// Watch calls changed, one call at a time, whenever Load might give another
// result. Close does not wait for a call that is under way.
func Watch(userFile, root string, changed func()) (io.Closer, error) {
	from := Sources{UserFile: userFile, Root: root}
	unset := func(folder string) bool { return folder == "" }
	w := &watch{workflows: slices.DeleteFunc(from.folders(workflowsFolder), unset), roles: slices.DeleteFunc(from.folders(rolesFolder), unset)}
	if userFile != "" {
		w.files = append(w.files, userFile)
	}
	if root != "" {
		for _, name := range append(checks.Markers(), RepositoryFile) {
			w.files = append(w.files, filepath.Join(root, name))
		}
	}
	var err error
	if w.events, err = fsnotify.NewWatcher(); err != nil {
		return nil, fmt.Errorf("watch the settings: %w", err)
	}
	if err := w.aim(); err != nil {
		return nil, errors.Join(fmt.Errorf("watch the settings: %w", err), w.events.Close())
	}
	go w.run(changed)
	return w.events, nil
}

func (w *watch) run(changed func()) {
	var settled <-chan time.Time
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if name := filepath.Clean(event.Name); w.paths[name] || w.paths[filepath.Join(filepath.Dir(name), anyEntry)] {
				settled = time.After(settle)
			}
		case _, open := <-w.events.Errors:
			if !open {
				return
			}
			// Events may have been lost.
			settled = time.After(settle)
		case <-settled:
			if errors.Is(w.aim(), fsnotify.ErrClosed) {
				return
			}
			changed()
		}
	}
}

// aim watches the folders that hold the files, as an editor's rename would end a
// watch on a file itself. It repeats if they change meanwhile.
func (w *watch) aim() error {
	for again := true; again; {
		paths, folders := map[string]bool{}, map[string]bool{}
		for _, file := range slices.Concat(w.files, w.entries()) {
			for _, path := range route(file) {
				paths[path], paths[filepath.Dir(path)], folders[filepath.Dir(path)] = true, true, true
			}
		}
		again, w.paths = !maps.Equal(paths, w.paths), paths
		for _, folder := range w.events.WatchList() {
			if !folders[folder] {
				_ = w.events.Remove(folder)
			}
		}
		for folder := range folders {
			if err := w.events.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
				return err
			}
		}
	}
	return nil
}

// anyEntry stands in a path for whatever may appear in a folder.
const anyEntry = "*"

// entries returns the files of the workflows and roles, and the places for new ones.
func (w *watch) entries() (files []string) {
	for _, folder := range w.workflows {
		paths, _ := workflowPaths(folder) // Load reports it
		files = append(append(files, paths...), filepath.Join(folder, anyEntry))
	}
	for _, folder := range w.roles {
		roles, _ := os.ReadDir(folder)
		for _, role := range roles {
			files = append(files, filepath.Join(folder, role.Name(), "SKILL.md"))
		}
		files = append(files, filepath.Join(folder, anyEntry))
	}
	return files
}

// route follows a path and returns the real path of each symbolic link on the
// way, and of where it ends: at the file, or at the first folder that is missing.
func route(file string) (paths []string) {
	const maxLinks = 40
	file, _ = filepath.Abs(file)
	at, rest := "/", strings.Split(file, "/")
	for len(rest) > 0 && len(paths) < maxLinks {
		at, rest = filepath.Join(at, rest[0]), rest[1:]
		if target, err := os.Readlink(at); err == nil {
			paths = append(paths, at)
			at, rest = filepath.Dir(at), append(strings.Split(target, "/"), rest...)
			if filepath.IsAbs(target) {
				at = "/"
			}
		} else if info, err := os.Stat(at); err != nil || !info.IsDir() {
			break
		}
	}
	return append(paths, at)
}
