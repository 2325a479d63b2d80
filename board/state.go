// Package board holds the rules of Slipway, with no I/O: cards, their order,
// workflows, the stage machine and the scheduler.
//
// Decide is a pure function from a State and an Event to a Change. The caller
// stores the change, applies it, and makes the world match the cards' Runs.
package board

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"
)

// State is one project's cards. It never changes: Apply returns a new one.
type State struct {
	// cards is indexed by number; nil stands for one that is gone for good.
	cards   []*Card
	Lessons Lessons
}

// NewState returns the state of stored cards. last is the highest number ever
// given, so that none is given twice.
func NewState(cards []Card, last int) State {
	s := State{cards: make([]*Card, last+1)}
	for i := range cards {
		s.cards[cards[i].ID] = &cards[i]
	}
	return s
}

// Card returns a card, which must not be changed. It may be in the trash.
func (s State) Card(id int) (*Card, error) {
	if id < 1 || id >= len(s.cards) || s.cards[id] == nil {
		return nil, fmt.Errorf("there is no card #%d: `slipway list` shows the cards", id)
	}
	return s.cards[id], nil
}

// All yields every card by number, those in the trash too.
func (s State) All() iter.Seq[*Card] {
	return func(yield func(*Card) bool) {
		for _, c := range s.cards {
			if c != nil && !yield(c) {
				return
			}
		}
	}
}

// Column returns a column's cards from the top.
func (s State) Column(column Column) []*Card {
	return s.ordered(func(c *Card) bool { return c.Column == column && !c.Trashed })
}

// Top returns the first n cards of a column, without sorting the rest.
func (s State) Top(column Column, n int) []*Card {
	var top []*Card
	// Ideas and Done grow long, and have the highest numbers first.
	for _, c := range slices.Backward(s.cards) {
		if c != nil && c.Column == column && !c.Trashed && (len(top) < n || c.Position < top[n-1].Position) {
			i, _ := slices.BinarySearchFunc(top, c, byPosition)
			top = slices.Insert(top[:min(len(top), n-1)], i, c)
		}
	}
	return top
}

// Trash returns the deleted cards.
func (s State) Trash() []*Card {
	return s.ordered(func(c *Card) bool { return c.Trashed })
}

func byPosition(a, b *Card) int { return cmp.Compare(a.Position, b.Position) }

func (s State) ordered(keep func(*Card) bool) []*Card {
	var cards []*Card
	for c := range s.All() {
		if keep(c) {
			cards = append(cards, c)
		}
	}
	slices.SortFunc(cards, byPosition)
	return cards
}

// Policy is what the settings tell the rules.
type Policy struct {
	Workflows map[string]Workflow
	// Workflow, Agent and Plan are for cards that name none.
	Workflow, Agent string
	Plan            PlanMode
	PlanApproval    bool
	MaxRunning      int
	// Rounds is how often a failure goes back, where a stage does not say.
	Rounds int
	// IdleTimeout is how long a waiting card's agent is kept.
	IdleTimeout time.Duration
	// Backoff is the first wait after a rate limit with no known end.
	Backoff time.Duration
	// Limits says, by agent, when the rate limits that other projects met end.
	Limits map[string]time.Time
	// Hold keeps any stage from starting.
	Hold bool
}

// WorkflowNamed returns a workflow, or an error that lists those there are.
func (p Policy) WorkflowNamed(name string) (Workflow, error) {
	w, ok := p.Workflows[name]
	if !ok {
		return w, fmt.Errorf("there is no workflow %q: use one of %s", name, strings.Join(slices.Sorted(maps.Keys(p.Workflows)), ", "))
	}
	return w, nil
}

// Event is a person's command, or news of a run.
type Event interface {
	apply(d *decision) error
}

// Change is all that follows from one event.
type Change struct {
	// Cards are new or changed, by number.
	Cards []*Card
	// Purged cards are gone for good.
	Purged    []int
	Documents []Document
	Log       []Entry
	// Lessons is set if they changed.
	Lessons *Lessons
	// Added is the number of the card or lesson that the event added.
	Added int

	next State
}

// Apply returns the state after the change.
func (c Change) Apply() State { return c.next }

// Decide works out what follows from an event. If it refuses, nothing does.
func Decide(s State, policy Policy, now time.Time, event Event) (Change, error) {
	d := &decision{State: State{slices.Clone(s.cards), s.Lessons}, policy: policy, now: now, edited: map[int]bool{}}
	if err := event.apply(d); err != nil {
		return Change{}, err
	}
	d.settle()
	for _, id := range slices.Sorted(maps.Keys(d.edited)) {
		if c := d.cards[id]; c != nil {
			d.change.Cards = append(d.change.Cards, c)
		}
	}
	d.change.next = d.State
	return d.change, nil
}

// decision is a state in the making. It shares each card with the old state
// until that is edited.
type decision struct {
	State
	policy Policy
	now    time.Time
	edited map[int]bool
	change Change
}

// edit returns the copy of a card that may be changed.
func (d *decision) edit(c *Card) *Card {
	if !d.edited[c.ID] {
		d.edited[c.ID] = true
		d.cards[c.ID] = c.clone()
		d.cards[c.ID].Revision++
	}
	return d.cards[c.ID]
}

func (d *decision) workflow(c *Card) Workflow { return d.policy.Workflows[c.Workflow] }

func (d *decision) log(c *Card, kind EntryKind, stage, text string) {
	d.change.Log = append(d.change.Log, Entry{Time: d.now, Card: c.ID, Kind: kind, Stage: stage, Text: text})
}

func (d *decision) write(c *Card, name DocumentName, text string) {
	d.change.Documents = append(d.change.Documents, Document{Card: c.ID, Name: name, Text: text})
}
