package api

import "slipway/board"

var (
	RunStage = Method[board.RunStage, Card]{"run-stage"}
	Split    = Method[board.Split, Card]{"split"}
	// Workflows returns those that this project has, by name.
	Workflows = Method[None, []Workflow]{"workflows"}
)

// Workflow is one as it is in force, with the commands and rounds that the settings give its stages.
type Workflow struct {
	Name string `json:"name"`
	board.Workflow
	// Default marks the one for cards that name none.
	Default        bool `json:"default,omitempty"`
	Gates          int  `json:"gates"`
	MergesByItself bool `json:"merges_by_itself,omitempty"`
	// Problem says why no card can take it yet.
	Problem string `json:"problem,omitempty"`
}

// PluginEvent is what a plugin reads on standard input.
type PluginEvent struct {
	Event board.Entry `json:"event"`
	// Card is as it was just after the event, and is left out if that was of no card.
	Card *Card `json:"card,omitempty"`
}
