package skills

import (
	"fmt"
	"slices"
	"strings"

	"slipway/board"
)

// Reminder is for an agent whose turn ended with no report.
const Reminder = "Your turn ended without a report, so the card cannot move on. " +
	"If the work is finished, call `finish_stage` (or run `slipway stage finish --summary TEXT`). " +
	"If you need a decision, call `ask`. Otherwise carry on."

const reportAgain = "When you are done, report with `finish_stage` (or `slipway stage finish --summary TEXT`). " +
	"The summary replaces any earlier one, so let it cover the whole branch."

// maxChangedFiles bounds the list of earlier work.
const maxChangedFiles = 100

// Brief is what an agent needs to know for a stage.
type Brief struct {
	Card         int
	Title, Body  string
	Role         string
	Branch, Base string
	Checks       []string
	Feedback     []board.Feedback
	// Summary and Changed describe the work already on the branch.
	Summary string
	Changed []string
}

// Opening is the first prompt of a conversation.
func (b Brief) Opening() (string, error) {
	role, err := instructions(b.Role)
	if err != nil {
		return "", err
	}
	sections := []string{b.card(), "## Instructions", role, b.project(), b.earlierWork()}
	// The card is new to this agent, so only what was said about the work is news.
	news := slices.DeleteFunc(slices.Clone(b.Feedback), func(f board.Feedback) bool { return f.Text == "" })
	if len(news) > 0 {
		sections = append(sections, "## What to do now", b.news(news))
	}
	return join(sections), nil
}

// Continuation is the prompt for a conversation that already knows the card.
func (b Brief) Continuation() string {
	news := b.Feedback
	if len(news) == 0 {
		news = []board.Feedback{{Kind: board.WasInterrupted}}
	}
	return join([]string{b.news(news), reportAgain})
}

// Chat opens a conversation that stands in for one that was lost. With no
// message from the user it is empty, since the agent has nothing to do yet.
func (b Brief) Chat(message string) string {
	if message == "" {
		return ""
	}
	return join([]string{b.card(), b.earlierWork(), "## The user writes", message})
}

func (b Brief) card() string {
	return join([]string{fmt.Sprintf("# Card %d: %s", b.Card, b.Title), b.Body})
}

func (b Brief) project() string {
	text := fmt.Sprintf("## This project\n\nYour branch is `%s`, and its base is `%s`.", b.Branch, b.Base)
	if len(b.Checks) == 0 {
		return text + " Slipway knows of no checks here, so test your work yourself."
	}
	return text + " The checks are:\n\n" + indent(strings.Join(b.Checks, "\n"))
}

func (b Brief) earlierWork() string {
	if len(b.Changed) == 0 {
		return ""
	}
	files := strings.Join(b.Changed[:min(len(b.Changed), maxChangedFiles)], "\n")
	if more := len(b.Changed) - maxChangedFiles; more > 0 {
		files += fmt.Sprintf("\nand %d more", more)
	}
	sections := []string{
		"## Work so far",
		"An earlier conversation, which you cannot see, changed these files. Read `git log`, `git status` and the diff against the base, and build on that work.",
		indent(files),
	}
	if b.Summary != "" {
		sections = append(sections, "Its last report said:", indent(b.Summary))
	}
	return join(sections)
}

func (b Brief) news(feedback []board.Feedback) string {
	var sections []string
	for _, f := range feedback {
		switch f.Kind {
		case board.StageFailed:
			what := "The last attempt"
			if f.From != "" {
				what = "The " + f.From
			}
			sections = append(sections, what+" failed. Find the cause and mend it, without weakening a test or a check.", indent(f.Text))
		case board.ChangesRequested:
			sections = append(sections, "The user asks for changes:", f.Text)
		case board.Answered:
			sections = append(sections, "The user answers your question.", f.Text)
		case board.CardEdited:
			sections = append(sections, "The user edited the card. Bring the work in line with it, if it is not already. It now reads:", b.card())
		case board.CardReopened:
			sections = append(sections, fmt.Sprintf("The user reopened the card after it merged. You are on a new branch, `%s`, made from `%s`. Ask what is wanted if that is not clear.", b.Branch, b.Base))
		case board.WasInterrupted:
			sections = append(sections, "You were interrupted. Look at the state of the worktree, and carry on from where you were.")
		}
	}
	return join(sections)
}

func join(sections []string) string {
	return strings.Join(slices.DeleteFunc(sections, func(s string) bool { return strings.TrimSpace(s) == "" }), "\n\n")
}

// indent makes a code block that no content can break out of.
func indent(text string) string {
	return "    " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n    ")
}
