package checks

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const textLimit = 1 << 20

// ReadText reads a project or settings file of up to 1 MiB as UTF-8, following
// its byte order mark if it has one. Errors are of type *fs.PathError.
func ReadText(name string) ([]byte, error) {
	f, err := openRegular(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), textLimit+1))
	if len(text) > textLimit {
		return nil, &fs.PathError{Op: "read", Path: name, Err: errors.New("larger than the limit of 1 MiB")}
	}
	return text, err
}

// openRegular refuses FIFOs and devices, which could block or never end.
func openRegular(name string) (*os.File, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: name, Err: errors.New("not a regular file")}
	}
	return os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// project is a folder that is being looked at.
type project struct {
	dir string
	// names come from a listing, so that their case counts on every file system.
	names []string
}

func openProject(dir string) project {
	p := project{dir: dir}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() {
			p.names = append(p.names, entry.Name())
		}
	}
	return p
}

func (p project) has(name string) bool {
	return slices.Contains(p.names, name)
}

// first returns the first of the names that exists, or "".
func (p project) first(names ...string) string {
	if at := slices.IndexFunc(names, p.has); at >= 0 {
		return names[at]
	}
	return ""
}

// text is empty for a file that cannot be read.
func (p project) text(name string) string {
	text, _ := ReadText(filepath.Join(p.dir, name))
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// hasLock is false for a lock file that git ignores: no worktree would have it.
func (p project) hasLock(name string) bool {
	if !p.has(name) {
		return false
	}
	tracked := true
	for line := range strings.Lines(p.text(".gitignore")) {
		pattern, negated := strings.CutPrefix(strings.TrimSpace(line), "!")
		if match, _ := path.Match(strings.TrimPrefix(strings.TrimPrefix(pattern, "**"), "/"), name); match {
			tracked = negated
		}
	}
	return tracked
}
