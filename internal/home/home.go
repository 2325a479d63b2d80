// Package home says where Slipway keeps its files, and which build this is.
package home

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"

	"github.com/adrg/xdg"
)

const (
	// Var names the variable that puts everything in one folder.
	Var = "SLIPWAY_HOME"
	// SocketVar tells a run's processes where their daemon is.
	SocketVar = "SLIPWAY_SOCKET"
)

// maxSocketPath is the most that macOS takes; Linux takes a few more.
const maxSocketPath = 103

// Home is one daemon's places.
type Home struct {
	// State holds the database, the worktrees and all else that Slipway writes.
	State string
	// Config is the user's settings file.
	Config string
	Socket string
	// Custom says that the variable Var chose it.
	Custom bool
}

// Find returns the home that this process's environment names, and makes its
// state folder.
func Find() (Home, error) {
	if dir := os.Getenv(Var); dir != "" {
		return In(dir)
	}
	h, err := In(filepath.Join(xdg.StateHome, "slipway"))
	h.Config, h.Custom = filepath.Join(xdg.ConfigHome, "slipway", "config.toml"), false
	return h, err
}

// In returns the home that has everything in one folder, and makes that.
func In(dir string) (Home, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return Home{}, fmt.Errorf("cannot make Slipway's state folder (%s chooses another): %w", Var, err)
	}
	h := Home{State: dir, Config: filepath.Join(dir, "config.toml"), Socket: filepath.Join(dir, "daemon.sock"), Custom: true}
	if len(h.Socket) > maxSocketPath {
		h.Socket, err = shortSocket(dir)
	}
	return h, err
}

// shortSocket stands in for a path that is too long. It ignores TMPDIR, on which
// two shells may disagree.
func shortSocket(state string) (string, error) {
	dir := "/tmp/slipway-" + strconv.Itoa(os.Getuid())
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return "", err
	}
	if !info.IsDir() || info.Mode().Perm() != 0o700 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return "", fmt.Errorf("%s is not a private folder of yours, so it cannot hold the socket: set %s to a shorter path", dir, Var)
	}
	return filepath.Join(dir, Digest(state)+".sock"), nil
}

func (h Home) Database() string { return filepath.Join(h.State, "slipway.db") }
func (h Home) Log() string      { return filepath.Join(h.State, "daemon.log") }

// Binary is the daemon's copy of itself, which agents run.
func (h Home) Binary() string { return filepath.Join(h.State, "bin", "slipway") }

// MarkPrefix begins the mark of every process that the daemon on a socket starts.
func MarkPrefix(socket string) string { return Digest(socket) + "-" }

// Digest is a short name that stands for a text.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

// Build identifies the running binary.
var Build = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return BuildOf(path)
})

// BuildOf identifies a binary. The linker puts a hash of the whole program near
// its start, so the start is enough to tell two builds apart.
func BuildOf(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	start := make([]byte, 16<<10)
	if _, err := io.ReadFull(f, start); err != nil {
		return "", err
	}
	return Digest(string(start)), nil
}
