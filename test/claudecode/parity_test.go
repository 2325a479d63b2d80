package claudecode_test

import (
	"testing"

	uv "github.com/charmbracelet/ultraviolet"

	"slipway/agent"
	"slipway/test/claudecode"
)

// The tests in this file hold for the scripted agent and for Claude Code alike,
// so that the stand-in cannot drift from the real thing.

const firstPrompt = "# Card 7: Export as CSV\n\nThe body."

func TestEditsCommitsAndReportsWithoutAsking(t *testing.T) {
	forEachAgent(t, `
		[[rule]]
		when = "# Card"
		steps = [
			{ say = "On it." },
			{ write = "export/csv.go", text = "package export\n" },
			{ write = "old.txt", text = "{title}\n" },
			{ commit = "Don't $EXPAND card {card}" },
			{ finish = "--done" },
		]`, func(t *testing.T, c *card) {
		r := c.launch(agent.Launch{Prompt: firstPrompt})
		if started := r.expect(agent.Started); started.Conversation != "" {
			t.Errorf("Started names %q, which cannot be resumed yet", started.Conversation)
		}
		r.expectPrompt(false)
		r.expectText(agent.Working, "csv.go")
		r.expectText(reported, "finish: --done")
		r.expect(agent.TurnEnded)
		r.see("On it.")

		want := "Don't $EXPAND card 7\n\nexport/csv.go\nold.txt"
		if got := c.git(c.worktree, "show", "--format=%s", "--name-only"); got != want {
			t.Errorf("the commit is %q, want %q", got, want)
		}
		if got := c.git(c.worktree, "show", "HEAD:old.txt"); got != "Export as CSV" {
			t.Errorf("old.txt holds %q", got)
		}
		if left := c.git(c.worktree, "status", "--porcelain", "--ignored"); left != "" {
			t.Errorf("left in the worktree: %s", left)
		}
	})
}

func TestResumesAfterAKill(t *testing.T) {
	forEachAgent(t, `
		[[rule]]
		when = "You were interrupted"
		earlier = "Export as CSV"
		steps = [{ ask = "Still card {card}?" }]
		[[rule]]
		when = "# Card"
		steps = [{ finish = "first" }, { await = "FIFO" }, { say = "Thinking." }, { await = "FIFO" }]`,
		func(t *testing.T, c *card) {
			first := c.launch(agent.Launch{Prompt: firstPrompt})
			first.expect(agent.Started)
			conversation := first.expectPrompt(false)
			first.expect(reported)
			c.release()
			first.see("Thinking.")
			if c.model != nil {
				claudecode.WaitSaved(t, c.env, "Export as CSV")
			}
			first.kill()

			second := c.launch(agent.Launch{Prompt: "You were interrupted", Conversation: conversation})
			second.expect(agent.Started)
			if got := second.expectPrompt(false); got != conversation {
				t.Errorf("resumed as %s, want %s", got, conversation)
			}
			second.expectText(reported, "ask: Still card 7?")
			second.expect(agent.TurnEnded)
			second.stop()

			chat := c.launch(agent.Launch{Conversation: conversation})
			chat.send(agent.Message{Text: "You were interrupted, I say", FromUser: true})
			chat.expect(agent.Started)
			chat.expectPrompt(true)
			chat.expectText(reported, "ask: Still card 7?")
		})
}

func TestUnknownConversationExitsBeforeAnyEvent(t *testing.T) {
	forEachAgent(t, "", func(t *testing.T, c *card) {
		r := c.launch(agent.Launch{Prompt: "Go on.", Conversation: "11111111-1111-4111-8111-111111111111"})
		select {
		case event := <-r.events:
			t.Fatalf("got %+v", event)
		case <-r.session.Done():
		}
		if code := r.session.ExitCode(); code != 1 || len(r.events) > 0 {
			t.Errorf("exit status %d after %d events, want 1 after none", code, len(r.events))
		}
	})
}

func TestMessagesLeaveADraftAlone(t *testing.T) {
	forEachAgent(t, `
		[[rule]]
		when = "half a thought"
		steps = [{ finish = "{message}" }]
		[[rule]]
		when = "ping"
		steps = [{ finish = "pong" }]`, func(_ *testing.T, c *card) {
		r := c.launch(agent.Launch{Prompt: firstPrompt})
		r.expect(agent.Started, agent.Prompted, agent.TurnEnded)
		r.typeText("half a thoughx")
		r.see("half a thoughx")
		for _, fromUser := range []bool{false, false, true, true} {
			r.send(agent.Message{Text: "ping", FromUser: fromUser})
			r.expectPrompt(fromUser)
			r.expectText(reported, "pong")
			r.expect(agent.TurnEnded)
		}
		r.press(uv.KeyBackspace)
		r.typeText("t, ended")
		r.see("half a thought, ended")
		r.press(uv.KeyEnter)
		r.expectPrompt(true)
		r.expectText(reported, "finish: half a thought, ended")
	})
}

func TestMessageInTheMiddleOfATurn(t *testing.T) {
	forEachAgent(t, `
		[[rule]]
		when = "by the way"
		steps = [{ ask = "aside" }]
		[[rule]]
		steps = [{ say = "Thinking." }, { await = "FIFO" }, { write = "a.txt" }, { finish = "main" }]`,
		func(_ *testing.T, c *card) {
			r := c.launch(agent.Launch{Prompt: firstPrompt})
			r.expect(agent.Started, agent.Prompted)
			r.see("Thinking.")
			r.send(agent.Message{Text: "by the way", FromUser: true})
			c.release()
			r.expectPrompt(true)
			r.expectText(reported, "aside")
			r.expectText(reported, "main")
			r.expect(agent.TurnEnded)
		})
}

func TestEscInterruptsAndAPasteGoesOn(t *testing.T) {
	forEachAgent(t, `
		[[rule]]
		when = "one\ntwo"
		steps = [{ finish = "pasted" }]
		[[rule]]
		steps = [{ write = "a.txt" }, { say = "Thinking." }, { await = "FIFO" }, { finish = "not interrupted" }]`,
		func(_ *testing.T, c *card) {
			r := c.launch(agent.Launch{Prompt: firstPrompt})
			r.expect(agent.Started, agent.Prompted)
			r.see("Thinking.")
			r.press(uv.KeyEscape)
			r.expect(agent.Interrupted)
			must(c.t, r.session.Submit("one\ntwo"))
			r.expectPrompt(true)
			r.expectText(reported, "pasted")
			r.expect(agent.TurnEnded)
		})
}

func TestReadOnlyChangesNothing(t *testing.T) {
	forEachAgent(t, `
		[[rule]]
		steps = [{ write = "a.txt" }, { run = "touch b.txt" }, { finish = "read it" }]`, func(t *testing.T, c *card) {
		r := c.launch(agent.Launch{Prompt: firstPrompt, ReadOnly: true, Checks: []string{"touch b.txt"}})
		r.expect(agent.Started, agent.Prompted, reported, agent.TurnEnded)
		if changed := c.git(c.worktree, "status", "--porcelain"); changed != "" {
			t.Errorf("changed: %s", changed)
		}
	})
}

func TestSendToAnAgentThatIsGone(t *testing.T) {
	forEachAgent(t, "", func(t *testing.T, c *card) {
		r := c.launch(agent.Launch{Prompt: firstPrompt})
		r.expect(agent.Started, agent.Prompted, agent.TurnEnded)
		r.kill()
		for _, fromUser := range []bool{false, true} {
			if r.driver.Send(t.Context(), r.session, agent.Message{Text: "hello", FromUser: fromUser}) == nil {
				t.Errorf("no error with FromUser %t", fromUser)
			}
		}
	})
}
