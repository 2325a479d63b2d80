package board

import "slices"

// Place is where in a column a card is dropped. The zero Place is the column's
// usual one: the top of Ideas and Done, which show the newest first, and the
// bottom of the others.
type Place struct {
	Top, Bottom bool
	// Above is the card to go just above. If that is not in the column, the
	// card goes to the bottom.
	Above int
}

// positionGap leaves room for twenty drops between two cards before all must
// be numbered anew.
const positionGap = 1 << 20

// put moves a card into a column.
func (d *decision) put(c *Card, column Column, place Place) {
	if c.Column != column {
		c.Column, c.Since = column, d.now
		c.Listing.follow(column)
	}
	if place == (Place{}) {
		place.Top = column == Ideas || column == Done
	}
	if below, err := d.Card(place.Above); err == nil && below.Column == column && !below.Trashed {
		if below.ID != c.ID {
			d.putAbove(c, below)
		}
		return
	}
	if place.Top {
		d.position(c, d.first-positionGap)
	} else {
		d.position(c, d.last+positionGap)
	}
}

func (d *decision) position(c *Card, position int64) {
	c.Position, d.first, d.last = position, min(d.first, position), max(d.last, position)
}

func (d *decision) putAbove(c, below *Card) {
	before := below.Position - 2*positionGap
	for other := range d.All() {
		if other.ID != c.ID && other.Position < below.Position {
			before = max(before, other.Position)
		}
	}
	if room := below.Position - before; room > 1 {
		d.position(c, before+room/2)
		return
	}
	order := ordered(d.All(), func(other *Card) bool { return other.ID != c.ID })
	for i, other := range slices.Insert(order, slices.Index(order, below), c) {
		d.position(d.edit(other), int64(i)*positionGap)
	}
}
