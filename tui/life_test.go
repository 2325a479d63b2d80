package tui

import (
	"strings"
	"testing"
	"time"

	"slipway/board"
	"slipway/internal/api"
)

// The cards of lifeCards, by what they wait for.
const (
	interviewing, interviewAsks, specWaits = 30, 31, 32
	triaged, wantsPermission, ownQuestions = 33, 34, 35
	rateLimited, planWaits, wantsSecret    = 36, 37, 38
	reviewed, unreviewed, anIdea, queued   = 39, 40, 41, 42
)

const (
	someSpec = "## Problem\n\nOwners share one password with their staff.\n\n## Acceptance Criteria\n\n- [ ] An invite expires after `7d`.\n- [ ] A used invite is refused.\n"
	somePlan = "## Approach\n\nKeep a **token bucket** for each key, in `limit/bucket.go`.\n\n## Steps\n\n1. Add the bucket, with a clock that tests can set.\n2. Answer 429 with `Retry-After`.\n\n" +
		"| Plan | Per minute |\n|---|---|\n| free | 60 |\n| paid | 600 |\n\n```go\nfunc (b *Bucket) Take() bool\n```\n"
)

func lifeCards() []api.Card {
	working := func(c api.Card) api.Card {
		c.Column, c.Stage, c.Doing, c.Branch, c.Attachable, c.Since = board.InProgress, "build", "build", "slipway/work", true, noon.Add(-3*time.Minute)
		return c
	}
	waiting := func(reason board.Reason, c api.Card) api.Card {
		c.Column, c.Stage, c.Waiting, c.Branch = board.HumanReview, "build", reason, "slipway/work"
		return c
	}
	return []api.Card{
		{ID: anIdea, Title: "Webhooks", Column: board.Ideas, HasSpec: true, Branch: "slipway/work"},
		{ID: interviewing, Title: "Gift cards", Column: board.Brainstorm, Stage: "brainstorm", Doing: "brainstorm", Job: board.JobAgent, Activity: "Read cart.go", Since: noon},
		{ID: interviewAsks, Title: "Wish lists", Column: board.Brainstorm, Stage: "brainstorm", Waiting: board.ReasonQuestion, Note: "Can a guest keep a list, or only someone who has signed in?"},
		{ID: specWaits, Title: "Team invites", Column: board.Brainstorm, Stage: "brainstorm", Waiting: board.ReasonApproval, HasSpec: true},
		{ID: queued, Title: "Coupons", Column: board.Queue, After: []int{triaged}, Until: noon.Add(time.Hour)},
		working(api.Card{ID: triaged, Title: "CSV export", Activity: "Edit export/csv.go", Tier: board.Light, Effort: "low", Why: "One function and its test."}),
		working(api.Card{ID: wantsPermission, Title: "Upgrade the ORM", Held: "asks to use Bash", Request: &api.Request{
			ID: "p1", Tool: "Bash", Detail: "rm -r vendor &&\n  go mod vendor \x1b[8m# hidden", Rules: []string{"Bash(go mod vendor)"},
		}}),
		working(api.Card{ID: ownQuestions, Title: "Receipts", Held: "asks a question", Request: &api.Request{ID: "q1", Tool: "AskUserQuestion", Questions: []api.Question{
			{Text: "Which paper size?", Options: []string{"A4", "Letter"}},
			{Text: "What goes on it?", Options: []string{"Tax", "Logo", "Address"}, Multiple: true},
		}}}),
		working(api.Card{ID: rateLimited, Title: "Search", Until: noon.Add(150 * time.Second)}),
		waiting(board.ReasonPlan, api.Card{ID: planWaits, Title: "Throttle the API", HasPlan: true, Tier: board.Deep, Why: "It touches every handler."}),
		waiting(board.ReasonQuestion, api.Card{ID: wantsSecret, Title: "Payments", Note: "What is the test key for the gateway?", Secret: "GATEWAY_KEY"}),
		waiting(board.ReasonReady, api.Card{ID: reviewed, Title: "Fix login", Checks: board.ChecksPassed, Files: 1, Added: 42, Removed: 7, OpenFindings: 1, Conflicts: []int{unreviewed}}),
		waiting(board.ReasonReady, api.Card{ID: unreviewed, Title: "Sessions", Checks: board.ChecksPassed, Files: 1, Added: 3, Tier: board.Standard, Conflicts: []int{reviewed}, ConflictsBase: true}),
	}
}

// inLife replaces the shop's cards with one in each state of the standard workflow.
func inLife(d *fakeDaemon) {
	clear(d.cards)
	for i, c := range lifeCards() {
		c.Position = int64(i+1) << 20
		d.cards[c.ID] = c
	}
	d.project.Workflows, d.project.Agents = []string{"direct", "standard"}, []string{"claude", "codex"}
	passed := api.CheckResults{Checks: []api.Check{{Command: "go test ./...", Outcome: api.CheckPassed, Seconds: 2}}}
	d.details = map[int]api.Detail{
		anIdea:    {Created: noon},
		queued:    {Created: noon},
		specWaits: {Spec: someSpec},
		planWaits: {Plan: somePlan},
		triaged:   {Body: "One row for each order.", Model: "haiku", Created: noon, Triage: board.Triage{Tier: board.Light, Why: "One function and its test."}},
		reviewed: {
			Summary: "Addresses are compared without regard to case.", Base: "main", Results: passed,
			Reviews: []api.Review{{Stage: "validate", Ran: true, Summary: "It does what the spec asks.", Findings: []board.Finding{
				{Kind: board.Correctness, File: "auth/login.go", Line: 12, Text: "Sign-up still tells the cases apart.", Fixed: true},
				{Kind: board.Suggestion, File: "auth/login.go", Text: "The lookup could use an index."},
			}}},
			Overlaps: []api.Overlap{{Card: unreviewed, Files: []string{"auth/login.go"}, Conflict: true}, {Card: triaged, Files: []string{"README.md"}}},
			Lessons:  []board.Lesson{{Text: "Name tests after the behaviour.", State: board.Active}},
		},
		unreviewed: {
			Base: "main", Results: passed, Reviews: []api.Review{{Stage: "validate"}},
			Triage: board.Triage{Tier: board.Standard, Failed: true, Why: "triage failed, so the card runs at the standard tier: it gave no report"},
		},
	}
}

// living sits at that board, with a card selected.
func living(t *testing.T, card int) *user {
	u := atShop(t, inLife)
	u.picks(card)
	return u
}

func lifeScenes() []scene {
	toSkills := "NGift wrap" + strings.Repeat(tab, 7)
	list := []scene{
		{name: "interview", card: interviewing, sign: "shortcuts"},
		{name: "interview-asks", card: interviewAsks, sign: "signed in"},
		{name: "spec", card: specWaits, sign: "Owners share"},
		{name: "spec-talk-on", card: specWaits, keys: "r", sign: "Talk on"},
		{name: "plan", card: planWaits, keys: enter, sign: "token bucket"},
		{name: "plan-send-back", card: planWaits, keys: "rUse Redis", sign: "Use Redis"},
		{name: "triage", card: triaged, keys: "]", sign: "on haiku"},
		{name: "permission-waits", card: wantsPermission, sign: "Asks for"},
		{name: "permission", card: wantsPermission, keys: "y", popup: true, sign: "allow once"},
		{name: "permission-deny", card: wantsPermission, keys: "y", popup: true, then: "rKeep it", sign: "Keep it"},
		{name: "questions", card: ownQuestions, keys: "r", popup: true, then: down, sign: "1 of 2"},
		{name: "questions-several", card: ownQuestions, keys: "r", popup: true, then: down + enter + down + " " + down, sign: "[x] Tax"},
		{name: "secret", card: wantsSecret, keys: "r", popup: true, then: "sk-test", sign: "•••••••"},
		{name: "rate-limit", card: rateLimited, sign: "shortcuts"},
		{name: "findings", card: reviewed, keys: enter, sign: "✓ fixed"},
		{name: "findings-not-run", card: unreviewed, keys: enter, sign: "triage failed"},
		{name: "merge-warnings", card: reviewed, keys: "m", sign: "open finding:"},
		{name: "form-choice", card: anIdea, keys: "NGift wrap" + tab + tab + tab + " ", sign: "‹light›"},
		{name: "form-skills", card: anIdea, keys: toSkills + enter + " ", sign: "1 chosen"},
		{name: "form-after", card: anIdea, keys: toSkills + tab + enter + "csv ", sign: "1 chosen"},
		{name: "list", card: reviewed, keys: "v", sign: "regard to case"},
		{name: "filter", card: anIdea, keys: "/ready", sign: "regard to case"},
		{name: "filter-no-match", card: anIdea, keys: "/zebra", sign: "0 of 13"},
		{name: "undo", card: queued, keys: "1u", sign: "back to Queue?"},
	}
	for i := range list {
		list[i].name, list[i].before = "life/"+list[i].name, inLife
	}
	return list
}
