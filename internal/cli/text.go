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
	case c.Waiting == board.ReasonReady && c.Note == "":
		return fmt.Sprintf("ready, +%d -%d, %s", c.Added, c.Removed, verdict(c.Checks))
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
	case c.Column == board.InProgress:
		return cmp.Or(c.Doing, c.Stage)
	}
	return ""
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

func writeCards(w io.Writer, cards []api.Card) {
	for _, c := range cards {
		writeCard(w, c)
	}
}

func writeDetail(w io.Writer, d api.Detail) {
	fmt.Fprintf(w, "#%d %s\n\n", d.ID, d.Title)
	field := func(name, value string) {
		if value != "" {
			fmt.Fprintf(w, "%-10s%s\n", name, value)
		}
	}
	field("column", string(d.Column))
	field("state", state(d.Card))
	field("workflow", d.Workflow)
	field("agent", d.Agent)
	field("branch", d.Branch)
	field("base", d.Base)
	field("worktree", d.Worktree)
	if d.Port != 0 {
		field("port", strconv.Itoa(d.Port))
	}
	field("problem", d.Problem)

	section := func(title string, lines ...string) {
		if text := strings.TrimRight(strings.Join(lines, "\n"), "\n"); text != "" {
			fmt.Fprintf(w, "\n%s\n  %s\n", title, strings.ReplaceAll(text, "\n", "\n  "))
		}
	}
	section("Body", d.Body)
	if strings.Contains(d.Note, "\n") || d.Waiting == "" {
		section("Note", d.Note)
	}
	section("Options", d.Options...)
	section("Summary", d.Summary)
	section("Checks", checkLines(d)...)
	var changes []string
	for _, f := range d.Changes {
		size := fmt.Sprintf("+%d -%d", f.Added, f.Removed)
		if f.Binary {
			size = "binary"
		}
		changes = append(changes, strings.TrimPrefix(f.From+" -> "+f.Path, " -> ")+"  "+size)
	}
	section("Changes", changes...)
	section("New files that the agent left uncommitted, and Slipway committed", d.Results.NewFiles...)
	section("Made by set-up or checks, and not committed", d.LeftOut...)
	var timeline []string
	for _, e := range d.Timeline {
		line, _, _ := strings.Cut(e.Text, "\n")
		timeline = append(timeline, strings.TrimSpace(fmt.Sprintf("%s  %-16s %s", e.Time.Local().Format("Jan _2 15:04:05"), e.Heading(), line)))
	}
	section("Timeline", timeline...)
}

func checkLines(d api.Detail) []string {
	if d.Checks == "" {
		return nil
	}
	heading := fmt.Sprintf("%s at %.10s", verdict(d.Checks), d.Results.Commit)
	if d.Results.OnMerge {
		heading += ", merged with " + d.Base
	}
	if d.Stale {
		heading += " (stale: the files have changed since)"
	}
	lines := []string{heading}
	for _, check := range d.Results.Checks {
		lines = append(lines, fmt.Sprintf("%-10s%s  %.1fs", check.Outcome, check.Command, check.Seconds))
		if check.Outcome != api.CheckPassed && check.Output != "" {
			lines = append(lines, "    "+strings.ReplaceAll(strings.TrimSpace(check.Output), "\n", "\n    "))
		}
	}
	return lines
}
