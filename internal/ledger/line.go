package ledger

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"slipway/board"
)

// entry is a row as it was read.
type entry struct {
	board.Row
	// Stated is the slug in the line, if it has one. A second line with the same does not get it.
	Stated string `json:"stated,omitempty"`
}

// row is an entry with the way in which it was typed: bullet, box, label and title, in that order.
type row struct {
	entry
	bullet, box, label, rest string
	bold, ticked             bool
	// linked says that the label points to the archive, and rest is a remark.
	linked bool

	// The row and the notes that are indented below it are the lines from at up to end.
	at, end int
	under   board.Horizon
}

const (
	maxSlug, madeSlug = 100, 40
	space             = `[\s\p{Zs}]`
	slugShape         = `[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*`
)

var patterns = sync.OnceValue(func() (p struct{ start, marked, bare, link, dash, slug *regexp.Regexp }) {
	p.start = regexp.MustCompile(`^(` + space + `*(?:[-*+•–]|\d{1,6}[.)])?` + space + `*)(\[` + space + `?[xX✓✔]?` + space + `?\]` + space + `*)?`)
	p.marked = regexp.MustCompile("^(?:\\*\\*([^*]+)\\*\\*|__(.+?)__|`([^`]+)`)")
	p.bare = regexp.MustCompile(`^` + slugShape)
	p.link = regexp.MustCompile(`^` + space + `*(?:→|-+>|=>)` + space + `*\S*(?:\.planning|archive)[/\\]\S*`)
	p.dash = regexp.MustCompile(`^(?:` + space + `*[—–]|` + space + `+--?(?:` + space + `|$)|` + space + `*:(?:` + space + `|$))` + space + `*`)
	p.slug = regexp.MustCompile(`^` + slugShape + `$`)
	return p
})

// parseRow reads a line of a section, and reports whether it is a row rather than a note.
func parseRow(s string) (r row, ok bool) {
	start := patterns().start.FindStringSubmatch(s)
	r.bullet, r.box = start[1], start[2]
	if strings.HasPrefix(s[len(start[0]):], "(") && strings.HasSuffix(r.box, "]") {
		r.box = "" // a link
	}
	marker := strings.TrimLeftFunc(r.bullet, unicode.IsSpace)
	body := s[len(r.bullet)+len(r.box):]
	if (r.box == "" && marker == strings.TrimSpace(marker)) || isPlaceholder(body) || strings.Trim(body, "-*_ \t") == "" {
		return r, false
	}
	r.ticked = strings.ContainsAny(r.box, "xX✓✔")
	r.readBody(body)
	return r, !isIndented(s) || (r.box != "" && (r.bold || r.linked))
}

// readBody parts the slug from the title, if there is one.
func (r *row) readBody(body string) {
	p := patterns()
	name := p.bare.FindString(body)
	width, marked := len(name), p.marked.FindStringSubmatch(body)
	if marked != nil {
		name, width = strings.TrimSpace(marked[1]+marked[2]+marked[3]), len(marked[0])
	}
	name, colon := strings.CutSuffix(name, ":")
	after := body[width:]
	link, dash := p.link.FindString(after), p.dash.FindString(after)
	// "Note: ask first" and "**Never** twice" are sentences.
	likely := isSlug(name) && (name == strings.ToLower(name) || strings.Contains(name, "-"))
	r.rest = body
	switch {
	case name == "":
		return
	case link != "":
		r.linked, width = true, width+len(link)
	case (dash != "" || colon) && (likely || marked != nil):
		width += len(dash)
	case likely && (strings.TrimSpace(after) == "" || (marked != nil && body[0] != '`' && after[0] == ' ')):
	default:
		return
	}
	if r.Stated = name; !isSlug(name) {
		r.Stated = slugOf(name)
	}
	r.rest = strings.TrimLeftFunc(body[width:], unicode.IsSpace)
	r.label, r.bold = body[:len(body)-len(r.rest)], marked != nil
}

func isIndented(s string) bool {
	return (strings.HasPrefix(s, "  ") || strings.HasPrefix(strings.TrimPrefix(s, " "), "\t")) && strings.TrimSpace(s) != ""
}

func isPlaceholder(s string) bool {
	return strings.EqualFold(strings.Trim(s, "_* \t\u00a0"), "(empty)")
}

// isSlug reports whether a name can be a folder's, and leads nowhere else.
func isSlug(name string) bool { return len(name) <= maxSlug && patterns().slug.MatchString(name) }

// slugOf makes a slug of a title's first words.
func slugOf(title string) string {
	words := strings.FieldsFunc(strings.NewReplacer("'", "", "’", "").Replace(strings.ToLower(norm.NFC.String(title))), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
	})
	slug := ""
	for _, word := range words {
		if slug != "" && len(slug)+len(word) > madeSlug {
			break
		}
		slug += "-" + word
	}
	slug = strings.ToValidUTF8(slug[min(1, len(slug)):min(len(slug), madeSlug+1)], "")
	if !isSlug(slug) {
		return "card"
	}
	return slug
}

// slugs has those that are in use, in small letters since some file systems
// ignore case, each with the last number that was tried after it.
type slugs map[string]int

func (s slugs) has(slug string) bool { return s[strings.ToLower(slug)] > 0 }

func (s slugs) add(slug string) {
	if !s.has(slug) {
		s[strings.ToLower(slug)] = 1
	}
}

// fresh takes a free slug for a title.
func (s slugs) fresh(title string) string {
	stem := slugOf(title)
	slug := stem
	for s.has(slug) {
		s[stem]++
		slug = stem + "-" + strconv.Itoa(s[stem])
	}
	s.add(slug)
	return slug
}
