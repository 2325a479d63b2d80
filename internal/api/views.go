package api

import (
	"time"

	"slipway/board"
)

// Card is a card as the board and the commands show it.
type Card struct {
	ID       int          `json:"id"`
	Title    string       `json:"title"`
	Column   board.Column `json:"column"`
	Stage    string       `json:"stage"`
	Waiting  board.Reason `json:"waiting"`
	Branch   string       `json:"branch"`
	Worktree string       `json:"worktree"`
	// Position orders the cards of a column, lowest first.
	Position int64 `json:"position"`
	// Since is when the card reached its column or stage.
	Since time.Time `json:"since"`

	// Doing is what runs now: "set-up", a stage's name, "chat", "clearing" or
	// "restoring".
	Doing string `json:"doing,omitempty"`
	// Activity is the agent's tool in use, or the command that is running.
	Activity string `json:"activity,omitempty"`
	// Round counts the failures that went back to the agent, of at most Rounds.
	Round  int `json:"round,omitempty"`
	Rounds int `json:"rounds,omitempty"`
	// Held is why a card in progress cannot go on until someone attaches.
	Held string `json:"held,omitempty"`
	// Note is the question asked, or what went wrong. It may be many lines.
	Note    string   `json:"note,omitempty"`
	Options []string `json:"options,omitempty"`
	// After lists the cards that this one still waits for.
	After []int `json:"after,omitempty"`

	// Checks is empty if they have not run on the present work.
	Checks  board.Verdict `json:"checks,omitempty"`
	Files   int           `json:"files,omitempty"`
	Added   int           `json:"added,omitempty"`
	Removed int           `json:"removed,omitempty"`
	// Merged is the base's commit that holds the card's work.
	Merged string `json:"merged,omitempty"`

	// Attachable says that an agent is running or can be resumed.
	Attachable bool `json:"attachable,omitempty"`
	Trashed    bool `json:"trashed,omitempty"`
	// Revision changes whenever the card's Detail or diff may have.
	Revision int64 `json:"revision,omitempty"`
}

// NeedsPerson reports whether nothing more happens until someone acts.
func (c Card) NeedsPerson() bool { return c.Waiting != "" || c.Held != "" }

// Detail is a card with all that a review needs but the patch.
type Detail struct {
	Card
	Body     string    `json:"body"`
	Summary  string    `json:"summary"`
	Workflow string    `json:"workflow"`
	Agent    string    `json:"agent"`
	Base     string    `json:"base,omitempty"`
	Port     int       `json:"port,omitempty"`
	Created  time.Time `json:"created"`

	Results CheckResults `json:"check_results,omitzero"`
	// Stale says that the files have changed since the checks ran.
	Stale bool `json:"stale,omitempty"`
	// Changes sums up the diff by file.
	Changes []FileChange `json:"changes,omitempty"`
	// LeftOut lists what set-up and the checks made, which is not committed.
	LeftOut []string `json:"left_out,omitempty"`
	// Problem is set if the branch or worktree cannot be read.
	Problem  string        `json:"problem,omitempty"`
	Timeline []board.Entry `json:"timeline"`
}

// CheckResults is one run of a project's checks.
type CheckResults struct {
	Commit string `json:"commit"`
	// OnMerge says that they ran on the result of merging with the base.
	OnMerge bool    `json:"on_merge,omitempty"`
	Checks  []Check `json:"checks"`
	// NewFiles are those that the agent left uncommitted, and Slipway committed.
	NewFiles []string `json:"new_files,omitempty"`
}

// Check is one command's result.
type Check struct {
	Command  string       `json:"command"`
	Outcome  CheckOutcome `json:"outcome"`
	ExitCode int          `json:"exit_code"`
	Seconds  float64      `json:"seconds"`
	Output   string       `json:"output"`
}

type CheckOutcome string

const (
	CheckPassed   CheckOutcome = "passed"
	CheckFailed   CheckOutcome = "failed"
	CheckTimedOut CheckOutcome = "timed out"
	// CheckNotRun follows a check that did not pass.
	CheckNotRun CheckOutcome = "not run"
)

type FileChange struct {
	Path string `json:"path"`
	// From is the old path of a renamed file.
	From    string `json:"from,omitempty"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary,omitempty"`
}

// Project is what the board's header shows.
type Project struct {
	Name  string `json:"name"`
	Root  string `json:"root"`
	Base  string `json:"base"`
	Agent string `json:"agent"`
	// Scripted says that the agent is the stand-in, not a model.
	Scripted   bool `json:"scripted,omitempty"`
	Running    int  `json:"running"`
	MaxRunning int  `json:"max_running"`
	NeedYou    int  `json:"need_you"`
	// Counts has the number of cards in each column.
	Counts map[board.Column]int `json:"counts"`
	// Untrusted lists the commands that hold up every card until they are trusted.
	Untrusted []Grant `json:"untrusted,omitempty"`
	// Problem is something for the user to mend: broken settings, or no agent.
	Problem    string   `json:"problem,omitempty"`
	DetachKeys []string `json:"detach_keys"`
}

// Grant is a setting that runs something, and that the user did not write.
type Grant struct {
	Key         string `json:"key"`
	Value       string `json:"value"`
	Origin      string `json:"origin"`
	Fingerprint string `json:"fingerprint"`
}

// Update is a message of Watch. The first has the top of every column, enough
// to draw the board, and the other cards follow at once.
type Update struct {
	Project Project
	// Cards are new or changed.
	Cards []Card
	// Removed have left the board.
	Removed []int
}

// StatusReply is a project with its cards that run or need a person.
type StatusReply struct {
	Project
	Cards []Card `json:"cards"`
}

// Diagnosis is one line of `slipway doctor`.
type Diagnosis struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// Daemon describes a daemon.
type Daemon struct {
	Running bool      `json:"running"`
	PID     int       `json:"pid"`
	Build   string    `json:"build,omitempty"`
	Socket  string    `json:"socket,omitempty"`
	Started time.Time `json:"started,omitzero"`
	// Runs counts the agents and commands that are running.
	Runs int `json:"runs"`
}
