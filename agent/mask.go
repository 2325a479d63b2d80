package agent

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// pieceLength is the shortest part of a secret that is hidden on its own, as
// when a program cuts it short or half of it has scrolled away.
const pieceLength = 12

const noLink = "\x1b]8;;\x1b\\"

// secrets holds every piece of the texts to hide, under its length in bytes.
type secrets map[int]map[string]bool

// Mask hides these texts from now on, beside those already hidden. It works on
// the rows as they are read, so it does not matter how they were drawn.
func (p *Pane) Mask(texts []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	// Transcript reads the old ones without the lock.
	p.secrets = maps.Clone(p.secrets)
	for length, pieces := range p.secrets {
		p.secrets[length] = maps.Clone(pieces)
	}
	for _, text := range texts {
		runes := slices.DeleteFunc([]rune(text), isLayout)
		n := min(len(runes), pieceLength)
		for i := 0; n > 0 && i+n <= len(runes); i++ {
			piece := string(runes[i : i+n])
			if p.secrets == nil {
				p.secrets = secrets{}
			}
			if p.secrets[len(piece)] == nil {
				p.secrets[len(piece)] = map[string]bool{}
			}
			p.secrets[len(piece)][piece] = true
		}
	}
	p.notify()
}

// isLayout reports whether a program may put r inside a text that it wraps.
func isLayout(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || '─' <= r && r <= '▟'
}

// rows returns styled rows with the secrets hidden. The pane's lock must be held.
func (p *Pane) rows(from, to int) []string {
	// A piece may begin above the first row, or end below the last.
	const margin = pieceLength
	var rows []string
	var row []byte
	for y := from - margin; y < to+margin; y++ {
		row = p.term.AppendRow(row[:0], y)
		rows = append(rows, string(row))
	}
	if p.secrets != nil {
		p.secrets.hide(rows)
	}
	return rows[margin : len(rows)-margin]
}

func (s secrets) hide(rows []string) {
	var text strings.Builder
	for _, row := range rows {
		for part, char := range parts(row) {
			if !isLayout(char) {
				text.WriteString(part)
			}
		}
	}
	hidden := s.find(text.String())
	for y, row := range rows {
		var shown strings.Builder
		for part, char := range parts(row) {
			switch {
			case !isLayout(char):
				isHidden := hidden[0]
				if hidden = hidden[len(part):]; isHidden {
					part = strings.Repeat("•", ansi.StringWidth(part))
				}
			case strings.HasPrefix(part, "\x1b]") && slices.Contains(s.find(part), true):
				part = noLink
			}
			shown.WriteString(part)
		}
		rows[y] = shown.String()
	}
}

// find says of each byte of text whether it is in a piece of a secret.
func (s secrets) find(text string) []bool {
	found := make([]bool, len(text))
	for length, pieces := range s {
		for start := 0; start+length <= len(text); start++ {
			if pieces[text[start:start+length]] {
				for i := range length {
					found[start+i] = true
				}
			}
		}
	}
	return found
}

// parts splits a styled row into characters and escape sequences, each with
// its first rune. A row holds no sequences but styles and links.
func parts(row string) iter.Seq2[string, rune] {
	return func(yield func(string, rune) bool) {
		for rest := row; rest != ""; {
			char, size := utf8.DecodeRuneInString(rest)
			if strings.HasPrefix(rest, "\x1b[") {
				size = strings.IndexByte(rest, 'm') + 1
			} else if char == ansi.ESC {
				size = strings.Index(rest, "\x1b\\") + 2
			}
			if !yield(rest[:size], char) {
				return
			}
			rest = rest[size:]
		}
	}
}

func escapeless(row string) string {
	var text strings.Builder
	for part, char := range parts(row) {
		if char != ansi.ESC {
			text.WriteString(part)
		}
	}
	return text.String()
}
