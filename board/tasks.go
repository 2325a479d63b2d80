package board

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// maxReplacements is how many builders in a row may die without finishing a task.
const maxReplacements = 2

// takeTasks makes a plan's tasks the card's, if its workflow builds in phases.
// Only Slipway says that a task is done, unless trusted is set.
func (d *decision) takeTasks(c *Card, text string, trusted bool) error {
	w := d.workflow(c)
	at := slices.IndexFunc(w.Stages, func(s Stage) bool { return s.Report == PhasesShape })
	if at < 0 || text == "" {
		c.Tasks = nil
		return nil
	}
	plan, err := ParsePlan(text)
	if err != nil {
		return err
	}
	for i := range plan.Tasks {
		plan.Tasks[i].Action = ""
	}
	if !trusted {
		plan.Tasks = undone(plan.Tasks)
	}
	c.Tasks = withProgress(plan.Tasks, c.Tasks)
	phases := make([]Item, len(plan.Phases))
	for i, name := range plan.Phases {
		phases[i].Title = name
	}
	put(&c.Progress.Lists, w.Stages[at].Name, phases)
	if w.Phased(w.Stage(c.Stage)) {
		c.Progress.Item = min(c.Progress.Item, c.nextPhase())
	}
	return nil
}

// nextPhase is the first with a task to do, or else the last.
func (c *Card) nextPhase() (phase int) {
	for _, t := range c.Tasks {
		if phase = t.Phase; !t.Done {
			break
		}
	}
	return phase
}

// PendingTasks returns what is left to do of the current phase.
func (c *Card) PendingTasks() []Task {
	return slices.DeleteFunc(slices.Clone(c.Tasks), func(t Task) bool { return t.Done || t.Phase != c.Progress.Item })
}

// BuildsTasks reports whether a stage is the one that works through the plan's tasks.
func (w Workflow) BuildsTasks(s Stage) bool { return s.Writes && w.Phased(s) }

// NextTask returns the task that a builder says it has finished, if that is due.
func (p Policy) NextTask(c *Card, run Run, id string) (Task, error) {
	pending := c.PendingTasks()
	switch {
	case run.Job != JobAgent || !p.WorkflowOf(c).BuildsTasks(p.StageOf(c, run)):
		return Task{}, errors.New("this stage has no tasks")
	case len(pending) == 0:
		return Task{}, errors.New("every task of this phase is done: report with finish_stage")
	case pending[0].ID != id:
		return Task{}, fmt.Errorf("the next task is %s, %q: finish that first", pending[0].ID, pending[0].Name)
	case slices.Contains(p.unapproved(c), pending[0].Verify):
		return Task{}, errors.New("its verify command has changed, and the user has yet to approve it: ask them")
	}
	return pending[0], nil
}

// TaskDone says that a task's verify command passed, and that it is committed.
type TaskDone struct {
	RunRef
	Task, Commit string
	// Worn says that the builder's context is nearly full.
	Worn bool
}

func (e TaskDone) apply(d *decision) error {
	c, run, err := d.running(e.RunRef)
	if err != nil {
		return err
	}
	task, err := d.policy.NextTask(c, *run, e.Task)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(c.Tasks, func(t Task) bool { return t.ID == task.ID })
	c.Tasks[at].Done, c.Tasks[at].Commit, c.Progress.Retries = true, e.Commit, 0
	d.log(c, EntryTaskDone, run.Stage, fmt.Sprintf("%s: %s (%.7s)", task.ID, task.Name, e.Commit))
	if run.Worn = e.Worn; e.Worn && len(c.PendingTasks()) > 0 {
		d.replaceBuilder(c, *run, "its context is nearly full")
	}
	return nil
}

// replacesBuilder starts a fresh builder in place of one that died, if it may.
func (d *decision) replacesBuilder(c *Card, run Run, why string) bool {
	w := d.workflow(c)
	if !w.BuildsTasks(w.Stage(run.Stage)) || c.Progress.Retries >= maxReplacements {
		return false
	}
	c.Progress.Retries++
	d.replaceBuilder(c, run, why)
	return true
}

func (d *decision) replaceBuilder(c *Card, run Run, why string) {
	c.stopRun(run.ID)
	delete(c.Conversations, run.Thread)
	c.noteInterruption(run.Stage)
	where := "at the end of the phase"
	if pending := c.PendingTasks(); len(pending) > 0 {
		where = "at task " + pending[0].ID
	}
	d.log(c, EntryNoted, run.Stage, "a fresh builder takes over "+where+": "+why)
}

// addFixes ends the plan with a phase that mends what the verifier found.
func (d *decision) addFixes(c *Card, list string, fixes []Task) {
	phases := c.Progress.Lists[list]
	if fixes = slices.Clone(fixes[:min(len(fixes), maxTasks-len(c.Tasks))]); len(fixes) == 0 {
		return
	}
	last := len(c.Tasks)
	for _, t := range c.Tasks {
		number, _ := strconv.Atoi(t.ID) // a person may use other ids
		last = max(last, number)
	}
	for i, t := range fixes {
		fixes[i] = Task{ID: strconv.Itoa(last + i + 1), Phase: len(phases), Name: t.Name, Files: t.Files, Action: t.Action, Verify: t.Verify}
	}
	const name = "Fixes"
	text := phaseText(len(phases)+1, name, fixes)
	d.appendTo(c, Plan, text)
	// The plan's review still holds for all that it read.
	longer, read := Digest(c.PlanDigest+text), maps.Clone(c.PlanReview.Read)
	for stage, digest := range read {
		if digest == c.PlanDigest {
			read[stage] = longer
		}
	}
	c.PlanDigest, c.PlanReview.Read = longer, read
	put(&c.Progress.Lists, list, append(slices.Clip(phases), Item{Title: name}))
	for _, t := range fixes {
		t.Action = ""
		c.Tasks = append(c.Tasks, t)
	}
}

// Runnable returns the verify commands that a person or the settings have allowed.
func (p Policy) Runnable(c *Card) (commands []string) {
	for _, t := range c.Tasks {
		if t.Verify != "" && (slices.Contains(c.Allowed, t.Verify) || p.permits(t.Verify)) && !slices.Contains(commands, t.Verify) {
			commands = append(commands, t.Verify)
		}
	}
	return commands
}

// unapproved returns the other verify commands. They come from a model.
func (p Policy) unapproved(c *Card) (commands []string) {
	runnable := p.Runnable(c)
	for _, t := range c.Tasks {
		if t.Verify != "" && !slices.Contains(runnable, t.Verify) && !slices.Contains(commands, t.Verify) {
			commands = append(commands, t.Verify)
		}
	}
	return commands
}

// permits reports whether the settings let a command run unasked. A pattern covers
// only plain words, so that nothing else can ride along.
func (p Policy) permits(command string) bool {
	if slices.Contains(p.Permitted, command) {
		return true
	}
	for part := range strings.SplitSeq(command, "&&") {
		part = strings.TrimSpace(part)
		covers := func(pattern string) bool {
			prefix, open := strings.CutSuffix(pattern, "*")
			return part == pattern || open && strings.HasPrefix(part+" ", prefix)
		}
		if strings.ContainsAny(part, ";|&<>`$(){}\\\n\r#") || strings.Count(part, `'`)%2+strings.Count(part, `"`)%2 > 0 || !slices.ContainsFunc(p.Permitted, covers) {
			return false
		}
	}
	return true
}

func commandsNote(commands []string) string {
	return "Slipway would run these verify commands as you. A model wrote them, and your settings do not allow them:\n\n    " +
		strings.ReplaceAll(strings.Join(commands, "\n"), "\n", "\n    ")
}

// fixesFor makes a task of each failure, for a verifier that proposed none.
func fixesFor(report Report) (fixes []Task) {
	add := func(text, action string, files ...string) {
		line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
		fixes = append(fixes, Task{Name: fmt.Sprintf("Fix: %.200s", line), Action: cmp.Or(action, text), Files: slices.DeleteFunc(files, func(f string) bool { return f == "" })})
	}
	for _, criterion := range report.Criteria {
		if criterion.Verdict == Fail {
			add(criterion.Text, criterion.Evidence)
		}
	}
	for _, f := range report.Findings {
		if f.Blocks() {
			add(f.Text, "", f.File)
		}
	}
	return fixes
}
