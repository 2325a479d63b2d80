package tui

import (
	"errors"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"slipway/board"
	"slipway/internal/api"
)

func approval(card int, text string) string {
	return words("approve", api.ApproveRequest{Card: card, Digest: board.Digest(text)})
}

func decided(card int, d api.Decision) string {
	return words("decide", api.DecideRequest{Card: card, Decision: d})
}

// atDocument has the waiting plan or spec on screen, and read to its end.
func atDocument(t *testing.T, card int) *user {
	u := living(t, card)
	u.sees(map[int]string{planWaits: "token bucket", specWaits: "Owners share"}[card])
	u.types(enter + esc)
	return u
}

func (u *user) replans(text string) { u.daemon.rewrite(api.EditRequest{Card: planWaits, Plan: &text}) }

func TestKeysOnAPlanOrSpec(t *testing.T) {
	for _, c := range []struct {
		name       string
		card       int
		keys, sign string
		want       string
	}{
		{"approve", planWaits, "y", "Approved the plan", approval(planWaits, somePlan)},
		{"approve twice", planWaits, "yy", "nothing to approve", approval(planWaits, somePlan)},
		{"send back", planWaits, "rUse Redis" + enter, "", said("revise", planWaits, "Use Redis")},
		{"queue it", specWaits, "y", "Queued #32", approval(specWaits, someSpec)},
		{"save for later", specWaits, "1", "Saved #32 for later", moved(specWaits, board.Ideas, board.Place{})},
		{"talk on", specWaits, "r" + enter + "And guests" + enter, "", said("revise", specWaits, "And guests")},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := atDocument(t, c.card)
			u.types(c.keys)
			u.sent(c.want)
			u.sees(c.sign)
		})
	}
}

func TestAPlanThatIsNotOnScreenIsShownInsteadOfApproved(t *testing.T) {
	u := atDocument(t, planWaits)
	u.types("]y")
	u.sent()
	u.sees("Read the plan of #37")
	u.sees("token bucket")
	u.types("y")
	u.sent(approval(planWaits, somePlan))
}

func TestAPlanThatChangesUnderTheReaderIsNotApproved(t *testing.T) {
	u := atDocument(t, planWaits)
	u.replans("Drop the table.")
	u.sees("Drop the table.")
	u.lacks("y approve")
	u.types("y")
	u.sent()
	u.sees("has just changed")
	u.waits(pause)
	u.types("y")
	u.sent(approval(planWaits, "Drop the table."))
}

// The daemon refuses a digest that is not the present plan's.
func TestAnApprovalNamesOnlyATextThatWasSeen(t *testing.T) {
	u := atDocument(t, planWaits)
	u.daemon.hold("show")
	u.replans("Drop the table.")
	u.until("the change", func() bool { return u.cards.Get(planWaits).Revision > 0 })
	u.types("y")
	u.sent(approval(planWaits, somePlan))
}

func TestAnswersToAnAgent(t *testing.T) {
	answers := func(texts ...string) []string {
		return []string{decided(ownQuestions, api.Decision{ID: "q1", Answers: texts})}
	}
	for _, c := range []struct {
		name string
		card int
		keys string
		want []string
	}{
		{"allow once", wantsPermission, "y", []string{decided(wantsPermission, api.Decision{ID: "p1", Allow: true})}},
		{"always", wantsPermission, "a", []string{decided(wantsPermission, api.Decision{ID: "p1", Allow: true, Always: true})}},
		{"deny", wantsPermission, "ryes, later" + enter, []string{decided(wantsPermission, api.Decision{ID: "p1", Reason: "yes, later"})}},
		{"deny without a reason", wantsPermission, "n" + enter, []string{decided(wantsPermission, api.Decision{ID: "p1"})}},
		{"enter allows nothing", wantsPermission, enter + " " + esc, nil},
		{"options", ownQuestions, up + enter + down + " " + down + down + " " + enter, answers("Letter", "Tax, Address")},
		{"words", ownQuestions, "A5" + enter + down + " Date" + enter, answers("A5", "Tax, Date")},
		{"going back", ownQuestions, down + enter + "\x1b[Z" + down + enter + down + enter, answers("Letter", "Tax")},
		{"no option is chosen for the user", ownQuestions, enter + enter, nil},
		{"half is not sent", ownQuestions, down + enter + esc + esc, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := living(t, c.card)
			u.types("y")
			u.awaitsPopup()
			u.types(c.keys)
			u.sent(c.want...)
		})
	}
}

func TestKeysInFlightAnswerNoPrompt(t *testing.T) {
	for _, card := range []int{wantsPermission, ownQuestions, wantsSecret} {
		u := living(t, card)
		u.types("yya" + enter + "b" + enter)
		u.sent()
		if len(u.dialogs) != 1 {
			t.Fatalf("no prompt is open:\n%s", u.text())
		}
	}
}

func TestAPromptThatIsReplacedTakesNoAnswer(t *testing.T) {
	u := living(t, wantsPermission)
	u.types("y")
	u.awaitsPopup()
	u.daemon.edit(wantsPermission, func(c *api.Card) { c.Request = &api.Request{ID: "p2", Tool: "Bash", Detail: "git push"} })
	u.sees("no longer waits")
	u.types("yax" + esc)
	u.sent()
}

func TestAllowingNeedsTheWholeCommandSeen(t *testing.T) {
	u := living(t, wantsPermission)
	u.daemon.edit(wantsPermission, func(c *api.Card) {
		c.Request = &api.Request{ID: "p2", Tool: "Bash", Detail: strings.Repeat("true\n", 100) + "the-end"}
	})
	u.sees("true")
	u.types("y")
	u.awaitsPopup()
	u.types("y")
	u.sent()
	u.types("G")
	u.sees("the-end")
	// With no rule on offer there is no "always".
	u.types("ay")
	u.sent(decided(wantsPermission, api.Decision{ID: "p2", Allow: true}))
}

func TestASecretNeverShows(t *testing.T) {
	u := living(t, wantsSecret)
	hidden := func() {
		t.Helper()
		screen := u.View()
		if all := strings.Join(screen.Lines, "") + screen.Title; strings.ContainsAny(all, "ЖЯ") {
			t.Fatalf("the secret shows:\n%s", u.text())
		}
	}
	u.types("r")
	u.awaitsPopup()
	u.daemon.refuse("answer", errors.New("the daemon is busy"))
	u.types("ЖЖ")
	hidden()
	u.types(enter)
	u.sees("the daemon is busy")
	hidden()
	u.types("Жx\x7f")
	u.deliver(tea.PasteMsg{Content: "Я\tЯ\r"})
	u.sees("┃ •••••")
	hidden()
	u.types(enter)
	answer := func(text string) string {
		return words("answer", api.TextRequest{Card: wantsSecret, Text: text, Secret: "GATEWAY_KEY"})
	}
	u.sent(answer("ЖЖ"), answer("ЖЯ\tЯ"))
	hidden()
}

func TestASecretGoesToNoOtherQuestion(t *testing.T) {
	u := living(t, wantsSecret)
	u.types("r")
	u.awaitsPopup()
	u.types("sk-")
	u.daemon.edit(wantsSecret, func(c *api.Card) { c.Note, c.Secret = "Which gateway?", "" })
	u.sees("no longer waits")
	u.types("x3" + enter)
	u.sent()
}
