package ledger

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"slipway/board"
	"slipway/internal/plain"
	"slipway/store"
)

// failer is what a project needs of a test, a benchmark or a property.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

var workflows = sync.OnceValues(func() (map[string]board.Workflow, error) { return board.Workflows() })

// project is a checkout with the real rules as its board.
type project struct {
	*Ledger
	t     failer
	dir   string
	state board.State
	texts map[string]string
	kept  []string
	// db, if set, stores each change.
	db *store.Store
	// meanwhile runs once, in the middle of the next sync that gives a card its slug.
	meanwhile func()
}

// newProject imports a ledger, or with none starts one.
func newProject(t failer, dir, ledger string) *project {
	t.Helper()
	p := &project{t: t, dir: dir, state: board.NewState(nil, 0), texts: map[string]string{}}
	if p.restart(); ledger != "" {
		p.save(Path, ledger)
	}
	p.must(p.Init())
	return p
}

func (p *project) restart() { p.Ledger = Open(p.dir, filepath.Join(p.dir, "state"), p) }

func (p *project) State() board.State { return p.state }

func (p *project) Clean(text string) string {
	return strings.Trim(strings.ReplaceAll(plain.Text(text), "hunter2", "[secret]"), "\n")
}

func (p *project) Document(card int, name board.DocumentName) (string, error) {
	return p.texts[fmt.Sprint(card, name)], nil
}

func (p *project) Keep(_ int, name, text string) (string, error) {
	p.kept = append(p.kept, text)
	return name, nil
}

func (p *project) Do(event board.Event) error {
	all, err := workflows()
	p.must(err)
	change, err := board.Decide(p.state, board.Policy{Workflows: all, Workflow: "verified", MaxRunning: 2}, time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC), event)
	if err != nil {
		return err
	}
	if p.db != nil {
		p.must(p.db.Commit("project", change))
	}
	p.state = change.Apply()
	for _, d := range change.Documents {
		p.texts[fmt.Sprint(d.Card, d.Name)] = d.Text
	}
	if _, slugged := event.(board.Slugged); slugged && p.meanwhile != nil {
		p.meanwhile()
		p.meanwhile = nil
	}
	return nil
}

func (p *project) must(err error) {
	if p.t.Helper(); err != nil {
		p.t.Fatalf("%v", err)
	}
}

func (p *project) sync() { p.Sync(func(string) bool { return true }) }

// does plays events on the board, and syncs.
func (p *project) does(events ...board.Event) {
	p.t.Helper()
	for _, event := range events {
		p.must(p.Do(event))
	}
	p.sync()
}

func (p *project) save(name, text string) {
	p.t.Helper()
	path := filepath.Join(p.dir, name)
	p.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)))
}

// edit replaces a part of a file, and syncs.
func (p *project) edit(name, old, text string) {
	p.t.Helper()
	p.holds(name, old)
	p.save(name, strings.Replace(p.read(name), old, text, 1))
	p.sync()
}

func (p *project) read(name string) string {
	p.t.Helper()
	text, err := os.ReadFile(filepath.Join(p.dir, name))
	p.must(err)
	return string(text)
}

func (p *project) holds(name, part string) {
	if p.t.Helper(); !strings.Contains(p.read(name), part) {
		p.t.Fatalf("%s lacks %q:\n%s", name, part, p.read(name))
	}
}

// warns expects one warning with this in it, or for "" none.
func (p *project) warns(part string) {
	p.t.Helper()
	if all := p.Warnings(); len(all) != min(len(part), 1) || !strings.Contains(strings.Join(all, ""), part) {
		p.t.Fatalf("warnings %q, want %q", all, part)
	}
}

func (p *project) card(id int) *board.Card {
	p.t.Helper()
	c, err := p.state.Card(id)
	p.must(err)
	return c
}

// lists expects the board's rows, each as "CARD HORIZON SLUG: TITLE".
func (p *project) lists(want ...string) {
	p.t.Helper()
	var got []string
	for _, r := range p.state.Ledger() {
		got = append(got, fmt.Sprintf("%d %s %s: %s", r.Card, r.Horizon, r.Slug, r.Title))
	}
	if !slices.Equal(got, want) {
		p.t.Fatalf("the board has %q\nwant %q", got, want)
	}
}

func equal[T comparable](t failer, got, want T) {
	if t.Helper(); got != want {
		t.Fatalf("got:\n%v\nwant:\n%v", got, want)
	}
}

func ledgerOf(now, next, someday, shipped string) string {
	return "# Ledger\n\n## Now\n" + now + "\n## Next\n" + next + "\n## Someday\n" + someday + "\n## Shipped\n" + shipped
}
