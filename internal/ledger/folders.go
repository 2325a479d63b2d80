package ledger

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"

	"slipway/board"
)

// folderMemory is a card's folder as it was last read or written.
type folderMemory struct {
	Slug     string                `json:"slug"`
	Archived bool                  `json:"archived,omitempty"`
	Files    map[string]fileMemory `json:"files,omitempty"`
}

// fileMemory has the digests of the text in a file and of the board's, and the status in its front matter.
type fileMemory struct {
	File   string `json:"file,omitempty"`
	Board  string `json:"board,omitempty"`
	Status string `json:"status,omitempty"`
	// ByHand says that a person wrote the file's text.
	ByHand bool `json:"by_hand,omitempty"`
}

func (l *Ledger) folderSlugs() []string {
	return slices.Concat(l.checkout.folders(path.Join(Folder, features)), l.checkout.folders(path.Join(Folder, archive)))
}

func (l *Ledger) syncFolders(touched func(slug string) bool) {
	state := l.board.State()
	changed, exists := map[int]bool{}, map[string]bool{}
	for _, id := range state.ChangedSince(l.mirrored) {
		changed[id] = true
		delete(l.folderProblems, id)
	}
	for _, slug := range l.folderSlugs() {
		exists[slug] = true
	}
	for c := range state.All() {
		slug := c.Listing.Slug
		_, troubled := l.folderProblems[c.ID]
		// Reviews come only from runs.
		mirrors := exists[slug] || c.SpecDigest+c.PlanDigest != "" || c.RunCount > 0
		if slug != "" && !c.Trashed && (troubled || mirrors && (changed[c.ID] || touched != nil && touched(slug))) {
			if l.folderProblems[c.ID] = l.syncFolder(c); l.folderProblems[c.ID] == nil {
				delete(l.folderProblems, c.ID)
			}
		}
	}
	l.mirrored = state
}

// syncFolder mirrors one card, and returns what it had to leave.
func (l *Ledger) syncFolder(c *board.Card) (problems []string) {
	was := l.memory.Folders[c.ID]
	now := folderMemory{Slug: c.Listing.Slug, Files: map[string]fileMemory{}}
	if was.Slug == now.Slug {
		now.Archived = was.Archived
		maps.Copy(now.Files, was.Files)
	}
	folder, err := l.shelve(c, &now)
	if _, linked := l.checkout.locate(folder); linked != nil {
		return []string{leftAlone(folder, linked).Error()}
	}
	if err != nil {
		problems = append(problems, leftAlone(folder, err).Error())
	}
	for _, doc := range documents() {
		name, known := path.Join(folder, doc.file), now.Files[doc.file]
		if err := l.syncDocument(c.ID, doc, name, &known); err != nil {
			problems = append(problems, leftAlone(name, err).Error())
		}
		if known != (fileMemory{}) {
			now.Files[doc.file] = known
		}
	}
	if (len(now.Files) > 0 || was.Slug != "" || l.checkout.has(folder)) && !reflect.DeepEqual(now, was) {
		l.memory.Folders[c.ID], l.unsaved = now, true
	}
	return problems
}

// shelve returns a card's folder. It moves that when the card reaches or leaves
// Done, and at other times uses it wherever the user or git has put it.
func (l *Ledger) shelve(c *board.Card, known *folderMemory) (string, error) {
	done := c.Column == board.Done
	right, other := path.Join(Folder, features, known.Slug), path.Join(Folder, archive, known.Slug)
	if done {
		right, other = other, right
	}
	switch {
	case !l.checkout.has(other):
	case known.Archived == done && !l.checkout.has(right):
		return other, nil
	case known.Archived == done:
	case l.checkout.has(right):
		return other, fmt.Errorf("%s exists too: remove or rename one of them", right)
	default:
		if err := l.checkout.move(other, right); err != nil {
			return other, err
		}
	}
	known.Archived = done
	return right, nil
}

// syncDocument takes in a hand edit of one file, or else writes what is new on the board.
func (l *Ledger) syncDocument(card int, doc document, name string, known *fileMemory) error {
	raw, err := l.checkout.read(name)
	if err != nil {
		return err
	}
	page, err := parsePage(raw)
	if err != nil {
		return err
	}
	want, err := l.render(card, doc)
	if err != nil {
		return err
	}
	text := l.board.Clean(page.body)
	if raw != nil && text == want.text {
		known.File = board.Digest(text)
	} else if raw != nil && (text == "" || board.Digest(text) != known.File) {
		switch {
		case !doc.editable && board.Digest(want.text) == known.Board:
			return nil
		case !doc.editable:
			return errors.New("it is not as Slipway wrote it: rename or remove it to get the newer one")
		}
		if err := l.takeEdit(card, doc, page, want); err != nil {
			return err
		}
		if want, err = l.render(card, doc); err != nil {
			return err
		}
		known.File, known.Board, known.ByHand = board.Digest(text), board.Digest(want.text), true
		if known.Status == "" {
			known.Status = want.status // an imported status stands until the card moves on
		}
	}
	// A file that was removed stays away until there is something new for it.
	if want.text == "" || (board.Digest(want.text) == known.Board && want.status == known.Status) {
		return nil
	}
	return l.write(card, name, page, want, known)
}

// write brings a file that has no new edit up to date.
func (l *Ledger) write(card int, name string, old page, want rendering, known *fileMemory) error {
	was := l.board.Clean(old.body)
	text := was
	if board.Digest(want.text) != known.Board || old.raw == nil {
		text = want.text
	}
	if known.ByHand && text != was && was != "" {
		note, err := l.keep(card, path.Base(name), was)
		if err == nil {
			err = l.board.Do(board.Noted{Card: card, Text: "rewrote " + note})
		}
		if err != nil {
			return err
		}
	}
	if content := old.with(want, text, text != was); !slices.Equal(content, old.raw) {
		if err := l.checkout.replace(name, old.raw, content); err != nil {
			return err
		}
	}
	*known = fileMemory{board.Digest(text), board.Digest(want.text), want.status, known.ByHand && text == was}
	return nil
}

// keep saves a text that is about to be replaced, and returns the end of a note that says where.
func (l *Ledger) keep(card int, file, text string) (string, error) {
	kept, err := l.board.Keep(card, board.Digest(text)+"-"+file, text)
	return file + "; the text before is in " + kept, err
}

func (l *Ledger) takeEdit(card int, doc document, edited page, was rendering) error {
	edit := board.FileEdited{Card: card, Name: doc.name, Text: l.board.Clean(edited.body), Was: board.Digest(was.stored)}
	switch {
	case edit.Text == "":
		return fmt.Errorf("it is empty: remove it, or put the %s back", doc.name)
	case slices.ContainsFunc(edited.lines, isConflictMarker):
		return errors.New("it has conflict markers: resolve the conflict")
	case was.stored != "":
		// The file may come from an old branch, and the board's text be in no commit.
		note, err := l.keep(card, doc.file, was.text)
		if err != nil {
			return err
		}
		edit.Note = "took in " + note
	}
	return l.board.Do(edit)
}
