package tui

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/patch"
	"slipway/tui/paint"
	"slipway/tui/panel"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC
	os.Exit(m.Run())
}

var noon = time.Date(2026, 3, 14, 12, 0, 0, 0, time.UTC)

// The bytes of the keys that do not print.
const (
	enter, esc, tab   = "\r", "\x1b[27u", "\t"
	up, down          = "\x1b[A", "\x1b[B"
	ctrlC, ctrlQ      = "\x03", "\x11"
	ctrlR, ctrlS      = "\x12", "\x13"
	ctrlBracket       = "\x1d"
	shiftEnter, pgDn  = "\x1b[13;2u", "\x1b[6~"
	wheelUp, clickAt9 = "\x1b[<64;5;20M", "\x1b[<0;3;9M"
)

// user sits at a board, and plays the part of Bubble Tea's loop and of the clock.
type user struct {
	testing.TB
	*model
	daemon *fakeDaemon
	clock  time.Time
	msgs   chan tea.Msg
	quit   bool
}

func sit(t testing.TB, d *fakeDaemon, cols, rows int) *user {
	m, err := newModel(t.Context(), &api.Client{Socket: d.socket}, api.Size{Cols: cols, Rows: rows})
	if err != nil {
		t.Fatal(err)
	}
	u := &user{TB: t, model: m, daemon: d, clock: noon, msgs: make(chan tea.Msg)}
	m.now = func() time.Time { return u.clock }
	u.start(m.Init())
	m.View()
	return u
}

func (u *user) start(cmd tea.Cmd) {
	if cmd != nil {
		go func() {
			select {
			case u.msgs <- cmd():
			case <-u.Context().Done():
			}
		}()
	}
}

func (u *user) deliver(msg tea.Msg) {
	switch msg := msg.(type) {
	case nil:
	case tea.BatchMsg:
		for _, cmd := range msg {
			u.start(cmd)
		}
	case tea.QuitMsg:
		u.quit = true
	case paint.HandOver:
		u.deliver(msg.Done(msg.Command.Run()))
	default:
		u.start(u.Update(msg))
		u.View()
	}
}

// types sends bytes in one burst, before any reply is heard.
func (u *user) types(input string) {
	var decoder uv.EventDecoder
	for input != "" {
		n, event := decoder.Decode([]byte(input))
		input = input[n:]
		switch e := event.(type) {
		case uv.KeyPressEvent:
			u.deliver(tea.KeyPressMsg(e))
		case uv.MouseClickEvent:
			u.deliver(tea.MouseClickMsg(e))
		case uv.MouseWheelEvent:
			u.deliver(tea.MouseWheelMsg(e))
		default:
			u.Fatalf("unexpected input %#v", event)
		}
	}
}

func (u *user) until(what string, holds func() bool) {
	u.Helper()
	// Only a failure waits this long, and a busy machine is none.
	deadline := time.After(time.Minute)
	for !holds() {
		select {
		case msg := <-u.msgs:
			u.deliver(msg)
		case <-u.daemon.news:
		case <-deadline:
			u.Fatalf("waited in vain for %s:\n%s", what, u.text())
		}
	}
}

func (u *user) idle() {
	u.Helper()
	u.until("the calls to end", func() bool { return len(u.calls) == 0 && len(u.input) == 0 })
}

// rests waits until the board has heard of every change, and has all that is in view.
func (u *user) rests() {
	u.Helper()
	u.until("the board to be up to date", func() bool { return len(u.calls) == 0 && len(u.input) == 0 && u.heardAll() && u.loaded() })
}

// A command's reply may overtake the watch, which alone has the header and the counts.
func (u *user) heardAll() bool {
	u.daemon.mu.Lock()
	defer u.daemon.mu.Unlock()
	return u.cards.Project.Root == strconv.Itoa(u.daemon.published)
}

func (u *user) loaded() bool {
	r, reviews := u.screen.(*reviewScreen)
	switch {
	case u.attached != nil:
		return u.attached.mirror.Started
	case reviews:
		return !r.Loading() && !r.reading && !slices.ContainsFunc(r.Files, func(f *patch.File) bool { return f.Path == "api/types.ts" && r.Folded(f) == "" })
	case u.screen != nil, u.columns.Selected() == nil:
		return true
	case u.panel.Mirror() != nil:
		return u.panel.Mirror().Started
	case u.panel.Tab() == panel.Diff:
		return strings.TrimSpace(strings.Join(u.panel.View(u.size.Cols, 8)[1:], "")) != ""
	}
	_, fetched := u.panel.Stale()
	return fetched
}

func (u *user) waits(d time.Duration) {
	u.clock = u.clock.Add(d)
	u.deliver(paint.Wake{})
}

// awaitsPopup lets a dialog open by itself and become ready for keys.
func (u *user) awaitsPopup() {
	u.Helper()
	u.idle()
	u.until("a dialog to be due", func() bool { return !u.popupAt().IsZero() || len(u.dialogs) > 0 })
	u.waits(pause)
	u.waits(pause)
}

func (u *user) text() string {
	var text strings.Builder
	for _, line := range u.View().Lines {
		text.WriteString(strings.TrimRight(ansi.Strip(line), " ") + "\n")
	}
	return text.String()
}

func (u *user) sees(text string) {
	u.Helper()
	u.until(text, func() bool { return strings.Contains(u.text(), text) })
}

func (u *user) lacks(text string) {
	u.Helper()
	if strings.Contains(u.text(), text) {
		u.Fatalf("the screen has %q:\n%s", text, u.text())
	}
}

func (u *user) picks(id int) {
	u.columns.Select(id)
	u.deliver(paint.Wake{})
}

func (u *user) recorded(list *[]string) []string {
	u.daemon.mu.Lock()
	defer u.daemon.mu.Unlock()
	return slices.Clone(*list)
}

// sent checks every command that the daemon has had.
func (u *user) sent(want ...string) {
	u.Helper()
	u.idle()
	if got := u.recorded(&u.daemon.log); !slices.Equal(got, want) {
		u.Fatalf("the daemon got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// fits checks that the screen has the terminal's size, and nothing but text and styles.
func (u *user) fits() paint.Screen {
	u.Helper()
	screen := u.View()
	if len(screen.Lines) != u.size.Rows {
		u.Fatalf("%d lines at %v:\n%s", len(screen.Lines), u.size, u.text())
	}
	for y, line := range screen.Lines {
		text := ansi.Strip(line)
		if ansi.StringWidth(line) > u.size.Cols || !utf8.ValidString(line) || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' }) {
			u.Fatalf("line %d does not fit %v: %q\n%s", y, u.size, line, u.text())
		}
	}
	if c := screen.Cursor; c.Visible && (c.X < 0 || c.X >= u.size.Cols || c.Y < 0 || c.Y >= u.size.Rows) {
		u.Fatalf("the cursor is at %v on %v:\n%s", c, u.size, u.text())
	}
	return screen
}

// resizes leaves the drawing to the check that follows.
func (u *user) resizes(cols, rows int) {
	u.start(u.Update(tea.WindowSizeMsg{Width: cols, Height: rows}))
}

func someGrants() []api.Grant {
	return []api.Grant{
		{Key: "checks", Value: `["go vet ./...", "go test ./..."]`, Origin: "found from go.mod", Fingerprint: "f1"},
		{Key: "setup", Value: `"npm ci && ./scripts/prepare-the-database --with-sample-data --and-a-very-long-flag=yes"`, Origin: ".slipway/config.toml:3", Fingerprint: "f2"},
	}
}

// shop is a board with a card in every state.
func shop(t testing.TB) *fakeDaemon {
	ago := func(d time.Duration) time.Time { return noon.Add(-d) }
	project := api.Project{Name: "shop", Base: "main", Running: 2, MaxRunning: 3, DetachKeys: []string{"ctrl+]", "ctrl+q"}}
	d := startDaemon(t, project, []api.Card{
		{ID: 21, Title: "Webhooks", Column: board.Ideas},
		{ID: 20, Title: "Audit log for every change to an order, with who made it", Column: board.Ideas},
		{ID: 19, Title: "請求書を日本語で出力する", Column: board.Ideas},
		{ID: 18, Title: "SSO 🔐 for 👩‍👩‍👧 teams ❤️", Column: board.Ideas},
		{ID: 14, Title: "Team invites", Column: board.Brainstorm, Doing: "brainstorm", Job: board.JobAgent, Since: ago(20 * time.Second)},
		{ID: 9, Title: "Rate limit", Column: board.Queue, After: []int{7}},
		{ID: 11, Title: "Search", Column: board.Queue},
		{ID: 12, Title: "Coupons", Column: board.Queue},
		{ID: 7, Title: "CSV export", Column: board.InProgress, Stage: "build", Doing: "build", Activity: "Edit export/csv.go", Round: 1, Rounds: 3, Since: ago(200 * time.Second), Branch: "slipway/7-csv-export", Attachable: true},
		{ID: 8, Title: "Retry jobs", Column: board.InProgress, Stage: "checks", Doing: "checks", Job: board.JobChecks, Activity: "go test ./...", Since: ago(40 * time.Second), Branch: "slipway/8-retry-jobs"},
		{ID: 10, Title: "Upgrade the ORM", Column: board.InProgress, Stage: "build", Doing: "build", Held: "asks to run rm -r vendor", Branch: "slipway/10", Attachable: true},
		{ID: 5, Title: "Fix login", Column: board.HumanReview, Stage: "review", Waiting: board.ReasonReady, Checks: board.ChecksPassed, Files: 2, Added: 42, Removed: 7, Branch: "slipway/5-fix-login", Worktree: "/state/shop/5", Attachable: true},
		{ID: 6, Title: "Billing", Column: board.HumanReview, Stage: "build", Waiting: board.ReasonQuestion, Note: "Which currency do invoices use?", Options: []string{"The shop's", "The buyer's"}, Branch: "slipway/6-billing"},
		{ID: 13, Title: "Typos", Column: board.HumanReview, Stage: "review", Waiting: board.ReasonReady, Checks: board.NoChecks, Files: 1, Added: 3, Removed: 3, Branch: "slipway/13-typos"},
		{ID: 15, Title: "Refunds", Column: board.HumanReview, Stage: "checks", Waiting: board.ReasonFailed, Note: "still failing after 4 tries: go test ./...", Checks: board.ChecksFailed, Branch: "slipway/15-refunds"},
		{ID: 4, Title: "Dark mode", Column: board.Done, Merged: "0123456789abcdef", Since: ago(70 * time.Minute)},
		{ID: 3, Title: "Footer", Column: board.Done, Branch: "slipway/3-footer", Since: ago(50 * time.Hour)},
	})
	d.details = map[int]api.Detail{
		5: {
			Body: "Logging in with a capital letter in the address fails.\n\n\tSee the ticket from Monday.", Workflow: "direct", Agent: "claude", Base: "main", Port: 4105, Created: ago(26 * time.Hour),
			Summary: "Addresses are now compared without regard to case, at sign-up too.",
			Results: api.CheckResults{Checks: []api.Check{{Command: "go test ./...", Outcome: api.CheckPassed, Seconds: 12.3}}, NewFiles: []string{"auth/login_test.go"}},
			Changes: []api.FileChange{{Path: "auth/login.go", Added: 4, Removed: 7}, {Path: "auth/login_test.go", Added: 38}},
			LeftOut: []string{"coverage.out"},
			Timeline: []board.Entry{
				{Time: ago(26 * time.Hour), Kind: board.EntryAdded, Text: "to Queue"},
				{Time: ago(time.Hour), Kind: board.EntryStarted, Stage: "build"},
				{Time: ago(50 * time.Minute), Kind: board.EntryPassed, Stage: "checks"},
				{Time: ago(50 * time.Minute), Kind: board.EntryWaiting, Stage: "review", Text: "ready"},
			},
		},
		15: {Stale: true, Results: api.CheckResults{Checks: []api.Check{
			{Command: "go test ./...", Outcome: api.CheckFailed, ExitCode: 1, Seconds: 3, Output: "--- FAIL: TestRefund\n\trefund_test.go:12: got 返金 0, want 5\n"},
			{Command: "npm test", Outcome: api.CheckNotRun},
		}}},
	}
	d.patch = "diff --git a/auth/login.go b/auth/login.go\nindex 1..2 100644\n--- a/auth/login.go\n+++ b/auth/login.go\n@@ -10,3 +10,4 @@ func find(address string) {\n" +
		" \tfor _, u := range users {\n-\t\tif u.Address == address {\n+\t\tif strings.EqualFold(u.Address, address) {\n+\t\t\t// \x1b[2J\u202e隠す\xff\r\n \t\t\treturn u\n"
	rule := strings.Repeat("─", 80)
	d.rows = slices.Concat([]string{"● Update(export/csv.go)", "  Added 31 lines", "", "\x1b[32m●\x1b[m Bash(go test ./export/...) 表"}, make([]string, 12), []string{rule, "❯", rule, "  ? for shortcuts"})
	return d
}
