package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"slipway/board"
	"slipway/internal/api"
)

// at returns the cell at which a text begins.
func (u *user) at(text string) tea.Mouse {
	u.Helper()
	u.sees(text)
	above, _, _ := strings.Cut(u.text(), text)
	return tea.Mouse{X: ansi.StringWidth(above[strings.LastIndexByte(above, '\n')+1:]), Y: strings.Count(above, "\n"), Button: tea.MouseLeft}
}

func (u *user) presses(text string) { u.deliver(tea.MouseClickMsg(u.at(text))) }
func (u *user) drags(to tea.Mouse)  { u.deliver(tea.MouseMotionMsg(to)) }
func (u *user) letsGo()             { u.deliver(tea.MouseReleaseMsg{}) }

func (u *user) clicks(text string) {
	u.Helper()
	u.presses(text)
	u.letsGo()
}

func TestDragging(t *testing.T) {
	for _, view := range []string{"", "v"} {
		u := sit(t, shop(t), 160, 45)
		u.types(view)
		u.presses("#21")
		u.drags(u.at("CSV export"))
		u.drags(u.at("#11"))
		u.sees("Queue: starts it in its turn")
		u.sees("let go drop")
		u.sent()
		u.letsGo()
		u.sent(moved(21, board.Queue, board.Place{Above: 11}))
	}
}

func TestOnlyADropMovesACard(t *testing.T) {
	u := sit(t, shop(t), 80, 24)
	u.clicks("#11")

	edge := u.at("#11")
	edge.X--
	u.deliver(tea.MouseClickMsg(edge))
	edge.X--
	u.drags(edge)
	u.letsGo()

	u.presses("#21")
	u.drags(u.at("#11"))
	u.types(esc)
	u.drags(u.at("#14"))
	u.letsGo()
	u.sent()
}

func TestColumnsScrollUnderADrag(t *testing.T) {
	list := []api.Card{{ID: 100, Title: "Held", Column: board.Ideas}}
	for id := 1; id <= 30; id++ {
		list = append(list, api.Card{ID: id, Title: fmt.Sprint("Card ", id), Column: board.Done, Since: noon})
	}
	u := sit(t, startDaemon(t, api.Project{}, list), 40, 24)
	u.presses("Held")
	for _, edge := range []tea.Mouse{{X: 39, Y: 5}, {X: 30, Y: 20}} {
		u.drags(edge)
		for range 40 {
			u.waits(time.Second)
		}
	}
	if !u.drag.scrollAt.IsZero() {
		t.Fatal("it scrolls on at the end")
	}
	u.letsGo()
	u.sent(moved(100, board.Done, board.Place{Bottom: true}))
}

func TestClicksInDialogs(t *testing.T) {
	for _, c := range []struct {
		card   int
		keys   string
		clicks []string
		want   []string
	}{
		{5, "m", []string{"y merge"}, []string{merged(5)}},
		{5, "m", []string{"checks passed", "esc cancel"}, nil},
		{6, "r", []string{"○ The buyer's", "enter send"}, []string{said("answer", 6, "The buyer's")}},
		{21, ":send", []string{"send to Done"}, []string{moved(21, board.Done, board.Place{})}},
		{5, "NT", []string{"After  ", "After  ", "[ ] #20", "enter done", "ctrl+r queue"},
			[]string{words("create", api.CreateRequest{Title: "T", Column: board.Queue, After: []int{20}})}},
	} {
		u := sit(t, shop(t), 80, 24)
		u.picks(c.card)
		u.types(c.keys)
		u.idle()
		for _, text := range c.clicks {
			u.clicks(text)
		}
		u.sent(c.want...)
		if len(u.dialogs) > 0 {
			t.Errorf("after %v:\n%s", c.clicks, u.text())
		}
	}
}
