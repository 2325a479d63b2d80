// Package checks finds a project's set-up and check commands, and runs them.
package checks

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"slipway/internal/proc"
)

const (
	endGrace = 2 * time.Second
	// strayWait is how long the output may stay open once the tree is gone,
	// which it does only if a process outside the tree holds it.
	strayWait = time.Second
)

// Command is one shell command to run.
type Command struct {
	Line, Dir string
	// Env is complete. Every process with its mark is ended, so nothing that
	// should go on may share it. Without a mark, Run makes one.
	Env proc.Env
	// Timeout is unlimited if zero.
	Timeout time.Duration
	// Output, if set, gets all output as it comes, and none after Run returns.
	Output io.Writer
	// Started, if set, is told of the shell before Run waits for it.
	Started func(proc.ID)
}

// Result is how a command ended.
type Result struct {
	// ExitCode is as a shell gives it, and never 0 if the command was cut short.
	ExitCode int
	TimedOut bool
	Duration time.Duration
	// Output is plain, valid UTF-8 of at most 16 KiB. Of more, it holds the start
	// and the end, and says how much was cut.
	Output string
}

// Run runs a command with sh and no input. All that the command started is gone
// when Run returns. The error is nil unless ctx ended or sh could not start.
func Run(ctx context.Context, c Command) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{ExitCode: -1}, err
	}
	if c.Env.Get(proc.MarkVar) == "" {
		c.Env = c.Env.With(proc.MarkVar + "=" + rand.Text())
	}
	var kept excerpt
	cmd := exec.Command("/bin/sh", "-c", "--", c.Line)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = c.Dir, c.Env, proc.Attr()
	began := time.Now()
	root, output, err := start(cmd)
	if err != nil {
		return Result{ExitCode: -1}, fmt.Errorf("start %q: %w", c.Line, err)
	}
	defer output.Close()
	copied := inBackground(func() { copyOutput(output, &kept, c.Output) })
	exited := inBackground(func() { _ = cmd.Wait() })
	if c.Started != nil {
		c.Started(root)
	}

	var timeout <-chan time.Time
	if c.Timeout > 0 {
		timeout = time.After(c.Timeout)
	}
	result := Result{ExitCode: 128 + int(syscall.SIGTERM)}
	select {
	case <-exited:
		result.ExitCode = -1
		if cmd.ProcessState != nil {
			result.ExitCode = proc.ExitCode(cmd.ProcessState.Sys().(syscall.WaitStatus))
		}
	case <-timeout:
		result.TimedOut = true
	case <-ctx.Done():
		err = ctx.Err()
	}
	result.Duration = time.Since(began)

	endErr := proc.Tree{Root: root, Mark: c.Env.Get(proc.MarkVar)}.End(endGrace)
	_ = output.SetReadDeadline(time.Now())
	<-copied
	// What is still in the pipe gets its time only now, however slow Output was.
	_ = output.SetReadDeadline(time.Now().Add(strayWait))
	copyOutput(output, &kept, c.Output)
	if endErr != nil {
		fmt.Fprintf(&kept, "\nslipway: %v\n", endErr)
	}
	result.Output = kept.String()
	return result, err
}

// start gives the command one pipe for both outputs, which keeps them in order.
func start(cmd *exec.Cmd) (proc.ID, *os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return proc.ID{}, nil, err
	}
	defer w.Close()
	cmd.Stdout, cmd.Stderr = w, w
	root, err := proc.Start(cmd)
	if err != nil {
		_ = r.Close()
	}
	return root, r, err
}

// copyOutput goes on if live fails: a broken viewer must not fail a check.
func copyOutput(from io.Reader, kept *excerpt, live io.Writer) {
	buf := make([]byte, 64<<10)
	for {
		n, err := from.Read(buf)
		if err != nil {
			return
		}
		_, _ = kept.Write(buf[:n])
		if live != nil {
			_, _ = live.Write(buf[:n])
		}
	}
}

func inBackground(work func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	return done
}
