package daemon

import (
	"context"
	"log/slog"
	"os"
	"sync"

	"slipway/internal/proc"
)

// starter is the command that started the daemon.
type starter struct {
	dir string
	env proc.Env
}

func currentStarter() starter {
	dir, _ := os.Getwd()
	return starter{dir: dir, env: os.Environ()}
}

// environment is what a project's agents and commands start from: that of the
// last board a person opened on it, or else of a person's last command, or else
// of the login shell. It is never stored.
type environment struct {
	mu                    sync.Mutex
	board, command, login proc.Env
}

func (e *environment) noteBoard(env proc.Env) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.board = env
}

func (e *environment) noteCommand(env proc.Env) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.command = env
}

func (e *environment) get(ctx context.Context) proc.Env {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, env := range []proc.Env{e.board, e.command, e.login} {
		if env != nil {
			return env
		}
	}
	own := proc.Env(os.Environ())
	login, err := proc.LoginEnv(ctx, own)
	if err != nil {
		slog.Error("cannot read the login shell's environment", "error", err)
		return proc.Env{"HOME=" + own.Get("HOME"), "PATH=" + own.Get("PATH")}
	}
	e.login = login
	return login
}
