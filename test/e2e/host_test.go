package e2e

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"slipway/agent/term"
	"slipway/test/rig"
)

// host is a terminal that sends just the bytes that it is given, and keeps all
// that slipway writes.
type host struct {
	*term.Terminal
	w             *world
	cmd           *exec.Cmd
	master, slave *os.File
	output        chan []byte
	written       []byte
}

func (w *world) host(cols, rows int, args ...string) *host {
	w.t.Helper()
	master, slave, err := pty.Open()
	if err != nil {
		w.t.Fatal(err)
	}
	h := &host{Terminal: term.New(cols, rows), w: w, cmd: exec.Command(rig.Binary, args...), master: master, slave: slave, output: make(chan []byte, 1024)}
	h.cmd.Dir, h.cmd.Env, h.cmd.Stdin, h.cmd.Stdout, h.cmd.Stderr = w.Repo, w.Env, slave, slave, slave
	h.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := errors.Join(pty.Setsize(master, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}), h.cmd.Start()); err != nil {
		w.t.Fatal(err)
	}
	go func() {
		for buf := make([]byte, 32<<10); ; {
			n, err := master.Read(buf)
			if err != nil {
				return
			}
			h.output <- bytes.Clone(buf[:n])
		}
	}()
	w.t.Cleanup(func() {
		_ = h.cmd.Process.Kill()
		_ = h.cmd.Wait()
		slave.Close()
		master.Close()
	})
	return h
}

func (h *host) send(input string) { _, _ = h.master.WriteString(input) }

func (h *host) until(what string, wanted func() bool) {
	h.w.t.Helper()
	for deadline := time.After(90 * time.Second); h.Synchronizing() || !wanted(); {
		select {
		case output := <-h.output:
			h.written = append(h.written, output...)
			_, _ = h.Write(output)
		case <-deadline:
			h.w.t.Fatalf("waited in vain for %s:\n%s", what, h.Text())
		}
	}
}

func (h *host) await(text string) {
	h.w.t.Helper()
	h.until(text, func() bool { return strings.Contains(h.Text(), text) })
}

// find returns the cell at which text begins, in a row with no wide character.
func (h *host) find(text string) (x, y int) {
	h.w.t.Helper()
	h.await(text)
	above, _, _ := strings.Cut(h.Text(), text)
	return utf8.RuneCountInString(above[strings.LastIndexByte(above, '\n')+1:]), strings.Count(above, "\n")
}

// awaitCursorAfter waits until the terminal's own cursor follows text.
func (h *host) awaitCursorAfter(text string) {
	h.w.t.Helper()
	h.until("the cursor after "+text, func() bool {
		c := h.Cursor()
		row := []rune(h.RowText(c.Y))
		return c.Visible && c.X <= len(row) && strings.HasSuffix(string(row[:c.X]), text)
	})
}

func (h *host) awaitClipboard(text string) {
	h.w.t.Helper()
	h.until("the clipboard to hold "+text, func() bool { return bytes.Contains(h.written, []byte(ansi.SetSystemClipboard(text))) })
}
