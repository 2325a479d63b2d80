package evidence

import (
	"context"
	"net"
	"strconv"
	"time"

	"slipway/board"
	"slipway/internal/checks"
)

// maxStart is how long a server may take to listen, unless the checks' own limit is less.
const maxStart = 2 * time.Minute

// serving runs collect while a command serves on the site's port.
func (site Site) serving(ctx context.Context, line string, collect func() (Result, error)) (Result, error) {
	if line == "" {
		return collect()
	}
	if site.listens() {
		return notRun(board.FaultTools, "something else listens on port %d, and would answer in place of `%s`: end it", site.Port, line), nil
	}
	shell := site.Shell
	shell.Line, shell.Timeout = line, 0
	var ended checks.Result
	var startErr error
	gone := make(chan struct{})
	serveCtx, stop := context.WithCancel(ctx)
	go func() {
		defer close(gone)
		ended, startErr = checks.Run(serveCtx, shell)
	}()
	end := func() { stop(); <-gone }
	defer end()

	limit := min(maxStart, site.Shell.Timeout)
	// Nothing tells of a port that opens, so it has to be tried.
	for deadline := time.Now().Add(limit); !site.listens(); {
		select {
		case <-gone:
			result := notRun(blame(ended), "`%s` exited with status %d before it listened on port %d", line, ended.ExitCode, site.Port)
			result.Text = ended.Output
			return result, startErr
		case <-time.After(20 * time.Millisecond):
		}
		if time.Now().After(deadline) {
			end()
			result := notRun(board.FaultWork, "`%s` did not listen on $SLIPWAY_PORT (%d) within %v", line, site.Port, limit)
			result.Text = ended.Output
			return result, nil
		}
	}
	result, err := collect()
	if end(); result.Fault == board.FaultWork && ended.Output != "" {
		result.Text += "\n\nThe server printed:\n" + ended.Output
	}
	return result, err
}

func (site Site) listens() bool {
	for _, host := range []string{"127.0.0.1", "::1"} {
		if conn, err := net.DialTimeout("tcp", net.JoinHostPort(host, strconv.Itoa(site.Port)), time.Second); err == nil {
			_ = conn.Close()
			return true
		}
	}
	return false
}
