package daemon

import (
	"errors"

	"slipway/board"
)

func runCommand(r *run) board.Event { return r.outcome(errors.ErrUnsupported) }
