package term

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
)

// The flags of the kitty keyboard protocol.
const (
	kittyDisambiguate = 1 << iota
	kittyEventTypes
	kittyAlternates
	kittyAllKeys
	kittyText

	kittyFlags    = kittyText<<1 - 1
	maxKittyStack = 16
	kittyF13      = 57376
)

// keyboard is a screen's kitty flags, with those that were pushed under them.
type keyboard struct {
	flags int
	stack []int
}

func (k *keyboard) push(flags int) {
	if len(k.stack) == maxKittyStack {
		k.stack = slices.Delete(k.stack, 0, 1)
	}
	k.stack = append(k.stack, k.flags)
	k.flags = flags & kittyFlags
}

func (k *keyboard) pop(n int) {
	if left := len(k.stack) - n; left >= 0 {
		k.flags, k.stack = k.stack[left], k.stack[:left]
	} else {
		*k = keyboard{}
	}
}

func (k *keyboard) change(flags, how int) {
	switch flags &= kittyFlags; how {
	case 1:
		k.flags = flags
	case 2:
		k.flags |= flags
	case 3:
		k.flags &^= flags
	}
}

// kittyKey encodes "CSI key:shifted:base ; modifiers:event ; text final".
func kittyKey(k uv.Key, pad keypadKey, flags int) []byte {
	number, final := kittyCode(k.Code)
	if pad.kitty != 0 {
		number, final, k.Code = pad.kitty, 'u', rune(pad.kitty)
	}
	switch all := flags&kittyAllKeys != 0; {
	case typesText(k) && (!all || final == 0):
		return []byte(k.Text)
	case final == 0:
		return nil
	case !all && k.Mod == 0 && (k.Code == uv.KeyEnter || k.Code == uv.KeyTab || k.Code == uv.KeyBackspace):
		return []byte{byte(k.Code)}
	}

	key, mods, text := strconv.Itoa(number), "", ""
	if flags&kittyAlternates != 0 && unicode.IsGraphic(k.Code) {
		key += kittyAlternateKeys(k)
	}
	if k.IsRepeat && flags&kittyEventTypes != 0 {
		mods = fmt.Sprintf("%d:2", kittyMods(k.Mod))
	} else if k.Mod != 0 {
		mods = strconv.Itoa(kittyMods(k.Mod))
	}
	if flags&kittyText != 0 && typesText(k) {
		for _, r := range k.Text {
			text += ":" + strconv.Itoa(int(r))
		}
		text = text[1:]
	}
	params := strings.TrimRight(key+";"+mods+";"+text, ";")
	if params == "1" && final != '~' {
		params = ""
	}
	return fmt.Appendf(nil, "\x1b[%s%c", params, final)
}

func kittyCode(code rune) (number int, final byte) {
	switch {
	case code == uv.KeyF3:
		return 13, '~' // CSI R is a cursor report
	case code >= uv.KeyF13 && code <= uv.KeyF35:
		return kittyF13 + int(code-uv.KeyF13), 'u'
	case code != 0 && utf8.ValidRune(code):
		return int(unicode.ToLower(code)), 'u'
	}
	return functionKey(code)
}

func kittyAlternateKeys(k uv.Key) string {
	keys := ":"
	if r := shifted(k); r != k.Code {
		keys += strconv.Itoa(int(r))
	}
	if k.BaseCode != 0 && k.BaseCode != k.Code {
		keys += ":" + strconv.Itoa(int(k.BaseCode))
	}
	return strings.TrimSuffix(keys, ":")
}

func kittyMods(mod uv.KeyMod) int {
	n := 1
	for bit, m := range [...]uv.KeyMod{uv.ModShift, uv.ModAlt, uv.ModCtrl, uv.ModSuper, uv.ModHyper, uv.ModMeta} {
		if mod&m != 0 {
			n += 1 << bit
		}
	}
	return n
}
