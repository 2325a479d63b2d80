// Package term is a terminal emulator: it turns a program's output into rows
// of styled text, and keys, pastes and clicks into the bytes that the program
// asked for. It follows xterm, does no I/O and reads no clock.
package term

import (
	"fmt"
	"strings"
)

const (
	minCols = 2 // room for one wide character
	maxCols = 1000
	maxRows = 500

	maxReplyBytes    = 16 << 10
	maxStatusRecords = 64
)

// Terminal is one emulated terminal. The caller must serialize all calls,
// those that only read included.
type Terminal struct {
	cols, rows int
	main       *screen
	screen     *screen // the one shown: main, or an alternate screen
	history    history
	version    uint64 // the last row version handed out
	scratch    []byte
	colors     hostColors

	program
}

// program is the state that belongs to the running program, and ends with it.
type program struct {
	parser parser
	cur    cursor
	penID  styleID // cur.pen in the shown screen's table, or unknownStyle
	margins
	mainMargins margins // while the main screen is hidden
	tabs        tabStops
	altSaved    cursor // the alternate screen's saved cursor, while that is hidden
	switched    bool   // mode 1049 has saved the main screen's cursor
	modes       mode
	cursorStyle int
	otherKeys   int  // xterm's modifyOtherKeys level
	last        rune // the character just printed; 0 after any control
	title       string
	replies     []byte
	status      []string
}

// Cursor is where the program left the cursor, counted from 0.
type Cursor struct {
	X, Y    int
	Visible bool
	Style   int // the DECSCUSR number; 0 is the user's default
}

// New returns a blank terminal. The size is clamped as by Resize.
func New(cols, rows int) *Terminal {
	t := &Terminal{version: blankVersion}
	t.cols, t.rows = clampSize(cols, rows)
	t.main = newScreen(t.cols, t.rows)
	t.screen = t.main
	t.program = newProgram(t.rows)
	t.SetColors(nil, nil)
	return t
}

func newProgram(rows int) program {
	return program{margins: margins{0, rows - 1}, tabs: defaultTabs(), modes: defaultModes}
}

func clampSize(cols, rows int) (int, int) {
	return clamp(cols, minCols, maxCols), clamp(rows, 1, maxRows)
}

func clamp(n, low, high int) int { return max(low, min(n, high)) }

// Size returns the size in cells.
func (t *Terminal) Size() (cols, rows int) { return t.cols, t.rows }

// Cursor returns the cursor's place and look.
func (t *Terminal) Cursor() Cursor {
	return Cursor{X: t.cur.x, Y: t.cur.y, Visible: t.has(showCursor), Style: t.cursorStyle}
}

// Title returns the window title, which holds no control characters.
func (t *Terminal) Title() string { return t.title }

// Synchronizing reports whether the program is part-way through a frame
// (mode 2026). It may never finish, so callers should not wait for long.
func (t *Terminal) Synchronizing() bool { return t.has(synchronized) }

// AltScreen reports whether the alternate screen is shown.
func (t *Terminal) AltScreen() bool { return t.screen != t.main }

// History returns the number of scrollback lines above the screen now shown.
// The alternate screen has none.
func (t *Terminal) History() int {
	if t.AltScreen() {
		return 0
	}
	return t.history.len()
}

// TakeReplies returns the answers to the queries since the last call, in order.
// The caller writes them to the program.
func (t *Terminal) TakeReplies() []byte {
	replies := t.replies
	t.replies = nil
	return replies
}

func (t *Terminal) reply(format string, args ...any) {
	if len(t.replies) < maxReplyBytes {
		t.replies = fmt.Appendf(t.replies, format, args...)
	}
}

// TakeStatus returns the payloads of the OSC 7501 records since the last call,
// oldest first. If too many came, the newest are kept.
func (t *Terminal) TakeStatus() []string {
	status := t.status
	t.status = nil
	return status
}

// Text returns the screen as plain text, without trailing blank rows or a
// final newline.
func (t *Terminal) Text() string {
	lines := make([]string, t.rows)
	for y := range lines {
		lines[y] = t.RowText(y)
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// Handover readies the terminal for a new program. The main screen and the
// scrollback stay, and the cursor goes to the start of a line below all text.
// All else is reset, including the title and any replies or status not taken.
func (t *Terminal) Handover() {
	y := t.mainCursor().y
	t.restart()
	used := t.main.usedRows()
	t.cur.y = y
	if used > y {
		t.cur.y = used - 1
		t.lineFeed()
	}
	t.endLineAbove(t.cur.y)
}

// mainCursor is the cursor of the main screen, even while that is hidden.
func (t *Terminal) mainCursor() cursor {
	if t.AltScreen() {
		return t.main.saved
	}
	return t.cur
}

func (t *Terminal) restart() {
	t.screen = t.main
	t.main.saved, t.main.keyboard = cursor{}, keyboard{}
	t.program = newProgram(t.rows)
}

// fullReset is RIS. The program goes on, so what it is owed survives.
func (t *Terminal) fullReset() {
	old := t.program
	t.restart()
	t.replies, t.status, t.switched = old.replies, old.status, old.switched
	t.eraseRows(0, t.rows)
}

// softReset is DECSTR.
func (t *Terminal) softReset() {
	t.modes = t.modes&^(insert|cursorKeys|keypad) | defaultModes
	t.top, t.bottom = 0, t.rows-1
	t.cur = cursor{x: t.cur.x, y: t.cur.y}
	t.screen.saved = cursor{}
	t.penID = unknownStyle
}
