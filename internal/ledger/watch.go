package ledger

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/fsnotify/fsnotify"
)

// AnyFolder stands for every slug.
const AnyFolder = "*"

// MoveTo follows a checkout that has been moved.
func (l *Ledger) MoveTo(root string) { l.checkout = checkout(root) }

// Aim watches the folders that hold the ledger and the open features, as an
// editor's rename would end a watch on a file itself. It reports whether one is
// new, and so may have changed unseen.
func (l *Ledger) Aim(w *fsnotify.Watcher) (added bool, err error) {
	names := []string{".", Folder, path.Join(Folder, features)}
	for _, slug := range l.checkout.folders(path.Join(Folder, features)) {
		names = append(names, path.Join(Folder, features, slug))
	}
	watched := map[string]bool{}
	for _, folder := range w.WatchList() {
		watched[folder] = true
	}
	for _, name := range names {
		folder, linked := l.checkout.locate(name)
		if linked != nil {
			continue
		}
		// Adding it again is how a folder that was replaced is followed.
		if failure := w.Add(folder); failure == nil {
			added = added || !watched[folder]
		} else if !errors.Is(failure, fs.ErrNotExist) {
			err = failure
		}
		delete(watched, folder)
	}
	for folder := range watched {
		_ = w.Remove(folder) // it may be gone already
	}
	return added, err
}

// Concerns reports whether a change to a path in the checkout at root calls for a
// Sync. folder is the feature's slug, AnyFolder, or empty.
func Concerns(root, changed string) (folder string, ok bool) {
	name, _ := filepath.Rel(root, changed)
	name = filepath.ToSlash(name)
	if name == Folder || name == path.Join(Folder, features) {
		return AnyFolder, true
	}
	if inside, ok := strings.CutPrefix(name, path.Join(Folder, features)+"/"); ok {
		slug, file, _ := strings.Cut(inside, "/")
		return slug, file == "" || strings.HasSuffix(file, ".md")
	}
	return "", name == Path
}
