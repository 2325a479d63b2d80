package worktree

import (
	"io"
	"strings"
	"testing"
)

func TestSinceAReviewLeavesOutWhatTheBaseBrought(t *testing.T) {
	for _, update := range []string{"git merge -q --no-ff --no-edit main", "git rebase -q main"} {
		t.Run(update, func(t *testing.T) {
			f := newFixture(t)
			tree := f.card(1, "echo seen > seen.txt")
			f.sh(tree.Path, "echo 'seen too' > loose.txt")
			reviewed := must(tree.Keep(t.Context(), must(tree.Files(t.Context()))))
			f.sh(tree.Repo.Root, "echo theirs > base.txt && git add -A && git commit -qm Base")
			f.sh(tree.Path, "git add -A && git commit -qm Loose && "+update+" && echo fresh >> seen.txt")

			var patch strings.Builder
			f.ok(tree.DiffSince(t.Context(), reviewed, &patch))
			equal(f, strings.Count(patch.String(), "diff --git"), 1)
			equal(f, strings.HasSuffix(patch.String(), " seen\n+fresh\n"), true)
			f.is(tree.DiffSince(t.Context(), strings.Repeat("1", len(reviewed)), io.Discard), ErrReviewGone)
		})
	}
}

func TestGeneratedFollowsTheAttributes(t *testing.T) {
	f := newFixture(t)
	tree := f.card(1, `printf '*.pb linguist-generated\nx.lock linguist-generated=false\n' > .gitattributes`)
	equal(f, must(tree.Generated(t.Context(), []string{"x.lock", "plain", "-a b.pb"})), map[string]bool{"-a b.pb": true, "x.lock": false})
}
