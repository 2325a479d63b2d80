package proc

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"
)

// killWait is how long a process may take to go after SIGKILL.
const killWait = 5 * time.Second

// Tree is all that one run started: the root, its descendants, its session and
// every process with the mark. A zero Root or an empty Mark matches nothing.
type Tree struct {
	Root ID
	Mark string
}

// End sends the tree SIGTERM and, after grace, SIGKILL. It returns once all of
// it is gone, also what was forked meanwhile, or with an error that names what
// could not be ended. The calling process is always spared.
func (t Tree) End(grace time.Duration) error {
	return end([]ID{t.Root}, marks{exact: t.Mark}, grace)
}

// EndLeftovers is End for the runs of a daemon that died: those with these
// roots, and those whose mark starts with markPrefix, unless that is empty.
func EndLeftovers(markPrefix string, roots []ID, grace time.Duration) error {
	return end(roots, marks{prefix: markPrefix}, grace)
}

type marks struct{ exact, prefix string }

func (m marks) include(mark string) bool {
	return m.exact != "" && mark == m.exact || m.prefix != "" && strings.HasPrefix(mark, m.prefix)
}

func end(roots []ID, wanted marks, grace time.Duration) error {
	self, err := Identify(os.Getpid())
	if err != nil {
		return err
	}
	s := newSearch(self, roots, func(pid int) bool { return wanted.include(readMark(pid)) })
	var refusals error
	refused := map[ID]bool{}
	killAt := time.Now().Add(grace)
	for {
		table, err := readTable()
		if err != nil {
			return fmt.Errorf("list processes: %w", err)
		}
		left := slices.DeleteFunc(s.find(table), func(id ID) bool { return refused[id] })
		if len(left) == 0 {
			return refusals
		}
		signal, deadline := syscall.SIGTERM, killAt
		if !time.Now().Before(killAt) {
			signal, deadline = syscall.SIGKILL, killAt.Add(killWait)
		}
		left = slices.DeleteFunc(left, func(id ID) bool {
			if err := id.signal(signal); errors.Is(err, syscall.EPERM) {
				refused[id] = true
				refusals = errors.Join(refusals, fmt.Errorf("end process %d: %w", id.PID, err))
			}
			return refused[id]
		})
		if time.Since(killAt) > killWait && len(left) > 0 {
			return errors.Join(refusals, fmt.Errorf("process %d still runs %s after SIGKILL", left[0].PID, killWait))
		}
		awaitExit(left, deadline)
	}
}

func (id ID) signal(signal syscall.Signal) error {
	if !id.running() {
		return nil
	}
	if err := syscall.Kill(id.PID, signal); err != nil {
		return err
	}
	// A stopped process acts on SIGTERM only once it runs again.
	return syscall.Kill(id.PID, syscall.SIGCONT)
}

func awaitExit(ids []ID, deadline time.Time) {
	pause := 500 * time.Microsecond
	for slices.ContainsFunc(ids, ID.running) && time.Now().Before(deadline) {
		time.Sleep(min(pause, time.Until(deadline)))
		pause = min(2*pause, 20*time.Millisecond)
	}
}
