package worktree

import (
	"path/filepath"
	"testing"
)

func TestShowAndDiscard(t *testing.T) {
	f := newFixture(t)
	card := f.card(1, "echo 1 > one; git add one; git commit -qm One")
	base, head := f.sh(f.root, "git rev-parse HEAD"), f.sh(card.Path, "git rev-parse HEAD")
	tree := Tree{Repo: f.repo, Path: filepath.Join(t.TempDir(), "shown")}
	f.ok(tree.Show(t.Context(), head))
	equal(f, f.sh(tree.Path, "cat one; git rev-parse HEAD; git status --porcelain"), "1\n"+head)

	f.sh(tree.Path, `echo 2 > one; echo x > stray; touch "$(git rev-parse --git-path index.lock)"`)
	f.ok(tree.Show(t.Context(), base))
	equal(f, f.sh(tree.Path, "test ! -e one; git rev-parse HEAD; git status --porcelain"), base)

	f.ok(tree.Discard())
	equal(f, exists(tree.Path), false)
	equal(f, f.sh(f.root, "git worktree list | grep -c shown || true"), "0")

	f.fails(card.Discard(), "holds work")
	f.fails(Tree{Repo: f.repo, Path: f.root}.Show(t.Context(), head), "holds work")
}
