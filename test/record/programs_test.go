//go:build record

package record

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"slipway/agent/scripted"
	"slipway/test/claudecode"
	"slipway/test/model"
)

func TestMain(m *testing.M) {
	claudecode.Isolate()
	os.Exit(m.Run())
}

// inShop returns a shell command that runs in ~/shop, beside cart.go.
func inShop(t *testing.T, command string) *exec.Cmd {
	home := t.TempDir()
	source := "package shop\n"
	for i := range 20 {
		source += fmt.Sprintf("\nfunc total%d() string {\n\tsum := %[1]d // a comment that is long enough to wrap around the right edge of the screen\n\treturn \"合計 café 🛒\"\n}\n", i)
	}
	cmd := exec.Command("/bin/sh", "-c", "exec "+command)
	cmd.Dir = filepath.Join(home, "shop")
	cmd.Env = []string{"HOME=" + home, "PATH=/usr/bin:/bin", "TERM=xterm-256color", "LANG=C.UTF-8"}
	must(t, os.Mkdir(cmd.Dir, 0o700))
	must(t, os.WriteFile(filepath.Join(cmd.Dir, "cart.go"), []byte(source), 0o600))
	return cmd
}

func typing(keys ...string) (steps []step) {
	for _, k := range keys {
		steps = append(steps, step{keys: k})
	}
	return steps
}

func TestVim(t *testing.T) {
	cmd := inShop(t, `vim -u NONE -i NONE -N -n -c 'syntax on | set number hlsearch ruler ttimeoutlen=10' cart.go`)
	record(t, "vim", cmd, append([]step{{"", "total0"}}, typing(
		"\x05\x05\x05", "\x19", "\x04", "/sum\r", "Onew 世界 line\x1b", "3dd", "u", "Vjj", "\x1b:split\r", "\x05\x05",
		":vsplit\r", "\x05\x05\x05", "\x19", ":set cursorline\rG", ":only\r", ":q!\r")...)...)
}

func TestLess(t *testing.T) {
	record(t, "less", inShop(t, "less -N cart.go"), append([]step{{"", "total0"}}, typing(
		"jjj", "k", " ", "b", "/café\r", "n", "G", "kkk", "-S\r", "\x1bOC", "g", "q")...)...)
}

func TestTop(t *testing.T) {
	record(t, "top", inShop(t, "top -d 100 -p $$"), append([]step{{"", "COMMAND"}}, typing(
		"z", "x", "b", "t", "m", "h", "q", "A", "A", "q")...)...)
}

func TestBash(t *testing.T) {
	cmd := inShop(t, `env 'PS1=\[\e[1;32m\]shop\[\e[m\]$ ' bash --norc`)
	record(t, "bash", cmd, append([]step{{"", "shop$"}}, typing(
		"grep --color -n -m9 comment cart.go\r", "echo 世界"+strings.Repeat(" and more", 10), "\x01\x1bf\x1bfin", "\x04\x04\x04\x04",
		"\r", "\x12grep", "\r", "\x0c")...)...)
}

func TestClaudeCode(t *testing.T) {
	script, err := scripted.Parse([]byte(`
		[[rule]]
		steps = [
			{ say = "## Plan\n\n1. **Add** the ` + "`total`" + ` 合計 ✅\n2. *Test* it\n\n| Item | Price |\n|---|---|\n| 茶 | 3 |" },
			{ run = "ls" },
			{ write = "menu.go", text = "package shop\n\nvar menu = []string{\"tea\", \"cake\"}\n" },
			{ say = "` + "```go\\nfunc total() int { return 3 }\\n```" + `\n\nAll done." },
		]`))
	must(t, err)
	cmd := inShop(t, "claude")
	home := filepath.Dir(cmd.Dir)
	env := claudecode.Env(t, cmd.Dir, model.Start(t, script).URL)
	// With the project under HOME, its path shows as ~/shop.
	must(t, os.CopyFS(home, os.DirFS(env.Get("HOME"))))
	cmd.Env = env.With("HOME="+home, "COLORTERM=truecolor")
	record(t, "claude", cmd,
		step{"", "~/shop"},
		step{"Add a total 合計", "合計"},
		step{"\x1b[13;2u", ""}, // Shift+Enter
		step{"\x1b[200~and a menu\x1b[201~", "and a menu"},
		step{"\x1b[57414u", "Do you want"}, // the keypad's Enter
		step{"\r", "All done."},
		step{"\x0f", ""},
		step{"\x0f", ""},
		step{"/he", "/help"},
		step{"\x15?", ""},
	)
}
