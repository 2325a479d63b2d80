package claudecode_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"slipway/agent"
	"slipway/agent/scripted"
	"slipway/test/claudecode"
)

// TestMain lets the test binary stand in for the slipway commands that agents run.
func TestMain(m *testing.M) {
	var err error
	switch args := slices.Concat(os.Args[1:], []string{""}); args[0] {
	case "scripted":
		os.Exit(scripted.Main(os.Args[2:]))
	case "hook":
		input, _ := io.ReadAll(os.Stdin)
		err = tell(call{Hook: &agent.HookCall{Input: input, Env: os.Environ()}})
	case "stage":
		err = reportByCommand(args[1], os.Args[3:])
	case "lesson":
		err = tell(call{Report: report{Text: args[3]}.describe("lesson")})
	case "mcp":
		err = serveMCP()
	default:
		if adapters["claude"] != nil {
			claudecode.Isolate()
		}
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// call is what a stand-in command tells the test.
type call struct {
	Hook   *agent.HookCall
	Report string
}

// tell returns once the test has dealt with the call, and prints its reply.
func tell(c call) error {
	conn, err := net.Dial("unix", os.Getenv("SLIPWAY_SOCKET"))
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := json.NewEncoder(conn).Encode(c); err != nil {
		return err
	}
	_, err = io.Copy(os.Stdout, conn)
	return err
}

// report is what an agent may say through a command or a tool.
type report struct {
	Summary  string   `json:"summary,omitempty"`
	Question string   `json:"question,omitempty"`
	Text     string   `json:"text,omitempty"`
	Options  []string `json:"options,omitempty"`
	Secret   string   `json:"secret,omitempty"`
	Plan     string   `json:"plan,omitempty"`
}

func (r report) describe(verb string) string {
	return fmt.Sprintf("%s: %s %v %s", verb, r.Summary+r.Question+r.Text, r.Options, r.Secret+r.Plan)
}

func reportByCommand(verb string, args []string) error {
	var r report
	flags := flag.NewFlagSet(verb, flag.ContinueOnError)
	flags.StringVar(&r.Summary, "summary", "", "")
	flags.StringVar(&r.Secret, "secret", "", "")
	flags.Func("report", "", func(string) error { return json.NewDecoder(os.Stdin).Decode(&r) })
	flags.Func("option", "", func(option string) error {
		r.Options = append(r.Options, option)
		return nil
	})
	if err := flags.Parse(args); err != nil {
		return err
	}
	r.Question = flags.Arg(0)
	return tell(call{Report: r.describe(verb)})
}

// serveMCP names the stage in each tool's schema, as the real server does.
func serveMCP() error {
	delay, _ := time.ParseDuration(os.Getenv("MCP_DELAY"))
	time.Sleep(delay)
	schema := json.RawMessage(fmt.Sprintf(`{"type": "object", "properties": {"for_%s": {"type": "string"}}}`, os.Getenv("SLIPWAY_STAGE")))
	server := mcp.NewServer(&mcp.Implementation{Name: "slipway"}, nil)
	for tool, verb := range map[string]string{"finish_stage": "finish", "ask": "ask", "record_lesson": "lesson"} {
		mcp.AddTool(server, &mcp.Tool{Name: tool, Description: "Report.", InputSchema: schema},
			func(_ context.Context, _ *mcp.CallToolRequest, in report) (*mcp.CallToolResult, struct{}, error) {
				return nil, struct{}{}, tell(call{Report: in.describe(verb)})
			})
	}
	return server.Run(context.Background(), &mcp.StdioTransport{})
}
