// Package look holds what every screen shares: the styles, and the measuring,
// cutting and wrapping of text.
package look

// Style is a run of SGR parameters. Styles add up: Bold + Red.
//
// Only the terminal's own colours are used, so that they suit its background.
type Style string

const (
	Plain     Style = ""
	Bold      Style = ";1"
	Faint     Style = ";2"
	Italic    Style = ";3"
	Underline Style = ";4"
	Reverse   Style = ";7"

	Bad       Style = ";31"
	Good      Style = ";32"
	Attention Style = ";33"
	Label     Style = ";35"
	Active    Style = ";36"
)

// Reset ends a style.
const Reset = "\x1b[m"

// On returns text, which has no style of its own, in the style.
func (s Style) On(text string) string {
	if s == Plain || text == "" {
		return text
	}
	return "\x1b[0" + string(s) + "m" + text + Reset
}

// Hint is a key and what it does.
type Hint struct{ Key, Does string }

// Hints lays out as many hints as fit.
func Hints(width int, hints ...Hint) string {
	line, used, gap := "", 0, ""
	for _, h := range hints {
		if used += len(gap) + Width(h.Key) + 1 + Width(h.Does); used > width {
			break
		}
		line += gap + Bold.On(h.Key) + " " + Faint.On(h.Does)
		gap = "   "
		if width < 90 {
			gap = "  "
		}
	}
	return line
}
