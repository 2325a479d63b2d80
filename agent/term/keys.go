package term

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
)

const lockMods = uv.ModCapsLock | uv.ModNumLock | uv.ModScrollLock

// EncodeKey returns a key press in the form that the program asked for, or nil
// if that form has none for it.
func (t *Terminal) EncodeKey(k uv.Key) []byte {
	pad := keypadKeyOf(k.Code)
	if pad.twin != 0 {
		k.Code = pad.twin
	}
	// As in xterm, Num Lock overrides the application keypad. Most terminals
	// show it only by giving the key its text.
	application := t.has(keypad) && pad.application != 0 && k.Text == "" && k.Mod&^uv.ModCapsLock == 0
	k = normalize(k)
	if flags := t.screen.keyboard.flags; flags&(kittyDisambiguate|kittyAllKeys) != 0 {
		return kittyKey(k, pad, flags)
	}
	if application {
		return []byte{esc, 'O', pad.application}
	}
	if k.Code >= uv.KeyF13 && k.Code <= uv.KeyF24 {
		k.Code, k.Mod = k.Code-12, k.Mod|uv.ModShift
	}
	if number, final := functionKey(k.Code); final != 0 {
		return t.legacyFunctionKey(number, final, k.Mod)
	}
	switch {
	case typesText(k):
		return []byte(k.Text)
	case !utf8.ValidRune(k.Code) || k.Code == 0:
		return nil
	case t.isOtherKey(k):
		return fmt.Appendf(nil, "\x1b[27;%d;%d~", xtermMods(k.Mod), shifted(k))
	case k.Mod&(uv.ModSuper|uv.ModHyper) != 0:
		return nil // the desktop's shortcut, not a letter
	case k.Mod&(uv.ModAlt|uv.ModMeta) != 0:
		return append([]byte{esc}, t.legacyCharacter(k)...)
	}
	return []byte(t.legacyCharacter(k))
}

// normalize evens out the ways in which terminals report one key.
func normalize(k uv.Key) uv.Key {
	if unicode.IsUpper(k.Code) && k.Mod&^lockMods != 0 {
		k.Code, k.ShiftedCode, k.Mod = unicode.ToLower(k.Code), k.Code, k.Mod|uv.ModShift
	}
	k.Mod &^= lockMods
	k.Text = withoutControls(k.Text, "")
	if k.Text == "" && k.Mod&^uv.ModShift == 0 && unicode.IsGraphic(k.Code) {
		k.Text = string(shifted(k))
	}
	return k
}

func typesText(k uv.Key) bool { return k.Text != "" && k.Mod&^uv.ModShift == 0 }

// shifted returns the key's character with Shift applied, if Shift is down.
func shifted(k uv.Key) rune {
	switch {
	case k.Mod&uv.ModShift == 0:
		return k.Code
	case k.ShiftedCode != 0:
		return k.ShiftedCode
	}
	return unicode.ToUpper(k.Code)
}

// functionKey returns the parts of the key's "CSI number final", or zeros.
func functionKey(code rune) (number int, final byte) {
	switch {
	case code >= uv.KeyUp && code <= uv.KeyBegin:
		return 1, "ABCDE"[code-uv.KeyUp]
	case code >= uv.KeyFind && code <= uv.KeyPgDown:
		return 1 + int(code-uv.KeyFind), '~'
	case code == uv.KeyHome:
		return 1, 'H'
	case code == uv.KeyEnd:
		return 1, 'F'
	case code >= uv.KeyF1 && code <= uv.KeyF4:
		return 1, "PQRS"[code-uv.KeyF1]
	case code >= uv.KeyF5 && code <= uv.KeyF12:
		return [...]int{15, 17, 18, 19, 20, 21, 23, 24}[code-uv.KeyF5], '~'
	}
	return 0, 0
}

func xtermMods(mod uv.KeyMod) int {
	if mod&(uv.ModSuper|uv.ModHyper) != 0 {
		mod |= uv.ModMeta
	}
	return 1 + int(mod&(uv.ModShift|uv.ModAlt|uv.ModCtrl|uv.ModMeta))
}

func (t *Terminal) legacyFunctionKey(number int, final byte, mod uv.KeyMod) []byte {
	switch {
	case mod != 0:
		return fmt.Appendf(nil, "\x1b[%d;%d%c", number, xtermMods(mod), final)
	case final == '~':
		return fmt.Appendf(nil, "\x1b[%d~", number)
	case final >= 'P' || t.has(cursorKeys):
		return []byte{esc, 'O', final}
	}
	return []byte{esc, '[', final}
}

// isOtherKey reports whether modifyOtherKeys applies: at level 2 to any
// modified key, at level 1 only to one that has no well-known bytes.
func (t *Terminal) isOtherKey(k uv.Key) bool {
	switch {
	case t.otherKeys == 0, k.Mod == 0, k.Code == uv.KeyTab && k.Mod == uv.ModShift:
		return false
	case t.otherKeys > 1:
		return true
	case k.Code == uv.KeyEnter || k.Code == uv.KeyTab:
		return k.Mod&(uv.ModShift|uv.ModCtrl) != 0
	}
	_, known := controlByte(k)
	return k.Mod&uv.ModCtrl != 0 && !known
}

func (t *Terminal) legacyCharacter(k uv.Key) string {
	if b, ok := controlByte(k); ok && k.Mod&uv.ModCtrl != 0 {
		return string(b)
	}
	switch {
	case k.Code == uv.KeyTab && k.Mod&uv.ModShift != 0:
		return "\x1b[Z"
	case k.Code == uv.KeyEnter && t.has(newline):
		return "\r\n"
	}
	return string(shifted(k))
}

// controlByte returns what the key sends with Ctrl, if it has such a byte.
func controlByte(k uv.Key) (rune, bool) {
	const keys, sends = " 2345678/-?\x7f", "\x00\x00\x1b\x1c\x1d\x1e\x1f\x7f\x1f\x1f\x7f\b"
	r := shifted(k)
	if r >= utf8.RuneSelf {
		r = k.BaseCode // Ctrl+C works on a Cyrillic layout too
	}
	if i := strings.IndexRune(keys, r); i >= 0 {
		return rune(sends[i]), true
	}
	if r == '~' {
		r = '^'
	}
	return r & 0x1f, r >= '@' && r < del
}
