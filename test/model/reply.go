package model

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strconv"

	"slipway/agent/scripted"
)

// reply streams one message of the model's as server-sent events.
type reply struct {
	w          http.ResponseWriter
	blocks     int
	stopReason string
}

func beginReply(w http.ResponseWriter, model string, inputTokens int) *reply {
	w.Header().Set("Content-Type", "text/event-stream")
	r := &reply{w: w, stopReason: "end_turn"}
	r.send("message_start", `,"message":{"id":"msg_`+rand.Text()+`","type":"message","role":"assistant","model":`+quote(model)+
		`,"content":[],"usage":{"input_tokens":`+strconv.Itoa(max(inputTokens, 1))+`,"output_tokens":1}}`)
	return r
}

func (r *reply) play(ctx context.Context, step scripted.Step) {
	switch {
	case ctx.Err() != nil:
	case step.Say != "":
		r.say(step.Say)
	case step.Write != "":
		r.call("Write", `{"file_path":`+quote(step.Write)+`,"content":`+quote(step.Text)+`}`)
	case step.Command() != "":
		r.call("Bash", `{"command":`+quote(step.Command())+`}`)
	case step.Finish != "":
		report := map[string]any{"summary": step.Finish}
		maps.Copy(report, step.Report)
		r.call("mcp__slipway__finish_stage", quote(report))
	case step.Task != "":
		r.call("mcp__slipway__finish_task", quote(struct {
			ID    string   `json:"id"`
			Files []string `json:"files,omitempty"`
		}{step.Task, step.Files}))
	case step.Ask != "":
		r.call("mcp__slipway__ask", quote(struct {
			Question string   `json:"question"`
			Options  []string `json:"options,omitempty"`
			Secret   string   `json:"secret,omitempty"`
		}{step.Ask, step.Options, step.Secret}))
	case step.Lesson != "":
		r.call("mcp__slipway__record_lesson", `{"text":`+quote(step.Lesson)+`}`)
	case step.Question != "":
		var options []map[string]string
		for _, label := range step.Options {
			options = append(options, map[string]string{"label": label, "description": ""})
		}
		r.call("AskUserQuestion", `{"questions":[{"question":`+quote(step.Question)+`,"header":"Question","multiSelect":false,"options":`+quote(options)+`}]}`)
	default:
		if err := step.Wait(ctx); err != nil {
			r.say(err.Error())
		}
	}
}

func (r *reply) say(text string) {
	r.block(`{"type":"text","text":""}`, `{"type":"text_delta","text":`+quote(text)+`}`)
}

func (r *reply) call(tool, input string) {
	r.stopReason = "tool_use"
	r.block(`{"type":"tool_use","id":"toolu_`+rand.Text()+`","name":`+quote(tool)+`,"input":{}}`,
		`{"type":"input_json_delta","partial_json":`+quote(input)+`}`)
}

func (r *reply) end() {
	if r.blocks == 0 {
		r.say("Done.")
	}
	r.send("message_delta", `,"delta":{"stop_reason":`+quote(r.stopReason)+`},"usage":{"output_tokens":1}`)
	r.send("message_stop", "")
}

func (r *reply) block(start, delta string) {
	index := fmt.Sprintf(`,"index":%d`, r.blocks)
	r.blocks++
	r.send("content_block_start", index+`,"content_block":`+start)
	r.send("content_block_delta", index+`,"delta":`+delta)
	r.send("content_block_stop", index)
}

// send writes an event, whose fields after the type each start with a comma.
func (r *reply) send(event, fields string) {
	fmt.Fprintf(r.w, "event: %s\ndata: {\"type\":%q%s}\n\n", event, event, fields)
	_ = http.NewResponseController(r.w).Flush()
}

func refuse(w http.ResponseWriter, status int, why string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"type":"error","error":{"type":"api_error","message":%s}}`, quote(why))
}

// quote returns a value as JSON.
func quote(value any) string {
	quoted, _ := json.Marshal(value)
	return string(quoted)
}
