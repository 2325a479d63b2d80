package term

import (
	"fmt"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// MouseAction is what the mouse did. A turn of the wheel is a press.
type MouseAction int

const (
	MousePress MouseAction = iota
	MouseRelease
	MouseMotion
)

// EncodePaste returns pasted text, bracketed if the program asked. Line ends
// become CR, as Enter sends. Controls other than Tab are removed, so the text
// can neither end the bracket nor carry an escape sequence.
func (t *Terminal) EncodePaste(text string) []byte {
	text = strings.NewReplacer("\r\n", "\r", "\n", "\r").Replace(withoutControls(text, "\t\r\n"))
	if t.has(bracketedPaste) {
		text = ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
	}
	return []byte(text)
}

// EncodeFocus returns a focus report, or nil if the program did not ask.
func (t *Terminal) EncodeFocus(focused bool) []byte {
	switch {
	case !t.has(focusEvents):
		return nil
	case focused:
		return []byte(ansi.Focus)
	}
	return []byte(ansi.Blur)
}

// WantsMouse reports whether the program asked for mouse events.
func (t *Terminal) WantsMouse() bool { return t.has(mouseTracking) }

// EncodeMouse returns a mouse report, or nil if the program did not ask for
// such events. The position counts from 0 and is clamped to the screen, so a
// drag that leaves the pane still ends.
func (t *Terminal) EncodeMouse(m uv.Mouse, action MouseAction) []byte {
	if !t.wantsMouseEvent(m.Button, action) {
		return nil
	}
	if t.has(mousePresses) {
		m.Mod = 0
	}
	if action == MouseRelease && !t.has(mouseSGR) {
		m.Button = uv.MouseNone
	}
	x, y := clamp(m.X, 0, t.cols-1), clamp(m.Y, 0, t.rows-1)
	button := ansi.EncodeMouseButton(m.Button, action == MouseMotion,
		m.Mod.Contains(uv.ModShift), m.Mod.Contains(uv.ModAlt), m.Mod.Contains(uv.ModCtrl))
	if t.has(mouseSGR) {
		return []byte(ansi.MouseSgr(button, x, y, action == MouseRelease))
	}
	const offset = ' ' + 1
	switch {
	case t.has(mouseDecimal):
		return fmt.Appendf(nil, "\x1b[%d;%d;%dM", ' '+button, x+1, y+1)
	case t.has(mouseUTF8):
		return fmt.Appendf(nil, "\x1b[M%c%c%c", ' '+button, x+offset, y+offset)
	case max(x, y)+offset > 255: // the oldest form has one byte for each number
		return nil
	}
	return []byte{esc, '[', 'M', ' ' + button, byte(x + offset), byte(y + offset)}
}

func (t *Terminal) wantsMouseEvent(button uv.MouseButton, action MouseAction) bool {
	switch {
	case button > uv.MouseButton11:
		return false
	case action == MousePress:
		return t.WantsMouse() && button != uv.MouseNone
	case action == MouseRelease:
		wheel := button >= uv.MouseWheelUp && button <= uv.MouseWheelRight
		return t.has(mouseTracking&^mousePresses) && !wheel
	}
	return t.has(mouseMoves) || t.has(mouseDrags) && button != uv.MouseNone
}
