package diff

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// changedWords returns the parts of a line that the other line lacks. Lines that
// have little in common get none, since marking nearly all says nothing.
func changedWords(line, other string) (changed []span) {
	// The table has the product of the two lengths.
	const maxBytes, maxWords = 4 << 10, 150
	if len(line) > maxBytes || len(other) > maxBytes {
		return nil
	}
	a, b := words(line), words(other)
	offset := 0
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		offset, a, b = offset+len(a[0]), a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a) > maxWords || len(b) > maxWords {
		b = nil
	}
	differing := 0
	for i, kept := range common(a, b) {
		end := offset + len(a[i])
		switch last := len(changed) - 1; {
		case kept:
		case last >= 0 && strings.TrimSpace(line[changed[last].to:offset]) == "":
			changed[last].to, differing = end, differing+len(a[i])
		default:
			changed, differing = append(changed, span{from: offset, to: end}), differing+len(a[i])
		}
		offset = end
	}
	if kept := len(strings.TrimSpace(line)) - differing; kept*4 < min(len(strings.TrimSpace(line)), len(strings.TrimSpace(other))) {
		return nil
	}
	return changed
}

// common says which words of a are in the longest sequence that b has too.
func common(a, b []string) []bool {
	stride := len(b) + 1
	longest := make([]uint8, (len(a)+1)*stride)
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			at := i*stride + j
			if longest[at] = max(longest[at+stride], longest[at+1]); a[i] == b[j] {
				longest[at] = longest[at+stride+1] + 1
			}
		}
	}
	kept := make([]bool, len(a))
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch at := i*stride + j; {
		case a[i] == b[j]:
			kept[i] = true
			i, j = i+1, j+1
		case longest[at+stride] >= longest[at+1]:
			i++
		default:
			j++
		}
	}
	return kept
}

// words splits a line into names, numbers and single other characters. Chinese
// and Japanese have no spaces, so there each character is a word.
func words(line string) (all []string) {
	apart := func(r rune) bool {
		return r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
	}
	for line != "" {
		end := strings.IndexFunc(line, apart)
		if end < 0 {
			end = len(line)
		} else if end == 0 {
			_, end = utf8.DecodeRuneInString(line)
		}
		all, line = append(all, line[:end]), line[end:]
	}
	return all
}
