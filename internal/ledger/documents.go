package ledger

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"slipway/board"
)

// document is a file of a feature folder.
type document struct {
	file     string
	name     board.DocumentName
	editable bool
}

// documents has the plan before the spec, whose status depends on it.
func documents() []document {
	return []document{
		{"PLAN.md", board.Plan, true}, {"CONTEXT.md", board.Spec, true},
		{"REVIEW.md", board.Reviews, false}, {"VERIFY.md", board.Verified, false},
	}
}

// rendering is a document as its file should show it.
type rendering struct {
	stored, text string
	// front is the front matter for a file that has none, and status what an existing one should say.
	front, status string
}

func (l *Ledger) render(card int, doc document) (r rendering, err error) {
	c, err := l.board.State().Card(card)
	if err != nil {
		return r, err
	}
	if r.stored, err = l.board.Document(card, doc.name); err != nil || r.stored == "" {
		return r, err
	}
	switch slug := c.Listing.Slug; doc.name {
	case board.Spec:
		r.text, r.status = r.stored, status(c)
		r.front = fmt.Sprintf("feature: %q\nstatus: %s\ncreated: %q\n", slug, r.status, c.Created.Format(time.DateOnly))
	case board.Plan:
		r.text = board.PlanWithStatus(r.stored, c.Tasks)
		r.front = fmt.Sprintf("feature: %q\ngoal: %q\n", slug, l.title(c.Title))
	case board.Reviews:
		r.text = "# Review: " + slug + "\n\n" + r.stored
	default:
		var v board.Verification
		err = json.Unmarshal([]byte(r.stored), &v)
		r.text = verificationText(slug, v, l.board.Clean)
	}
	r.text = l.board.Clean(r.text)
	return r, err
}

func status(c *board.Card) string {
	switch {
	case c.Column == board.Done:
		return "done"
	case c.Waiting == board.ReasonReady || c.Approval.Given || c.Merged() || c.Verdict == board.Pass:
		return "built"
	case c.Written:
		return "building"
	case c.PlanApproved:
		return "plan-verified"
	case c.PlanDigest != "":
		return "planned"
	}
	return "brainstormed"
}

func verificationText(slug string, v board.Verification, clean func(string) string) string {
	escape := strings.NewReplacer("|", `\|`, "\n", "<br>")
	// A secret is masked first, since it could not be found once it is escaped.
	cell := func(s string) string { return escape.Replace(clean(s)) }
	var out strings.Builder
	fmt.Fprintf(&out, "# Verification: %s\n\n**Commit:** %s\n**Overall Status:** %s\n\n%s\n\n", slug, v.Commit, strings.ToUpper(string(v.Verdict)), v.Summary)
	out.WriteString("| Criterion | Verdict | Evidence |\n|---|---|---|\n")
	for _, c := range v.Criteria {
		fmt.Fprintf(&out, "| %s | %s | %s |\n", cell(c.Text), strings.ToUpper(string(c.Verdict)), cell(c.Evidence))
	}
	if out.WriteString("\n## Bugs\n\n"); len(v.Bugs) == 0 {
		out.WriteString("None found.\n")
	}
	for _, bug := range v.Bugs {
		place := ""
		if bug.File != "" {
			place = strings.TrimSuffix(fmt.Sprintf("%s:%d", bug.File, bug.Line), ":0") + ": "
		}
		fmt.Fprintf(&out, "- [%s] %s%s\n", bug.Kind, place, strings.ReplaceAll(clean(bug.Text), "\n", "\n  "))
	}
	return out.String()
}

// page is a Markdown file, whose first front lines are its front matter.
type page struct {
	text
	// raw is nil if there is no file.
	raw   []byte
	front int
	body  string
}

var (
	frontKey    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^["']?[\w-]+["']?\s*:(\s|$)`) })
	frontStatus = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(status\s*:\s*["']?)[^\s"'#]*`) })
)

func parsePage(raw []byte) (p page, err error) {
	p.raw = raw
	if p.text, err = decode(raw); err != nil {
		return p, err
	}
	isRule := func(l line) bool { return strings.TrimSpace(l.text) == "---" }
	if len(p.lines) > 0 && isRule(p.lines[0]) {
		end := 1 + slices.IndexFunc(p.lines[1:], isRule)
		if end > 0 && slices.ContainsFunc(p.lines[1:end], func(l line) bool { return frontKey().MatchString(l.text) }) {
			p.front = end + 1
		}
	}
	var body strings.Builder
	for _, l := range p.lines[p.front:] {
		body.WriteString(l.text + "\n")
	}
	p.body = body.String()
	return p, nil
}

// with returns the page with the rendering's status, and with another body if that is new.
func (p page) with(r rendering, body string, isNew bool) []byte {
	bare := func(s string) []line {
		lines := splitLines(s)
		for i := range lines {
			lines[i].end = ""
		}
		return lines
	}
	front, rest := slices.Clone(p.lines[:p.front]), p.lines[p.front:]
	if p.front == 0 && r.front != "" {
		front = bare("---\n" + r.front + "---")
	}
	if r.status != "" {
		if at := slices.IndexFunc(front, func(l line) bool { return frontStatus().MatchString(l.text) }); at < 0 {
			front = slices.Insert(front, len(front)-1, line{text: "status: " + r.status})
		} else {
			front[at].text = strings.Replace(frontStatus().ReplaceAllString(front[at].text, "${1}"+r.status), ":"+r.status, ": "+r.status, 1)
		}
	}
	if isNew {
		if rest = bare(body); len(front) > 0 {
			front = append(front, line{})
		}
	}
	return p.text.with(slices.Concat(front, rest)).encode()
}
