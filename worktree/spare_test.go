package worktree

import (
	"path/filepath"
	"testing"
)

// spare makes one, without the wait that only serves speed.
func (f *fixture) spare(t *testing.T) string {
	path := filepath.Join(filepath.Dir(f.tree(1).Path), "spare")
	must(Tree{Repo: f.repo, Path: path}.makeSpare(t.Context(), "main"))
	return path
}

func TestSpareBecomesWhatANewWorktreeWouldBe(t *testing.T) {
	const move = "git rm -q gone && echo new > new && echo 2 > kept && git add . && git commit -qm Next"
	for name, test := range map[string]struct {
		inSpare, inBase string
		taken           bool
	}{
		"nothing changed":           {"true", "true", true},
		"the base moved":            {"true", move, true},
		"a tracked file was edited": {"echo x > same", "true", true},
		"an ignored file was left":  {"echo x > ignored", "true", true},
		"a change was committed":    {"echo x > same && git commit -qam Stray", "true", true},
		"both changed":              {"echo x | tee stray ignored same new", move, true},
		"its attributes change":     {"true", "echo '* text eol=crlf' > .gitattributes && git add . && git commit -qm Next", false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh(f.repo.Root, "echo 1 | tee gone kept same && echo ignored > .gitignore && git add . && git commit -qm Files")
			f.hook("post-checkout", "echo ran > hook.log")
			spare := f.spare(t)
			equal(f, exists(spare, "hook.log"), false)
			f.sh(spare, test.inSpare)
			f.sh(f.repo.Root, test.inBase)

			fresh, quick := f.tree(1), f.tree(2)
			quick.Spare = spare
			f.ok(fresh.Create(t.Context()))
			f.ok(quick.Create(t.Context()))
			f.ok(quick.Verify(t.Context()))
			const state = "git status --porcelain --ignored; git rev-parse HEAD; find . -type f ! -name .git | sort | xargs cksum"
			equal(f, f.sh(quick.Path, state), f.sh(fresh.Path, state))
			equal(f, f.sh(quick.Path, "git branch --show-current"), f.sh(f.repo.Root, "echo "+quick.Branch))
			equal(f, filepath.Base(gitDirOf(quick.Path)) == "spare", test.taken)
			equal(f, exists(spare), false)

			f.spare(t)
			f.ok(quick.Shelve(t.Context(), f.shelf(2)))
			equal(f, exists(spare, "same"), true)
		})
	}
}
