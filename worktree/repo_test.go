package worktree

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOpenFromAnywhereInTheRepository(t *testing.T) {
	f := newFixture(t)
	f.sh(f.root, `git worktree add -q ../linked; ln -s shop ../link; git init -q ../other`)
	f.env = append(f.env, "GIT_DIR="+f.dir+"/other/.git", "GIT_WORK_TREE="+f.dir+"/other", "GIT_INDEX_FILE="+f.dir+"/index")
	for _, dir := range []string{"shop", "shop/src", "shop/.git/refs", "linked/src", "link/src"} {
		equal(f, f.open(filepath.Join(f.dir, dir)), Repo{Root: f.root, CommonDir: f.root + "/.git", Env: f.env})
	}
	tree := f.tree(1)
	tree.Repo.Env = f.env
	f.ok(tree.Create(t.Context()))
	equal(f, f.read(tree.Path, "b.txt"), "b\n")
	equal(f, exists(f.dir, "index"), false)
}

func TestBareRepository(t *testing.T) {
	f := newFixture(t)
	f.sh(f.dir, `git clone -q --bare shop bare.git; git -C bare.git worktree add -q --detach ../detached`)
	bare := f.dir + "/bare.git"
	f.repo = f.open(bare)
	tree := f.card(1, "echo new > new.txt; git add .; git commit -qm new")
	equal(f, f.open(tree.Path), Repo{Root: bare, CommonDir: bare, Bare: true, Env: f.env})
	equal(f, must(f.repo.FindBase(t.Context())), "main")
	equal(f, len(must(tree.Include(t.Context(), []string{".env"}))), 0)
	landed := must(f.repo.Land(t.Context(), f.landing(tree, Squash)))
	equal(f, f.sh(bare, "git rev-parse main"), landed.To)

	f.sh(bare, `git worktree add -q -b aside ../aside; git worktree add -q ../mine main`)
	f.repo = f.open(tree.Path)
	equal(f, f.repo.Root, f.dir+"/mine")
	must(f.repo.Land(t.Context(), f.landing(f.card(2, "echo two > b.txt; git commit -qam two"), Squash)))
	equal(f, f.read(f.dir, "mine/b.txt"), "two\n")
	f.ok(tree.Shelve(t.Context(), f.shelf(1)))
	f.ok(tree.Unshelve(t.Context(), f.shelf(1)))
}

func TestProjectThatIsASubmodule(t *testing.T) {
	f := newFixture(t)
	f.addSubmodule()
	root := f.root + "/vendor/lib"
	f.repo = f.open(root)
	tree := f.card(1, "echo 3 > lib.txt; git commit -qam three")
	equal(f, f.open(tree.Path), f.repo)
	equal(f, f.repo.Root, root)
	must(f.repo.Land(t.Context(), f.landing(tree, Squash)))
	equal(f, f.read(root, "lib.txt"), "3\n")
}

func TestOpenExplains(t *testing.T) {
	f := newFixture(t)
	f.sh(f.dir, `mkdir plain; git init -q empty; git init -q broken; echo '[' >> broken/.git/config`)
	f.script(f.dir+"/old/git", "echo git version 2.37.1")
	open := func(dir string, env ...string) error {
		return errOf(Open(t.Context(), filepath.Join(f.dir, dir), slices.Concat(f.env, env)))
	}
	f.fails(open("nowhere"), "no folder")
	f.is(open("plain"), ErrNotRepository)
	f.is(open("empty"), ErrNoCommits)
	f.fails(open("broken"), ".git/config")
	f.is(open("shop", "PATH="+f.dir+"/plain"), ErrNoGit)
	f.fails(open("shop", "PATH="+f.dir+"/old"), "2.37.1", "2.38 or later")
	f.fails(open("shop", "GIT_TEST_ASSUME_DIFFERENT_OWNER=1"), "another user", "safe.directory")
}

func TestFindBase(t *testing.T) {
	const remote = "git update-ref refs/remotes/up/release HEAD; git symbolic-ref refs/remotes/up/HEAD refs/remotes/up/release;"
	for name, c := range map[string]struct{ script, want, problem string }{
		"trunk":                   {script: "git branch -m trunk", want: "trunk"},
		"on develop beside main":  {script: "git switch -qc develop", want: "develop"},
		"on a feature":            {script: "git branch -m develop; git switch -qc feature", want: "develop"},
		"unusual":                 {script: "git branch -m stable; git tag stable", want: "stable"},
		"the user's default":      {script: "git config init.defaultBranch line; git branch line; git switch -qc feature", want: "line"},
		"remote":                  {script: remote + "git branch release; git switch -q --detach", want: "release"},
		"remote, no local branch": {script: remote, want: "main"},
		"detached":                {script: "git switch -q --detach", problem: "switch to a branch, or set `base`"},
		"unborn":                  {script: "git branch -m old; git switch -q --orphan new", problem: "no commits"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh(f.root, c.script)
			base, err := f.open(f.root).FindBase(t.Context())
			equal(f, base, c.want)
			if c.problem != "" {
				f.fails(err, c.problem)
			}
		})
	}
}

func TestNewBranchName(t *testing.T) {
	f := newFixture(t)
	name := func(title string) string {
		name := must(f.repo.NewBranchName(t.Context(), 7, title))
		f.ok(f.repo.git().run(t.Context(), "check-ref-format", heads+name))
		return name
	}
	for title, want := range map[string]string{
		"CSV export":                 "slipway/7-csv-export",
		"日本語 🎉":                      "slipway/7",
		"--force $(x) ..a.lock":      "slipway/7-force-x-a-lock",
		"Don't drop the café's menu": "slipway/7-dont-drop-the-cafes-menu",
		strings.Repeat("long ", 20):  "slipway/7" + strings.Repeat("-long", 8),
		strings.Repeat("x", 300):     "slipway/7-" + strings.Repeat("x", 40),
	} {
		equal(f, name(title), want)
	}
	f.sh(f.root, "git branch slipway/7-a; git branch slipway/7-a-2/deeper")
	equal(f, name("a"), "slipway/7-a-3")
	f.sh(f.root, "git branch -qD slipway/7-a slipway/7-a-2/deeper; git branch slipway")
	tree := f.tree(7)
	tree.Branch = name("a")
	equal(f, tree.Branch, "slipway-7-a")
	f.ok(tree.Create(t.Context()))
}

func TestTipAndContains(t *testing.T) {
	f := newFixture(t)
	first := f.sh(f.root, "git rev-parse HEAD; git tag only-a-tag; git branch -q group/old; git commit -q --allow-empty -m second")
	for _, name := range []string{"", "only-a-tag", "main~1", "group", "m*", "--all"} {
		f.is(errOf(f.repo.Tip(t.Context(), name)), ErrNoBranch)
	}
	second := must(f.repo.Tip(t.Context(), "main"))
	equal(f, must(f.repo.Contains(t.Context(), "main", first)), true)
	equal(f, must(f.repo.Contains(t.Context(), "group/old", second)), false)
	equal(f, must(f.repo.Contains(t.Context(), "main", strings.Repeat("1", 40))), false)
}

func TestDoctor(t *testing.T) {
	f := newFixture(t)
	equal(f, f.repo.Doctor(t.Context()), nil)
	f.sh(f.root, `echo '*.psd filter=lfs' > src/.gitattributes; git add .; git commit -qm lfs
		git config --global --unset user.email; git config core.hooksPath .husky/_
		git config commit.gpgSign true; git config gpg.program no-such-signer`)
	f.ok(os.Mkdir(f.dir+"/bin", 0o755))
	f.ok(os.Symlink(f.repo.git().find("git"), f.dir+"/bin/git"))
	f.repo.Env = append(slices.Clone(f.env), "PATH="+f.dir+"/bin", "GIT_EXEC_PATH="+f.dir+"/bin")
	f.fails(errors.Join(f.repo.Doctor(t.Context())...), "user.email", "git-lfs", "no-such-signer", ".husky/_")

	f.sh(f.root, `git config filter.lfs.smudge 'git-lfs smudge'; git config filter.lfs.required true
		echo x > src/x.psd; git -c filter.lfs.clean=cat add .; git -c filter.lfs.clean=cat -c user.email=a@example.com commit -qm x --no-gpg-sign`)
	f.fails(f.tree(1).Create(t.Context()), "git lfs install")
}
