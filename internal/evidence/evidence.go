// Package evidence tries out a card's work from outside: by a command, by an HTTP
// request, or in a browser.
package evidence

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/checks"
	"slipway/internal/config"
)

const (
	// maxRead is how much of an output, a response or a page is searched.
	maxRead = 8 << 20
	// maxKept is how much of that is kept.
	maxKept = 256 << 10
)

// Site is where a collector runs.
type Site struct {
	// Shell is any command's folder, environment, output and time limit, which must be set.
	Shell checks.Command
	Port  int
	// Scratch is a folder that is made and removed at will.
	Scratch string
	// Mask hides the secrets in a text.
	Mask func(string) string
}

// Result is what a collector found. Its texts are masked.
type Result struct {
	Outcome api.CheckOutcome
	// Fault goes with any outcome but CheckPassed.
	Fault   board.Fault
	Summary string
	// Text is the output, the response or the page.
	Text string
	// Picture is a PNG.
	Picture []byte
}

// Collect runs a collector. All that it started is gone when it returns, and the
// error is nil unless ctx ended or the machine failed.
func Collect(ctx context.Context, c config.Collector, site Site) (Result, error) {
	c.URL = strings.ReplaceAll(c.URL, "{port}", strconv.Itoa(site.Port))
	collect := func() (Result, error) {
		switch c.Kind {
		case "http":
			return site.request(ctx, c), nil
		case "screenshot":
			return site.screenshot(ctx, c)
		}
		return site.command(ctx, c)
	}
	result, err := site.serving(ctx, c.Serve, collect)
	if ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	// Masking comes first, so that no secret is cut in two.
	result.Summary, result.Text = site.Mask(result.Summary), site.Mask(result.Text)
	if text := result.Text; len(text) > maxKept {
		result.Text = text[:maxKept/2] + "\n[… the middle is cut here …]\n" + text[len(text)-maxKept/2:]
	}
	return result, err
}

func notRun(fault board.Fault, format string, args ...any) Result {
	return Result{Outcome: api.CheckNotRun, Fault: fault, Summary: fmt.Sprintf(format, args...)}
}

func failed(summary, text string) Result {
	return Result{Outcome: api.CheckFailed, Fault: board.FaultWork, Summary: summary, Text: text}
}

// expect passes what was seen if its text holds all that is wanted.
func expect(seen, text string, wanted []string) Result {
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			return failed(fmt.Sprintf("%s, but without %q", seen, part), text)
		}
	}
	if len(wanted) > 0 {
		seen += fmt.Sprintf(", with %s", strings.Trim(fmt.Sprintf("%q", wanted), "[]"))
	}
	return Result{Outcome: api.CheckPassed, Summary: seen, Text: text}
}

// blame says where the cause of a command's failure lies.
func blame(ended checks.Result) board.Fault {
	switch {
	case ended.Missing():
		return board.FaultTools
	case ended.Passing():
		return board.FaultPassing
	}
	return board.FaultWork
}

func (site Site) command(ctx context.Context, c config.Collector) (Result, error) {
	var output head
	shell := site.Shell
	shell.Line, shell.Output = c.Command, io.MultiWriter(&output, shell.Output)
	ended, err := checks.Run(ctx, shell)
	seen := fmt.Sprintf("`%s` exited with status %d", c.Command, ended.ExitCode)
	result := failed(seen, output.String())
	switch result.Fault = blame(ended); {
	case ended.TimedOut:
		result.Outcome, result.Summary = api.CheckTimedOut, fmt.Sprintf("`%s` timed out after %v", c.Command, shell.Timeout)
	case result.Fault != board.FaultWork:
		result.Outcome = api.CheckNotRun
	case ended.ExitCode == 0:
		result = expect(seen, output.String(), c.Contains)
	}
	return result, err
}

// head keeps the first maxRead bytes that it is given.
type head struct{ text strings.Builder }

func (h *head) Write(b []byte) (int, error) {
	h.text.Write(b[:min(len(b), maxRead-h.text.Len())])
	return len(b), nil
}

func (h *head) String() string { return h.text.String() }
