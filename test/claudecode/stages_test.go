//go:build realagent

package claudecode_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"slipway/agent"
	"slipway/test/model"
)

func (c *card) expectTold(text string, times int) {
	c.t.Helper()
	if got := strings.Count(c.lastRequest().Context, text); got != times {
		c.t.Errorf("the model was told %q %d times, want %d", text, got, times)
	}
}

func TestEachStageOfAConversationHasItsOwnModelToolsAndMode(t *testing.T) {
	t.Parallel()
	c := newCard(t)
	skills := t.TempDir()
	skill := c.write(filepath.Join(skills, "SKILL.md"), "Be brief.")
	c.useClaude(`
		[[rule]]
		when = "Build"
		steps = [{ write = "a.txt" }, { finish = "built" }]
		[[rule]]
		steps = [{ say = "The override's." }, { lesson = "unreached" }, { finish = "planned" }]`,
		model.Override{When: "# Card", Tool: "Read", Input: fmt.Sprintf(`{"file_path": %q}`, skill)})
	c.write(c.userSettings(), `{"permissions": {"defaultMode": "acceptEdits"}}`)
	conversation := ""
	for _, stage := range []struct {
		name   string
		launch agent.Launch
	}{
		{"plan", agent.Launch{Prompt: firstPrompt, Model: "haiku", Effort: "low", ReadOnly: true, Readable: []string{skills}}},
		{"build", agent.Launch{Prompt: "Build it.", Model: "opus", Effort: "xhigh"}},
	} {
		c.env, stage.launch.Conversation = c.env.With("SLIPWAY_STAGE="+stage.name), conversation
		before := len(c.model.Requests())
		r := c.launch(stage.launch)
		conversation = r.expect(agent.Started, agent.Prompted).Conversation
		r.expect(reported, agent.TurnEnded)
		r.see("accept edits on")
		r.stop()
		for _, got := range c.model.Requests()[before:] {
			if !strings.Contains(got.Model, stage.launch.Model) || got.Effort != stage.launch.Effort ||
				slices.Contains(got.Tools, "Write") == stage.launch.ReadOnly {
				t.Errorf("%s ran on %s with %s effort and the tools %v", stage.name, got.Model, got.Effort, got.Tools)
			}
		}
		// The first request may go out before the MCP server has connected.
		if schema := c.lastRequest().Schemas["mcp__slipway__finish_stage"]; !strings.Contains(schema, "for_"+stage.name) {
			t.Errorf("%s reports with the schema %s", stage.name, schema)
		}
	}
	if got := c.lastRequest().Results[0]; !strings.Contains(got, "Be brief.") {
		t.Errorf("reading the skill gave %q", got)
	}
	if got := c.git(c.worktree, "status", "--porcelain"); got != "?? a.txt" {
		t.Errorf("status: %s", got)
	}
}

// With no settings the mode is "auto".
func TestTriageOnHaikuWaitsForASlowMCPServer(t *testing.T) {
	c := claudeCard(t, "[[rule]]\nsteps = [{ finish = 'light' }, { question = 'Sure?', options = ['Yes', 'No'] }]")
	c.write(c.userSettings(), `{}`)
	c.env = c.env.With("MCP_DELAY=1s")
	r := c.launch(agent.Launch{Prompt: firstPrompt, Model: "haiku", ReadOnly: true})
	r.expect(agent.Started, agent.Prompted, reported)
	must(t, r.decide(agent.Decision{ID: r.expectRequest().ID, Answers: []string{"Yes"}}))
	r.expect(agent.TurnEnded)
}

func TestSeveralRequestsAreAnsweredInTurn(t *testing.T) {
	t.Parallel()
	c := newCard(t)
	var reads []string
	for _, text := range []string{"one", "two", "three"} {
		reads = append(reads, fmt.Sprintf(`{"file_path": %q}`, c.write(filepath.Join(t.TempDir(), text), "is "+text)))
	}
	c.useClaude(`
		[[rule]]
		when = "Errand"
		steps = [{ await = "FIFO" }, { run = "sh -c '(touch errand.txt)'" }]`,
		model.Override{When: "# Card", Tool: "Read", Input: reads[0], Also: reads[1:]},
		model.Override{When: "delegate", Tool: "Agent", Input: `{"description": "errand", "prompt": "Errand", "subagent_type": "general-purpose"}`},
		model.Override{When: "ask me", Tool: "AskUserQuestion", Input: `{"questions": [
			{"question": "Colours?", "header": "C", "multiSelect": true, "options": [{"label": "Red", "description": "warm"}, {"label": "Blue", "description": ""}]},
			{"question": "Size?", "header": "S", "multiSelect": false, "options": [{"label": "S", "description": ""}, {"label": "L", "description": ""}]}]}`})
	r := c.launch(agent.Launch{Prompt: firstPrompt})
	r.expect(agent.Started, agent.Prompted)
	for range reads {
		request := r.expectRequest()
		r.see("1. Yes")
		must(t, r.decide(agent.Decision{ID: request.ID, Allow: filepath.Base(request.Detail) != "two"}))
	}
	r.expect(agent.TurnEnded)
	if got := strings.Join(c.lastRequest().Results, "\n"); !strings.Contains(got, "is one") || strings.Contains(got, "is two") || !strings.Contains(got, "is three") {
		t.Errorf("the results are %q", got)
	}

	r.send(agent.Message{Text: "ask me", FromUser: true})
	r.expect(agent.Prompted)
	request := r.expectRequest()
	must(t, r.decide(agent.Decision{ID: request.ID, Answers: []string{"Red, Blue", "Huge"}}))
	r.expect(agent.TurnEnded)
	if got := c.lastRequest().Results[3]; !request.Questions[0].Multiple || !strings.Contains(got, `"Colours?"="Red, Blue"`) || !strings.Contains(got, `"Size?"="Huge"`) {
		t.Errorf("%+v gave %q", request, got)
	}

	r.send(agent.Message{Text: "delegate", FromUser: true})
	r.expect(agent.Prompted, agent.TurnPaused)
	c.release()
	request = r.expectRequest()
	must(t, r.decide(agent.Decision{ID: request.ID, Allow: true}))
	r.expect(agent.TurnPaused, agent.TurnEnded)
	must(t, os.Remove(filepath.Join(c.worktree, "errand.txt")))
	r.stop()

	// What "always" would have allowed holds as a later launch's rule.
	r = c.launch(agent.Launch{Prompt: "Errand", Allow: request.Rules})
	c.release()
	r.expect(agent.Started, agent.Prompted, agent.TurnEnded)
	must(t, os.Remove(filepath.Join(c.worktree, "errand.txt")))
}

func TestStatusLineWarnsOnceAndKeepsTheUsers(t *testing.T) {
	c := claudeCard(t, "")
	c.write(c.userSettings(), `{"permissions": {"defaultMode": "default"},
		"statusLine": {"type": "command", "command": "echo \"it's $(grep -o 'context_window' | head -n 1)\" # mine"}}`)
	r := c.launch(agent.Launch{Prompt: firstPrompt})
	r.expect(agent.Started, agent.Prompted, agent.TurnEnded)
	r.see("it's context_window")
	c.model.FillContext(310_000)
	r.send(agent.Message{Text: "Fill it."})
	r.expect(agent.Prompted, agent.TurnEnded)
	c.expectTold("three quarters full", 0)
	for range 2 {
		for line := ""; !strings.Contains(line, `"used_percentage":7`); {
			select {
			case line = <-r.statusLines:
			case <-time.After(patience):
				t.Fatalf("the status line stays at %s", line)
			}
		}
		r.send(agent.Message{Text: "More."})
		r.expect(agent.Prompted, agent.TurnEnded)
		c.expectTold("three quarters full", 1)
	}
}
