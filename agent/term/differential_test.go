//go:build differential

package term

import (
	"fmt"
	imagecolor "image/color"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// picture is a screen as a terminal reports it.
type picture struct {
	Text  string // rows with SGR
	X, Y  int    // X is past the last column when a wrap is due
	Wraps bool
}

func pictureOf(t *Terminal, scrollback int) picture {
	p := picture{X: t.cur.x, Y: t.cur.y, Wraps: t.has(autowrap)}
	if t.cur.atEdge {
		p.X++
	}
	for y := -min(scrollback, t.History()); y < t.rows; y++ {
		p.Text += string(t.AppendRow(nil, y)) + "\n"
	}
	return p
}

// describe spells a picture in one way, using no code of the emulator's. It
// leaves out the blanks that end a row, whose colours tmux does not report.
func (p picture) describe(cols int) string {
	if !p.Wraps {
		p.X = min(p.X, cols-1)
	}
	out := fmt.Sprintf("cursor %d,%d\n", p.X, p.Y)
	const plain = "‹›"
	var pen uv.Style
	row, end, shown, wanted := "", 0, plain, plain
	parser := ansi.GetParser()
	defer ansi.PutParser(parser)
	for text := p.Text; text != ""; {
		piece, _, n, _ := ansi.DecodeSequence(text, ansi.NormalState, parser)
		text = text[n:]
		switch {
		case ansi.HasCsiPrefix(piece):
			uv.ReadStyle(parser.Params(), &pen)
			wanted = describeStyle(pen)
		case piece == "\n":
			out += "|" + row[:end] + "\n"
			row, end, shown = "", 0, plain
		case piece[0] >= ' ':
			if shown != wanted {
				row, shown = row+wanted, wanted
			}
			if row += piece; piece != " " {
				end = len(row)
			}
		}
	}
	return out
}

func describeStyle(s uv.Style) string {
	indexed := func(c imagecolor.Color) imagecolor.Color {
		if basic, ok := c.(ansi.BasicColor); ok {
			return ansi.IndexedColor(basic)
		}
		return c
	}
	s.Fg, s.Bg, s.UnderlineColor = indexed(s.Fg), indexed(s.Bg), nil
	return "‹" + strings.Trim(s.String(), "\x1b[m") + "›"
}

// resizeStep gives rows and columns. No terminal obeys it, so the test does.
const resizeStep = "\x1b[8;%d;%dt"

// verdict is the three screens after one step.
type verdict struct{ ours, tmux, xterm string }

type references struct {
	tmux  *tmux
	xterm xterm
}

// play yields the verdict on each step.
func (r references) play(t *testing.T, cols, rows int, steps []string) iter.Seq2[int, verdict] {
	return func(yield func(int, verdict) bool) {
		pinged := make([]string, len(steps))
		for i, step := range steps {
			pinged[i] = step + ping
		}
		ours := New(cols, rows)
		r.tmux.newPane(t, cols, rows)
		for i, inXterm := range r.xterm.play(t, cols, rows, pinged) {
			r.tmux.write(t, pinged[i])
			feed(ours, pinged[i])
			scrollback := 0
			if _, err := fmt.Sscanf(steps[i], resizeStep, &rows, &cols); err == nil {
				r.tmux.resize(t, cols, rows)
				ours.Resize(cols, rows)
				scrollback = maxHistory
			}
			if !yield(i, verdict{pictureOf(ours, scrollback).describe(cols), r.tmux.picture(t, scrollback).describe(cols), inXterm.describe(cols)}) {
				return
			}
		}
	}
}

// The recordings come from test/record. A NUL marks each point where the
// program waited for a key.
func TestDifferentialRecordings(t *testing.T) {
	refs := references{startTmux(t), startXterm(t)}
	for _, name := range []string{"claude", "vim", "less", "top", "bash"} {
		t.Run(name, func(t *testing.T) {
			recording, err := os.ReadFile(filepath.Join("testdata", name+".ansi"))
			must(t, err)
			steps, agreed := strings.Split(strings.TrimSuffix(string(recording), "\x00"), "\x00"), 0
			for i, v := range refs.play(t, 80, 24, steps) {
				if v.tmux == v.xterm {
					agreed++
				}
				// Real programs leave no room for a third opinion.
				if v.ours != v.tmux && v.ours != v.xterm {
					t.Fatalf("step %d\nours: %s\ntmux: %s\nxterm: %s", i, v.ours, v.tmux, v.xterm)
				}
			}
			t.Logf("the references agree on %d of %d screens", agreed, len(steps))
			if agreed < len(steps)*3/4 {
				t.Error("that is too few to prove much")
			}
		})
	}
}
