package agent

import (
	"strings"
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
)

// draft estimates, from the user's input, how much unsent text a prompt holds.
type draft struct {
	length int
	// continued: after a backslash, Enter starts a new line instead of sending.
	continued bool
}

func (d *draft) add(text string) {
	d.length += utf8.RuneCountInString(text)
	d.continued = strings.HasSuffix(text, `\`)
}

func (d *draft) key(k uv.Key) {
	mod := k.Mod &^ (uv.ModCapsLock | uv.ModNumLock | uv.ModScrollLock)
	enter := k.Code == uv.KeyEnter || k.Code == uv.KeyKpEnter
	switch {
	case enter && mod == 0 && !d.continued, mod == uv.ModCtrl && (k.Code == 'c' || k.Code == 'u'):
		*d = draft{}
	case enter, mod == uv.ModCtrl && k.Code == 'j':
		d.add("\n")
	case k.Code == uv.KeyBackspace, mod == uv.ModCtrl && k.Code == 'h':
		*d = draft{length: max(d.length-1, 0)}
	case k.Text != "":
		d.add(k.Text)
	case mod&^uv.ModShift == 0 && unicode.IsPrint(k.Code):
		d.add(string(k.Code))
	}
}
