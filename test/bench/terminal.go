package main

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"

	"slipway/agent/term"
)

const (
	cols, rows = 200, 50
	patience   = time.Minute
)

// terminal is the outer PTY, where a user would sit. One goroutine does nothing
// but read it and note the time, so emulating and matching add to no figure.
type terminal struct {
	b      *bench
	cmd    *exec.Cmd
	master *os.File
	reads  chan read
	screen *term.Terminal
	// started is the moment before the fork, and shown is when the last bytes
	// that are on the screen arrived.
	started, shown time.Time
	// close hangs up and waits for the program.
	close func()
}

type read struct {
	at   time.Time
	data []byte
}

func openTerminal(b *bench, cmd *exec.Cmd) *terminal {
	master, slave, err := pty.Open()
	b.must(err)
	defer slave.Close()
	b.must(pty.Setsize(master, &pty.Winsize{Cols: cols, Rows: rows}))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	t := &terminal{b: b, cmd: cmd, master: master, reads: make(chan read, 4096), screen: term.New(cols, rows)}
	go t.read()
	t.started = time.Now()
	b.must(cmd.Start())
	t.close = sync.OnceFunc(func() {
		_ = cmd.Process.Signal(syscall.SIGHUP)
		for open := true; open; {
			_, open = <-t.reads
		}
		_ = cmd.Wait()
		master.Close()
	})
	b.Cleanup(t.close)
	return t
}

func (t *terminal) read() {
	defer close(t.reads)
	buf := make([]byte, 64<<10)
	for {
		n, err := t.master.Read(buf)
		at := time.Now()
		t.reads <- read{at, bytes.Clone(buf[:n])}
		if err != nil {
			return
		}
	}
}

// take puts the next read on the screen, unless the deadline comes first.
func (t *terminal) take(deadline <-chan time.Time) bool {
	select {
	case r, open := <-t.reads:
		if !open {
			t.b.Fatalf("%s ended early:\n%s", t.cmd, t.screen.Text())
		}
		t.show(r)
		return true
	case <-deadline:
		return false
	}
}

func (t *terminal) show(r read) {
	t.shown = r.at
	_, _ = t.screen.Write(r.data)
	if replies := t.screen.TakeReplies(); len(replies) > 0 {
		_, _ = t.master.Write(replies)
	}
}

// until returns when the bytes arrived that completed a screen as wanted.
func (t *terminal) until(what string, wanted func(screen string) bool) time.Time {
	deadline := time.After(patience)
	for t.screen.Synchronizing() || !wanted(t.screen.Text()) {
		if !t.take(deadline) {
			t.b.Fatalf("the screen never showed %s:\n%s", what, t.screen.Text())
		}
	}
	return t.shown
}

func (t *terminal) await(texts ...string) (at time.Time) {
	for _, text := range texts {
		at = t.until(text, showing(text))
	}
	return at
}

func showing(text string) func(string) bool {
	return func(screen string) bool { return strings.Contains(screen, text) }
}

// rest lets time pass, and keeps the screen up to date.
func (t *terminal) rest(d time.Duration) {
	deadline := time.After(d)
	for more := true; more; {
		more = t.take(deadline)
	}
}

func (t *terminal) press(keys string) {
	_, err := t.master.WriteString(keys)
	t.b.must(err)
}

// timeKey returns how long a key took to make the screen as wanted.
func (t *terminal) timeKey(key, what string, wanted func(screen string) bool) time.Duration {
	if wanted(t.screen.Text()) {
		t.b.Fatalf("the screen showed %s before the key was pressed:\n%s", what, t.screen.Text())
	}
	pressed := time.Now()
	t.press(key)
	return t.until(what, wanted).Sub(pressed)
}

// finish returns how long the program took to let go of the terminal by
// exiting, and all that it printed.
func (t *terminal) finish() (took time.Duration, printed string) {
	overdue := time.AfterFunc(patience, func() { _ = t.cmd.Process.Kill() })
	defer overdue.Stop()
	// Emulating waits for the end, to leave the cores to the program.
	var all []read
	for r := range t.reads {
		all = append(all, r)
	}
	err := t.cmd.Wait()
	t.close()
	var text strings.Builder
	for _, r := range all {
		text.Write(r.data)
	}
	if err != nil {
		t.b.Fatalf("%s: %v\n%s", t.cmd, err, &text)
	}
	return all[len(all)-1].at.Sub(t.started), text.String()
}
