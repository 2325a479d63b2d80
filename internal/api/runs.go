package api

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

var (
	// Runs lists the card's runs whose text is kept, oldest first.
	Runs = Method[CardRef, []Run]{"runs"}
	// ReadRun returns the text of one.
	ReadRun = Method[RunRequest, Transcript]{"read-run"}
	// Touch says that the user may have changed the card's files.
	Touch = Method[CardRef, None]{"touch"}
)

// Run is one time that an agent, the set-up or the checks used a card's pane.
type Run struct {
	Number  int       `json:"run"`
	Stage   string    `json:"stage"`
	Pane    PaneName  `json:"pane"`
	Started time.Time `json:"started"`
	// Ended is zero while it is Running, and if the daemon died first.
	Ended   time.Time `json:"ended,omitzero"`
	Running bool      `json:"running,omitempty"`
}

// When says when the run began, and how it went on.
func (r Run) When() string {
	began := r.Started.Local().Format("Jan 2 15:04:05")
	switch {
	case r.Running:
		return began + ", running"
	case r.Ended.IsZero():
		return began + ", cut off"
	}
	return fmt.Sprintf("%s, %v", began, r.Ended.Sub(r.Started).Round(time.Second))
}

type RunRequest struct {
	Card int
	// Run is 0 for the latest on Pane, or failing that the latest of all.
	Run  int
	Pane PaneName
}

// Transcript is the text of a run, styled as the rows of a Frame are. Rows that
// wrapped are one line.
type Transcript struct {
	Run  Run
	Text string
	// Runs are all of the card's.
	Runs []Run
}

// RunText is a run with its text, unstyled.
type RunText struct {
	Run
	Text string `json:"text"`
}

// Plain drops the styles, and the blanks at the ends of lines.
func (t Transcript) Plain() RunText {
	var text strings.Builder
	for line := range strings.Lines(ansi.Strip(t.Text)) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return RunText{t.Run, text.String()}
}

// WriteRuns writes each text under a line that names its run.
func WriteRuns(w io.Writer, runs []RunText) {
	gap := ""
	for _, r := range runs {
		fmt.Fprintf(w, "%s=== Run %d: %s, %s ===\n%s", gap, r.Number, r.Stage, r.When(), r.Text)
		gap = "\n"
	}
}

// ExportRuns reads all of a card's runs, oldest first.
func ExportRuns(ctx context.Context, c *Client, card int) ([]RunText, error) {
	runs, err := Runs.Call(ctx, c, CardRef{Card: card})
	if err != nil {
		return nil, err
	}
	texts := make([]RunText, len(runs))
	for i, run := range runs {
		transcript, err := ReadRun.Call(ctx, c, RunRequest{Card: card, Run: run.Number})
		if err != nil {
			return nil, err
		}
		texts[i] = transcript.Plain()
	}
	return texts, nil
}
