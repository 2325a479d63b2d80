package scripted

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"slipway/agent"
)

type options struct {
	slipway, script, inbox, conversations, resume, promptFile string
	model, effort                                             string
	allow                                                     []string
	readOnly, namedFiles                                      bool
}

// Main is the program `slipway scripted`. It returns the exit status.
func Main(args []string) int {
	var o options
	flags := flag.NewFlagSet("slipway scripted", flag.ContinueOnError)
	flags.StringVar(&o.slipway, "slipway", "slipway", "the program that takes hooks and reports")
	flags.StringVar(&o.script, "script", "", "the script to play")
	flags.StringVar(&o.inbox, "inbox", "", "the FIFO on which messages arrive")
	flags.StringVar(&o.conversations, "conversations", "", "the folder that keeps conversations")
	flags.StringVar(&o.resume, "resume", "", "the conversation to continue")
	flags.StringVar(&o.promptFile, "prompt-file", "", "the file that holds the first message")
	flags.StringVar(&o.model, "model", "", "the model to name on the screen")
	flags.StringVar(&o.effort, "effort", "", "the effort to name on the screen")
	flags.Func("allow", "a permission rule; repeat it for each", func(rule string) error {
		o.allow = append(o.allow, rule)
		return nil
	})
	flags.BoolVar(&o.readOnly, "read-only", false, "refuse to write or run anything")
	flags.BoolVar(&o.namedFiles, "named-files", false, "refuse to stage every change at once")
	if flags.Parse(args) != nil {
		return 2
	}
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "scripted agent:", err)
		return 1
	}
	return 0
}

func run(o options) error {
	a, err := newActor(o)
	if err != nil {
		return err
	}
	if o.promptFile != "" {
		prompt, err := os.ReadFile(o.promptFile)
		if err != nil {
			return err
		}
		a.messages <- agent.Message{Text: string(prompt)}
	}
	// Being a writer too keeps the FIFO from ending between two messages.
	inbox, err := os.OpenFile(o.inbox, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	go receive(inbox, a.messages)

	cooked, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return fmt.Errorf("it needs a terminal: %w", err)
	}
	fmt.Print(ansi.SetModeBracketedPaste)
	defer func() {
		fmt.Print(ansi.ResetModeBracketedPaste)
		_ = term.Restore(int(os.Stdin.Fd()), cooked)
	}()

	ctx, quit := context.WithCancel(context.Background())
	events := make(chan uv.Event)
	go func() {
		defer quit()
		_ = uv.NewTerminalReader(os.Stdin, os.Getenv("TERM")).StreamEvents(ctx, events)
	}()
	go func() {
		defer quit()
		interact(a, events)
	}()
	a.converse(ctx)
	return nil
}

func receive(inbox io.Reader, messages chan<- agent.Message) {
	for decoder := json.NewDecoder(inbox); ; {
		var m agent.Message
		if decoder.Decode(&m) != nil {
			return
		}
		messages <- m
	}
}

// interact serves the keyboard until the user quits.
func interact(a *actor, events <-chan uv.Event) {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	a.screen.refresh()
	for {
		select {
		case <-resized:
			a.screen.refresh()
		case event := <-events:
			switch event := event.(type) {
			case uv.PasteEvent:
				text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(event.Content)
				a.screen.change(func(v *view) { v.input.insert(text) })
			case uv.KeyPressEvent:
				if event.String() == "ctrl+d" {
					return
				}
				press(a, event)
			}
		}
	}
}

func press(a *actor, key uv.KeyPressEvent) {
	if d := a.screen.dialog(); d != nil && key.String() != "esc" && key.String() != "ctrl+c" {
		d.press(key.Text)
		return
	}
	switch key.String() {
	case "enter":
		var text string
		a.screen.change(func(v *view) { text, v.input = string(v.input.text), input{} })
		if strings.TrimSpace(text) != "" {
			a.messages <- agent.Message{Text: text, FromUser: true}
		}
		return
	case "esc", "ctrl+c":
		a.interrupt()
	}
	a.screen.change(func(v *view) { v.input.edit(key) })
}
