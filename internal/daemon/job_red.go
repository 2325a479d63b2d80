package daemon

import (
	"errors"

	"slipway/board"
)

func confirmRed(r *run) board.Event { return r.outcome(errors.ErrUnsupported) }
