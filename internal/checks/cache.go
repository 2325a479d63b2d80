package checks

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"
)

const (
	maxCached = 64
	// A failure may have been the machine's, and must not go on excusing a test.
	failureLife = time.Hour
)

// Cache is a folder with the latest results of commands at commits.
type Cache string

// Key names a result. How has all else that it depends on.
type Key struct {
	Commit, Line string
	How          []string
}

type cached struct {
	ExitCode int   `json:"exit_code"`
	Tests    Tests `json:"tests"`
}

func (c Cache) file(key Key) string {
	return filepath.Join(string(c), fmt.Sprintf("%x.json", sha256.Sum256(fmt.Appendf(nil, "%q", key))))
}

// Get returns a result, without its output.
func (c Cache) Get(key Key) (Result, bool) {
	var stored cached
	info, err := os.Stat(c.file(key))
	if err != nil {
		return Result{}, false
	}
	text, err := os.ReadFile(c.file(key))
	if err != nil || json.Unmarshal(text, &stored) != nil || stored.ExitCode != 0 && time.Since(info.ModTime()) > failureLife {
		return Result{}, false
	}
	return Result{ExitCode: stored.ExitCode, Tests: stored.Tests}, true
}

// Put keeps a result, unless it says more of the machine than of the commit.
func (c Cache) Put(key Key, r Result) error {
	if r.TimedOut || r.Missing() || r.Passing() {
		return nil
	}
	if err := os.MkdirAll(string(c), 0o700); err != nil {
		return err
	}
	text, _ := json.Marshal(cached{r.ExitCode, r.Tests}) // plain data always encodes
	if err := renameio.WriteFile(c.file(key), text, 0o600); err != nil {
		return err
	}
	entries, err := os.ReadDir(string(c))
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range files[min(len(files), maxCached):] {
		_ = os.Remove(filepath.Join(string(c), old.Name())) // another run may have got there first
	}
	return err
}
