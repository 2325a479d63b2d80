package daemon

import (
	"context"
	"fmt"
	"io"
	"strings"

	"slipway/board"
	"slipway/worktree"
)

// changes is a card's work as git shows it.
type changes interface {
	Stat(ctx context.Context) ([]worktree.FileStat, error)
	Diff(ctx context.Context, w io.Writer) error
}

// changesOf returns where a card's work is, or nil if it has none to show.
func (p *project) changesOf(ctx context.Context, c *board.Card) changes {
	switch w := c.Workspace; {
	case c.Merged():
		return p.git(ctx).Between(c.Landed.From, c.Landed.To)
	case w.HasBranch() && w.Used && !w.Spent && c.Chore() == nil:
		return p.tree(ctx, c)
	}
	return nil
}

// unmerged says what a card holds that the base does not, or "".
func (p *project) unmerged(ctx context.Context, c *board.Card) string {
	if w := c.Workspace; !w.HasBranch() || w.Spent {
		return ""
	}
	status, err := p.tree(ctx, c).Status(ctx)
	if err != nil {
		if _, err := p.git(ctx).Tip(ctx, c.Workspace.Branch); err != nil {
			return "" // the branch is gone or not yet made; whatever is left gets saved all the same
		}
		return "work that cannot be compared with " + c.Workspace.Base
	}
	var parts []string
	if status.Unmerged > 0 {
		parts = append(parts, count(status.Unmerged, "unmerged commit"))
	}
	if status.Uncommitted > 0 {
		parts = append(parts, count(status.Uncommitted, "uncommitted file"))
	}
	return strings.Join(parts, " and ")
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
