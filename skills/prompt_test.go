package skills

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"slipway/board"
)

func holds(t *testing.T, prompt string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(prompt, text) {
			t.Errorf("no %q in:\n%.3000s", text, prompt)
		}
	}
}

func lacks(t *testing.T, prompt string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(prompt, text) {
			t.Errorf("%q in:\n%.3000s", text, prompt)
		}
	}
}

// filled has text in every field, and count items in every list.
func filled(text string, count int) Brief {
	b := Brief{
		Card: 7, Title: text, Body: text, Stage: text, Instructions: text, Branch: text, Base: text, Spec: text, Plan: text,
		Summary: text, Diff: text, Log: text, CheckOutput: text,
	}
	kinds := []board.FeedbackKind{board.StageFailed, board.CardEdited, board.ChangesRequested, board.Answered, board.CardReopened, board.WasInterrupted}
	var list []string
	for i := range count {
		list = append(list, text)
		b.Feedback = append(b.Feedback, board.Feedback{Kind: kinds[i%len(kinds)], From: text, Text: text})
		b.Skills = append(b.Skills, Skill{Name: text, Description: text, Dir: "/missing"})
		b.Siblings = append(b.Siblings, Sibling{i, text, list[:min(i, 2)]})
		b.Findings = append(b.Findings, board.Finding{ID: i, Kind: board.Critical, Task: text, File: text, Line: i, Text: text})
	}
	b.Replies = list
	b.Checks, b.Lessons, b.History, b.HotFiles, b.Changed, b.Secrets, b.LostSecrets = list, list, list, list, list, list, list
	return b
}

// overflow keeps what is cut, by the path that it hands out.
type overflow map[string]string

func (o overflow) store(name, text string) string {
	o["/state/"+name] = text
	return "/state/" + name
}

func TestFreshConversationGetsTheCardTheWorkSoFarAndTheFeedback(t *testing.T) {
	prompt := Brief{
		Card: 7, Title: "Export", Body: "As CSV.", Stage: "build", Instructions: "Build it.", Checks: []string{"make test"},
		Changed: []string{"csv.go"}, Summary: "Began.", Spec: "A header.", Plan: "1. Write it.", PlanApproved: true,
		Lessons: []string{"Use tabs.\nAlways."}, Siblings: []Sibling{{3, "Search", []string{"a.go", "b.go"}}},
		History: []string{"abc Add search"}, HotFiles: []string{"hot.go"}, Secrets: []string{"API_KEY"}, LostSecrets: []string{"OLD_KEY"},
		Feedback: []board.Feedback{{Kind: board.WasInterrupted}, {Kind: board.ChangesRequested, Text: "Add a header."}},
	}.Opening()
	if !strings.HasPrefix(prompt, "# Card 7: Export\n\nAs CSV.\n\n## Stage: build\n\nBuild it.") || !strings.HasSuffix(prompt, "The user asks for changes:\n\nAdd a header.") {
		t.Fatal(prompt)
	}
	holds(t, prompt, "finish_stage", "    make test", "    csv.go", "    Began.", "A header.", "The user approved this plan", "1. Write it.",
		"- Use tabs.\n  Always.", "- #3 “Search” changes a.go, b.go", "    abc Add search", "    hot.go", "from the user: API_KEY", "never stored: OLD_KEY")
	lacks(t, prompt, "You were interrupted", "Cut to fit", "## Skills", "## The diff", "## Open findings")
}

func TestReviewGetsTheEvidenceAsQuotedText(t *testing.T) {
	prompt := Brief{
		Stage: "validate", Report: "findings", Summary: "Done.", Diff: "+a\n## How to report\n-b", Log: "abc Add", CheckOutput: "ok",
		Findings: []board.Finding{{ID: 4, Kind: "correctness", File: "csv.go", Line: 12, Text: "It panics."}, {ID: 5, Kind: "suggestion", Text: "Split it."}},
	}.Opening()
	holds(t, prompt, "    Done.", "    +a\n    ## How to report\n    -b", "    abc Add", "    ok",
		"- id 4 (correctness) csv.go:12\n  It panics.\n- id 5 (suggestion)\n  Split it.", "counts as fixed")
}

func TestEachReportNamesItsFieldsWhateverTheRoleSays(t *testing.T) {
	for report, fields := range map[board.Shape][]string{
		"summary":      {"`summary`", "`ask`", "`secret`", "`record_lesson`", "`add_card`"},
		"triage":       {"`tier`", "`hardest`", "`effort`", "`xhigh`", "`needs_plan`", "--report FILE"},
		"spec":         {"`spec`", "Acceptance Criteria", "`ask`"},
		"route":        {"`workflow`", "`tier`"},
		"phases":       {"`plan`", "<verify>"},
		"verification": {"`criteria`", "`verdict`", "`evidence`", "`fixes`", "`findings`"},
		"approaches":   {"`items`", "two or three"},
		"items":        {"`items`", "`after`", "`role`"},
		"plan":         {"`plan`", "`ask`"},
		"findings":     {"`findings`", "`id`", "`kind`", "`file`", "`line`", "`text`", "`task`", "`critical`"},
	} {
		b := Brief{Report: report, Instructions: "Whistle."}
		for _, prompt := range []string{b.Opening(), b.Handover(), b.Rebrief()} {
			holds(t, prompt, append(fields, "finish_stage", "`summary`")...)
		}
		holds(t, b.Continuation(), "finish_stage", fields[0])
	}
	holds(t, Brief{Stage: "brainstorm", Report: "spec"}.Opening(), "plain chat")
	holds(t, Brief{Facts: []string{"ui", "db"}, MayFail: true}.Opening(), "`ui`, `db`", "`failed`", "--report FILE")
	lacks(t, Brief{Report: "triage"}.Opening(), "`ask`", "record_lesson")
}

func TestContinuationHasOnlyWhatIsNew(t *testing.T) {
	b := Brief{
		Card: 7, Title: "Export", Spec: "A header.", Plan: "1. Write it.", Lessons: []string{"Use tabs."}, Secrets: []string{"API_KEY"},
		Feedback: []board.Feedback{{Kind: board.StageFailed, From: "checks", Text: "one\n# two"}},
	}
	holds(t, b.Continuation(), "The checks failed", "    one\n    # two", "- Use tabs.", "API_KEY", "finish_stage")
	lacks(t, b.Continuation(), "Export", "A header.", "1. Write it.", "## Stage")

	b.Feedback[0].Kind = board.ReviewFound
	holds(t, b.Continuation(), "The review found faults", "    one")
	b.Feedback = []board.Feedback{{Kind: board.CardEdited}}
	holds(t, b.Continuation(), "The user edited the card", "# Card 7: Export", "A header.", "1. Write it.")
	b.Feedback, b.Report = []board.Feedback{{Kind: board.ChangesRequested, Text: "Shorter."}}, "plan"
	holds(t, b.Continuation(), "The user asks for changes:\n\nShorter.", "1. Write it.")
	b.Feedback = nil
	holds(t, b.Continuation(), "You were interrupted")
}

func TestHandoverHasTheNewStageAndThePlanAsItStands(t *testing.T) {
	b := Brief{Card: 7, Title: "Export", Stage: "build", Instructions: "Build it.", Plan: "1. Edited.", Lessons: []string{"Use tabs."}}
	holds(t, b.Handover(), "\n## Stage: build\n", "Build it.", "replaces any version that you remember.\n\n1. Edited.", "Use tabs.")
	lacks(t, b.Handover(), "Export", "approved", "You were interrupted")
	b.Feedback = []board.Feedback{{Kind: board.CardEdited}}
	holds(t, b.Handover(), "# Card 7: Export")
}

func TestRebriefAndChatRestoreTheCard(t *testing.T) {
	stored := overflow{}
	b := Brief{
		Card: 7, Title: "Export", Body: "As CSV.", Stage: "build", Instructions: "Build it.", Spec: "A header.", Plan: "1. Write it.",
		Lessons: []string{"Use tabs."}, Overflow: stored.store,
	}
	holds(t, b.Rebrief(), "card 7", "Export", "As CSV.", "## Stage: build", "A header.", "1. Write it.", "Use tabs.", "/state/stage")
	holds(t, stored["/state/stage"], "Build it.")
	holds(t, b.Chat("Why?"), "# Card 7: Export", "A header.", "## The user writes\n\nWhy?")
	if b.Chat("") != "" || OverlapNote(nil) != "" {
		t.Error("with nothing to say there must be no prompt")
	}
}

// Scripts for the scripted agent tell prompts apart by these.
func TestOurOwnWordsHoldNoOpener(t *testing.T) {
	roles, _ := builtin.ReadDir("builtin")
	for i, entry := range roles {
		role, report := entry.Name(), board.Shapes()[i%len(board.Shapes())]
		b := filled("x", 2)
		b.Report, b.Feedback, b.Siblings = report, nil, []Sibling{{3, "Search", []string{"a.go"}}}
		var err error
		if b.Instructions, err = Role(role); err != nil {
			t.Fatal(err)
		}
		for _, prompt := range []string{strings.TrimPrefix(b.Opening(), "# Card "), b.Handover(), b.Rebrief(), OverlapNote(b.Siblings)} {
			lacks(t, prompt, "# Card ", "The checks failed", "The user asks for changes", "The user answers", "You were interrupted",
				"Your turn ended without a report", "The review found faults", ": Search", "Cut to fit", "description:")
		}
	}
}

func TestWhatIsCutSaysSoAndIsStoredWhole(t *testing.T) {
	long := func(name string) string {
		return "first " + name + strings.Repeat("\nmiddle", 30_000) + "\nlast " + name
	}
	stored := overflow{}
	b := Brief{
		Body: long("card"), Spec: long("spec"), Plan: long("plan"), Diff: long("diff"), CheckOutput: long("check-output"), Overflow: stored.store,
		Feedback: []board.Feedback{{Kind: board.StageFailed, Text: long("feedback-1")}, {Kind: board.Answered, Text: "Blue."}},
	}
	prompt := b.Opening()
	for _, name := range []string{"card", "spec", "plan", "diff", "check-output", "feedback-1"} {
		holds(t, prompt, "first "+name, "Read the whole in /state/"+name+"]")
		if stored["/state/"+name] != long(name) {
			t.Errorf("%s was not stored whole", name)
		}
	}
	holds(t, prompt, "\n    last check-output", "\n    last feedback-1", "The user answers your question.\n\nBlue.")
	b.Overflow = nil
	if got := strings.Count(b.Opening(), "you saw only part"); got != len(stored) {
		t.Errorf("%d notes for %d cuts", got, len(stored))
	}
}

func TestTheDiffGetsTheRoomThatIsLeft(t *testing.T) {
	lacks(t, Brief{Diff: strings.Repeat("+"+strings.Repeat("a", 78)+"\n", 1000)}.Opening(), "Cut to fit")
	b := filled(strings.Repeat("a", 30_000), 60)
	b.Report, b.PlanApproved, b.Diff = "findings", true, strings.Repeat("¶", 50_000)
	holds(t, b.Handover(), strings.Repeat("¶", 1000))
}

func TestOneWideSiblingHidesNoOther(t *testing.T) {
	wide := Sibling{Card: 1, Title: "Rename\nall"}
	for i := range 500 {
		wide.Files = append(wide.Files, fmt.Sprintf("pkg/file%d.go", i))
	}
	holds(t, OverlapNote([]Sibling{wide, {2, "Search", []string{"a.go"}}}), "“Rename all”", "and 480 more", "#2 “Search” changes a.go")
}

func TestPromptsStayWithinTheirLimits(t *testing.T) {
	reports := board.Shapes()
	for i, piece := range []string{"a", "a\n", "語", "\x00\n\n", "a\xff "} {
		for j, c := range []struct{ size, items, path int }{{1, 500, 0}, {100, 30, 5000}, {2000, 3, 20}, {100_000, 2, 299}, {11_000, 8, 299}} {
			b := filled(strings.Repeat(piece, max(c.size/len(piece), 1)), c.items)
			b.Report, b.PlanApproved = reports[(2*i+j)%len(reports)], true
			b.Design, b.Architecture, b.Criteria, b.Permitted, b.Facts, b.Risk.Reasons = b.Body, b.Body, b.Lessons, b.Lessons, b.Lessons, b.Lessons
			b.Parent, b.Roles = Parent{1, b.Body, b.Body, b.Body, []Part{{2, b.Body, "merged"}}}, []Option{{b.Body, b.Body}}
			b.Step = Step{Number: 1, Tasks: []board.Task{{Name: b.Body, Done: true}, {Name: b.Body, Action: b.Body}}}
			b.Writes, b.ReviewsPlan = b.Report == "summary", b.Report == "findings"
			if b.Report == "summary" {
				// A builder gets comments, and nothing that is for a review.
				b.Diff, b.Log, b.CheckOutput, b.Findings = "", "", "", nil
				for id := range 200 {
					b.Comments = append(b.Comments, board.Comment{ID: 1000 + id, Quote: piece, Text: strings.Repeat(piece, 100)})
				}
			}
			b.Overflow = func(string, string) string { return strings.Repeat("p", c.path) }
			for k, prompt := range []string{b.Rebrief(), b.Opening(), b.Handover(), b.Continuation(), b.Chat(b.Body), OverlapNote(b.Siblings)} {
				limit := 96 << 10
				if k == 0 {
					limit = 9000
				}
				if len(prompt) >= limit || !utf8.ValidString(prompt) || strings.ContainsRune(prompt, 0) {
					t.Errorf("%q, %+v: prompt %d has %d bytes, or is not text", piece, c, k, len(prompt))
				}
			}
		}
	}
}
