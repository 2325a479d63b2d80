package board

// Listing is a card's place in the project's ledger.
type Listing struct{}

// follow keeps the listing in step with the card's column.
func (l *Listing) follow(Column) {}
