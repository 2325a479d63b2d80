package api

import "slipway/board"

var (
	RunStage = Method[board.RunStage, Card]{"run-stage"}
	Split    = Method[board.Split, Card]{"split"}
)
