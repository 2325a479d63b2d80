package api

import (
	"fmt"
	"strings"

	"slipway/board"
)

// FinishTask verifies and commits a task of the caller's stage.
var FinishTask = Method[TaskRequest, TaskReceipt]{"finish-task"}

// Form says what an agent's stage hands back.
type Form struct {
	Shape board.Shape
	// Facts are those that it may state.
	Facts []string
	// MayFail says that it can send the work back, other than by findings.
	Writes, MayFail, Tasks bool
}

type TaskRequest struct {
	Task string
	// Files are those that it changed beyond its own, absolute or from the worktree's root.
	Files []string
}

type TaskReceipt struct {
	Commit string `json:"commit"`
	// Next is the id of the phase's next task, if there is one.
	Next string `json:"next,omitempty"`
	// Uncommitted are the changed files that were left out.
	Uncommitted []string `json:"uncommitted,omitempty"`
}

// String tells the builder how to go on.
func (r TaskReceipt) String() string {
	const shown = 20
	text := fmt.Sprintf("The task is done, at commit %.7s.", r.Commit)
	if left := r.Uncommitted; len(left) > 0 {
		text += fmt.Sprintf(" Changed files that are not in it (%d): %s. Commit by name any that belong to it, and delete any scratch file.",
			len(left), strings.Join(left[:min(len(left), shown)], ", "))
	}
	if r.Next == "" {
		return text + " That was the last of this phase: report on the stage."
	}
	return text + " Go on with task " + r.Next + "."
}
