// Package plain makes text from users, agents and programs safe to show on a
// terminal.
package plain

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Text returns s as valid UTF-8 with no escape sequence and no control
// character but newline and tab.
func Text(s string) string {
	s = strings.ToValidUTF8(strings.ReplaceAll(s, "\r\n", "\n"), "\ufffd")
	if strings.Contains(s, "\x1b") {
		s = ansi.Strip(s)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case unsafe(r) || r == '\ufeff':
			return -1
		}
		return r
	}, s)
}

// Line is Text on one line, with single spaces.
func Line(s string) string {
	return strings.Join(strings.FieldsFunc(Text(s), func(r rune) bool { return r == ' ' || r == '\n' || r == '\t' }), " ")
}

// Visible is for text under review, in which nothing may be hidden: it shows
// each character that Text would drop as a symbol.
func Visible(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !unsafe(r):
			return r
		case r < ' ':
			return '␀' + r
		}
		return unicode.ReplacementChar
	}, s)
}

// unsafe reports whether r can drive a terminal or reorder the text around it.
func unsafe(r rune) bool {
	if r < unicode.MaxASCII {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.IsControl(r) || ('\u202a' <= r && r <= '\u202e') || ('\u2066' <= r && r <= '\u2069')
}
