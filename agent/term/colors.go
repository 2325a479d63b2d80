package term

import (
	imagecolor "image/color"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// hostColors are those of the user's terminal. Programs can read them but not
// change them, since a pane is drawn in that terminal's own palette.
type hostColors struct{ foreground, background imagecolor.Color }

// SetColors gives the user's colours, for programs that ask. Nil is unknown,
// which passes for white on black. A program that asked to hear of changes
// (mode 2031) is told, so the caller should take the replies afterwards.
func (t *Terminal) SetColors(foreground, background imagecolor.Color) {
	if foreground == nil {
		foreground = imagecolor.White
	}
	if background == nil {
		background = imagecolor.Black
	}
	rgb := imagecolor.RGBA64Model.Convert
	old := t.colors
	t.colors = hostColors{rgb(foreground), rgb(background)}
	if t.colors != old && t.has(schemeEvents) {
		t.reportScheme()
	}
}

func (t *Terminal) reportScheme() {
	const dark, light = 1, 2
	scheme := dark
	if r, g, b, _ := t.colors.background.RGBA(); 299*r+587*g+114*b >= 1000*0x8000 {
		scheme = light
	}
	t.reply("\x1b[?997;%dn", scheme)
}

// reportHostColors answers OSC 10 (text), 11 (background) and 12 (cursor).
// Each further argument is about the next of them.
func (t *Terminal) reportHostColors(code int, args string) {
	colors := []imagecolor.Color{t.colors.foreground, t.colors.background, t.colors.foreground}
	for arg := range strings.SplitSeq(args, ";") {
		if arg == "?" && code <= 12 {
			t.replyColor(strconv.Itoa(code), colors[code-10])
		}
		code++
	}
}

// reportPalette answers OSC 4 with the standard colours.
func (t *Terminal) reportPalette(pairs string) {
	for args := strings.Split(pairs, ";"); len(args) >= 2; args = args[2:] {
		if index, err := strconv.ParseUint(args[0], 10, 8); err == nil && args[1] == "?" {
			t.replyColor("4;"+strconv.Itoa(int(index)), ansi.IndexedColor(index))
		}
	}
}

// replyColor ends its answer as the query ended, as xterm does.
func (t *Terminal) replyColor(name string, c imagecolor.Color) {
	end := "\x1b\\"
	if t.parser.terminator == bel {
		end = "\a"
	}
	r, g, b, _ := c.RGBA()
	t.reply("\x1b]%s;rgb:%04x/%04x/%04x%s", name, r, g, b, end)
}
