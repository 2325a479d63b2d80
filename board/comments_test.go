package board

import "testing"

func (b *table) comment(id int, text string, state CommentState) {
	b.t.Helper()
	b.do(SaveComment{Card: id, Comment: Comment{Key: text, Anchor: Anchor{File: "a.go", Line: 1, End: 1}, Text: text, State: state}})
}

func (b *table) commentStates(id int) (states []CommentState) {
	for _, c := range b.card(id).Critique.Comments {
		states = append(states, c.State)
	}
	return states
}

func TestCommentsGoAsOneRequestAndAreAnswered(t *testing.T) {
	b := newTable(t)
	id := b.ready()
	b.comment(id, "half", CommentDraft)
	_ = b.refuses(Revise{Card: id})
	b.comment(id, "one", CommentDraft)
	b.comment(id, "one", CommentUnsent)
	b.comment(id, "two", CommentUnsent)
	b.do(Revise{Card: id, Commit: "c1"})
	equal(t, b.commentStates(id), []CommentState{CommentDraft, CommentSent, CommentSent})
	_ = b.refuses(SaveComment{Card: id, Comment: Comment{ID: 2, Text: "changed"}})
	_ = b.refuses(DeleteComment{Card: id, ID: 2})
	for _, answer := range []CommentAnswer{{1, "to a draft"}, {9, "to nothing"}, {2, " "}} {
		_ = b.refuses(Reported{RunRef: b.ref(id, "build"), Report: &Report{Summary: "x", Answers: []CommentAnswer{answer}}})
	}

	b.finish(id, "build", Report{Answers: []CommentAnswer{{2, "Done."}}})
	equal(t, b.commentStates(id), []CommentState{CommentDraft, CommentAnswered, CommentUnanswered})
	b.check(id, "")
	b.land(id)
	equal(t, b.card(id).Critique, Critique{})
}

func TestACommentSentMidStageWaitsForTheNextReport(t *testing.T) {
	b := newTable(t)
	id, ref := b.working()
	b.comment(id, "late", CommentUnsent)
	b.do(Revise{Card: id})
	b.do(Reported{RunRef: ref, Report: &Report{Summary: "Did it."}})
	b.signal(ref, SignalEnded)
	equal(t, b.commentStates(id), []CommentState{CommentSent})
	b.finish(id, "build", Report{})
	equal(t, b.commentStates(id), []CommentState{CommentUnanswered})
}
