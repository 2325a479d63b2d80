package daemon

import (
	"errors"

	"slipway/board"
)

func verifyTasks(r *run) board.Event { return r.outcome(errors.ErrUnsupported) }

func routeTasks(router) {}
