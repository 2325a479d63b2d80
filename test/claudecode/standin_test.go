package claudecode_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"testing"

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
		err = tell(call{Report: args[1] + ": " + args[3]})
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

// tell returns once the test has dealt with the call.
func tell(c call) error {
	conn, err := net.Dial("unix", os.Getenv("SLIPWAY_SOCKET"))
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := json.NewEncoder(conn).Encode(c); err != nil {
		return err
	}
	_, err = io.ReadAll(conn)
	return err
}

func serveMCP() error {
	type input struct {
		Summary  string `json:"summary,omitempty"`
		Question string `json:"question,omitempty"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "slipway"}, nil)
	for tool, command := range map[string]string{"finish_stage": "finish", "ask": "ask"} {
		mcp.AddTool(server, &mcp.Tool{Name: tool, Description: "Report."},
			func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, struct{}, error) {
				return nil, struct{}{}, tell(call{Report: command + ": " + in.Summary + in.Question})
			})
	}
	return server.Run(context.Background(), &mcp.StdioTransport{})
}
