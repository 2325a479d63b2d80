package api

import "slipway/board"

// The ledger. Each method first takes in what was edited in its files, and
// returns once they show the result.
var (
	Ledger     = Method[None, LedgerView]{"ledger"}
	InitLedger = Method[None, LedgerView]{"init-ledger"}
	// AddRow makes an idea at the bottom of Next.
	AddRow = Method[string, Card]{"add-row"}
	Relist = Method[RelistRequest, Card]{"relist"}
	// Go starts the first card of Now that has yet to start.
	Go = Method[None, Card]{"go"}
)

// LedgerView is the ledger with what is happening to each card.
type LedgerView struct {
	Path string `json:"path"`
	Rows []Card `json:"rows"`
	// Warnings say which files are left alone, and why.
	Warnings []string `json:"warnings"`
}

// RelistRequest moves a row to the top or bottom of a horizon, or with none drops it.
type RelistRequest struct {
	// Slug may also be a card's number.
	Slug    string
	Horizon board.Horizon
	Top     bool
}
