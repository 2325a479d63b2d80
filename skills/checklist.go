package skills

import (
	"fmt"
	"regexp"
	"strings"

	"slipway/internal/plain"
)

// ReadChecklist returns the text of each bullet, numbered item or checkbox in a
// file, however deep it is indented. There are none if there is no such file.
func ReadChecklist(path string) (items []string, err error) {
	text, err := ReadNotes(path)
	if text == "" {
		return nil, err
	}
	var (
		comment = regexp.MustCompile(`(?s)<!--.*?-->`)
		// A dash may have no space after it. A star must, or it begins emphasis.
		marker  = regexp.MustCompile(`^(?:(?:[*+]|\d+[.)])(?: |$)|[-•◦–—]|\d+\)|\[[ xX]?\]) *(?:\[[ xX]?\](?: |$))?`)
		divider = regexp.MustCompile(`^(?:#|[-*_= ]{3,}$)`)
	)
	var fenced, open, prose bool
	for raw := range strings.Lines(comment.ReplaceAllString(text, "")) {
		line := strings.TrimSpace(strings.NewReplacer("\t", " ", "\u00a0", " ").Replace(plain.Text(raw)))
		indented := strings.TrimLeft(raw, " \t\u00a0") != raw
		switch mark := marker.FindString(line); {
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			fenced = !fenced
		case line == "" || !fenced && divider.MatchString(line):
			open = false
		case mark != "" && !fenced:
			if open = mark != line; open {
				items = append(items, strings.TrimSpace(line[len(mark):]))
			}
		case open || indented && len(items) > 0:
			items[len(items)-1] += " " + line
		default:
			prose = prose || !fenced
		}
	}
	if prose && len(items) == 0 {
		return nil, fmt.Errorf("%s has text but no bullet: begin each criterion with `- `", path)
	}
	return items, nil
}
