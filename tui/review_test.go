package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"slipway/board"
	"slipway/internal/api"
)

// reviewRoutes keep the comments by the board's own rules.
func (d *fakeDaemon) reviewRoutes(s *api.Server) {
	decide := func(id int, event board.Event) (err error) {
		d.edit(id, func(c *api.Card) {
			c.Annotations++
			if err = d.refusals["annotate"]; err != nil {
				return
			}
			var change board.Change
			card := board.Card{ID: id, Column: board.Ideas, Workspace: board.Workspace{Used: true}, Critique: d.critique}
			if change, err = board.Decide(board.NewState([]board.Card{card}, id), board.Policy{}, noon, event); err == nil {
				d.critique = change.Cards[0].Critique
			}
		})
		return err
	}
	api.Comments.Handle(s, func(context.Context, *api.Call, api.DiffRequest) (q api.Critique, _ error) {
		d.with(func() {
			q = api.Critique{Comments: d.critique.Comments, Note: d.critique.Note, Viewed: d.critique.Viewed}
		})
		return q, nil
	})
	api.SaveComment.Handle(s, func(_ context.Context, _ *api.Call, in api.CommentRequest) (saved board.Comment, err error) {
		if err = decide(in.Card, board.SaveComment{Card: in.Card, Comment: in.Comment}); err == nil {
			d.with(func() { saved = d.critique.Comments[d.critique.Find(in.Comment.ID, in.Comment.Key)] })
		}
		return saved, err
	})
	api.DeleteComment.Handle(s, func(_ context.Context, _ *api.Call, in board.DeleteComment) (api.None, error) {
		return api.None{}, decide(in.Card, in)
	})
	api.SaveNote.Handle(s, func(_ context.Context, _ *api.Call, in board.SaveNote) (api.None, error) {
		return api.None{}, decide(in.Card, in)
	})
	api.MarkViewed.Handle(s, func(_ context.Context, _ *api.Call, in board.MarkViewed) (api.None, error) {
		return api.None{}, decide(in.Card, in)
	})
	api.Generated.Handle(s, func(context.Context, *api.Call, api.GeneratedRequest) (api.GeneratedFiles, error) {
		return api.GeneratedFiles{Declared: map[string]bool{"api/types.ts": true}}, nil
	})
}

const reviewPatch = `diff --git a/auth/login.go b/auth/login.go
index 1111111..2222222 100644
--- a/auth/login.go
+++ b/auth/login.go
@@ -10,5 +10,6 @@ func find(address string) {
 	for _, u := range users {
-		if u.Address == address {
-			log.Print("found")
+		if strings.EqualFold(u.Address, address) {
+			// 大文字と小文字を区別しない
+			seen++
 			return u
 		}
@@ -40,2 +41,2 @@ func leave() {
 	session.End()
-	return nil
\ No newline at end of file
+	return err
diff --git a/old name.sh "b/bin/new\tname.sh"
old mode 100644
new mode 100755
similarity index 100%
rename from old name.sh
rename to "bin/new\tname.sh"
diff --git a/go.sum b/go.sum
index 3333333..4444444 100644
@@ -1,0 +2 @@
+example.com/fold v1.0.0 h1:hidden
diff --git a/logo.png b/logo.png
new file mode 100644
index 0000000..5555555
Binary files /dev/null and b/logo.png differ
diff --git a/api/types.ts b/api/types.ts
index 6666666..7777777 100644
@@ -1,0 +2 @@
+export type Made = true
`

func reviewing5(t *testing.T, d *fakeDaemon, cols, rows int) *user {
	u := sit(t, d, cols, rows)
	u.picks(5)
	u.types("d")
	u.sees("file 1 of")
	u.rests()
	return u
}

func toReview(t *testing.T) *fakeDaemon {
	d := shop(t)
	d.patch = reviewPatch
	return d
}

func (u *user) comments(want ...string) {
	u.Helper()
	u.idle()
	var got []string
	u.daemon.with(func() {
		for _, c := range u.daemon.critique.Comments {
			got = append(got, fmt.Sprintf("%s old=%t %s %q %q", c.Where(), c.Old, c.State, strings.Join(strings.Fields(c.Quote), " "), c.Text))
		}
	})
	if !slices.Equal(got, want) {
		u.Fatalf("the daemon has\n%s\nwant\n%s\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"), u.text())
	}
}

func answeredReview(d *fakeDaemon) {
	d.edit(5, func(c *api.Card) { c.Reviewed = true })
	d.critique = board.Critique{LastID: 3, Comments: []board.Comment{
		{ID: 1, Anchor: board.Anchor{File: "auth/login.go", Line: 11, End: 11, Outdated: true}, Quote: "\t\tif u.Address == address {",
			Text: "Ignore case here.", State: board.CommentAnswered, Answer: "It now uses EqualFold, and a test covers it."},
		{ID: 2, Anchor: board.Anchor{File: "auth/login.go", Line: 30, End: 31}, Quote: "a()\nb()", Text: "Is this order right?", State: board.CommentUnanswered},
		{ID: 3, Anchor: board.Anchor{File: "README.md", Line: 3, End: 3}, Quote: "Log in", Text: "Say more.", State: board.CommentAnswered, Answer: "Left as it is."},
	}}
}

func TestReviewScreens(t *testing.T) {
	for _, s := range []scene{
		{name: "diff-files"},
		{name: "diff-split", keys: "s}jjcWhy fold?" + enter},
		{name: "diff-writing", keys: "}jjjjvjjcCount these elsewhere"},
		{name: "diff-sending", keys: "f}jjjjcToo loose" + enter + "r"},
		{name: "diff-answers", before: answeredReview},
		{name: "diff-help", keys: "?"},
	} {
		for _, size := range []api.Size{{Cols: 160, Rows: 45}, {Cols: 80, Rows: 24}} {
			name := fmt.Sprintf("%s-%dx%d", s.name, size.Cols, size.Rows)
			t.Run(name, func(t *testing.T) {
				d := toReview(t)
				if s.before != nil {
					s.before(d)
				}
				u := reviewing5(t, d, size.Cols, size.Rows)
				u.types(s.keys)
				u.rests()
				u.matches(name)
				u.retitles(5)
				u.sweeps()
				for _, cols := range []int{1, 60, 61, 81, 119, 120, 251} {
					u.deliver(tea.WindowSizeMsg{Width: cols, Height: size.Rows - 8})
					u.fits()
				}
			})
		}
	}
}

func TestCommentsGoOnEitherSideAndOnRanges(t *testing.T) {
	u := reviewing5(t, toReview(t), 80, 24)
	u.types("}jjvjcKeep the log" + enter + tab + "jjvjjjjjjjjjjcTidy" + enter)
	u.comments(
		`auth/login.go:11-12 old=true unsent "if u.Address == address { log.Print(\"found\")" "Keep the log"`,
		`auth/login.go:11-15 old=false unsent "if strings.EqualFold(u.Address, address) { // 大文字と小文字を区別しない seen++ return u }" "Tidy"`)

	u.types("g" + tab + "x" + tab + "c up" + enter + "u")
	u.comments(
		`auth/login.go:11-15 old=false unsent "if strings.EqualFold(u.Address, address) { // 大文字と小文字を区別しない seen++ return u }" "Tidy up"`,
		`auth/login.go:11-12 old=true unsent "if u.Address == address { log.Print(\"found\")" "Keep the log"`)

	// Sending changes the card, which is a reason to read it again.
	u.rests()
	if got := u.reads("diff"); len(got) != 1 {
		t.Errorf("commenting read the diff again: %q", got)
	}

	u.types("rAnd test it" + enter)
	u.sent(`revise {"Card":5,"Text":"And test it","Secret":""}`)
	u.sees("Sent #5 back, with 2 comments.")
}

func TestASplitDiffTakesCommentsOnTheSideOfTheCursor(t *testing.T) {
	u := reviewing5(t, toReview(t), 100, 24)
	u.types("s}jjocOld" + enter + "\x1b[<0;70;6McNew" + enter)
	u.comments(
		`auth/login.go:11 old=true unsent "if u.Address == address {" "Old"`,
		`auth/login.go:11 old=false unsent "if strings.EqualFold(u.Address, address) {" "New"`)
}

func TestDraggingSelectsARange(t *testing.T) {
	u := reviewing5(t, toReview(t), 80, 24)
	u.deliver(tea.MouseClickMsg{X: 20, Y: 7, Button: tea.MouseLeft})
	u.deliver(tea.MouseMotionMsg{X: 20, Y: 8, Button: tea.MouseLeft})
	u.deliver(tea.MouseReleaseMsg{X: 20, Y: 8, Button: tea.MouseLeft})
	u.types("cBoth" + enter)
	u.comments(`auth/login.go:11-12 old=false unsent "if strings.EqualFold(u.Address, address) { // 大文字と小文字を区別しない" "Both"`)
	u.deliver(tea.MouseWheelMsg{X: 20, Y: 8, Button: tea.MouseWheelDown})
	u.lacks("for _, u")
}

func TestWhatIsHalfTypedOutlastsTheBoard(t *testing.T) {
	d := toReview(t)
	first := reviewing5(t, d, 80, 24)
	first.types("rOn the whole" + esc + "}jcHalf a")
	first.comments(`auth/login.go:10 old=false draft "for _, u := range users {" "Half a"`)

	u := reviewing5(t, d, 80, 24)
	u.sees("1 draft")
	u.types("}jc thought" + enter + "r")
	u.comments(`auth/login.go:10 old=false unsent "for _, u := range users {" "Half a thought"`)
	u.sees("On the whole")
}

func TestARefusedCommentStaysInItsBox(t *testing.T) {
	d := toReview(t)
	u := reviewing5(t, d, 80, 24)
	d.refuse("annotate", errors.New("the disk is full"))
	u.types("}jcMine" + enter + esc)
	u.idle()
	u.sees("esc again discards it: the disk is full")
	d.refuse("annotate", nil)
	u.types(enter)
	u.comments(`auth/login.go:10 old=false unsent "for _, u := range users {" "Mine"`)
}

func TestAViewedFileFoldsUntilItChanges(t *testing.T) {
	d := toReview(t)
	u := reviewing5(t, d, 80, 24)
	u.types(" ")
	u.rests()
	u.sees("file 2 of 5")

	u = reviewing5(t, d, 80, 24)
	u.sees("✓ viewed")
	u.lacks("EqualFold")
	d.with(func() { d.patch = strings.Replace(d.patch, "2222222", "8888888", 1) })
	d.edit(5, func(*api.Card) {})
	u.sees("EqualFold")
	u.lacks("✓ viewed")
}

func TestSearchOpensAFoldAndReachesAlongALine(t *testing.T) {
	d := toReview(t)
	d.patch = strings.Replace(d.patch, "h1:hidden", strings.Repeat("=", 300)+"Hidden", 1)
	u := reviewing5(t, d, 80, 24)
	u.lacks("Hidden")
	u.types("/hidden" + enter)
	u.sees("=Hidden")
	u.types("0/Nowhere" + enter)
	u.sees(`The diff has no "Nowhere".`)
	u.types("/return" + enter + "nnNcHere" + enter)
	u.comments(`auth/login.go:41 old=true unsent "return nil" "Here"`)
}

func TestTheReviewOpensOnWhatChangedSinceTheLastOne(t *testing.T) {
	d := toReview(t)
	answeredReview(d)
	u := reviewing5(t, d, 80, 24)
	u.types("a")
	u.rests()
	if got, want := u.reads("diff"), []string{`diff {"Card":5,"SinceReview":true}`, `diff {"Card":5}`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheEditorOpensAtTheLineAndTheDiffIsReadAgain(t *testing.T) {
	d, dir := toReview(t), t.TempDir()
	d.patch = strings.ReplaceAll(d.patch, "auth/login.go", "-c $(x).go")
	d.edit(5, func(c *api.Card) { c.Worktree = dir })
	if err := os.WriteFile(filepath.Join(dir, "vim"), []byte("#!/bin/sh\nprintf '%s\\n' \"$@\" > args\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("VISUAL", filepath.Join(dir, "vim")+" -f")
	u := reviewing5(t, d, 80, 24)
	d.with(func() { d.patch = strings.Replace(d.patch, "seen++", "edited++", 1) })
	u.types("}jjjjje")
	u.sees("edited++")
	if args, _ := os.ReadFile(filepath.Join(dir, "args")); string(args) != "-f\n+12\n"+dir+"/-c $(x).go\n" {
		t.Errorf("the editor got %q", args)
	}
	for program, want := range map[string]string{
		"code --wait": "--goto /a:7", "'/opt/Sublime Text/subl' -w": "/a:7", "hx": "/a:7", "emacsclient -t": "+7 /a", "vim.tiny": "+7 /a", "ed": "/a",
	} {
		if got := strings.Join(atLine(program, "/a", 7), " "); got != want {
			t.Errorf("%s: got %q, want %q", program, got, want)
		}
	}
}
