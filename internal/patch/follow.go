package patch

import (
	"slices"
	"strings"

	"slipway/internal/plain"
)

// Follow returns where lines of an old file are after the patch. If they are not
// the same any more, it returns the lines that stand in their place.
func (p *Patch) Follow(path string, first, last int) (newPath string, newFirst, newLast int, same bool) {
	at := slices.IndexFunc(p.Files, func(f *File) bool { return f.From == path })
	if at < 0 {
		return path, first, last, !p.Full
	}
	f := p.Files[at]
	newFirst, newLast, same = first, last, !f.Binary
	replaced := false
	for _, l := range f.Lines {
		old := int(l.Old)
		switch {
		case l.Kind == Removed && old < first:
			newFirst, newLast = newFirst-1, newLast-1
		case l.Kind == Removed && old <= last:
			newLast, same, replaced = newLast-1, false, true
		case l.Kind == Added && old <= first:
			newFirst, newLast = newFirst+1, newLast+1
		case l.Kind == Added && (old <= last || replaced):
			newLast, same = newLast+1, false
		case l.Kind != Removed:
			replaced = false
		}
	}
	return f.Path, max(newFirst, 1), max(newLast, newFirst, 1), same
}

// Quote returns lines as a comment keeps them: safe to print, and of a bounded size.
func Quote(lines []string) string {
	const maxLines, maxLine = 40, 300
	var quoted []string
	for _, line := range lines[:min(len(lines), maxLines)] {
		if line = strings.TrimSuffix(line, "\r"); len(line) > maxLine {
			line = strings.ToValidUTF8(line[:maxLine], "") + "…"
		}
		quoted = append(quoted, strings.ToValidUTF8(plain.Visible(line), "\ufffd"))
	}
	if len(lines) > maxLines {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, "\n")
}
