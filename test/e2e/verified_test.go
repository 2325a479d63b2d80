package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/proc"
	"slipway/test/rig"
)

const verifiedScript = `[[rule]]
stage = "spec"
steps = [{ finish = "Greet.", report = { spec = "## Acceptance Criteria\n\n- [ ] It says  hello.\n" } }]

[[rule]]
stage = "design"
steps = [{ finish = "Two ways.", report = { items = [{ title = "One file", body = "All together." }, { title = "Three files", body = "A word in each." }] } }]

[[rule]]
stage = "plan"
steps = [{ finish = "Three tasks.", report = { plan = '''
<phase id="1" name="Words">
<task id="1"><name>Say hello</name><files>hello.txt</files><action>Write the greeting.</action><verify>sh $DIR/has.sh hello</verify></task>
<task id="2"><name>Say world</name><files>world.txt</files><action>Write to whom.</action><verify>sh $DIR/has.sh world</verify></task>
</phase>
<phase id="2" name="Parting">
<task id="3"><name>Say bye</name><files>bye.txt</files><action>Write the parting.</action><verify>grep -q bye bye.txt</verify></task>
</phase>
''' } }]

[[rule]]
stage = "build"
when = "Start with the first.\n\n### Task 1"
steps = [
  { write = "hello.txt", text = "wrong" }, { run = "git add ." }, { task = "1" }, { run = "sh $DIR/look.sh" },
  { write = "hello.txt", text = "hello" }, { write = "extra.txt", text = "x" }, { write = "later.txt", text = "x" }, { task = "1", files = ["extra.txt"] },
  { run = "sh $DIR/hang.sh" },
]

[[rule]]
stage = "build"
when = "Start with the first.\n\n### Task 2"
steps = [{ finish = "Too early." }, { write = "world.txt", text = "world" }, { task = "2" }, { finish = "The words are there." }]

[[rule]]
stage = "build"
when = "Start with the first.\n\n### Task 3"
steps = [{ write = "bye.txt", text = "bye" }, { run = "git add bye.txt && git commit -m 'Part, by hand'" }, { task = "3" }, { finish = "All is there." }]

[[rule]]
stage = "verify"
steps = [
  { write = "probe.txt", text = "x" }, { run = "sh $DIR/meddle.sh" },
  { finish = "Half.", report = { criteria = [{ id = 1, verdict = "pass", evidence = "hello" }] } },
  { finish = "It holds.", report = { criteria = [{ id = 1, verdict = "pass", evidence = "hello" }, { id = 2, verdict = "pass", evidence = "No log." }] } },
]

[[rule]]
steps = [{ finish = "Sound." }]`

func TestVerifiedFromStartToMerge(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.Write(filepath.Join(w.Repo, ".planning", "verify-checklist.md"), "* Nothing is logged.\r\n")
		for name, text := range map[string]string{
			"has.sh":    `grep -q "$1" "$1.txt" || { echo "no $1 yet"; exit 1; }`,
			"look.sh":   `git status --porcelain > $DIR/status`,
			"hang.sh":   `echo $$ > $DIR/pid; read -r _ < $DIR/hung`,
			"meddle.sh": `ls > $DIR/seen; git add -A; git commit -qm Probe; echo x > "$(cat $DIR/worktree)/meddled.txt"`,
		} {
			w.Write(filepath.Join(w.Dir, name), strings.ReplaceAll(text, "$DIR", w.Dir))
		}
		w.script("workflow = 'verified'\nchecks = ['test -f README.md']", verifiedScript)
		hung := w.Gate("hung")
		w.Run("create", "Greet", "--design", "--tier", "light")
		w.Write(filepath.Join(w.Dir, "worktree"), w.rests(1, board.ReasonQuestion).Worktree)
		w.Run("answer", "1", "2")
		w.rests(1, board.ReasonPlan)
		w.Run("approve", "1")

		hung.Reached()
		equal(t, "after a refused add and a red task", w.Read(w.Dir, "status"), "?? hello.txt\n")
		w.killAgentOf(w.Read(w.Dir, "pid"))
		d := w.rests(1, board.ReasonReady)
		built := w.Run("screen", "1", "--all")
		for _, told := range []string{"are refused in this stage", "no hello yet"} {
			w.told(built, told)
		}
		holds(t, w.Run("show", "1"), "a fresh builder takes over at task 2")
		equal(t, "commits", strings.Join(strings.Fields(w.Git("log", "--reverse", "--format=%s:", "--name-only", "main.."+d.Branch)), " "),
			"Say hello: extra.txt hello.txt Say world: world.txt Greet: later.txt Part, by hand: bye.txt")
		equal(t, "tasks done", logged(d, board.EntryTaskDone, "build"), 3)
		equal(t, "reruns of the verify commands", logged(d, board.EntryPassed, "verify-tasks"), 2)
		holds(t, w.Read(w.Dir, "seen"), "later.txt\nprobe.txt\n")
		equal(t, "the checklist's criterion", d.Verification.Criteria[1].Text, "Nothing is logged.")

		prompts := w.prompts(1)
		holds(t, prompts["plan"], "Three files\n\nA word in each.")
		holds(t, prompts["phase-review"], "+++ b/bye.txt")
		equal(t, "the last phase's review has the first's diff", strings.Contains(prompts["phase-review"], "+++ b/hello.txt"), false)
		holds(t, prompts["verify"], "1. It says  hello.\n2. Nothing is logged.")

		w.Run("merge", "1")
		equal(t, "files", strings.Join(strings.Fields(w.Git("ls-files")), " "), "README.md bye.txt extra.txt hello.txt later.txt world.txt")
		equal(t, "throwaways left", strings.Contains(w.Git("worktree", "list"), "verify"), false)
	})
}

// told checks that a tool's result reached the model, or else the agent's screen.
func (w *world) told(screen, text string) {
	w.t.Helper()
	if p, ok := w.player.(interface{ results() string }); ok {
		screen = p.results()
	}
	holds(w.t, strings.Join(strings.Fields(screen), " "), text)
}

// prompts returns each stage's last.
func (w *world) prompts(card int) map[string]string {
	all, err := api.Prompts.Call(w.t.Context(), w.Client(), api.CardRef{Card: card})
	if err != nil {
		w.t.Fatal(err)
	}
	last := map[string]string{}
	for _, prompt := range all {
		last[prompt.Stage] = prompt.Text
	}
	return last
}

// killAgentOf kills the agent that started a process.
func (w *world) killAgentOf(pid string) {
	w.t.Helper()
	child, _ := strconv.Atoi(strings.TrimSpace(pid))
	daemon, lineage := rig.JSON[api.Daemon](w.World, "daemon", "status").PID, proc.Lineage(child)
	at := slices.IndexFunc(lineage, func(p proc.Process) bool { return p.PID == daemon })
	if at < 1 || syscall.Kill(lineage[at-1].PID, syscall.SIGKILL) != nil {
		w.t.Fatalf("cannot kill the agent of %v", lineage)
	}
}

func TestQualityReviewersRunSideBySide(t *testing.T) {
	reviewers := []string{"adversary", "security", "performance", "maintainability"}
	scenario(t, func(t *testing.T, w *world) {
		var script string
		for _, name := range reviewers {
			script += fmt.Sprintf(`[[rule]]
stage = "%s"
steps = [
  { say = "Eyes of %[1]s." }, { question = "Go on, %[1]s?", options = ["Yes", "No"] },
  { finish = "Fine.", report = { findings = [{ kind = "suggestion", text = "From %[1]s." }] } },
]
`, name)
		}
		w.script("workflow = 'fast'", script+`[[rule]]
stage = "spec"
steps = [{ finish = "Small.", report = { spec = "Add a file." } }]

[[rule]]
steps = [{ write = "a.txt", text = "a" }, { finish = "Done." }]`)
		w.Run("create", "Look closely")
		w.Await(1, "asking", func(c api.Card) bool { return c.Request != nil })
		attached := w.Open(100, 30, "attach", "1")
		for i, name := range reviewers {
			question := "Go on, " + name + "?"
			request := w.Await(1, "asking "+question, func(c api.Card) bool { return c.Request != nil && c.Request.Questions[0].Text == question }).Request
			w.AwaitThread(1, question)
			if i == 0 {
				screens := strings.Split(w.Run("screen", "1"), "=== ")[1:]
				equal(t, "screens", len(screens), 4)
				holds(t, screens[0], question)
			}
			if i == 3 {
				attached.Await(question)
			}
			if _, err := api.Decide.Call(t.Context(), w.Client(), api.DecideRequest{Card: 1, Decision: api.Decision{ID: request.ID, Answers: []string{"Yes"}}}); err != nil {
				t.Fatal(err)
			}
		}
		equal(t, "findings", w.rests(1, board.ReasonReady).OpenFindings, 4)
		prompts := w.prompts(1)
		w.Run("daemon", "stop")
		kept := map[string]string{}
		for _, run := range rig.JSON[[]api.RunText](w.World, "screen", "1", "--all") {
			kept[run.Stage] = run.Text
		}
		for _, name := range reviewers {
			holds(t, prompts[name], "## Stage: "+name)
			holds(t, kept[name], "Eyes of "+name)
			equal(t, "reviewers in the run of "+name, strings.Count(kept[name], "Eyes of"), 1)
		}
	})
}

func TestServerErrorIsWaitedOut(t *testing.T) {
	scenario(t, func(t *testing.T, w *world) {
		w.script(`rate_limit_backoff = "1s"`, `[[rule]]
when = "# Card 1"
steps = [{ limit = "Broken.", outage = true }]

[[rule]]
steps = [{ write = "a.txt", text = "a" }, { finish = "Resumed." }]`)
		w.Run("create", "Meet an outage")
		d := w.rests(1, board.ReasonReady)
		equal(t, "starts", logged(d, board.EntryStarted, "build"), 2)
		holds(t, w.Run("show", "1"), "tried again")
	})
}

func TestWornBuilderIsReplacedAndCostsAddUp(t *testing.T) {
	t.Parallel()
	w := &world{rig.New(t), t, scriptedPlayer{}}
	w.script("workflow = 'verified'\nallow = ['Bash(test *)']", `[[rule]]
stage = "plan"
steps = [{ cost = 0.25 }, { finish = "Two tasks.", report = { plan = '''
<task id="1"><name>A</name><files>a</files><verify>test -f a</verify></task>
<task id="2"><name>B</name><files>b</files><verify>test -f b</verify></task>
''' } }]

[[rule]]
when = "### Task 1: A"
stage = "build"
steps = [{ write = "a" }, { context = 80, cost = 0.5 }, { await = "$DIR/full" }, { task = "1" }, { await = "$DIR/full" }]

[[rule]]
stage = "build"
nth = 1
steps = [{ cost = 1.0 }, { write = "b" }, { run = "rm a" }, { task = "2", files = ["a"] }, { finish = "Built." }]

[[rule]]
when = "The verify-tasks failed"
steps = [{ ask = "Now what?" }]

[[rule]]
steps = [{ finish = "Fine." }]`)
	full := w.Gate("full")
	w.Run("create", "Wear out", "--auto", "--tier", "light")
	w.Await(1, "worn", func(c api.Card) bool { return c.Context == 80 })
	full.Open()
	d := w.rests(1, board.ReasonQuestion)
	holds(t, w.Run("show", "1"), "at task 2: its context is nearly full")
	holds(t, w.prompts(1)["build"], "`test -f a` exited with status 1")
	equal(t, "cost", d.Cost, 1.75)
	_, err := os.Stat(filepath.Join(d.Worktree, "b"))
	equal(t, "the second task's file", err, nil)
}
