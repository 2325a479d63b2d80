package api

import (
	"image/color"

	uv "github.com/charmbracelet/ultraviolet"

	"slipway/agent"
	"slipway/agent/term"
)

var (
	// Pane sends a card's screen, then the rows that change, across its runs.
	Pane = Stream[PaneRequest, Frame, Input]{"pane"}
	// Screen returns a card's thread as text.
	Screen = Method[CardRef, string]{"screen"}
	// Send gives a card's agent a message.
	Send = Method[TextRequest, Card]{"send"}
	// SetColors gives the colours that programs on the panes are told of when they ask.
	SetColors = Method[Colors, None]{"colors"}
)

// Colors are those of the user's terminal.
type Colors struct{ Foreground, Background color.RGBA }

// Frame is what changed on a pane, and Row one line of it.
type (
	Frame = agent.Frame
	Row   = agent.Row
)

// Size is a terminal's, in cells.
type Size struct{ Cols, Rows int }

// PaneName picks one of a card's panes.
type PaneName string

const (
	// ThreadPane shows the set-up and the agent.
	ThreadPane PaneName = "thread"
	// ChecksPane shows the checks as they run, also those of a merge.
	ChecksPane PaneName = "checks"
)

type PaneRequest struct {
	Card int
	Pane PaneName
	// Attach lets the client type, and resumes the conversation of a card whose
	// agent has ended. The pane takes the largest size that fits the Size of
	// everyone attached. Watching resizes nothing.
	Attach bool
	Size   Size
	// Glance asks for at most ten frames a second.
	Glance bool `json:",omitempty"`
}

// Input is one thing that the user did to a pane. Only Scroll works without Attach.
type Input struct {
	Key    *uv.Key `json:",omitempty"`
	Paste  string  `json:",omitempty"`
	Mouse  *Mouse  `json:",omitempty"`
	Focus  *bool   `json:",omitempty"`
	Resize *Size   `json:",omitempty"`
	// Scroll moves the view back into the scrollback, or forward if negative.
	// Typing returns to the live screen.
	Scroll int `json:",omitempty"`
}

// Mouse is a mouse event, placed from the pane's top left corner.
type Mouse struct {
	uv.Mouse
	Action term.MouseAction
}

const (
	MousePress   = term.MousePress
	MouseRelease = term.MouseRelease
	MouseMotion  = term.MouseMotion
)

// Request is a prompt of the agent's own that the board can answer: for
// permission, or with Questions.
type (
	Request  = agent.Request
	Question = agent.Question
	Decision = agent.Decision
)
