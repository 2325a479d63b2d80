package cli

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"slipway/board"
	"slipway/internal/api"
)

// state says in a few words what is happening to a card, or why it waits.
func state(c api.Card) string {
	switch {
	case c.Trashed:
		return "in the trash"
	case c.Held != "":
		return c.Held
	case !c.Until.IsZero():
		return "rate limit, resumes at " + c.Until.Local().Format("Jan _2 15:04:05")
	case c.Waiting == board.ReasonReady && c.Note == "":
		return fmt.Sprintf("ready, +%d -%d, %s", c.Added, c.Removed, verdict(c.Checks)) + caveats(c)
	case c.Waiting == board.ReasonApproval && c.Column == board.Brainstorm:
		return "spec to read"
	case c.Waiting != "" && c.Note != "":
		line, _, _ := strings.Cut(c.Note, "\n")
		return string(c.Waiting) + ": " + line
	case c.Waiting != "":
		return string(c.Waiting)
	case c.Merged != "":
		return fmt.Sprintf("merged as %.10s", c.Merged)
	case c.Column == board.Done && c.Branch != "":
		return "not merged, kept on " + c.Branch
	case c.Column == board.Queue && len(c.After) > 0:
		return "after " + cardList(c.After)
	case c.Column == board.InProgress && c.Round > 0:
		return fmt.Sprintf("%s, retry %d of %d", cmp.Or(c.Doing, c.Stage), c.Round, c.Rounds)
	case c.Column == board.InProgress || c.Column == board.Brainstorm:
		return cmp.Or(c.Doing, c.Stage)
	}
	return ""
}

func caveats(c api.Card) (text string) {
	if c.OpenFindings > 0 {
		text += fmt.Sprintf(", open findings: %d", c.OpenFindings)
	}
	if c.ConflictsBase {
		text += ", conflicts with the base"
	}
	if len(c.Conflicts) > 0 {
		text += ", conflicts with " + cardList(c.Conflicts)
	}
	return text
}

func verdict(v board.Verdict) string {
	switch v {
	case "":
		return "checks not run"
	case board.NoChecks:
		return "no checks"
	}
	return "checks " + string(v)
}

func cardList(cards []int) string {
	names := make([]string, len(cards))
	for i, id := range cards {
		names[i] = "#" + strconv.Itoa(id)
	}
	return strings.Join(names, ", ")
}

func writeCard(w io.Writer, c api.Card) {
	fmt.Fprintf(w, "%-5s %-12s  %s", "#"+strconv.Itoa(c.ID), c.Column, c.Title)
	if state := state(c); state != "" {
		fmt.Fprintf(w, "  (%s)", state)
	}
	fmt.Fprintln(w)
}

func writeCards(w io.Writer, cards []api.Card) { each(writeCard)(w, cards) }

// each writes a list with what writes one of its items.
func each[T any](write func(io.Writer, T)) func(io.Writer, []T) {
	return func(w io.Writer, items []T) {
		for _, item := range items {
			write(w, item)
		}
	}
}
