package ledger

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"slipway/board"
)

// user edits the file as lines, and knows each row by the word itemN in it.
type user struct {
	*project
	t     *rapid.T
	made  int
	notes []string
	// cards has the card of each item that has been seen on the board.
	cards map[string]int
	// edited and moved say which side has changed since the last sync.
	edited, moved bool
}

var item = regexp.MustCompile(`item\d+`)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true", "rapid.shrinktime": "2s"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestAnyMixOfEditsAndMovesEndsInAgreement(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		dir := t.TempDir()
		defer os.RemoveAll(dir)
		u := &user{project: newProject(rt, dir, ""), t: rt, cards: map[string]int{}}
		for range rapid.IntRange(1, 40).Draw(rt, "steps") {
			switch step := rapid.IntRange(0, 9).Draw(rt, "step"); {
			case step < 4:
				u.editFile()
			case step < 8:
				u.moveCard()
			case step == 8:
				u.restart()
				fallthrough
			default:
				u.agree()
			}
		}
		u.agree()
	})
}

func (u *user) lines() []string { return slices.Collect(strings.Lines(u.read(Path))) }

func (u *user) newItem() string {
	u.made++
	// Unlike titles keep one line from passing for another, reworded.
	return "item" + strconv.Itoa(u.made) + " " + strings.Repeat(string(rune('a'+u.made%26)), 10) + strings.Repeat(string(rune('A'+u.made%23)), 10)
}

func (u *user) editFile() {
	lines := u.lines()
	var rows []int
	for i, l := range lines {
		if item.MatchString(l) {
			rows = append(rows, i)
		}
	}
	insert := func(l string) { lines = slices.Insert(lines, rapid.IntRange(3, len(lines)).Draw(u.t, "at"), l) }
	switch edit := rapid.SampledFrom([]string{"add", "add", "note", "move", "move", "remove", "tick", "reword"}).Draw(u.t, "edit"); {
	case edit == "note":
		u.notes = append(u.notes, fmt.Sprintf(rapid.SampledFrom([]string{"Note %d \n", "  - detail %d\n", "> quote %d\n", "### Part %d\n"}).Draw(u.t, "note"), len(u.notes)))
		insert(u.notes[len(u.notes)-1])
	case edit == "add" || len(rows) == 0:
		title := u.newItem()
		forms := []string{"- [ ] **%[1]s** — %[2]s\n", "* %[1]s: %[2]s\n", "- [ ] %[2]s\n", "1. [ ] %[1]s - %[2]s\n"}
		insert(fmt.Sprintf(rapid.SampledFrom(forms).Draw(u.t, "form"), item.FindString(title), title))
	default:
		at := rapid.SampledFrom(rows).Draw(u.t, "row")
		switch l := lines[at]; edit {
		case "tick":
			lines[at] = strings.Replace(l, "[ ]", "[x]", 1)
		case "reword":
			if strings.Contains(l, "** — ") {
				lines[at] = strings.TrimSuffix(l, "\n") + " more\n"
			}
		default:
			if lines = slices.Delete(lines, at, at+1); edit == "move" {
				insert(l)
			}
		}
	}
	u.save(Path, strings.Join(lines, ""))
	u.edited = true
}

func (u *user) moveCard() {
	u.moved = true
	cards := slices.Collect(u.state.All())
	if len(cards) == 0 || rapid.IntRange(0, 5).Draw(u.t, "add") == 0 {
		u.must(u.Do(board.Add{Title: u.newItem(), Column: board.Ideas}))
		return
	}
	c := cards[rapid.IntRange(0, len(cards)-1).Draw(u.t, "card")]
	move := board.Move{
		Card: c.ID, Column: rapid.SampledFrom(board.Columns()).Draw(u.t, "column"),
		Place: board.Place{Above: rapid.IntRange(0, len(cards)).Draw(u.t, "above")},
	}
	events := []board.Event{
		move, move, move, board.Delete{Card: c.ID}, board.Restore{Card: c.ID}, board.Edit{Card: c.ID, Title: new(c.Title + " too")},
		board.Relist{Card: c.ID}, board.Relist{Card: c.ID, Horizon: board.Now, Top: true}, board.Relist{Card: c.ID, Horizon: board.Someday},
	}
	_ = u.Do(events[rapid.IntRange(0, len(events)-1).Draw(u.t, "event")]) // the rules refuse some
}

// inFile reads the file without the parser.
func (u *user) inFile() map[board.Horizon][]string {
	items := map[board.Horizon][]string{}
	var under board.Horizon
	for _, l := range u.lines() {
		if name, ok := strings.CutPrefix(l, "## "); ok {
			under = board.Horizon(strings.TrimSpace(name))
		} else if name := item.FindString(l); name != "" && strings.Contains(l, "[x]") && !strings.Contains(l, "→") {
			items[board.Shipped] = append(items[board.Shipped], name)
		} else if name != "" {
			items[under] = append(items[under], name)
		}
	}
	return items
}

func (u *user) onBoard() map[board.Horizon][]string {
	items := map[board.Horizon][]string{}
	for _, row := range u.state.Ledger() {
		items[row.Horizon] = append(items[row.Horizon], item.FindString(row.Title))
	}
	return items
}

func (u *user) agree() {
	text, onBoard, before := u.read(Path), u.onBoard(), u.state
	u.sync()
	u.warns("")
	equal(u.t, fmt.Sprint(u.inFile()), fmt.Sprint(u.onBoard()))
	if !u.moved {
		equal(u.t, u.read(Path), text)
	}
	if !u.edited {
		equal(u.t, fmt.Sprint(u.onBoard()), fmt.Sprint(onBoard))
	}
	for _, note := range u.notes {
		equal(u.t, strings.Count(u.read(Path), "\n"+note), 1)
	}
	for _, row := range u.state.Ledger() {
		if row.Horizon != board.Shipped && !strings.Contains(u.read(Path), row.Slug+" →") {
			u.holds(Path, " "+row.Title+"\n")
		}
	}
	for c := range u.state.All() {
		if name := item.FindString(c.Title); u.cards[name] == 0 {
			u.cards[name] = c.ID
		} else {
			equal(u.t, c.ID, u.cards[name])
		}
	}
	for _, name := range item.FindAllString(text, -1) {
		equal(u.t, u.cards[name] != 0, true)
	}
	for c := range before.All() {
		equal(u.t, fmt.Sprint(u.card(c.ID).Runs, u.card(c.ID).Trashed), fmt.Sprint(c.Runs, c.Trashed))
	}
	u.edited, u.moved = false, false
}
