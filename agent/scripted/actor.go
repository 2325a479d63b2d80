package scripted

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"slipway/agent"
)

// actor carries out the script's steps, one turn at a time.
type actor struct {
	options
	player       Player
	conversation conversation
	screen       *screen
	messages     chan agent.Message
	stopTurn     atomic.Pointer[context.CancelFunc]
}

func newActor(o options) (*actor, error) {
	script, err := Load(o.script)
	if err != nil {
		return nil, err
	}
	conversation, entries, err := openConversation(o.conversations, o.resume)
	if err != nil {
		return nil, err
	}
	a := &actor{
		options:      o,
		player:       Player{Script: script},
		conversation: conversation,
		screen:       &screen{out: os.Stdout, view: view{entries: entries}},
		messages:     make(chan agent.Message, 256),
	}
	for _, e := range entries {
		if e.Kind == messageEntry {
			a.player.Begin(e.Text)
		}
	}
	return a, nil
}

func (a *actor) converse(ctx context.Context) {
	a.notify(agent.Event{Kind: agent.Started})
	for {
		select {
		case m := <-a.messages:
			a.takeTurn(ctx, m)
		case <-ctx.Done():
			return
		}
	}
}

func (a *actor) interrupt() {
	if stop := a.stopTurn.Load(); stop != nil {
		(*stop)()
	}
}

func (a *actor) takeTurn(ctx context.Context, first agent.Message) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	a.stopTurn.Store(&stop)
	a.screen.change(func(v *view) { v.working = true })

	a.hear(first)
	a.player.Begin(first.Text)
	for ctx.Err() == nil {
		step, ok := a.player.Next()
		if !ok {
			break
		}
		if err := a.perform(ctx, step); err != nil && ctx.Err() == nil {
			a.record(failureEntry, err.Error())
		}
		for step.IsTool() && ctx.Err() == nil && len(a.messages) > 0 {
			m := <-a.messages
			a.hear(m)
			a.player.Interject(m.Text)
		}
	}

	end := agent.TurnEnded
	if ctx.Err() != nil {
		end = agent.Interrupted
		a.record(failureEntry, "Interrupted")
	}
	a.screen.change(func(v *view) { v.working = false })
	a.notify(agent.Event{Kind: end})
}

func (a *actor) hear(m agent.Message) {
	a.record(messageEntry, m.Text)
	a.notify(agent.Event{Kind: agent.Prompted, Conversation: a.conversation.id, ByUser: m.FromUser})
}

func (a *actor) perform(ctx context.Context, step Step) error {
	switch {
	case step.Say != "":
		a.say(ctx, step.Say)
		return nil
	case step.Finish != "":
		a.useTool("Report", step.Finish)
		return a.execute(ctx, a.slipway, "stage", "finish", "--summary", step.Finish)
	case step.Ask != "":
		a.useTool("Ask", step.Ask)
		return a.execute(ctx, a.slipway, "stage", "ask", "--", step.Ask)
	case !step.IsTool():
		return step.Wait(ctx)
	case a.readOnly:
		return errors.New("this stage is read-only, so a step was left out")
	case step.Write != "":
		a.useTool("Write", step.Write)
		return a.write(step.Write, step.Text)
	case step.Commit != "":
		a.useTool("Commit", step.Commit)
	default:
		a.useTool("Run", step.Run)
	}
	return a.execute(ctx, "/bin/sh", "-c", step.Command())
}

func (a *actor) say(ctx context.Context, text string) {
	a.keep(entry{speechEntry, text})
	a.show(entry{Kind: speechEntry})
	for word := range strings.SplitAfterSeq(text, " ") {
		a.screen.change(func(v *view) { v.entries[len(v.entries)-1].Text += word })
		if sleep(ctx, a.player.Script.Pace) != nil {
			return
		}
	}
}

func (a *actor) write(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		return err
	}
	a.record(outputEntry, text)
	return nil
}

func (a *actor) execute(ctx context.Context, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	// A group of its own lets Esc end the command's children too.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	// A child left in the background holds the output open.
	cmd.WaitDelay = 100 * time.Millisecond
	output, err := cmd.CombinedOutput()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("%s%w", output, err)
	}
	if len(output) > 0 {
		a.record(outputEntry, string(output))
	}
	return nil
}

func (a *actor) useTool(name, subject string) {
	a.record(toolEntry, name+" "+subject)
	subject, _, _ = strings.Cut(subject, "\n")
	a.notify(agent.Event{Kind: agent.Working, Text: name + " " + subject})
}

// record adds an entry to the conversation and the screen.
func (a *actor) record(kind entryKind, text string) {
	a.keep(entry{kind, text})
	a.show(entry{kind, text})
}

func (a *actor) keep(e entry) {
	if err := a.conversation.keep(e); err != nil {
		a.show(entry{failureEntry, "cannot keep the conversation: " + err.Error()})
	}
}

func (a *actor) show(e entry) {
	a.screen.change(func(v *view) { v.entries = append(v.entries, e) })
}

func (a *actor) notify(event agent.Event) {
	input, _ := json.Marshal(event)
	hook := exec.Command(a.slipway, "hook")
	hook.Stdin = bytes.NewReader(input)
	if output, err := hook.CombinedOutput(); err != nil {
		a.show(entry{failureEntry, fmt.Sprintf("%sslipway hook: %v", output, err)})
	}
}
