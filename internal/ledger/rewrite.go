package ledger

import (
	"cmp"
	"slices"
	"strings"

	"slipway/board"
)

// rewriting is a file on its way to showing other rows.
type rewriting struct {
	*file
	// from has each card's row, and gone the lines that leave their place.
	from map[int]*row
	gone map[int]bool
	// before has the lines that go in above a line.
	before  map[int][]placed
	changed bool
}

// placed is a line, with its card if it is a row.
type placed struct {
	line
	row board.Row
}

// rewrite returns the file with these rows, and the rows in the order in which it
// has them, or nil if it shows them already. Only the lines of rows that differ
// change. Notes stay, but those indented below a row move with it.
func (f *file) rewrite(wanted []board.Row) ([]byte, []board.Row) {
	w := rewriting{file: f, from: make(map[int]*row, len(f.rows)), gone: map[int]bool{}, before: map[int][]placed{}}
	has, wants := map[board.Horizon][]*row{}, map[board.Horizon][]board.Row{}
	for i := range f.rows {
		r := &f.rows[i]
		w.from[r.Card], w.gone[r.at], has[r.Horizon] = r, true, append(has[r.Horizon], r)
	}
	for _, want := range wanted {
		wants[want.Horizon] = append(wants[want.Horizon], want)
	}
	for _, horizon := range board.Horizons() {
		w.arrange(horizon, has[horizon], wants[horizon])
	}
	if !w.changed {
		return nil, nil
	}
	var lines []line
	var order []board.Row
	for i := range len(f.lines) + 1 {
		for _, p := range w.before[i] {
			if lines = append(lines, p.line); p.row.Card != 0 {
				order = append(order, p.row)
			}
		}
		if i < len(f.lines) && !w.gone[i] {
			lines = append(lines, f.lines[i])
		}
	}
	return f.with(lines).encode(), order
}

// arrange places the rows of one horizon.
func (w *rewriting) arrange(horizon board.Horizon, has []*row, wants []board.Row) {
	if slices.EqualFunc(has, wants, func(r *row, want board.Row) bool { return r.Card == want.Card }) {
		for i, r := range has {
			w.put(r.at, wants[i])
		}
		return
	}
	w.changed = true
	rank := make(map[int]int64, len(wants))
	for i, want := range wants {
		rank[want.Card] = int64(i) + 1
	}
	section := w.sections[horizon]
	at := cmp.Or(section.placeholder, section.heading+1)
	// A line that was ticked where it stood now moves to Shipped.
	if has = slices.DeleteFunc(has, func(r *row) bool { return r.under != horizon }); len(has) > 0 {
		at = has[0].at
	}
	if len(wants) == 0 {
		if section.placeholder == 0 {
			w.before[at] = append(w.before[at], placed{line: line{text: placeholder}})
		}
		return
	}
	w.gone[section.placeholder] = w.gone[section.placeholder] || section.placeholder > 0

	has = slices.DeleteFunc(has, func(r *row) bool { return rank[r.Card] == 0 })
	stays := map[int]bool{}
	for i, still := range board.Unmoved(has, func(r *row) int64 { return rank[r.Card] }) {
		stays[has[i].Card] = still
	}
	for _, want := range wants {
		if r := w.from[want.Card]; stays[want.Card] {
			w.put(r.at, want)
			at = r.end
		} else {
			w.put(at, want)
		}
	}
}

// put writes a row, and its notes, above a line.
func (w *rewriting) put(at int, want board.Row) {
	r := w.from[want.Card]
	if r == nil {
		w.before[at] = append(w.before[at], placed{line{text: (&row{bullet: w.usualBullet()}).show(want)}, want})
		return
	}
	l := w.lines[r.at]
	if shown := r.show(want); shown != r.bullet+r.box+r.label+r.rest {
		l.text, w.changed = shown, true
	}
	w.before[at] = append(w.before[at], placed{l, want})
	if r.linked && r.rest != "" && r.Horizon == board.Shipped && want.Horizon != board.Shipped {
		// The link goes, and the remark after it becomes a note.
		w.before[at] = append(w.before[at], placed{line: line{text: "  " + r.rest}})
	}
	for note := r.at + 1; note < r.end; note++ {
		w.before[at], w.gone[note] = append(w.before[at], placed{line: w.lines[note]}), true
	}
}

func (f *file) usualBullet() string {
	if len(f.rows) > 0 && (f.rows[0].bullet == "* " || f.rows[0].bullet == "+ ") {
		return f.rows[0].bullet
	}
	return "- "
}

// show returns the row's line for a card, as close to how it was typed as can be.
func (r *row) show(want board.Row) string {
	box, label, rest := r.box, r.label, r.rest
	switch shipped := want.Horizon == board.Shipped; {
	case r.linked && shipped == (r.Horizon == board.Shipped):
		return r.bullet + box + label + rest
	case r.linked && shipped:
		return r.bullet + "[x] " + label + rest
	case shipped && r.Horizon != board.Shipped:
		return r.bullet + "[x] " + want.Slug + " → " + Folder + "/" + archive + "/" + want.Slug + "/"
	case r.linked || r.Horizon == "":
		box, label = "[ ] ", ""
	case r.ticked && !shipped:
		box = "[ ] "
	}
	if r.linked || cmp.Or(r.Title, r.Stated) != want.Title {
		if rest = want.Title; label == "" || r.Title == "" || !strings.EqualFold(r.Stated, want.Slug) {
			label = "**" + want.Slug + "** — "
		}
	}
	return r.bullet + box + label + rest
}
