package tui

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"slipway/board"
	"slipway/internal/api"
)

func moved(card int, column board.Column, place board.Place) string {
	return words("move", api.MoveRequest{Card: card, Column: column, Place: place})
}

func created(title, body string, column board.Column) string {
	return words("create", api.CreateRequest{Title: title, Body: body, Column: column})
}

func said(method string, card int, text string) string {
	return words(method, api.TextRequest{Card: card, Text: text})
}

func removed(card int) string  { return words("remove", api.RemoveRequest{Card: card}) }
func restored(card int) string { return words("restore", api.CardRef{Card: card}) }
func merged(card int) string   { return words("merge", api.MergeRequest{Card: card}) }

func TestKeysTypedInOneBurst(t *testing.T) {
	usual, bottom := board.Place{}, board.Place{Bottom: true}
	for _, c := range []struct {
		name string
		card int
		keys string
		want []string
	}{
		{"capture and queue", 5, "nGift" + enter + esc + "3", []string{created("Gift", "", board.Ideas), moved(101, board.Queue, usual)}},
		{"an esc that fuses with the next key", 5, "nGift" + enter + "\x1b3", []string{created("Gift", "", board.Ideas), moved(101, board.Queue, usual)}},
		{"capture stays open", 5, "na" + enter + "q" + enter, []string{created("a", "", board.Ideas), created("q", "", board.Ideas)}},
		{"enter on new idea", 21, "k" + enter + "a" + enter, []string{created("a", "", board.Ideas)}},
		{"two places down", 21, "JJ", []string{moved(21, board.Ideas, board.Place{Above: 19}), moved(21, board.Ideas, board.Place{Above: 18})}},
		{"down to the end and no further", 11, "JJK", []string{moved(11, board.Queue, bottom), moved(11, board.Queue, board.Place{Above: 12})}},
		{"only the drop acts", 21, " lllh ", []string{moved(21, board.Queue, bottom)}},
		{"a drop between cards", 21, " llk" + enter, []string{moved(21, board.Queue, board.Place{Above: 12})}},
		{"put back", 21, " ll" + esc, nil},
		{"dropped where it was", 20, " lh ", nil},
		{"the selection follows", 21, "34", []string{moved(21, board.Queue, usual), moved(21, board.InProgress, usual)}},
		{"first and last", 20, "G2hg3", []string{moved(18, board.Brainstorm, usual), moved(21, board.Queue, usual)}},
		{"tab goes round", 15, tab + "5", []string{moved(10, board.HumanReview, usual)}},
		{"click", 5, clickAt9 + "3", []string{moved(19, board.Queue, usual)}},
		{"form", 5, "NT" + enter + "a" + enter + "b" + ctrlR, []string{created("T", "a\nb", board.Queue)}},
		{"a form needs a title", 5, "N" + tab + "b" + ctrlS + "T" + ctrlS, []string{created("T", "b", board.Ideas)}},
		{"one esc loses no text", 5, "NT" + esc + ctrlS, []string{created("T", "", board.Ideas)}},
		{"an untouched body is not saved", 5, "e!" + ctrlS, []string{words("edit", api.EditRequest{Card: 5, Title: new("Fix login!")})}},
		{"request changes", 5, "ra" + shiftEnter + "b" + enter, []string{said("revise", 5, "a\nb")}},
		{"choose an option", 6, "r" + up + enter, []string{said("answer", 6, "The buyer's")}},
		{"answer in words", 6, "rYen" + down + enter, []string{said("answer", 6, "Yen")}},
		{"merge", 5, "my", []string{merged(5)}},
		{"merge declined", 5, "m" + esc, nil},
		{"delete twice and undo twice", 21, "xxuu", []string{removed(21), removed(20), restored(20), restored(21)}},
		{"undo waits for a long delete", 5, "xu1", []string{removed(5), restored(5), moved(5, board.Ideas, usual)}},
		{"disabled keys", 21, "mrautyp", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := sit(t, shop(t), 80, 24)
			u.picks(c.card)
			u.types(c.keys)
			u.sent(c.want...)
		})
	}
}

func TestADisabledKeySaysWhy(t *testing.T) {
	u := sit(t, shop(t), 80, 24)
	u.picks(7)
	u.lacks("m merge")
	u.types("m")
	u.sees("#7 is still being worked on")
}

func TestARefusalLosesNoText(t *testing.T) {
	u := sit(t, shop(t), 80, 24)
	u.daemon.refuse("create", errors.New("the disk is full"))
	u.types("NTitle" + tab + "Body" + ctrlS)
	u.sees("the disk is full")
	u.types(ctrlS)
	u.sent(created("Title", "Body", board.Ideas), created("Title", "Body", board.Ideas))
	u.lacks("New card")
}

func TestPaste(t *testing.T) {
	u := sit(t, shop(t), 80, 24)
	u.deliver(tea.PasteMsg{Content: "x3q"})
	u.types("N")
	u.deliver(tea.PasteMsg{Content: "a\r\nb\n"})
	u.types(tab)
	u.deliver(tea.PasteMsg{Content: strings.Repeat("line\n", 10_001)})
	u.sees("more than this box holds")
	u.deliver(tea.PasteMsg{Content: "c\r\n\x1b[31md"})
	u.types(ctrlS)
	u.sent(created("a b", "c\nd", board.Ideas))
}

func TestAReadyCardAsksWhatToChange(t *testing.T) {
	u := sit(t, shop(t), 80, 24)
	u.daemon.refuse("move", api.Errorf(api.CodeNeedsChanges, "say what"))
	u.types("4more" + enter)
	u.sent(moved(5, board.InProgress, board.Place{}), said("revise", 5, "more"))
}

func TestUnmergedWork(t *testing.T) {
	done := moved(7, board.Done, board.Place{})
	for _, c := range []struct {
		method, key, answer string
		want                []string
	}{
		{"move", "6", "m", []string{done, moved(7, board.HumanReview, board.Place{}), merged(7)}},
		{"move", "6", "b", []string{done, words("move", api.MoveRequest{Card: 7, Column: board.Done, Confirmed: true})}},
		{"move", "6", enter + esc, []string{done}},
		{"remove", "x", "y", []string{removed(7), words("remove", api.RemoveRequest{Card: 7, Confirmed: true})}},
		{"remove", "x", esc + "u", []string{removed(7)}},
	} {
		u := sit(t, shop(t), 80, 24)
		u.daemon.refuse(c.method, api.Errorf(api.CodeUnmerged, "#7 has 2 commits"))
		u.picks(7)
		u.types(c.key)
		u.awaitsPopup()
		u.sees("#7 has 2 commits")
		u.types(c.answer)
		u.sent(c.want...)
	}
}

func TestALongCallBlocksNoKey(t *testing.T) {
	u := sit(t, shop(t), 80, 24)
	release := u.daemon.hold("merge")
	u.types("my?")
	u.sees("Getting around")
	u.types(esc + "na" + enter + esc)
	u.sent(merged(5), created("a", "", board.Ideas))
	release()
	u.sees("Merged #5 into main")
}

func TestQuittingSendsWhatWasTyped(t *testing.T) {
	u := sit(t, shop(t), 80, 24)
	u.types("myq")
	u.until("the end", func() bool { return u.quit })
	u.sent(merged(5))
}

func TestAStuckDaemonDoesNotTrapTheUser(t *testing.T) {
	u := sit(t, shop(t), 80, 24)
	u.daemon.hold("move")
	u.types("1")
	u.waits(stuckAfter)
	u.sees("Waiting for the daemon")
	u.types(ctrlC)
	u.until("the end", func() bool { return u.quit })
}

func (u *user) distrusts(grants []api.Grant) {
	u.daemon.publish(func() { u.daemon.project.Untrusted = grants })
	u.until("the grants", func() bool { return len(u.cards.Project.Untrusted) > 0 })
}

func TestKeysInFlightDoNotAnswerAPopup(t *testing.T) {
	u := sit(t, shop(t), 80, 24)
	u.distrusts(someGrants())
	u.sees("Trust this")
	for range 5 {
		u.lacks("y trust")
		u.types("y")
		u.waits(pause * 2 / 3)
	}
	u.sent()
	u.waits(pause)
	u.sees("y trust")
	u.types("y")
	u.sent(`trust ["f1","f2"]`)
}

func TestAPopupWaitsItsTurn(t *testing.T) {
	for _, keys := range [][2]string{{"n", esc}, {"a", ctrlQ}, {" ", esc}} {
		u := sit(t, shop(t), 80, 24)
		u.types(keys[0])
		u.distrusts(someGrants())
		u.waits(10 * pause)
		u.types(keys[1])
		u.lacks("Trust this")
		u.awaitsPopup()
		u.sees("Trust this")
		u.types(esc)
		u.waits(10 * pause)
		u.lacks("Trust this")
		u.types("t")
		u.sees("Trust this")
	}
}

func TestTrustNeedsTheWholeCommandSeen(t *testing.T) {
	u := sit(t, shop(t), 80, 24)
	u.distrusts([]api.Grant{{Key: "setup", Value: strings.Repeat("true; ", 300) + "the-end", Fingerprint: "f"}})
	u.awaitsPopup()
	u.types("y")
	u.sent()
	u.types(pgDn)
	u.sees("the-end")
	u.types("y")
	u.sent(`trust ["f"]`)
}

func TestACallIsRepeatedOnceTrusted(t *testing.T) {
	u := sit(t, shop(t), 80, 24)
	u.distrusts(someGrants())
	u.awaitsPopup()
	u.daemon.refuse("merge", api.Errorf(api.CodeUntrusted, "not trusted"))
	u.types(esc + "my")
	u.awaitsPopup()
	u.types("y")
	u.sent(merged(5), `trust ["f1","f2"]`, merged(5))
}

func TestTheWatchEnds(t *testing.T) {
	u := sit(t, shop(t), 80, 24)
	d := u.daemon
	d.with(func() {
		delete(d.cards, 21)
		for _, conn := range d.conns {
			conn.Close()
		}
	})
	u.sees("Reconnecting")
	u.sees("is back")
	u.lacks("Webhooks")
	if u.columns.Selected().ID != 5 || u.client.Start != nil {
		t.Fatalf("after a death: #%d is selected", u.columns.Selected().ID)
	}
	d.publish(func() { d.stopped = true })
	u.until("the end", func() bool { return u.quit })
	if !errors.Is(u.ended, io.EOF) {
		t.Fatalf("ended with %v", u.ended)
	}
}

func (u *user) reads(prefix string) []string {
	return slices.DeleteFunc(u.recorded(&u.daemon.reads), func(read string) bool { return !strings.HasPrefix(read, prefix) })
}
