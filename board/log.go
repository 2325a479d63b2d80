package board

import "time"

// Entry is one line of the event log.
type Entry struct {
	Time  time.Time `json:"time"`
	Card  int       `json:"card"`
	Kind  EntryKind `json:"kind"`
	Stage string    `json:"stage,omitempty"`
	Text  string    `json:"text,omitempty"`
}

// Heading says in a word or two what happened; Text has the rest.
func (e Entry) Heading() string {
	if e.Kind == EntryStarted || e.Kind == EntryPassed || e.Kind == EntryFailed {
		return e.Stage + " " + string(e.Kind)
	}
	return string(e.Kind)
}

// EntryKind says what happened.
type EntryKind string

const (
	EntryAdded    EntryKind = "added"
	EntryEdited   EntryKind = "edited"
	EntryMoved    EntryKind = "moved"
	EntryStarted  EntryKind = "started"
	EntryPassed   EntryKind = "passed"
	EntryFailed   EntryKind = "failed"
	EntryReminded EntryKind = "reminded"
	EntryLimited  EntryKind = "limited"
	EntryLearned  EntryKind = "learned"
	EntryWaiting  EntryKind = "waiting"
	EntryReplied  EntryKind = "replied"
	EntryApproved EntryKind = "approved"
	EntryMerged   EntryKind = "merged"
	EntryDeleted  EntryKind = "deleted"
	EntryRestored EntryKind = "restored"
	EntryNoted    EntryKind = "noted"
)

// Document is a long text that is stored beside its card.
type Document struct {
	Card int
	Name DocumentName
	Text string
}

// DocumentName names a card's document.
type DocumentName string

const (
	Body DocumentName = "body"
	Spec DocumentName = "spec"
	Plan DocumentName = "plan"
	// ReviewSummary goes with the card's Review.
	ReviewSummary DocumentName = "review"
	// Summary is the last report of a stage that writes.
	Summary DocumentName = "summary"
	// CheckResults goes with the card's Evidence.
	CheckResults DocumentName = "checks"
)

// Noted adds a line to a card's timeline.
type Noted struct {
	Card int
	Text string
}

func (e Noted) apply(d *decision) error {
	c, err := d.Card(e.Card)
	if err == nil {
		d.log(d.edit(c), EntryNoted, "", e.Text)
	}
	return err
}
