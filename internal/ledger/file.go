package ledger

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"slipway/board"
	"slipway/internal/plain"
)

const (
	maxRows     = 50_000
	placeholder = "_(empty)_"
	blankLedger = "# Ledger\n\n## Now\n_(empty)_\n\n## Next\n_(empty)_\n\n## Someday\n_(empty)_\n\n## Shipped\n_(empty)_\n"
)

// file is LEDGER.md.
type file struct {
	text
	rows     []row
	sections map[board.Horizon]*section
}

// section has the numbers, from 0, of a heading's line and of its placeholder's, which is 0 if there is none.
type section struct{ heading, placeholder int }

// parse reads a ledger. clean makes a title fit for a card.
func parse(raw []byte, clean func(string) string) (*file, error) {
	t, err := decode(raw)
	if err != nil {
		return nil, err
	}
	f := &file{text: t, sections: map[board.Horizon]*section{}}
	var under board.Horizon
	var quote quotation
	level := 0
	for i, l := range f.lines {
		if isConflictMarker(l) && quote == "" {
			return nil, fmt.Errorf("line %d is a conflict marker: resolve the conflict", i+1)
		}
		s := plain.Text(l.text) // a line pasted from a terminal may have its colours
		if quote.holds(s) {
			continue
		}
		if horizon, depth := parseHeading(s); horizon != "" {
			if under, level = horizon, depth; f.sections[under] == nil {
				f.sections[under] = &section{heading: i}
			}
		} else if depth > 0 && depth <= level {
			under = ""
		} else if under != "" {
			f.readLine(i, s, under, clean)
		}
		if len(f.rows) > maxRows {
			return nil, fmt.Errorf("it has more than %d rows", maxRows)
		}
	}
	return f, f.checkWhole()
}

func (f *file) readLine(at int, s string, under board.Horizon, clean func(string) string) {
	r, ok := parseRow(s)
	if ok && !r.linked {
		r.Title = clean(r.rest)
	}
	switch last := len(f.rows) - 1; {
	case ok && r.Title+r.Stated != "":
		r.at, r.end, r.under, r.Horizon = at, at+1, under, under
		// A line that was moved out of Shipped comes with its tick.
		if r.ticked && !r.linked {
			r.Horizon = board.Shipped
		}
		f.rows = append(f.rows, r)
	case isPlaceholder(s):
		f.sections[under].placeholder = at
	case last >= 0 && f.rows[last].end == at && isIndented(s):
		f.rows[last].end++
	}
}

// checkWhole refuses what may be half of a ledger or none, or can be read in two ways.
func (f *file) checkWhole() error {
	var missing []string
	for _, horizon := range board.Horizons() {
		if f.sections[horizon] == nil {
			missing = append(missing, "## "+string(horizon))
		}
	}
	switch {
	case !slices.ContainsFunc(f.lines, func(l line) bool { return strings.TrimSpace(l.text) != "" }):
		return errEmpty
	case len(f.sections) == 0:
		return fmt.Errorf("it is not a ledger, which has the headings %s: move it elsewhere, then run `slipway ledger init`", strings.Join(missing, ", "))
	case len(missing) > 0:
		return fmt.Errorf("it is only part of a ledger: add the heading %s", strings.Join(missing, " and "))
	}
	seen := map[wording]int{}
	for _, r := range f.rows {
		if first, twice := seen[r.wording()]; twice && r.Stated != "" {
			return fmt.Errorf("lines %d and %d are both %s: remove one", first+1, r.at+1, r.Stated)
		}
		seen[r.wording()] = r.at
	}
	return nil
}

func (f *file) entries() []entry {
	entries := make([]entry, len(f.rows))
	for i, r := range f.rows {
		entries[i] = r.entry
	}
	return entries
}

// parseHeading returns a heading's level, or 0, and the horizon if it names one.
func parseHeading(s string) (board.Horizon, int) {
	s = strings.TrimLeftFunc(s, unicode.IsSpace)
	name := strings.TrimLeft(s, "#")
	level := len(s) - len(name)
	if level == 0 {
		return "", 0
	}
	word, _, _ := strings.Cut(name, "(")
	word = strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	for _, horizon := range board.Horizons() {
		if strings.EqualFold(word, string(horizon)) && !unicode.IsDigit(rune(name[0])) {
			return horizon, level
		}
	}
	if strings.IndexFunc(name, unicode.IsSpace) != 0 {
		return "", 0 // #7, or a tag
	}
	return "", level
}

// quotation is what ends the code block or comment that is open.
type quotation string

// holds reads the next line, and reports whether it is part of one.
func (q *quotation) holds(s string) bool {
	s = strings.TrimSpace(s)
	switch {
	case *q == "-->" || (*q == "" && strings.HasPrefix(s, "<!--")):
		if *q = "-->"; strings.Contains(s, "-->") {
			*q = ""
		}
	case *q != "":
		if strings.HasPrefix(s, string(*q)) && strings.Trim(s, "`~") == "" {
			*q = ""
		}
	case strings.HasPrefix(s, "```") || strings.HasPrefix(s, "~~~"):
		if info := strings.TrimLeft(s, s[:1]); !strings.Contains(info, "`") {
			*q = quotation(s[:len(s)-len(info)])
		}
	default:
		return false
	}
	return true
}
