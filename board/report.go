package board

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Shape says which fields of a Report a stage hands back, besides the summary.
type Shape string

const (
	SummaryShape  Shape = "summary"
	TriageShape   Shape = "triage"
	SpecShape     Shape = "spec"
	PlanShape     Shape = "plan"
	FindingsShape Shape = "findings"
	ItemsShape    Shape = "items"
)

// Report is what an agent hands back at the end of a stage.
type Report struct {
	Summary string `json:"summary"`
	// Failed sends the work back, in a stage that has somewhere to send it.
	Failed bool     `json:"failed,omitempty"`
	Facts  []string `json:"facts,omitempty"`

	Tier      Tier   `json:"tier,omitempty"`
	Effort    Effort `json:"effort,omitempty"`
	NeedsPlan bool   `json:"needs_plan,omitempty"`
	// Spec and Plan are Markdown. Without them, the summary is the whole text.
	Spec string `json:"spec,omitempty"`
	Plan string `json:"plan,omitempty"`
	// Findings is all that is wrong now.
	Findings []Finding `json:"findings,omitempty"`
	Items    []Item    `json:"items,omitempty"`
	// Answers are to the user's comments, in a stage that writes.
	Answers []CommentAnswer `json:"answers,omitempty"`
}

// Item is one entry of a report's list: a phase of a plan, or a child card.
type Item struct {
	Title string `json:"title"`
	Body  string `json:"body,omitempty"`
}

// Question is what an agent needs to know before it can go on.
type Question struct {
	Text    string   `json:"text"`
	Options []string `json:"options,omitempty"`
	// Secret names the environment variable that the answer goes into.
	Secret string `json:"secret,omitempty"`
}

func (q *Question) check() error {
	const maxOptions = 9
	if len(q.Options) > maxOptions {
		return fmt.Errorf("a question may have at most %d options", maxOptions)
	}
	if q.Secret != "" && len(q.Options) > 0 {
		return errors.New("a question for a secret cannot have options")
	}
	for _, option := range q.Options {
		if checkTitle(option) != nil {
			return fmt.Errorf("an option must have 1 to %d characters", MaxTitle)
		}
	}
	return checkText("question", q.Text)
}

func (r *Report) check(stage Stage) error {
	if stage.Report != TriageShape && (r.Tier != "" || r.Effort != "" || r.NeedsPlan) {
		return fmt.Errorf("the report of the stage %s takes no tier, effort or needs_plan", stage.Name)
	}
	for shape, given := range map[Shape]bool{
		SpecShape: r.Spec != "", PlanShape: r.Plan != "", FindingsShape: len(r.Findings) > 0, ItemsShape: len(r.Items) > 0,
	} {
		if given && shape != stage.Report {
			return fmt.Errorf("the report of the stage %s takes no %s", stage.Name, shape)
		}
	}
	switch {
	case r.Failed && stage.OnFail == "":
		return errors.New("this stage cannot report a failure: if you cannot go on, ask the user")
	case len(r.Answers) > 0 && !stage.Writes:
		return fmt.Errorf("the report of the stage %s takes no answers", stage.Name)
	case stage.Report == ItemsShape && len(r.Items) == 0:
		return errors.New("this stage's report needs items")
	}
	for _, fact := range r.Facts {
		if !slices.Contains(stage.Facts, fact) {
			return fmt.Errorf("this stage cannot state the fact %q", fact)
		}
	}
	for i, item := range r.Items {
		if err := errors.Join(checkTitle(item.Title), checkLength("body", item.Body)); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return errors.Join(
		checkText("summary", r.Summary), Choices{Tier: r.Tier, Effort: r.Effort}.Check(),
		checkLength("spec", r.Spec), checkLength("plan", r.Plan), checkFindings(r.Findings),
	)
}

// keep stores the text that a report is about.
func (d *decision) keep(c *Card, stage Stage, report Report) {
	switch {
	case stage.Report == SpecShape:
		d.writeSpec(c, cmp.Or(report.Spec, report.Summary))
	case stage.Report == PlanShape:
		d.writePlan(c, cmp.Or(report.Plan, report.Summary))
	case stage.Report == FindingsShape:
		d.write(c, ReviewSummary, report.Summary)
	case stage.Writes:
		d.write(c, Summary, report.Summary)
	}
	if stage.Writes {
		d.takeAnswers(c, report.Answers)
	}
}

func (d *decision) writeSpec(c *Card, text string) {
	d.write(c, Spec, text)
	c.SpecDigest = Digest(text)
	d.tellOfEdit(c)
}

func (d *decision) writePlan(c *Card, text string) {
	d.write(c, Plan, text)
	c.PlanDigest, c.PlanApproved = Digest(text), false
}

// Digest stands for a text that is put up for approval. It is empty for no text.
func Digest(text string) string {
	if text == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// record takes in the report that ends a stage.
func (d *decision) record(c *Card, stage Stage, report Report) {
	others := slices.DeleteFunc(c.Progress.Facts, func(fact string) bool { return slices.Contains(stage.Facts, fact) })
	c.Progress.Facts = union(others, report.Facts)
	result := Result{Stage: stage.Name, Failed: report.Failed, Note: report.Summary, Detail: report.Summary}
	switch stage.Report {
	case TriageShape:
		if report.Tier == "" {
			d.skip(c, stage, "it named no tier")
			return
		}
		why, _, _ := strings.Cut(report.Summary, "\n")
		c.Triage = Triage{Tier: report.Tier, Effort: report.Effort, Plan: report.NeedsPlan, Why: fmt.Sprintf("%.*s", MaxTitle, why)}
		result.Note = string(report.Tier) + ": " + c.Triage.Why
	case FindingsShape:
		if blocking := c.takeFindings(report.Findings); blocking != "" {
			result.Failed, result.Detail = true, blocking
		}
	case ItemsShape:
		put(&c.Progress.Lists, stage.Name, report.Items)
		for _, item := range report.Items {
			if stage.Children != "" && !report.Failed {
				d.add(Add{Title: item.Title, Body: item.Body, Column: stage.Children, By: c.ID})
			}
		}
	}
	d.stageEnded(c, result)
}

// skip goes on without an optional stage that did not work.
func (d *decision) skip(c *Card, stage Stage, why string) {
	note := stage.Name + " failed, and the card goes on without it: " + why
	if stage.Report == TriageShape {
		c.Triage = failedTriage(why)
		note = c.Triage.Why
	}
	c.Progress.Results = append(c.Progress.Results, Result{Stage: stage.Name})
	d.log(c, EntryNoted, stage.Name, note)
}
