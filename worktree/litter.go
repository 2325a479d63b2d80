package worktree

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Litter is what set-up and checks did to a worktree, which is not the card's
// work: it is neither committed nor shown in diffs.
type Litter struct {
	// Untracked holds literal paths; a large folder with no tracked file is one
	// entry, which ends in a slash. What is staged there is work after all.
	Untracked []string
	// Rewritten has a digest of each tracked file that they changed. The file is
	// work again once it differs from that.
	Rewritten map[string]string
}

// Since returns what was not yet in an earlier Litter.
func (l Litter) Since(earlier Litter) Litter {
	l = Litter{slices.Clone(l.Untracked), maps.Clone(l.Rewritten)}
	l.Untracked = slices.DeleteFunc(l.Untracked, func(path string) bool { return slices.Contains(earlier.Untracked, path) })
	// A file that held work before still does, whatever was added to it.
	maps.DeleteFunc(l.Rewritten, func(path, _ string) bool { return earlier.Rewritten[path] != "" })
	return l
}

// Loose lists all that is unstaged or untracked and is not yet known as Litter.
// Taken before and after a command, it tells what that command left.
func (t Tree) Loose(ctx context.Context) (Litter, error) {
	if _, err := t.gitDir(); err != nil {
		return Litter{}, err
	}
	untracked, err := t.git().records(ctx, "ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory")
	if err != nil {
		return Litter{}, err
	}
	modified, err := t.git().records(ctx, "ls-files", "-z", "--modified")
	loose, known := Litter{Rewritten: map[string]string{}}, newPathSet(t.Litter.Untracked)
	for _, entry := range untracked {
		if !known.covers(entry) {
			loose.Untracked = append(loose.Untracked, slices.DeleteFunc(t.spellOut(entry), known.covers)...)
		}
	}
	for _, path := range modified {
		if digest := t.digest(path); digest != "" && digest != t.Litter.Rewritten[path] {
			loose.Rewritten[path] = digest
		}
	}
	return loose, err
}

// spellOut names the files of a small folder, so that it does not hide what the
// agent puts there later.
func (t Tree) spellOut(entry string) []string {
	const small = 100
	var files []string
	err := fs.WalkDir(os.DirFS(t.Path), strings.TrimSuffix(entry, "/"), func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.Name() == ".git" || len(files) == small {
			return errors.ErrUnsupported
		}
		if !d.IsDir() {
			files = append(files, path)
		}
		return nil
	})
	if err != nil || !isFolder(entry) {
		return []string{entry}
	}
	return files
}

// digest stands for a file's content, or its absence. It is empty for anything else.
func (t Tree) digest(path string) string {
	info, err := lstatInside(t.Path, path)
	if os.IsNotExist(err) {
		return "removed"
	}
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(filepath.Join(t.Path, path))
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

// onlyRewritten reports whether a change is still just what a command did.
func (t Tree) onlyRewritten(c change) bool {
	digest := t.Litter.Rewritten[c.path]
	return digest != "" && c.staged == '.' && !c.untracked() && digest == t.digest(c.path)
}
