package tui

import (
	"slices"
	"testing"

	"slipway/board"
)

func (u *user) shown() (ids []int) {
	for _, column := range board.Columns() {
		for _, c := range u.cards.Shown(column) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

func TestWhatAFilterMatches(t *testing.T) {
	for text, want := range map[string][]int{
		"LOGIN":          {reviewed},
		"#37":            {planWaits},
		"brain":          {interviewing, interviewAsks, specWaits},
		"question":       {interviewAsks, ownQuestions, wantsSecret},
		"question human": {wantsSecret},
		"permission":     {wantsPermission},
		"spec":           {specWaits},
		"deep":           {planWaits},
		"zebra\x17csv":   {triaged},
		"x3yq":           nil,
	} {
		u := living(t, anIdea)
		if u.types("/" + text); !slices.Equal(u.shown(), want) || u.quitting {
			t.Errorf("%q shows %v, want %v", text, u.shown(), want)
		}
		u.sent()
	}
}

func TestKeysActOnlyOnWhatIsShown(t *testing.T) {
	usual := board.Place{}
	for _, c := range []struct {
		name, keys string
		want       []string
	}{
		{"the selection goes to a match", "/coupons" + enter + "1", []string{moved(12, board.Ideas, usual)}},
		{"no match, no card", "/zebra" + enter + "x3", nil},
		{"esc keeps the selection", "/coupons" + esc + "k1", []string{moved(11, board.Ideas, usual)}},
		{"the list runs through the columns", "vgjjjj1", []string{moved(14, board.Ideas, usual)}},
		{"a filtered list", "v/ready" + enter + "j1", []string{moved(13, board.Ideas, usual)}},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := atShop(t)
			u.picks(21)
			u.types(c.keys)
			u.sent(c.want...)
		})
	}
}

func TestAFilterHidesNoCardThatNeedsYou(t *testing.T) {
	u := living(t, anIdea)
	u.types("/webhooks" + enter)
	u.sees("1 of 13")
	u.types(tab)
	u.sees("signed in")
	u.lacks("of 13")
}
