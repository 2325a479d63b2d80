package daemon

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/patch"
	"slipway/worktree"
)

func routeReview(rt router) {
	method(rt, api.Comments, peopleOnly, comments)
	method(rt, api.SaveComment, peopleOnly, saveComment)
	method(rt, api.DeleteComment, peopleOnly, annotate[board.DeleteComment])
	method(rt, api.MarkViewed, peopleOnly, annotate[board.MarkViewed])
	method(rt, api.SaveNote, peopleOnly, func(ctx context.Context, req request, in board.SaveNote) (api.None, error) {
		in.Text = req.text(in.Text)
		return annotate(ctx, req, in)
	})
	method(rt, api.Generated, peopleOnly, generated)
}

func annotate[E board.Event](_ context.Context, req request, event E) (api.None, error) {
	_, err := req.do(event)
	return api.None{}, err
}

// openWork returns the branch of a card whose work has yet to merge. A review
// stores uncommitted files in git, so those that hold a secret are left out.
func (p *project) openWork(ctx context.Context, c *board.Card) (worktree.Tree, bool) {
	tree, ok := p.changesOf(ctx, c).(worktree.Tree)
	if !ok {
		return tree, false
	}
	holding, err := tree.Holding(ctx, p.secrets.everGiven(c.ID))
	tree.Private = append(tree.Private, holding...)
	return tree, err == nil
}

func comments(ctx context.Context, req request, in api.DiffRequest) (api.Critique, error) {
	c, err := req.now().Card(in.Card)
	if err != nil {
		return api.Critique{}, err
	}
	q := c.Critique
	reply := api.Critique{Comments: append([]board.Comment{}, q.Comments...), Note: q.Note, Viewed: q.Viewed}
	tree, open := req.openWork(ctx, c)
	if !open || len(q.Comments) == 0 {
		return reply, nil
	}
	if !in.SinceReview {
		q.Commit = ""
	}
	// If git cannot say where the lines are, the comments are still worth reading.
	f := follower{tree: tree}
	files, _ := tree.Files(ctx)
	start, _ := tree.Start(ctx, q.Commit)
	for i, comment := range reply.Comments {
		to := files
		if comment.Old {
			to = start
		}
		reply.Comments[i].Anchor = f.follow(ctx, comment.Anchor, to)
	}
	return reply, nil
}

// follower moves anchors from tree to tree, and reads each diff once.
type follower struct {
	tree    worktree.Tree
	patches map[board.Range]*patch.Patch
}

func (f *follower) follow(ctx context.Context, a board.Anchor, to string) board.Anchor {
	if a.Tree == to {
		return a
	}
	span := board.Range{From: a.Tree, To: to}
	p, known := f.patches[span]
	if !known {
		if p = new(patch.Patch); to == "" || f.tree.Repo.Between(a.Tree, to).Diff(ctx, p) != nil {
			p = nil
		}
		if f.patches == nil {
			f.patches = map[board.Range]*patch.Patch{}
		}
		f.patches[span] = p
	}
	same := false
	if p != nil {
		a.File, a.Line, a.End, same = p.Follow(a.File, a.Line, a.End)
		a.Tree = to
	}
	a.Outdated = a.Outdated || !same
	return a
}

// withReview adds to a request for changes the files as the user leaves them, and
// where the comments are in those. A request is never refused for want of that.
func (p *project) withReview(ctx context.Context, e board.Revise) board.Revise {
	c, err := p.now().Card(e.Card)
	if err != nil {
		return e
	}
	tree, open := p.openWork(ctx, c)
	if !open {
		return e
	}
	files, err := tree.Files(ctx)
	if err != nil {
		return e
	}
	e.Commit, _ = tree.Keep(ctx, files)
	e.Anchors = map[int]board.Anchor{}
	f := follower{tree: tree}
	for _, comment := range c.Critique.In(board.CommentUnsent) {
		if !comment.Old {
			e.Anchors[comment.ID] = f.follow(ctx, comment.Anchor, files)
		}
	}
	return e
}

func saveComment(ctx context.Context, req request, in api.CommentRequest) (board.Comment, error) {
	c, err := req.now().Card(in.Card)
	if err != nil {
		return board.Comment{}, err
	}
	comment := in.Comment
	if tree, open := req.openWork(ctx, c); open && comment.ID == 0 && c.Critique.Find(0, comment.Key) < 0 {
		reviewed := ""
		if in.SinceReview {
			reviewed = c.Critique.Commit
		}
		if err := anchor(ctx, tree, reviewed, &comment); err != nil {
			return board.Comment{}, missing(err, c)
		}
	}
	comment.Text, comment.Quote = req.text(comment.Text), req.secrets.mask(comment.Quote)
	after, err := req.do(board.SaveComment{Card: c.ID, Comment: comment})
	if err != nil {
		return board.Comment{}, err
	}
	c, _ = after.Card(c.ID)
	if at := c.Critique.Find(comment.ID, comment.Key); at >= 0 {
		return c.Critique.Comments[at], nil
	}
	return c.Critique.Comments[len(c.Critique.Comments)-1], nil
}

// anchor ties a new comment to the files as they are. One that comes with a quote
// was written on a diff that may be older: it goes to the nearest lines that read so.
func anchor(ctx context.Context, tree worktree.Tree, reviewed string, c *board.Comment) (err error) {
	if c.Old {
		c.Tree, err = tree.Start(ctx, reviewed)
	} else {
		c.Tree, err = tree.Files(ctx)
	}
	if err != nil {
		return err
	}
	if c.File = path.Clean(c.File); path.IsAbs(c.File) || slices.Contains(strings.Split(c.File, "/"), "..") || c.File == "." {
		return fmt.Errorf("%q is not a file's path from the top of the repository", c.File)
	}
	text, found, err := tree.Repo.Read(ctx, c.Tree, c.File)
	if err != nil {
		return err
	}
	lines, count := strings.Split(strings.TrimSuffix(text, "\n"), "\n"), c.End-c.Line+1
	fits := func(line int) bool { return text != "" && line >= 1 && count >= 1 && line-1+count <= len(lines) }
	quote := func(line int) string { return patch.Quote(lines[line-1 : line-1+count]) }
	switch {
	case c.Key != "":
		for distance := range len(lines) + c.Line {
			for _, line := range []int{c.Line + distance, c.Line - distance} {
				if fits(line) && quote(line) == c.Quote {
					c.Line, c.End = line, line+count-1
					return nil
				}
			}
		}
		c.Outdated = true
	case !found:
		return fmt.Errorf("that side of the diff has no file %q: give its path from the top of the repository, with --old for removed lines", c.File)
	case !fits(c.Line):
		return fmt.Errorf("%q is past the end of the file, which has %d lines", c.Where(), strings.Count(strings.TrimSuffix(text, "\n"), "\n")+min(len(text), 1))
	default:
		c.Quote = quote(c.Line)
	}
	return nil
}
