// Command picture takes the README's picture of the board, from the demo of the
// built program in a PTY.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"slipway/agent"
	"slipway/test/rig"
)

const cols, rows = 132, 36

func main() {
	out := flag.String("o", "docs/board.svg", "the file to write")
	flag.Parse()
	if err := run(*out); err != nil {
		log.Fatal(err)
	}
}

func run(out string) error {
	dir, err := os.MkdirTemp("", "picture")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := rig.Build(dir); err != nil {
		return err
	}
	env, err := rig.Env(dir, filepath.Join(dir, "home"))
	if err != nil {
		return err
	}
	pane := agent.NewPane(cols, rows)
	session, err := pane.Start([]string{rig.Binary, "demo"}, dir, env, nil)
	if err != nil {
		return err
	}
	lines, err := pose(pane, session)
	// The demo clears itself away when its terminal closes.
	_ = syscall.Kill(session.Process().PID, syscall.SIGHUP)
	<-session.Done()
	if err != nil {
		return err
	}
	return os.WriteFile(out, []byte(svg(lines, cols)), 0o644)
}

// pose waits for a card to be ready while others still work, and selects it.
func pose(pane *agent.Pane, session *agent.Session) ([]string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	watcher := pane.Watch()
	defer watcher.Close()
	lines := make([]string, rows)
	await := func(text string) error {
		for !strings.Contains(strings.Join(lines, "\n"), text) {
			frame, err := watcher.Next(ctx)
			if err != nil || !frame.Live {
				return errors.Join(fmt.Errorf("the demo never showed %q:\n%s", text, pane.Text()), err)
			}
			for _, row := range frame.Changed {
				lines[row.Y] = row.Text
			}
		}
		return nil
	}
	if err := await("✓ ready"); err != nil {
		return nil, err
	}
	// The filter selects the first card that it leaves, which stays selected.
	for _, r := range "/ready" {
		session.Key(uv.Key{Code: r, Text: string(r)})
	}
	if err := await("clear it"); err != nil {
		return nil, err
	}
	session.Key(uv.Key{Code: uv.KeyEscape})
	return lines, errors.Join(await("request changes"), await("Summary"))
}
