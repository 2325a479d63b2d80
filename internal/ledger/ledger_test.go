package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"slipway/board"
	"slipway/store"
)

func TestRowsAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"- [ ] **csv** — as CSV":               "Now csv: as CSV",
		"* [ ] **csv** - as CSV":               "Now csv: as CSV",
		"+ csv: as CSV":                        "Now csv: as CSV",
		"1. [ ] `csv` -- as CSV  ":             "Now csv: as CSV",
		"-[] **csv:** as CSV":                  "Now csv: as CSV",
		"-\u00a0[ ]\u00a0__csv__–as CSV":       "Now csv: as CSV",
		"  - [ ] **csv** as CSV":               "Now csv: as CSV",
		"- [ ] **CSV Export** — a - b → c":     "Now csv-export: a - b → c",
		"- [ ] JIRA-12 — as CSV":               "Now JIRA-12: as CSV",
		"- [ ] webhooks":                       "Now webhooks: webhooks",
		"- [ ] Note: it's v2 - or v3":          "Now note-its-v2-or-v3: Note: it's v2 - or v3",
		"- [ ] **Never** twice":                "Now never-twice: **Never** twice",
		"- [x](http://h) is a link":            "Now x-http-h-is-a-link: [x](http://h) is a link",
		"- [ ] 検索を速くする と":                      "Now 検索を速くする-と: 検索を速くする と",
		"- [ ] **../../etc** — \x1b[31mred":    "Now etc: red",
		"\x1b[1m- csv: as\u00a0CSV\x1b[m":      "Now csv: as CSV",
		"- [ ] use hunter2 here":               "Now use-secret-here: use [secret] here",
		"- [X] **csv** — as CSV":               "Shipped csv: as CSV",
		"- [x] csv -> .planning/archive/../..": "Now csv: csv",
	} {
		t.Run(typed, func(t *testing.T) {
			text := ledgerOf(typed+"\n", "", "", "")
			p := newProject(t, t.TempDir(), text)
			p.lists("1 " + want)
			equal(t, p.read(Path), text)
		})
	}
}

func TestNotesAreNotRows(t *testing.T) {
	text := "- above\n" + ledgerOf("A note.\n**Bold** too\n---\n* * *\n- [ ]\n  - [ ] a step\n- _(empty)_\n#7 is next\n",
		"```\n- [ ] code\n## Now\n```\n<!--\n- [ ] hidden\n-->\n### Later on\n- [ ] **a** — A\n", "", "\n## Notes\n- below\n")
	newProject(t, t.TempDir(), text).lists("1 Next a: A")
}

func TestTheBoardRewritesOnlyItsLines(t *testing.T) {
	const before = "# Ledger  \n\n## NOW\n* [ ] a: A\n  why A\nA note\n* [ ] the second one\n\n## next:\n_(empty)_\n\n## Someday\n1. c - C\n\n## Shipped\n* [x] d → .planning/archive/d/ (v2)"
	const after = "# Ledger  \n\n## NOW\nA note\n* [ ] the second one\n1. c - See\n\n## next:\n* [ ] **new-one** — New one\n* [ ] **d** — d\n  (v2)\n\n## Someday\n_(empty)_\n\n## Shipped\n* [x] a → .planning/archive/a/\n  why A"
	utf16 := func(s string) string {
		s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return s
	}
	for name, saved := range map[string]func(string) string{
		"LF": strings.Clone, "CRLF": strings.NewReplacer("\n", "\r\n").Replace, "CR": strings.NewReplacer("\n", "\r").Replace,
		"BOM": func(s string) string { return "\ufeff" + s }, "UTF-16": utf16,
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, t.TempDir(), saved(before))
			p.must(os.Chmod(filepath.Join(p.dir, Path), 0o640))
			p.does(board.Move{Card: 1, Column: board.Done}, board.Edit{Card: 3, Title: new("See")}, board.Move{Card: 3, Column: board.Queue},
				board.Move{Card: 4, Column: board.Ideas}, board.Add{Title: "New one", Column: board.Ideas})
			equal(t, p.read(Path), saved(after))
			info, err := os.Stat(filepath.Join(p.dir, Path))
			p.must(err)
			equal(t, info.Mode(), 0o640)
		})
	}
}

func TestALineKeepsItsCard(t *testing.T) {
	p := newProject(t, t.TempDir(), ledgerOf("- Fix the logn page\n- fix: the header\n- fix: the footer\n", "", "", ""))
	p.edit(Path, "logn", "login")
	p.edit(Path, "- fix: the header\n", "")
	p.lists("1 Now fix-the-logn-page: Fix the login page", "3 Now the-footer: the footer")
	p.edit(Path, "- Fix", "- **login** — Fix")
	p.edit(Path, "- fix: the footer", "- Something else entirely")
	p.lists("1 Now login: Fix the login page", "4 Now something-else-entirely: Something else entirely")
	equal(t, p.card(3).Column, board.Ideas)
}

func TestABranchSwitchAndBackChangesNothing(t *testing.T) {
	mine := ledgerOf("- [ ] **a** — A\n- the b one\n", "- [ ] **c** — C\n", "", "- [x] d → .planning/archive/d/\n")
	other := ledgerOf("- [ ] **d** — d\n", "", "- [ ] **c** — Old C\n", "- [x] a → .planning/archive/a/\n")
	p := newProject(t, t.TempDir(), mine)
	p.does(board.Move{Card: 1, Column: board.InProgress})
	mine, rows, runs := p.read(Path), p.state.Ledger(), p.card(1).Runs
	for _, text := range []string{other, mine} {
		p.save(Path, text)
		p.sync()
		equal(t, p.read(Path), text)
		equal(t, p.card(1).Column, board.InProgress)
	}
	equal(t, fmt.Sprint(p.state.Ledger(), p.card(1).Runs), fmt.Sprint(rows, runs))
	equal(t, p.card(4).Column, board.Done)
}

func TestWhatIsNoWholeLedgerIsLeftAlone(t *testing.T) {
	whole := ledgerOf("- [ ] **a** — A\n", "", "", "")
	for warning, text := range map[string]string{
		"it is empty":                 "\n",
		"add the heading ## Shipped":  strings.TrimSuffix(whole, "ped\n"),
		"it is not a ledger":          "2027-01-01 Rent\n    Expenses  900\n",
		"line 4 is a conflict marker": ledgerOf("<<<<<<< HEAD\n- a: A\n=======\n>>>>>>> other\n", "", "", ""),
		"lines 4 and 7 are both a":    ledgerOf("- a: A\n", "- a: A\n", "", ""),
		"save it as UTF-8":            ledgerOf("- a \x97 A\n", "", "", ""),
		"over the limit":              whole + strings.Repeat("x", maxFile),
	} {
		t.Run(warning, func(t *testing.T) {
			p := newProject(t, t.TempDir(), whole)
			p.save(Path, text)
			p.does(board.Add{Title: "B", Column: board.Ideas})
			p.warns(warning)
			equal(t, p.read(Path), text)
			p.save(Path, whole)
			p.sync()
			p.warns("")
			p.lists("1 Now a: A", "2 Next b: B")
			p.holds(Path, "**b**")
		})
	}
}

func TestASaveDuringAWriteIsKept(t *testing.T) {
	p := newProject(t, t.TempDir(), ledgerOf("- a: A\n- b: B\n", "", "", ""))
	p.meanwhile = func() { p.save(Path, ledgerOf("- b: B\nA note\n- a: A\n", "", "", "")) }
	p.does(board.Add{Title: "C", Column: board.Ideas})
	equal(t, p.read(Path), ledgerOf("- b: B\nA note\n- a: A\n", "- [ ] **c** — C\n", "", ""))
	p.lists("2 Now b: B", "1 Now a: A", "3 Next c: C")
}

// Each save is looked at while writes that only add to the file go on, and must still be there.
func TestReplaceNeverOverwritesASave(t *testing.T) {
	p := newProject(t, t.TempDir(), "")
	stop, stopped := make(chan struct{}), make(chan error)
	go func() {
		for {
			select {
			case <-stop:
				stopped <- nil
				return
			default:
			}
			if old, _ := p.checkout.read(Path); len(old) > 0 {
				_ = p.checkout.replace(Path, old, append(slices.Clone(old), '.')) // losing the race is expected
			}
		}
	}()
	defer func() { close(stop); <-stopped }()
	for i := range 100 {
		saved := fmt.Sprintf("save %d", i)
		p.save("draft", saved)
		p.must(os.Rename(filepath.Join(p.dir, "draft"), filepath.Join(p.dir, Path)))
		// A write that began before the save shows for a moment, and is taken back.
		seen := map[string]bool{}
		for now := saved; !strings.HasPrefix(now, saved+"."); now = p.read(Path) {
			if seen[now] = true; len(seen) > 2 {
				t.Fatalf("%q was overwritten", saved)
			}
		}
	}
}

func TestReplaceRefusesAFileThatChanged(t *testing.T) {
	p := newProject(t, t.TempDir(), "")
	for _, old := range [][]byte{nil, []byte("other")} {
		equal(t, errors.Is(p.checkout.replace(Path, old, []byte("new")), errRaced), true)
	}
	equal(t, p.read(Path), blankLedger)
	left, err := os.ReadDir(filepath.Join(p.dir, Folder))
	p.must(err)
	equal(t, len(left), 1)
}

func TestManyMovesIntoOneGap(t *testing.T) {
	p := newProject(t, t.TempDir(), ledgerOf("- a: A\n- b: B\n- c: C\n", "", "", ""))
	for i := range 25 {
		p.edit(Path, "- a: A\n", fmt.Sprintf("- a: A\n- n%d: N\n", i))
		equal(t, p.state.Ledger()[1].Slug, fmt.Sprint("n", i))
	}
}

func FuzzRewrite(f *testing.F) {
	f.Add([]byte(ledgerOf("- a: A\n  note\n* [x] b c\n", "_(empty)_\n", "```\n```\n", "- [x] d → archive/d/ x")))
	f.Fuzz(func(t *testing.T, raw []byte) {
		file, err := parse(raw, strings.TrimSpace)
		if err != nil {
			return
		}
		equal(t, bytes.Equal(file.encode(), raw), true)
		identify(file.rows, nil, board.State{}, slugs{})
		for i, r := range file.rows {
			file.rows[i].Card = i + 1
			equal(t, isSlug(r.Slug), true)
		}
		rows := rowsOf(file.entries())
		slices.Reverse(rows)
		if content, order := file.rewrite(rows); content != nil {
			equal(t, len(order), len(rows))
		}
	})
}

// BenchmarkSync times a ledger of 10,000 rows, with the database.
func BenchmarkSync(b *testing.B) {
	rows := make([]string, 10_000)
	for i := range rows {
		rows[i] = fmt.Sprintf("- [ ] **row-%d** — the thing that is number %d\n", i, i)
	}
	open := func(b *testing.B) *project {
		p := newProject(b, b.TempDir(), "")
		db, err := store.Open(filepath.Join(p.dir, "db"))
		p.must(err)
		b.Cleanup(func() { db.Close() })
		p.db = db
		p.must(db.SaveProject(store.Project{ID: "project"}))
		return p
	}
	show := func(p *project) {
		p.save(Path, ledgerOf("", strings.Join(rows, ""), "", ""))
		p.Sync(nil)
		p.warns("")
	}
	b.Run("import", func(b *testing.B) {
		for b.Loop() {
			show(open(b))
		}
	})
	for _, change := range []struct {
		name string
		make func(*project)
	}{
		{"line-moved", func(p *project) { rows = append(rows[1:], rows[0]); show(p) }},
		{"reversed", func(p *project) { slices.Reverse(rows); show(p) }},
		{"board-move", func(p *project) {
			p.does(board.Move{Card: p.state.Top(board.Ideas, 1)[0].ID, Column: board.Ideas, Place: board.Place{Bottom: true}})
		}},
	} {
		b.Run(change.name, func(b *testing.B) {
			p := open(b)
			show(p)
			for b.Loop() {
				change.make(p)
			}
		})
	}
}
