package proc

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	loginTimeout = 10 * time.Second
	loginSeed    = "HOME USER LOGNAME SHELL LANG LANGUAGE LC_* TZ TMPDIR XDG_* ZDOTDIR SSH_AUTH_SOCK SLIPWAY_HOME"
	systemPath   = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
)

// LoginEnv returns the environment of the user's login shell. The shell starts
// with only those variables of from that a login would give it.
func LoginEnv(ctx context.Context, from Env) (Env, error) {
	seedNames := strings.Fields(loginSeed)
	seed := from.keep(func(name string) bool { return matchesAny(seedNames, name) }).With("PATH=" + systemPath)
	shell := cmp.Or(from.Get("SHELL"), "/bin/sh")

	// Version managers mostly set themselves up in interactive shells only. But
	// an interactive profile may also hand over to tmux or another shell.
	env, err := askShell(ctx, shell, seed, "-i", "-c")
	if err != nil && ctx.Err() == nil {
		env, err = askShell(ctx, shell, seed, "-c")
	}
	if err != nil {
		return nil, fmt.Errorf("read the environment of the login shell %s: %w", shell, err)
	}
	return env.Without("PWD", "OLDPWD", "SHLVL", "_"), nil
}

func askShell(ctx context.Context, shell string, seed Env, flags ...string) (Env, error) {
	ctx, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()

	// The fence sets the answer apart from whatever the profiles print.
	fence := rand.Text()
	script := "/usr/bin/printf " + fence + "; /usr/bin/env -0; /usr/bin/printf " + fence
	cmd := exec.CommandContext(ctx, shell, append(flags, script)...)
	// Every shell takes a leading dash to mean a login; csh refuses -l with -c.
	cmd.Args[0] = "-" + filepath.Base(shell)
	cmd.Env, cmd.Dir, cmd.SysProcAttr = seed, "/", Attr()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	// A program that a profile left running may hold the output open.
	cmd.WaitDelay = 200 * time.Millisecond
	out, err := cmd.Output()

	parts := bytes.Split(out, []byte(fence))
	if len(parts) < 3 {
		return nil, cmp.Or(ctx.Err(), err, errors.New("it ended without running a command"))
	}
	return strings.FieldsFunc(string(parts[1]), func(r rune) bool { return r == 0 }), nil
}
