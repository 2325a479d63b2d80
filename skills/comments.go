package skills

import (
	"fmt"
	"strconv"
	"strings"

	"slipway/internal/plain"
)

const answersField = "- `answers`: one for each of the user's comments, with its `id` and a `text` that says what you changed, or why you did not."

// comments names every comment before any can be cut.
func (b Brief) comments(budget int) string {
	if len(b.Comments) == 0 {
		return ""
	}
	var ids, entries []string
	for _, c := range b.Comments {
		heading := fmt.Sprintf("### Comment %d: %s", c.ID, strings.ReplaceAll(plain.Visible(c.Where()), "\n", `\n`))
		switch {
		case c.Old:
			heading += " (on the old side of the diff, and numbered as it was before your change)"
		case c.Outdated:
			heading += " (the quoted lines have changed since)"
		}
		ids, entries = append(ids, strconv.Itoa(c.ID)), append(entries, join(heading, render(c.Quote, true), c.Text))
	}
	lead := "The user comments on these lines of your diff. Deal with each comment, and answer it in your report. Their ids are " + strings.Join(ids, ", ") + "."
	return join(lead, b.fit("comments", join(entries...), budget))
}
