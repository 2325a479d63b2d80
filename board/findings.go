package board

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Review is what the reviewing stages found, over all their rounds.
type Review struct {
	// Read has, by stage, the commit or the plan's digest that it last read.
	Read     map[string]string `json:"read,omitempty"`
	Findings []Finding         `json:"findings,omitempty"`
}

// Finding is one thing that a reviewer found.
type Finding struct {
	// ID is zero in a report, unless that repeats an earlier finding.
	ID   int         `json:"id,omitempty"`
	Kind FindingKind `json:"kind"`
	// Task is the plan's, if it is about one.
	Task  string `json:"task,omitempty"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	Text  string `json:"text"`
	Fixed bool   `json:"fixed"`
	// Stage is the one that has the last word on it, for the Phase that it then
	// read, counted from 1. Slipway sets both.
	Stage string `json:"stage,omitempty"`
	Phase int    `json:"phase,omitempty"`
}

// FindingKind says whether a finding sends the work back. All but a suggestion do.
type FindingKind string

const (
	Critical    FindingKind = "critical"
	Correctness FindingKind = "correctness"
	Suggestion  FindingKind = "suggestion"
)

const maxFindings, maxFindingText = 50, 4 << 10

// Blocks reports whether the finding is open and serious.
func (f Finding) Blocks() bool { return !f.Fixed && f.Kind != Suggestion }

// Where is the finding's task, file and line, as far as it has them.
func (f Finding) Where() string {
	place := f.File
	if place != "" && f.Line > 0 {
		place += ":" + strconv.Itoa(f.Line)
	}
	if f.Task != "" {
		return strings.TrimSuffix("task "+f.Task+", "+place, ", ")
	}
	return place
}

func (f Finding) line() string { return strings.TrimPrefix(f.Where()+": "+f.Text, ": ") }

// Open returns the findings that are not fixed.
func (r Review) Open() []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Fixed })
}

// Reading is one stage's part in a card's reviews.
type Reading struct {
	// Ran says that it has read the plan or the code as that is now.
	Ran      bool
	Findings []Finding
}

// ReadingOf returns what a reviewing stage has found.
func (w Workflow) ReadingOf(c *Card, s Stage) Reading {
	review, subject := w.reviewOf(c, s)
	read := review.Read[s.Name]
	return Reading{
		// A phase is reviewed once, and later phases move the branch on.
		Ran:      read != "" && (read == subject || s.ForEach != ""),
		Findings: slices.DeleteFunc(slices.Clone(review.Findings), func(f Finding) bool { return f.Stage != s.Name }),
	}
}

// ToRecheck returns the open findings that a stage's next report must repeat if they still hold.
func (w Workflow) ToRecheck(c *Card, s Stage) []Finding {
	review, _ := w.reviewOf(c, s)
	return slices.DeleteFunc(review.Open(), func(f Finding) bool { return f.Stage != s.Name || f.Phase != c.phaseOf(s) })
}

func (w Workflow) reviewOf(c *Card, s Stage) (review *Review, subject string) {
	if w.ReviewsPlan(s) {
		return &c.PlanReview, c.PlanDigest
	}
	return &c.Review, c.Head
}

func (c *Card) phaseOf(s Stage) int {
	if s.ForEach == "" {
		return 0
	}
	return c.Progress.Item + 1
}

func checkFindings(findings []Finding) error {
	if len(findings) > maxFindings {
		return fmt.Errorf("a report may have at most %d findings: keep the worst", maxFindings)
	}
	for i, f := range findings {
		switch {
		case f.Kind != Critical && f.Kind != Correctness && f.Kind != Suggestion:
			return fmt.Errorf("finding %d: kind must be critical, correctness or suggestion", i+1)
		case strings.TrimSpace(f.Text) == "" || len(f.Text)+len(f.File)+len(f.Task) > maxFindingText:
			return fmt.Errorf("finding %d: it needs a text, of at most %d KiB", i+1, maxFindingText>>10)
		}
	}
	return nil
}

// takeFindings counts every earlier finding of the stage that is not repeated
// as fixed. The findings decide the result, whatever the summary says.
func (d *decision) takeFindings(c *Card, stage Stage, report Report) Result {
	w, phase := d.workflow(c), c.phaseOf(stage)
	review, subject := w.reviewOf(c, stage)
	own := func(f Finding) bool { return f.Stage == stage.Name && f.Phase == phase }
	all := slices.Clone(review.Findings)
	for i, f := range all {
		all[i].Fixed = f.Fixed || own(f)
	}
	var blocking, keys []string
	for _, f := range report.Findings {
		if f.Fixed {
			continue
		}
		at := slices.IndexFunc(all, func(old Finding) bool {
			return own(old) && old.Fixed && (old.ID == f.ID || (old.File == f.File && old.Text == f.Text))
		})
		if at < 0 {
			at, all = len(all), append(all, f)
		}
		f.ID, f.Stage, f.Phase = at+1, stage.Name, phase
		if all[at] = f; !f.Blocks() {
			continue
		}
		// A plan is written anew each round, and so are the words for what is wrong with it.
		key := strconv.Itoa(f.ID)
		if w.ReviewsPlan(stage) && f.Task+f.File != "" {
			key = f.Task + "\x00" + f.File
		}
		blocking, keys = append(blocking, "- "+f.line()), append(keys, key)
	}
	review.Findings, review.Read = all, maps.Clone(review.Read)
	put(&review.Read, stage.Name, subject)
	d.write(c, ReviewSummary(stage.Name), report.Summary)
	if stage.Report == FindingsShape {
		d.appendTo(c, Reviews, reviewText(stage.Name, phase, c.Progress.Rounds[stage.Name]+1, len(blocking) > 0, report.Findings))
	}
	return Result{
		Stage: stage.Name, Failed: len(blocking) > 0, Note: report.Summary,
		Detail: strings.Join(blocking, "\n"), Fingerprint: Digest(strings.Join(union(keys, nil), "\n")),
	}
}

// reviewText is one round's entry in the document Reviews.
func reviewText(stage string, phase, round int, failed bool, findings []Finding) string {
	if phase > 0 {
		stage = fmt.Sprintf("Phase %d, %s", phase, stage)
	}
	verdict := "APPROVED"
	if failed {
		verdict = "NEEDS_FIXES"
	}
	text := fmt.Sprintf("## %s, round %d\n\nVerdict: %s\n\n", stage, round, verdict)
	for _, f := range findings {
		text += fmt.Sprintf("- [%s] %s\n", f.Kind, strings.ReplaceAll(f.line(), "\n", "\n  "))
	}
	return strings.TrimRight(text, "\n") + "\n\n"
}

// handOn gives a stage's serious findings to the next verifier, if there is one.
func (c *Card) handOn(w Workflow, stage Stage) {
	later := w.Stages[w.index(stage.Name)+1:]
	at := slices.IndexFunc(later, func(s Stage) bool { return s.Report == VerificationShape })
	c.Review.Findings = slices.Clone(c.Review.Findings)
	for i, f := range c.Review.Findings {
		if at >= 0 && f.Stage == stage.Name && f.Blocks() {
			c.Review.Findings[i].Stage, c.Review.Findings[i].Phase = later[at].Name, 0
		}
	}
}
