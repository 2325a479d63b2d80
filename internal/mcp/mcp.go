// Package mcp gives an agent its tools for the board, as an MCP server. A
// sandboxed shell may not reach the daemon's socket; this process does.
package mcp

import (
	"context"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"slipway/board"
	"slipway/internal/api"
)

type askInput struct {
	Question string   `json:"question" jsonschema:"The question, with what the user needs to know to answer it."`
	Options  []string `json:"options,omitempty" jsonschema:"Short answers to choose from, if there are any."`
	Secret   string   `json:"secret,omitempty" jsonschema:"To ask for a password, token or key: the name of the environment variable that should hold it. You never see its value."`
}

type taskInput struct {
	Task  string   `json:"id" jsonschema:"The task's id in the plan."`
	Files []string `json:"files,omitempty" jsonschema:"Files that the task changed and that the plan does not list for it, from the worktree's root."`
}

type lessonInput struct {
	Text string `json:"text" jsonschema:"One sentence that holds beyond this card, as an instruction."`
}

type addInput struct {
	Title string `json:"title" jsonschema:"One line."`
	Body  string `json:"body,omitempty" jsonschema:"What to do and why, for someone who has not seen this conversation."`
	Queue bool   `json:"queue,omitempty" jsonschema:"Queue the card for an agent, instead of leaving it in Ideas. Only if the user asked for that."`
}

// Serve answers on standard input and output until that ends.
func Serve(ctx context.Context, c *api.Client, version string) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "slipway", Version: version}, nil)

	// Outside a run there is no stage, and the tool says so when it is called.
	form, _ := api.Shape.Call(ctx, c, api.None{})
	finish := &sdk.Tool{Name: "finish_stage", Description: "Report that this stage of the card is finished. The card moves on only after this call.", InputSchema: reportSchema(form)}
	addTool(server, finish, func(ctx context.Context, report board.Report) (string, error) {
		_, err := api.Finish.Call(ctx, c, report)
		return "Reported. End your turn now.", err
	})
	if form.Tasks {
		tool(server, "finish_task", "Report that a task of the plan is done. Slipway runs its verify command and, if that passes, commits its files.",
			func(ctx context.Context, in taskInput) (string, error) {
				receipt, err := api.FinishTask.Call(ctx, c, api.TaskRequest(in))
				return receipt.String(), err
			})
	}
	tool(server, "ask", "Stop the card with a question for the user. The answer comes as your next message.",
		func(ctx context.Context, in askInput) (string, error) {
			_, err := api.Ask.Call(ctx, c, api.AskRequest(in))
			return "Asked. End your turn now.", err
		})
	tool(server, "record_lesson", "Record a lasting preference that the user's feedback has shown, for every later card.",
		func(ctx context.Context, in lessonInput) (string, error) {
			lesson, err := api.AddLesson.Call(ctx, c, in.Text)
			return fmt.Sprintf("Lesson %d is %s.", lesson.ID, lesson.State), err
		})
	tool(server, "add_card", "Add a card to the board, for work that is not part of this one.",
		func(ctx context.Context, in addInput) (string, error) {
			request := api.CreateRequest{Title: in.Title, Body: in.Body, Column: board.Ideas}
			if in.Queue {
				request.Column = board.Queue
			}
			card, err := api.Create.Call(ctx, c, request)
			return fmt.Sprintf("Added #%d to %s.", card.ID, card.Column.Title()), err
		})
	tool(server, "list_cards", "List the board's cards that are not done, with their columns.",
		func(ctx context.Context, _ struct{}) (string, error) {
			cards, err := api.List.Call(ctx, c, api.ListRequest{})
			var lines strings.Builder
			for _, card := range cards {
				if card.Column != board.Done {
					fmt.Fprintf(&lines, "#%d [%s] %s\n", card.ID, card.Column, card.Title)
				}
			}
			return lines.String(), err
		})

	return server.Run(ctx, &sdk.StdioTransport{})
}

// tool adds a tool that answers in text. An error goes to the model, so that it
// can try again.
func tool[In any](server *sdk.Server, name, description string, call func(context.Context, In) (string, error)) {
	addTool(server, &sdk.Tool{Name: name, Description: description}, call)
}

func addTool[In any](server *sdk.Server, tool *sdk.Tool, call func(context.Context, In) (string, error)) {
	sdk.AddTool(server, tool,
		func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
			text, err := call(ctx, in)
			if err != nil {
				return nil, nil, err
			}
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, nil
		})
}
