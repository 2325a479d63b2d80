//go:build record

// Package record remakes the recordings in agent/term/testdata:
//
//	go test -count=1 -tags record ./test/record
package record

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"slipway/agent/term"
)

const (
	cols, rows = 80, 24
	// A program has finished drawing when it has been quiet for this long.
	quiet = 300 * time.Millisecond
)

// step is keys to type, and text that the screen then shows.
type step struct{ keys, shows string }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// record plays the steps and saves the program's output, with a NUL after each.
func record(t *testing.T, name string, cmd *exec.Cmd, steps ...step) {
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: cols, Rows: rows})
	must(t, err)
	reads := make(chan []byte)
	go func() {
		defer close(reads)
		for {
			buffer := make([]byte, 4096)
			n, err := tty.Read(buffer)
			if err != nil {
				return
			}
			reads <- buffer[:n]
		}
	}()
	defer func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		tty.Close()
	}()

	var output []byte
	screen := term.New(cols, rows)
	for _, step := range steps {
		_, _ = tty.WriteString(step.keys)
		deadline := time.After(30 * time.Second)
		for drawn := false; !drawn; {
			select {
			case read, open := <-reads:
				if !open {
					reads = nil
				}
				output = append(output, bytes.ReplaceAll(read, []byte{0}, nil)...)
				_, _ = screen.Write(read)
				_, _ = tty.Write(screen.TakeReplies())
			case <-time.After(quiet):
				drawn = strings.Contains(screen.Text(), step.shows)
			case <-deadline:
				t.Fatalf("after %q the screen never showed %q:\n%s", step.keys, step.shows, screen.Text())
			}
		}
		t.Logf("after %q:\n%s", step.keys, screen.Text())
		output = append(output, 0)
	}
	must(t, os.WriteFile(filepath.Join("../../agent/term/testdata", name+".ansi"), anonymous(t, output), 0o644))
}

// anonymous fails if the output tells where it was made.
func anonymous(t *testing.T, output []byte) []byte {
	me, err := user.Current()
	must(t, err)
	host, err := os.Hostname()
	must(t, err)
	module, err := filepath.Abs("../..")
	must(t, err)
	output = bytes.ReplaceAll(output, fmt.Appendf(nil, "%-8.8s", me.Username), []byte("someone ")) // top's column
	for _, private := range []string{me.Username, host, module, os.TempDir(), t.Name()} {
		if at := bytes.Index(output, []byte(private)); at >= 0 {
			t.Fatalf("the recording holds %q: %q", private, output[max(at-40, 0):min(at+80, len(output))])
		}
	}
	return output
}
