package worktree

import (
	"os"
	"strings"
	"testing"
)

func TestIncludePatterns(t *testing.T) {
	f := newFixture(t)
	f.sh(f.root, `mkdir -p node_modules/pkg secrets/deep fresh; printf 'secrets/\n' >> .git/info/exclude
		touch .env src/.env fresh/.env fresh/untracked node_modules/pkg/.env secrets/key secrets/deep/key '{a}.log' 'x y.log'`)
	n := 0
	for text, want := range map[string]string{
		"":                                   "",
		".env":                               ".env,fresh/.env,src/.env",
		"\ufeff/.env  \r\n# /src/.env\r\n":   ".env",
		"\xff\xfe/\x00.\x00e\x00n\x00v\x00":  ".env",
		"./.env":                             ".env",
		".env\n!src/\n!src/.env\n!fresh/*":   ".env",
		"a.txt\nuntracked\n.env/\n../shop/*": "",
		"secrets/":                           "secrets/deep/key,secrets/key",
		"secrets/**\n!secrets/deep/*":        "secrets/key",
		"**/secrets/key":                     "secrets/key",
		"secrets/**/key":                     "secrets/deep/key,secrets/key",
		"node_modules/*/.env":                "node_modules/pkg/.env",
		"{a}.log\nx y.log":                   "x y.log,{a}.log",
	} {
		n++
		tree := f.card(n, "")
		f.write(f.root, includeFile, text)
		private := must(tree.Include(t.Context(), nil))
		if got := strings.Join(private, ","); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
		for _, name := range private {
			f.read(tree.Path, name)
		}
	}
	f.fails(errOf(f.tree(1).Include(t.Context(), []string{"[oops"})), "[oops")
}

func TestIncludeCopies(t *testing.T) {
	f := newFixture(t)
	f.sh(f.root, `echo base > kept.log; git add -f kept.log; git commit -qm log; git switch -qc other; git rm -q --cached kept.log; git commit -qm rm
		echo secret > .env; chmod 600 .env; ln -s .env inside.log; echo far > ../far; ln -s ../far outside.log`)
	tree := f.card(1, "")
	want := []string{".env", "inside.log", "outside.log"}
	equal(f, must(tree.Include(t.Context(), []string{".env", "*.log"})), want)
	equal(f, must(os.Stat(tree.Path+"/.env")).Mode(), 0o600)
	equal(f, must(os.Readlink(tree.Path+"/inside.log")), ".env")
	equal(f, f.sh(tree.Path, "cat outside.log; echo changed > outside.log; cat ../../far; echo mine > .env"), "far\nfar")

	equal(f, must(tree.Include(t.Context(), []string{".env", "*.log"})), want)
	equal(f, f.read(tree.Path, ".env"), "mine\n")
}

func TestIncludeStaysInTheWorktree(t *testing.T) {
	f := newFixture(t)
	f.write(f.root, "src/.env", "secret")
	tree := f.card(1, "mkdir ../elsewhere; rm -r src; ln -s ../elsewhere src")
	f.fails(errOf(tree.Include(t.Context(), []string{".env"})), "src/.env")
	equal(f, exists(f.dir, "state/elsewhere/.env"), false)
}

func TestIncludeWithoutPatternsRunsNoGit(t *testing.T) {
	f := newFixture(t)
	tree := f.card(1, "")
	tree.Repo.Env = []string{}
	equal(f, len(must(tree.Include(t.Context(), nil))), 0)
}
