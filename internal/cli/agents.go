package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/spf13/cobra"

	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/mcp"
)

func (a *app) stageCommand() *cobra.Command {
	return group("stage", "Report on the stage that this agent is running", a.finishCommand(), a.askCommand())
}

type receipt struct {
	Accepted bool `json:"accepted"`
}

// report sends an agent's word on its stage.
func report[In any](ctx context.Context, a *app, method api.Method[In, api.None], in In, thanks string) error {
	c, err := a.runningClient()
	if err != nil {
		return err
	}
	if _, err := method.Call(ctx, c, in); errors.Is(err, api.ErrNoDaemon) {
		return fmt.Errorf("this is for a card's agent, and %w", err)
	} else if err != nil {
		return err
	}
	return emit(a, receipt{true}, func(w io.Writer, _ receipt) { fmt.Fprintln(w, thanks) })
}

func (a *app) finishCommand() *cobra.Command {
	var summary, file string
	cmd := &cobra.Command{
		Use: "finish --summary TEXT", Short: "Report that the stage is finished", Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			if summary == "" && file == "" {
				return usageError{errors.New("a report needs --summary TEXT or --report FILE")}
			}
			var result board.Report
			if file != "" {
				text, err := readText(file)
				if err != nil {
					return err
				}
				if result, err = parseReport(text); err != nil {
					return err
				}
			}
			if summary != "" {
				result.Summary = summary
			}
			return report(ctx, a, api.Finish, result, "Reported.")
		}),
	}
	cmd.Flags().StringVar(&summary, "summary", "", "what was done, as `TEXT`")
	cmd.Flags().StringVar(&file, "report", "", "read the report from a JSON `FILE`")
	return cmd
}

// parseReport words its errors for the agent that has to mend them.
func parseReport(text string) (result board.Report, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&result)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wanted := map[reflect.Kind]string{
			reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.String: "a string",
			reflect.Slice: "a list", reflect.Struct: "an object",
		}
		return result, fmt.Errorf("%s must be %s", strings.TrimSuffix("the report's "+wrong.Field, "'s "), wanted[wrong.Type.Kind()])
	}
	switch {
	case errors.Is(err, io.EOF):
		err = errors.New("the report is empty")
	case err != nil:
		err = fmt.Errorf("cannot read the report as JSON: %s", strings.TrimPrefix(err.Error(), "json: "))
	case strings.TrimSpace(text[decoder.InputOffset():]) != "":
		err = errors.New("the report must be one JSON object, with nothing after it")
	}
	return result, err
}

func (a *app) askCommand() *cobra.Command {
	var request api.AskRequest
	cmd := &cobra.Command{
		Use: "ask TEXT", Short: "Stop the card with a question for the user", Args: cobra.MinimumNArgs(1),
		RunE: a.run(func(ctx context.Context, words []string) error {
			request.Question = strings.Join(words, " ")
			return report(ctx, a, api.Ask, request, "Asked.")
		}),
	}
	cmd.Flags().StringArrayVar(&request.Options, "option", nil, "an `ANSWER` to offer; repeat it for each")
	cmd.Flags().StringVar(&request.Secret, "secret", "", "have the answer typed masked, and put in the environment variable `NAME`")
	return cmd
}

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "mcp", Short: "Serve an agent's tools over MCP, on standard input and output", Args: cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			c, err := a.runningClient()
			if err != nil {
				return err
			}
			return mcp.Serve(ctx, c, version())
		}),
	}
}
