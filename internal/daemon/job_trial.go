package daemon

import (
	"errors"

	"slipway/board"
)

func trialMerge(r *run) board.Event { return r.outcome(errors.ErrUnsupported) }
