package board

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Critique is the user's reading of a card's diff. It goes when the card merges,
// so the cards that pile up in Done carry none.
type Critique struct {
	Comments []Comment `json:"comments,omitempty"`
	// Note is the overall note, as far as it has been typed.
	Note string `json:"note,omitempty"`
	// Viewed holds, by path, the version of each file that is marked as viewed.
	Viewed map[string]string `json:"viewed,omitempty"`
	// Commit holds the files as they were at the last request for changes.
	Commit string `json:"commit,omitempty"`
	// LastID and Round number the comments and the requests.
	LastID int `json:"last_id,omitempty"`
	Round  int `json:"round,omitempty"`
	// Edits counts the card's revisions that changed nothing else.
	Edits int64 `json:"edits,omitempty"`
}

// Comment is the user's word on some lines.
type Comment struct {
	ID int `json:"id"`
	// Key is the writer's name for it, so that saving twice makes one comment.
	Key string `json:"key,omitempty"`
	Anchor
	// Quote is the lines as they were when it was written.
	Quote  string       `json:"quote"`
	Text   string       `json:"text"`
	State  CommentState `json:"state"`
	Round  int          `json:"round,omitempty"`
	Answer string       `json:"answer,omitempty"`
}

// Anchor is a run of lines in one version of a file.
type Anchor struct {
	File string `json:"file"`
	Line int    `json:"line"`
	End  int    `json:"end"`
	// Old says that they are on the diff's old side.
	Old bool `json:"old,omitempty"`
	// Tree is git's name for the files in which the numbers hold.
	Tree string `json:"tree,omitempty"`
	// Outdated says that the lines have changed, and these stand in their place.
	Outdated bool `json:"outdated,omitempty"`
}

// Where is "FILE:LINE" or "FILE:LINE-END".
func (a Anchor) Where() string {
	if a.End > a.Line {
		return fmt.Sprintf("%s:%d-%d", a.File, a.Line, a.End)
	}
	return fmt.Sprintf("%s:%d", a.File, a.Line)
}

// CommentState is how far a comment has come.
type CommentState string

const (
	// CommentDraft is half typed, and is not sent.
	CommentDraft      CommentState = "draft"
	CommentUnsent     CommentState = "unsent"
	CommentSent       CommentState = "sent"
	CommentAnswered   CommentState = "answered"
	CommentUnanswered CommentState = "unanswered"
)

// Editable reports whether the agent has yet to be told of the comment.
func (c Comment) Editable() bool { return c.State == CommentDraft || c.State == CommentUnsent }

// CommentAnswer is an agent's word on a comment.
type CommentAnswer struct {
	ID   int    `json:"id"`
	Text string `json:"text"`
}

const maxComments, maxCommentText, maxViewed = 200, 16 << 10, 10_000

// In returns the comments that are in one of the states.
func (q Critique) In(states ...CommentState) (found []Comment) {
	for _, c := range q.Comments {
		if slices.Contains(states, c.State) {
			found = append(found, c)
		}
	}
	return found
}

// Find returns the index of the comment with a number or else a key, or -1.
func (q Critique) Find(id int, key string) int {
	return slices.IndexFunc(q.Comments, func(c Comment) bool { return c.ID == id || id == 0 && key != "" && c.Key == key })
}

// annotated finds a card to change its Critique alone.
func (d *decision) annotated(id int) (*Critique, error) {
	c, err := d.commanded(id)
	switch {
	case err != nil:
		return nil, err
	case c.Merged():
		return nil, fmt.Errorf("#%d has merged, so its review is over: `slipway revise %d TEXT` reopens it", id, id)
	case !c.Workspace.Used:
		return nil, fmt.Errorf("#%d has no changes to review yet", id)
	}
	c.Critique.Edits++
	return &c.Critique, nil
}

func noComment(card, id int) error {
	return fmt.Errorf("#%d has no comment %d: `slipway comment list %d` shows them", card, id, card)
}

// SaveComment adds a comment, or gives a new text to the one with its ID or Key.
type SaveComment struct {
	Card    int
	Comment Comment
}

func (e SaveComment) apply(d *decision) error {
	q, err := d.annotated(e.Card)
	if err != nil {
		return err
	}
	c := e.Comment
	if err := checkText("comment", c.Text); err != nil {
		return err
	}
	if len(c.Text) > maxCommentText {
		return fmt.Errorf("the comment is over the limit of %d KiB", maxCommentText>>10)
	}
	if c.State != CommentDraft {
		c.State = CommentUnsent
	}
	switch at := q.Find(c.ID, c.Key); {
	case at >= 0 && !q.Comments[at].Editable():
		return fmt.Errorf("comment %d has been sent, so it cannot change: write another", q.Comments[at].ID)
	case at >= 0:
		q.Comments[at].Text, q.Comments[at].State = c.Text, c.State
	case c.ID != 0:
		return noComment(e.Card, c.ID)
	case c.File == "" || c.Line < 1 || c.End < c.Line:
		return errors.New("a comment needs a file, and a line or a range of lines")
	case len(q.Comments) >= maxComments:
		return fmt.Errorf("a card may have at most %d comments: send or delete some", maxComments)
	default:
		q.LastID++
		c.ID, c.Round, c.Answer = q.LastID, 0, ""
		q.Comments = append(q.Comments, c)
	}
	return nil
}

// DeleteComment removes the comment with an ID, or else a Key.
type DeleteComment struct {
	Card, ID int
	Key      string
}

func (e DeleteComment) apply(d *decision) error {
	q, err := d.annotated(e.Card)
	if err != nil {
		return err
	}
	switch at := q.Find(e.ID, e.Key); {
	case at < 0 && e.ID != 0:
		return noComment(e.Card, e.ID)
	case at < 0:
	case q.Comments[at].State == CommentSent:
		return fmt.Errorf("comment %d is with the agent: wait for its answer", q.Comments[at].ID)
	default:
		q.Comments = slices.Delete(q.Comments, at, at+1)
	}
	return nil
}

// SaveNote keeps the overall note while it is typed.
type SaveNote struct {
	Card int
	Text string
}

func (e SaveNote) apply(d *decision) error {
	q, err := d.annotated(e.Card)
	if err != nil {
		return err
	}
	q.Note = e.Text
	return checkLength("note", e.Text)
}

// MarkViewed marks one version of a file as viewed. An empty Version unmarks it.
type MarkViewed struct {
	Card          int
	File, Version string
}

func (e MarkViewed) apply(d *decision) error {
	q, err := d.annotated(e.Card)
	if err != nil {
		return err
	}
	q.Viewed = maps.Clone(q.Viewed)
	if delete(q.Viewed, e.File); len(q.Viewed) >= maxViewed {
		return fmt.Errorf("at most %d files can be marked as viewed", maxViewed)
	}
	if e.Version != "" {
		put(&q.Viewed, e.File, e.Version)
	}
	return nil
}

// sendComments begins a round of review, and returns the comments that go with it.
// Those that were answered in the last round are left to the timeline.
func (q *Critique) sendComments(e Revise) string {
	q.Round++
	if q.Commit = cmp.Or(e.Commit, q.Commit); e.Text == "" || e.Text == strings.TrimSpace(q.Note) {
		q.Note = ""
	}
	q.Comments = slices.DeleteFunc(q.Comments, func(c Comment) bool { return c.State == CommentAnswered })
	var sent []string
	for i := range q.Comments {
		if c := &q.Comments[i]; c.State == CommentUnsent {
			c.State, c.Round, c.Anchor = CommentSent, q.Round, cmp.Or(e.Anchors[c.ID], c.Anchor)
			sent = append(sent, c.Where()+": "+c.Text)
		}
	}
	return strings.Join(sent, "\n")
}

func (q Critique) checkAnswers(answers []CommentAnswer) error {
	for _, a := range answers {
		if at := q.Find(a.ID, ""); at < 0 && (a.ID < 1 || a.ID > q.LastID) || at >= 0 && q.Comments[at].Editable() {
			return fmt.Errorf("answers: you were sent no comment with the id %d", a.ID)
		}
		if strings.TrimSpace(a.Text) == "" || len(a.Text) > maxCommentText {
			return fmt.Errorf("the answer to comment %d needs a text, of at most %d KiB", a.ID, maxCommentText>>10)
		}
	}
	return nil
}

// takeAnswers counts each comment that the agent has heard and not answered as unanswered.
func (d *decision) takeAnswers(card *Card, answers []CommentAnswer) {
	for i := range card.Critique.Comments {
		c := &card.Critique.Comments[i]
		unheard := slices.ContainsFunc(card.Feedback, func(f Feedback) bool { return f.Round == c.Round && f.Round > 0 })
		at := slices.IndexFunc(answers, func(a CommentAnswer) bool { return a.ID == c.ID })
		switch {
		case at >= 0 && answers[at].Text != c.Answer:
			c.State, c.Answer = CommentAnswered, answers[at].Text
			d.log(card, EntryNoted, "", "the agent answers "+c.Where()+": "+c.Answer)
		case c.State == CommentSent && !unheard:
			c.State = CommentUnanswered
		}
	}
}
