package worktree

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// job is an operation that a child process runs until it is killed.
type job struct {
	Name  string
	Tree  Tree
	Shelf Shelf
	Bench string
}

func (j job) run(ctx context.Context) error {
	switch j.Name {
	case "create":
		return j.Tree.Create(ctx)
	case "commit":
		return errOf(j.Tree.Commit(ctx, "Work"))
	case "shelve":
		return j.Tree.Shelve(ctx, j.Shelf)
	case "unshelve":
		return j.Tree.Unshelve(ctx, j.Shelf)
	}
	_, err := j.Tree.Repo.Land(ctx, Landing{Tree: j.Tree, Strategy: Squash, Message: "Work", Bench: j.Bench})
	if errors.Is(err, ErrNothingToLand) {
		return nil
	}
	return err
}

func TestMain(m *testing.M) {
	var j job
	if json.Unmarshal([]byte(os.Getenv("WORKTREE_TEST_JOB")), &j) != nil {
		os.Exit(m.Run())
	}
	if err := j.run(context.Background()); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// killedAfter runs a job and kills it as its nth run of git ends. It reports
// false if the job was done sooner.
func (f *fixture) killedAfter(n int, j job) bool {
	f.Helper()
	f.write(f.dir, "countdown", fmt.Sprintln(n))
	j.Tree.Repo.Env = append(j.Tree.Repo.Env, "PATH="+f.dir+"/bin")
	cmd := exec.Command(must(os.Executable()))
	cmd.Env = []string{"WORKTREE_TEST_JOB=" + string(must(json.Marshal(j))), "TMPDIR=" + f.dir, "GORACE=atexit_sleep_ms=0"}
	out, err := cmd.CombinedOutput()
	if err != nil && cmd.ProcessState.Exited() {
		f.Fatalf("%v: %s", err, out)
	}
	return err != nil
}

func TestKilledAtEveryStep(t *testing.T) {
	const work = `echo 1 > one; git add one; git commit -qm "$PWD"; echo staged > a.txt; git add a.txt; echo later > a.txt; rm b.txt; echo new > new; echo s > .env`
	for _, name := range []string{"create", "commit", "shelve", "unshelve", "land"} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.script(f.dir+"/bin/git", `PATH="`+os.Getenv("PATH")+`"; git "$@"; status=$?
				read n < "$HOME/countdown"; echo $((n - 1)) > "$HOME/countdown"
				[ "$n" != 1 ] || kill -9 $PPID; exit $status`)
			for n, killed := 1, true; killed; n++ {
				j := job{Name: name, Tree: f.tree(n), Shelf: f.shelf(n), Bench: fmt.Sprint(f.dir, "/bench", n)}
				j.Tree.Private = []string{".env"}
				var before string
				if name != "create" {
					before = f.state(f.card(n, work).Path)
				}
				if name == "unshelve" {
					f.ok(j.Tree.Shelve(t.Context(), j.Shelf))
				}
				killed = f.killedAfter(n, j)
				if !killed && n < 4 {
					t.Fatalf("the job was killed only %d times", n-1)
				}
				f.ok(j.run(t.Context()))

				switch name {
				case "create":
					f.ok(j.Tree.Verify(t.Context()))
					equal(f, f.sh(j.Tree.Path, "git status --porcelain -uall; cat b.txt"), "b")
				case "commit":
					equal(f, f.sh(j.Tree.Path, "git status --porcelain -uall; git rev-list --count main.."), "2")
				case "shelve":
					f.is(j.Tree.Verify(t.Context()), ErrNoBranch)
					f.ok(j.Tree.Unshelve(t.Context(), j.Shelf))
					fallthrough
				case "unshelve":
					equal(f, f.state(j.Tree.Path), before)
				case "land":
					equal(f, f.sh(f.root, "git status --porcelain -uall; git rev-list --count main; cat one; git reset -q --hard HEAD~1"), "2\n1")
				}
			}
		})
	}
}
