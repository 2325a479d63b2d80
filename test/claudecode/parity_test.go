package claudecode_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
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

func TestReportsQuestionsAndLessonsByStage(t *testing.T) {
	forEachAgent(t, `
		[[rule]]
		stage = "build"
		steps = [{ finish = "wrong stage" }]
		[[rule]]
		stage = "plan"
		steps = [
			{ question = "Which colour?", options = ["Red", "Blue"] },
			{ ask = "Which?", options = ["-a", "b, c"] },
			{ ask = "The key?", secret = "API_KEY" },
			{ lesson = "--short names" },
			{ finish = "planned", report = { plan = "Do {title}" } },
			{ say = "One.\n\nTwo." },
		]`, func(t *testing.T, c *card) {
		r := c.launch(agent.Launch{Prompt: firstPrompt + "\n## Stage: build\n## Stage: plan\n", ReadOnly: true, Model: "haiku", Effort: "low"})
		r.expect(agent.Started, agent.Prompted)
		request := r.expectRequest()
		if want := []agent.Question{{Text: "Which colour?", Options: []string{"Red", "Blue"}}}; !reflect.DeepEqual(request.Questions, want) {
			t.Errorf("got %+v", request)
		}
		if r.decide(agent.Decision{ID: request.ID, Allow: true}) == nil {
			t.Error("a question was allowed without an answer")
		}
		must(t, r.decide(agent.Decision{ID: request.ID, Answers: []string{"Teal"}}))
		for _, want := range []string{"ask: Which? [-a b, c]", "ask: The key? [] API_KEY", "lesson: --short names", "finish: planned [] Do Export as CSV"} {
			r.expectText(reported, want)
		}
		r.expectText(agent.TurnEnded, "One.\n\nTwo.")
		r.see("Teal", "aiku", "low")
	})
}

func TestPermissionFromTheBoard(t *testing.T) {
	forEachAgent(t, `
		[[rule]]
		steps = [
			{ permit = "sh mark.sh denied" }, { permit = "sh mark.sh once" },
			{ permit = "sh mark.sh once" }, { permit = "sh mark.sh once" }, { permit = "sh mark.sh set" },
		]`, func(t *testing.T, c *card) {
		c.write(filepath.Join(c.worktree, "mark.sh"), `echo "$1" >>marks`)
		r := c.launch(agent.Launch{Prompt: firstPrompt, Allow: []string{"Bash(sh mark.sh set *)"}})
		r.expect(agent.Started, agent.Prompted)
		var request *agent.Request
		for i, d := range []agent.Decision{{Reason: "Not today."}, {Allow: true}, {Allow: true, Always: true}} {
			last := request
			if request = r.expectRequest(); i > 0 && !errors.Is(r.decide(agent.Decision{ID: last.ID, Allow: true}), agent.ErrNotPending) {
				t.Error("an old request was answered twice")
			}
			r.see("1. Yes")
			d.ID = request.ID
			must(t, r.decide(d))
		}
		r.expect(agent.TurnEnded)
		if request.Tool != "Bash" || request.Detail != "sh mark.sh once" || !slices.Equal(request.Rules, []string{"Bash(sh mark.sh once)"}) {
			t.Errorf("got %+v", request)
		}
		if marks, _ := os.ReadFile(filepath.Join(c.worktree, "marks")); string(marks) != "once\nonce\nonce\nset\n" {
			t.Errorf("these ran: %q", marks)
		}
		for _, dir := range []string{c.worktree, c.repo} {
			if _, err := os.Stat(filepath.Join(dir, ".claude")); err == nil {
				t.Errorf("settings were written in %s", dir)
			}
		}
		if c.model == nil {
			r.see("Not today.")
		} else if got := c.lastRequest().Results[0]; !strings.Contains(got, "Not today.") {
			t.Errorf("the denial is %q", got)
		}
	})
}

func TestALimitIsHitOnceAndTheTurnGoesOn(t *testing.T) {
	forEachAgent(t, `
		[[rule]]
		when = "# Card"
		steps = [{ lesson = "before" }, { limit = "Slow down." }, { write = "a.txt" }, { finish = "after" }]`, func(t *testing.T, c *card) {
		r := c.launch(agent.Launch{Prompt: firstPrompt})
		conversation := r.expect(agent.Started, agent.Prompted).Conversation
		if failure := r.expect(reported, agent.TurnFailed); failure.Cause != agent.CauseLimit || !strings.Contains(failure.Text, "Slow down.") {
			t.Errorf("got %+v", failure)
		}
		r.stop()

		r = c.launch(agent.Launch{Prompt: "The limit has passed.", Conversation: conversation})
		r.expect(agent.Started, agent.Prompted)
		r.expectText(reported, "after")
		r.expect(agent.TurnEnded)
		r.send(agent.Message{Text: firstPrompt})
		r.expect(agent.Prompted, reported, reported, agent.TurnEnded)
	})
}

func TestNotesComeOnceAndWakeNobody(t *testing.T) {
	forEachAgent(t, `
		[[rule]]
		when = "work"
		steps = [{ await = "FIFO" }, { write = "a.txt" }, { write = "b.txt" }]`, func(t *testing.T, c *card) {
		r := c.launch(agent.Launch{Prompt: firstPrompt})
		r.expect(agent.Started, agent.Prompted, agent.TurnEnded)
		r.driver.Note("Card 2 changes a.txt.")
		r.send(agent.Message{Text: "work", FromUser: true})
		r.expectPrompt(true)
		r.driver.Note("Card 3 changes b.txt.")
		c.release()
		r.expect(agent.TurnEnded)
		r.see("b.txt")
		told := r.pane.Text()
		if c.model != nil {
			told = c.lastRequest().Context
		}
		if strings.Count(told, "Card 2 changes") != 1 || strings.Count(told, "Card 3 changes") != 1 {
			t.Errorf("the model was told:\n%s", told)
		}
	})
}

func TestASecretIsNotShownOrKept(t *testing.T) {
	const secret = "sk-0123456789-abcdefghij"
	forEachAgent(t, `
		[[rule]]
		steps = [{ await = "FIFO" }, { run = "sh key.sh" }]`, func(t *testing.T, c *card) {
		c.env = c.env.With("KEY=" + secret)
		c.write(filepath.Join(c.worktree, "key.sh"), `printf '%0100d%s end\n' 0 "$KEY"; exit 1`)
		r := c.launch(agent.Launch{Prompt: firstPrompt, Checks: []string{"sh key.sh"}})
		r.pane.Mask([]string{secret})
		c.release()
		r.expect(agent.Started, agent.Prompted, agent.TurnEnded)
		if c.model != nil {
			r.session.Key(uv.Key{Code: 'o', Mod: uv.ModCtrl})
		}
		r.see("• end")
		if screen := r.pane.Text(); strings.Count(screen, "•") < len(secret) {
			t.Errorf("the screen:\n%s", screen)
		}
		if kept, _ := exec.Command("grep", "-rlF", "-D", "skip", secret, c.state).Output(); len(kept) > 0 {
			t.Errorf("the secret is in %s", kept)
		}
	})
}
