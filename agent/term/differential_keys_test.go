//go:build differential

package term

import (
	"fmt"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
)

func TestDifferentialKeys(t *testing.T) {
	keys := map[string]uv.Key{
		"Enter": {Code: uv.KeyEnter}, "Tab": {Code: uv.KeyTab}, "Escape": {Code: uv.KeyEscape}, "BSpace": {Code: uv.KeyBackspace},
		"BTab": {Code: uv.KeyTab, Mod: uv.ModShift}, "M-Enter": {Code: uv.KeyEnter, Mod: uv.ModAlt}, "C-Space": {Code: ' ', Mod: uv.ModCtrl},
		"KP/": {Code: uv.KeyKpDivide}, "KP*": {Code: uv.KeyKpMultiply}, "KP-": {Code: uv.KeyKpMinus}, "KP+": {Code: uv.KeyKpPlus}, "KP.": {Code: uv.KeyKpDecimal},
	}
	for _, r := range "abcdefghijklmnopqrstuvwxyz]^_" {
		keys["C-"+string(r)] = uv.Key{Code: r, Mod: uv.ModCtrl}
		keys["M-"+string(r)] = uv.Key{Code: r, Mod: uv.ModAlt}
	}
	for n := range rune(10) {
		keys[fmt.Sprint("KP", n)] = uv.Key{Code: uv.KeyKp0 + n}
	}
	named := map[string]rune{
		"Up": uv.KeyUp, "Down": uv.KeyDown, "Left": uv.KeyLeft, "Right": uv.KeyRight, "Home": uv.KeyHome, "End": uv.KeyEnd,
		"IC": uv.KeyInsert, "DC": uv.KeyDelete, "PPage": uv.KeyPgUp, "NPage": uv.KeyPgDown,
	}
	for n := range rune(12) {
		named[fmt.Sprint("F", n+1)] = uv.KeyF1 + n
	}
	for name, code := range named {
		for prefix, mod := range map[string]uv.KeyMod{"": 0, "S-": uv.ModShift, "M-": uv.ModAlt, "C-": uv.ModCtrl, "C-S-": uv.ModCtrl | uv.ModShift} {
			keys[prefix+name] = uv.Key{Code: code, Mod: mod}
		}
	}
	// Plain Home and End follow TERM, which is not xterm's in tmux.
	delete(keys, "Home")
	delete(keys, "End")

	server := startTmux(t)
	for _, modes := range []string{"", "\x1b[?1h", "\x1b=", "\x1b[?1h\x1b=\x1b[?1l\x1b>", "\x1b[?2004h"} {
		server.newPane(t, 20, 4)
		server.write(t, modes+ping)
		ours := feed(New(20, 4), modes)
		expect := func(command string, got []byte) {
			server.run(t, command)
			if want := server.write(t, ping); string(got) != want {
				t.Errorf("after %q, %s gives %q, but we send %q", modes, command, want, got)
			}
		}
		for name, key := range keys {
			expect("send-keys '"+name+"'", ours.EncodeKey(key))
		}
		server.run(t, `set-buffer "one\ntwo\t世界"`)
		expect("paste-buffer -p", ours.EncodePaste("one\ntwo\t世界"))
	}
	t.Logf("compared %d keys in each mode", len(keys))
}
