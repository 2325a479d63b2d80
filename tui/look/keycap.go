package look

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Head returns the first cells of a line.
func Head(line string, width int) string {
	return withKeycaps(line, func(line string) string { return ansi.Truncate(line, width, "") })
}

// Tail returns a line without its first cells.
func Tail(line string, skipped int) string {
	return withKeycaps(line, func(line string) string { return ansi.TruncateLeft(line, skipped, "") })
}

// withKeycaps lets the ansi package cut text that has keycaps such as 1️⃣. It
// measures one as two cells but cuts it as one, since it begins in ASCII, so
// meanwhile it begins with the full-width form of that character.
func withKeycaps(text string, cut func(string) string) string {
	const asEmoji, toFullWidth = "\ufe0f", '１' - '1'
	if !strings.Contains(text, asEmoji+"\u20e3") {
		return cut(text)
	}
	var there, back []string
	for _, r := range "#*0123456789" {
		narrow, wide := string(r)+asEmoji, string(r+toFullWidth)+asEmoji
		there, back = append(there, narrow, wide), append(back, wide, narrow)
	}
	return strings.NewReplacer(back...).Replace(cut(strings.NewReplacer(there...).Replace(text)))
}
