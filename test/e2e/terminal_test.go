package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	"slipway/board"
	"slipway/test/rig"
)

const onWhite, onBlack = "\x1b]10;rgb:0000/0000/0000\a\x1b]11;rgb:ffff/ffff/eeee\a", "\x1b]10;rgb:ffff/ffff/ffff\a\x1b]11;rgb:1111/1111/1111\a"

func TestNoColourBeyondTheProfile(t *testing.T) {
	for name, c := range map[string]struct{ env, wanted, banned string }{
		"true colour": {"COLORTERM=truecolor", `38;2;200;100;50`, `^$`},
		"256":         {"TERM=xterm-256color", `38;5;\d+`, `[345]8[;:]2[;:]`},
		"16":          {"TERM=xterm", `\x1b\[[\d;]*[39][0-7][;m]`, `[345]8[;:][25][;:]`},
		"none":        {"NO_COLOR=1", `\x1b\[[\d;]*7[;m]`, `\x1b\[([\d;]*;)?([349]\d|10\d|58)([;:][\d;:]*)?m`},
	} {
		t.Run(name, func(t *testing.T) {
			w := shellAgent(t, "", `echo x >new.go; printf '\033[38;2;200;100;50;48;5;99;58;2;1;2;3;4mpainted\033[m'; exec cat`)
			w.Env = w.Env.With(c.env)
			w.Run("create", "Paint")
			w.AwaitThread(1, "painted")
			screen := w.host(100, 30)
			screen.await("painted")
			screen.send(onWhite + "d")
			screen.await("new.go")
			screen.send("qa")
			screen.await("attached")
			if !regexp.MustCompile(c.wanted).Match(screen.written) {
				t.Errorf("nothing like %s was written", c.wanted)
			}
			if found := regexp.MustCompile(c.banned).Find(screen.written); found != nil {
				t.Errorf("%q was written", found)
			}
		})
	}
}

func TestProgramsHearOfTheTerminalsColours(t *testing.T) {
	w := shellAgent(t, "", `stty raw -echo; printf '\033[?2031h\033]11;?\007'; exec cat -uv`)
	w.Run("create", "Ask")
	w.AwaitThread(1, "rgb:0000/0000/0000")
	screen := w.host(100, 30)
	screen.await("In Progress 1")
	screen.send(onBlack)
	w.AwaitThread(1, "997;1n")

	screen.send("\x1b[?997;2n")
	screen.until("the question again", func() bool { return bytes.Count(screen.written, []byte("\x1b]11;?")) == 2 })
	screen.send(onWhite)
	w.AwaitThread(1, "997;2n")
	screen.until("darker colours", func() bool { return bytes.Contains(screen.written, []byte("38;5;24")) })

	if err := screen.cmd.Process.Signal(syscall.SIGQUIT); err != nil {
		t.Fatal(err)
	}
	screen.until("the terminal to be restored", func() bool { return !screen.AltScreen() && !screen.WantsMouse() })
	if err := rig.Stop(w.Env); err != nil {
		t.Fatal(err)
	}
	w.Run("create", "Ask later")
	w.AwaitThread(2, "rgb:ffff/ffff/eeee")
}

func TestTheWheelIsArrowsOnTheAlternateScreen(t *testing.T) {
	w := shellAgent(t, "", `printf '\033[?1049h'; `+echoInput)
	w.Run("create", "Page")
	w.AwaitThread(1, "ready>")
	screen := w.host(100, 30, "attach", "1")
	screen.await("ready>")
	screen.send(mouse(64, 5, 5, 'M') + mouse(65, 5, 5, 'M'))
	screen.await("ready>^[[A^[[A^[[A^[[B^[[B^[[B")
}

func TestKeysAreReloadedOnSave(t *testing.T) {
	t.Parallel()
	w := &world{rig.New(t), t, nil}
	screen := w.host(160, 30)
	screen.await("n new idea")
	w.Settings("[keys]\nnew_idea = 'i'\n")
	screen.await("i new idea")
	w.Settings("[keys]\nnew_idea = 'x'\n")
	screen.await("config.toml:2:")
	screen.send("i")
	screen.await("What should be done?")
}

func TestNewRunsFitABoardThatIsStillOpen(t *testing.T) {
	w := shellAgent(t, "max_running = 50", reportSize)
	w.host(100, 24).await("Ideas 0")
	other := w.host(90, 24)
	other.await("Ideas 0")
	other.send("q")
	other.until("the end", func() bool { return !other.AltScreen() })
	if _, err := other.cmd.Process.Wait(); err != nil {
		t.Fatal(err)
	}
	w.Run("create", "Measure")
	w.AwaitThread(1, "began at 20 100")
}

func TestProgressAndStaleChecks(t *testing.T) {
	gate := filepath.Join(t.TempDir(), "gate")
	if err := syscall.Mkfifo(gate, 0o600); err != nil {
		t.Fatal(err)
	}
	w := shellAgent(t, fmt.Sprintf("checks = ['true', 'cat %s', 'true']", gate), "echo x >new.txt; slipway stage finish --summary Done")
	w.Run("create", "Work")
	screen := w.host(160, 45)
	screen.await("2/3 cat")
	if err := os.WriteFile(gate, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	card := w.rests(1, board.ReasonReady)
	screen.await("✓ ready")

	screen.send("s")
	screen.until("the shell", func() bool { return !screen.AltScreen() })
	screen.send("echo y >>" + filepath.Join(card.Worktree, "new.txt") + "; exit\n")
	screen.await("stale checks")
}

func TestDraggingACardStartsIt(t *testing.T) {
	w := shellAgent(t, "", echoInput)
	screen := w.host(160, 30)
	screen.await("Ideas 0")
	screen.send("nHaul\r\x1b[27u")
	screen.await("3 queue")
	x, y := screen.find("#1 Haul")
	to, _ := screen.find("In Progress")
	screen.send(mouse(0, x, y, 'M') + mouse(32, to, y, 'M'))
	screen.await("In Progress: starts it now")
	equal(t, "the column before the drop", w.Show(1).Column, board.Ideas)
	screen.send(mouse(0, to, y, 'm'))
	w.AwaitThread(1, "ready>")
}
