package board

import (
	"fmt"
	"slices"
	"strings"
)

// Review is what the reviewing stage found, over all its rounds.
type Review struct {
	// Commit is the one that it last read.
	Commit   string    `json:"commit"`
	Findings []Finding `json:"findings,omitempty"`
}

// Finding is one thing that a reviewer found.
type Finding struct {
	// ID is zero in a report, unless that repeats an earlier finding.
	ID    int         `json:"id,omitempty"`
	Kind  FindingKind `json:"kind"`
	File  string      `json:"file,omitempty"`
	Line  int         `json:"line,omitempty"`
	Text  string      `json:"text"`
	Fixed bool        `json:"fixed"`
}

// FindingKind says whether a finding sends the work back.
type FindingKind string

const (
	Correctness FindingKind = "correctness"
	Suggestion  FindingKind = "suggestion"
)

const maxFindings, maxFindingText = 50, 4 << 10

// Where is the finding's file and line, as far as it has them.
func (f Finding) Where() string {
	if f.File == "" || f.Line <= 0 {
		return f.File
	}
	return fmt.Sprintf("%s:%d", f.File, f.Line)
}

// Open returns the findings that are not fixed.
func (r Review) Open() []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Fixed })
}

func checkFindings(findings []Finding) error {
	if len(findings) > maxFindings {
		return fmt.Errorf("a report may have at most %d findings: keep the worst", maxFindings)
	}
	for i, f := range findings {
		switch {
		case f.Kind != Correctness && f.Kind != Suggestion:
			return fmt.Errorf("finding %d: kind must be correctness or suggestion", i+1)
		case strings.TrimSpace(f.Text) == "" || len(f.Text)+len(f.File) > maxFindingText:
			return fmt.Errorf("finding %d: it needs a text, of at most %d KiB", i+1, maxFindingText>>10)
		}
	}
	return nil
}

// takeFindings counts every earlier finding that is not repeated as fixed. It
// returns those that must go back to the builder, as a list.
func (c *Card) takeFindings(reported []Finding) string {
	all := slices.Clone(c.Review.Findings)
	for i := range all {
		all[i].Fixed = true
	}
	var blocking []string
	for _, f := range reported {
		if f.Fixed {
			continue
		}
		at := slices.IndexFunc(all, func(old Finding) bool {
			return old.Fixed && (old.ID == f.ID || (old.File == f.File && old.Text == f.Text))
		})
		if at < 0 {
			at, all = len(all), append(all, f)
		}
		f.ID, f.Fixed = at+1, false
		all[at] = f
		if f.Kind == Correctness {
			blocking = append(blocking, "- "+strings.TrimPrefix(f.Where()+": "+f.Text, ": "))
		}
	}
	c.Review = Review{Commit: c.Evidence.Commit, Findings: all}
	return strings.Join(blocking, "\n")
}
