package worktree

import "testing"

func TestCommitFilesTakesOnlyThoseNamed(t *testing.T) {
	f := newFixture(t)
	tree := f.card(1, "mkdir gen; echo x > gen/out; echo x > lock.json")
	tree.Litter, tree.Private = must(tree.Loose(t.Context())), []string{"gen/key"}
	f.sh(tree.Path, `echo TOP-SECRET > gen/key; echo x > gen/new; echo x > '[id].go'; echo x > x.md; git rm -q b.txt
		echo x > staged.txt; git add staged.txt; echo x > loose.txt`)
	names := []string{"gen", "gen/key", "lock.json", "[id].go", "*.md", "b.txt", "never-made"}

	f.hook("pre-commit", "echo lint failed; exit 1")
	_, _, err := tree.CommitFiles(t.Context(), "No", names)
	f.fails(err, "lint failed")
	f.hook("pre-commit", "true")

	head, left, err := tree.CommitFiles(t.Context(), "#1 --amend", names)
	f.ok(err)
	equal(f, left, []string{"staged.txt", "loose.txt"})
	equal(f, f.sh(tree.Path, "git show --format=%s --name-only --no-renames"), "#1 --amend\n\n[id].go\nb.txt\ngen/new\nlock.json\nx.md")
	equal(f, f.sh(tree.Path, "git status --porcelain -uall"), "A  staged.txt\n?? gen/key\n?? gen/out\n?? loose.txt")
	f.noObjectHolds("TOP-SECRET")

	again, _, err := tree.CommitFiles(t.Context(), "Again", names)
	f.ok(err)
	equal(f, again, head)
}
