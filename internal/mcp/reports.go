package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"slipway/board"
	"slipway/internal/api"
)

// Each stage's finish_stage takes just the fields of its own report.

type summaryInput struct {
	Summary string        `json:"summary" jsonschema:"A few plain sentences: what the whole branch changes, how you tested it, and anything left undone."`
	Answers []answerInput `json:"answers,omitempty" jsonschema:"Only if the user commented on lines: one answer for each comment."`
}

type answerInput struct {
	ID   int    `json:"id" jsonschema:"The comment's id."`
	Text string `json:"text" jsonschema:"What you changed, or why you did not."`
}

type triageInput struct {
	Summary   string       `json:"summary" jsonschema:"One line of reasoning, which is shown on the card."`
	Tier      board.Tier   `json:"tier" jsonschema:"light, standard, deep or hardest."`
	Effort    board.Effort `json:"effort,omitempty" jsonschema:"low, medium, high, xhigh or max."`
	NeedsPlan bool         `json:"needs_plan,omitempty" jsonschema:"Whether to write a plan before building."`
}

type specInput struct {
	Summary string `json:"summary" jsonschema:"One line on what was agreed."`
	Spec    string `json:"spec" jsonschema:"The whole spec, in Markdown."`
}

type planInput struct {
	Summary string `json:"summary" jsonschema:"One line on the approach."`
	Plan    string `json:"plan" jsonschema:"The whole plan, in Markdown."`
}

type findingsInput struct {
	Summary  string         `json:"summary" jsonschema:"Your verdict on the change, in a few sentences."`
	Findings []findingInput `json:"findings,omitempty" jsonschema:"All that is wrong now. An earlier finding that you leave out counts as fixed."`
}

type findingInput struct {
	ID   int               `json:"id,omitempty" jsonschema:"Only to repeat an earlier finding that is still open."`
	Kind board.FindingKind `json:"kind" jsonschema:"correctness, which sends the work back, or suggestion."`
	File string            `json:"file,omitempty"`
	Line int               `json:"line,omitempty"`
	Text string            `json:"text" jsonschema:"What goes wrong, and when."`
}

func addFinish(server *sdk.Server, c *api.Client, shape board.Shape) {
	switch shape {
	case board.TriageShape:
		finishTool(server, c, func(in triageInput) board.Report {
			return board.Report{Summary: in.Summary, Tier: in.Tier, Effort: in.Effort, NeedsPlan: in.NeedsPlan}
		})
	case board.SpecShape:
		finishTool(server, c, func(in specInput) board.Report { return board.Report{Summary: in.Summary, Spec: in.Spec} })
	case board.PlanShape:
		finishTool(server, c, func(in planInput) board.Report { return board.Report{Summary: in.Summary, Plan: in.Plan} })
	case board.FindingsShape:
		finishTool(server, c, func(in findingsInput) board.Report {
			report := board.Report{Summary: in.Summary}
			for _, f := range in.Findings {
				report.Findings = append(report.Findings, board.Finding{ID: f.ID, Kind: f.Kind, File: f.File, Line: f.Line, Text: f.Text})
			}
			return report
		})
	default:
		finishTool(server, c, func(in summaryInput) board.Report {
			report := board.Report{Summary: in.Summary}
			for _, a := range in.Answers {
				report.Answers = append(report.Answers, board.CommentAnswer(a))
			}
			return report
		})
	}
}

func finishTool[In any](server *sdk.Server, c *api.Client, report func(In) board.Report) {
	tool(server, "finish_stage", "Report that this stage of the card is finished. The card moves on only after this call.",
		func(ctx context.Context, in In) (string, error) {
			_, err := api.Finish.Call(ctx, c, report(in))
			return "Reported. End your turn now.", err
		})
}
