package scrollback

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// find returns the matches of a query, in order. It ignores case unless the
// query has a capital. A space matches any run of blanks and line ends, because
// agents wrap and indent their own prose.
func find(plain, query string) (matches []span) {
	words := strings.Fields(query)
	if len(words) == 0 {
		return nil
	}
	if !strings.ContainsFunc(query, unicode.IsUpper) {
		plain = strings.Map(lowerInPlace, plain)
	}
	for at := 0; ; {
		skip := strings.Index(plain[at:], words[0])
		if skip < 0 {
			return matches
		}
		from := at + skip
		if rest, ok := cutWords(plain[from+len(words[0]):], words[1:]); ok {
			at = len(plain) - len(rest)
			matches = append(matches, span{from, at})
		} else {
			at = from + 1
		}
	}
}

// lowerInPlace leaves the few letters whose lower case would move later places.
func lowerInPlace(r rune) rune {
	if lower := unicode.ToLower(r); utf8.RuneLen(lower) == utf8.RuneLen(r) {
		return lower
	}
	return r
}

func cutWords(text string, words []string) (rest string, ok bool) {
	for _, word := range words {
		trimmed := strings.TrimLeftFunc(text, unicode.IsSpace)
		if len(trimmed) == len(text) || !strings.HasPrefix(trimmed, word) {
			return "", false
		}
		text = trimmed[len(word):]
	}
	return text, true
}

// matchFrom returns the index of the first match that ends after a place.
func (m *Model) matchFrom(at int) int {
	return sort.Search(len(m.matches), func(i int) bool { return m.matches[i].to > at })
}

// Query is what is being looked for.
func (m *Model) Query() string { return m.query }

// BeginSearch notes where the cursor is, for Search.
func (m *Model) BeginSearch() {
	m.origin, m.query, m.matches = m.cursor, "", nil
}

// Search marks the matches, and goes to the nearest one above the line after
// where the search began, or else to the first. With none it goes back there.
func (m *Model) Search(query string) {
	m.query, m.matches = query, find(m.text.plain, query)
	if len(m.matches) == 0 {
		m.goTo(m.origin)
		return
	}
	m.jumpTo(m.matches[max(m.matchFrom(m.text.line(m.origin).to)-1, 0)].from)
}

// NextMatch goes to the match below the cursor, or with -1 above, and round the ends.
func (m *Model) NextMatch(step int) {
	n := len(m.matches)
	if n == 0 {
		return
	}
	i := m.matchFrom(m.cursor)
	if step < 0 || i < n && m.matches[i].has(m.cursor) {
		i += step
	}
	m.jumpTo(m.matches[(i+n)%n].from)
}

// Matches counts them, and says which has the cursor, from 1, or 0 if none does.
func (m *Model) Matches() (current, total int) {
	if i := m.matchFrom(m.cursor); i < len(m.matches) && m.matches[i].has(m.cursor) {
		current = i + 1
	}
	return current, len(m.matches)
}
