package scripted

import (
	"slices"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
)

// input is the line on which the user types.
type input struct {
	text   []rune
	cursor int
}

func (in *input) insert(text string) {
	runes := []rune(text)
	in.text = slices.Insert(in.text, in.cursor, runes...)
	in.cursor += len(runes)
}

func (in *input) remove(from, to int) {
	in.cursor = max(from, 0)
	in.text = slices.Delete(in.text, in.cursor, min(to, len(in.text)))
}

func (in *input) edit(key uv.KeyPressEvent) {
	switch key.String() {
	case "left", "ctrl+b":
		in.cursor = max(in.cursor-1, 0)
	case "right", "ctrl+f":
		in.cursor = min(in.cursor+1, len(in.text))
	case "home", "ctrl+a":
		in.cursor = 0
	case "end", "ctrl+e":
		in.cursor = len(in.text)
	case "backspace", "ctrl+h":
		in.remove(in.cursor-1, in.cursor)
	case "delete":
		in.remove(in.cursor, in.cursor+1)
	case "ctrl+w", "alt+backspace":
		in.remove(in.wordStart(), in.cursor)
	case "ctrl+u":
		in.remove(0, in.cursor)
	case "ctrl+k":
		in.remove(in.cursor, len(in.text))
	case "ctrl+c":
		*in = input{}
	case "shift+enter", "alt+enter", "ctrl+j":
		in.insert("\n")
	default:
		in.insert(key.Text)
	}
}

func (in *input) wordStart() int {
	i := in.cursor
	for i > 0 && unicode.IsSpace(in.text[i-1]) {
		i--
	}
	for i > 0 && !unicode.IsSpace(in.text[i-1]) {
		i--
	}
	return i
}
