package main

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"slipway/test/rig"
)

// tmux is a server with its own socket and no configuration file. Each pane is
// in a session of its own, as each agent is on a card.
type tmux struct {
	b        *bench
	dir      string
	sessions int
}

func newTmux(b *bench) *tmux {
	t := &tmux{b: b, dir: b.TempDir()}
	kill := t.command("kill-server")
	b.Cleanup(func() { _ = kill.Run() })
	// tmux drops a tenth of a history that is full, so this one has room to spare.
	t.run("start-server", ";", "set", "-s", "exit-empty", "off", ";", "set", "-g", "history-limit", strconv.Itoa(scrollbackLines+2*rows))
	return t
}

func (t *tmux) command(args ...string) *exec.Cmd {
	cmd := exec.Command("tmux", append([]string{"-u", "-S", filepath.Join(t.dir, "tmux"), "-f", "/dev/null"}, args...)...)
	var err error
	cmd.Env, err = rig.Env(t.dir, t.dir)
	t.b.must(err)
	return cmd
}

func (t *tmux) run(args ...string) string {
	out, err := t.command(args...).CombinedOutput()
	if err != nil {
		t.b.Fatalf("tmux %q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (t *tmux) number(args ...string) int {
	n, err := strconv.Atoi(t.run(append([]string{"display-message", "-p"}, args...)...))
	t.b.must(err)
	return n
}

func session(pane int) string { return "pane" + strconv.Itoa(pane) }

func (t *tmux) pid() int { return t.number("#{pid}") }

func (t *tmux) start(command []string) int {
	t.sessions++
	t.run(append([]string{"new-session", "-d", "-s", session(t.sessions), "-x", strconv.Itoa(cols), "-y", strconv.Itoa(rows)}, command...)...)
	return t.sessions
}

func (t *tmux) attach(pane int) *terminal {
	return openTerminal(t.b, t.command("attach", "-t", session(pane)))
}

func (t *tmux) text(pane int) string { return t.run("capture-pane", "-p", "-t", session(pane)) }

func (t *tmux) history(pane int) int { return t.number("-t", session(pane), "#{history_size}") }
