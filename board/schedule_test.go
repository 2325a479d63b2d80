package board

import (
	"testing"
	"time"
)

func TestQueueFillsSlotsInOrder(t *testing.T) {
	b := newTable(t)
	b.policy.Hold = true
	for range 5 {
		b.add(Queue)
	}
	b.do(Move{Card: 5, Column: Queue, Place: Place{Above: 2}})
	equal(t, b.order(InProgress), nil)
	b.policy.Hold = false
	b.do(Tick{})
	equal(t, b.order(InProgress), []int{1, 5, 2})
	b.do(Move{Card: 1, Column: HumanReview})
	equal(t, b.order(InProgress), []int{5, 2, 3})
	b.do(Move{Card: 4, Column: InProgress})
	b.is(4, InProgress, "", JobSetUp) // over the limit
}

func TestReplyGoesAheadOfTheQueue(t *testing.T) {
	b := newTable(t)
	b.policy.MaxRunning = 1
	ready := b.ready()
	b.working()
	queued := b.add(Queue)
	b.do(Revise{Card: ready, Text: "Again."})
	equal(t, b.order(Queue), []int{ready, queued})
}

func TestHeldCardGivesUpItsSlot(t *testing.T) {
	b := newTable(t)
	b.policy.MaxRunning = 1
	held, ref := b.working()
	next := b.add(Queue)
	b.signal(ref, SignalBlocked)
	b.pass(slotPatience - time.Second)
	b.is(next, Queue, "")
	b.pass(time.Second)
	b.is(next, InProgress, "", JobSetUp)
	b.is(held, InProgress, "", JobAgent)
}

func TestCardWaitsForThoseItComesAfter(t *testing.T) {
	b := newTable(t)
	first, second := b.ready(), b.add(Ideas)
	last := b.do(Add{Title: "Last", Column: Queue, After: []int{first, second}}).Added
	b.land(first)
	b.is(last, Queue, "")
	b.do(Delete{second})
	b.is(last, HumanReview, ReasonQuestion)
	_ = b.refuses(Answer{Card: last, Text: "Perhaps"})
	b.do(Answer{Card: last, Text: "No, wait"})
	b.is(last, Ideas, "")
	b.do(Move{Card: last, Column: Queue})
	b.do(Answer{Card: last, Text: "Yes"})
	b.is(last, InProgress, "", JobSetUp)
}

func TestOrderSurvivesEndlessDropsInOneGap(t *testing.T) {
	b := newTable(t)
	b.policy.Hold = true
	want := []int{b.add(Queue)}
	last := b.add(Queue)
	for range 60 {
		id := b.add(Ideas)
		b.do(Move{Card: id, Column: Queue, Place: Place{Above: last}})
		want = append(want, id)
	}
	equal(t, b.order(Queue), append(want, last))
	equal(t, b.state.Top(Queue, 7), b.state.Column(Queue)[:7])
}

func TestParseColumn(t *testing.T) {
	for _, name := range []string{"in-progress", "In Progress", "IN_PROGRESS"} {
		column, _ := ParseColumn(name)
		equal(t, column, InProgress)
	}
	_, err := ParseColumn("doing")
	equal(t, err != nil, true)
}
