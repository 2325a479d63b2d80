package board

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Workflow is the list of stages that a card goes through.
type Workflow struct {
	Description string  `toml:"description"`
	Stages      []Stage `toml:"stage"`
}

// Stage is one step of a workflow.
type Stage struct {
	Name string    `toml:"name"`
	Kind StageKind `toml:"kind"`

	// Role names the instructions of an agent stage.
	Role   string `toml:"role"`
	Writes bool   `toml:"writes"`
	// Fresh gives the stage a conversation of its own.
	Fresh  bool  `toml:"fresh"`
	Report Shape `toml:"report"`
	// Children turns the report's items into cards, in this column.
	Children Column `toml:"children"`
	// Tier is empty for the card's.
	Tier Tier `toml:"tier"`
	// Optional lets the card go on if the agent stops short.
	Optional bool `toml:"optional"`
	// Facts are those that the report may state.
	Facts []string `toml:"facts"`

	// Action is what a command stage does.
	Action Job `toml:"action"`
	// Reason is what a card waits for at a gate.
	Reason Reason `toml:"reason"`

	// When names the facts without which the stage is skipped.
	When []string `toml:"when"`
	// Group joins neighbouring stages that run side by side.
	Group string `toml:"group"`
	// ForEach names an earlier stage that lists. Neighbours that name the same
	// one repeat together, once for each item.
	ForEach string `toml:"for_each"`
	// OnFail is the stage to go back to, at most Rounds times. Without Rounds
	// the policy's limit holds.
	OnFail string `toml:"on_fail"`
	Rounds *int   `toml:"rounds"`
}

// StageKind says who carries out a stage.
type StageKind string

const (
	AgentStage   StageKind = "agent"
	CommandStage StageKind = "command"
	GateStage    StageKind = "gate"
)

//go:embed workflows/*.toml
var workflowFiles embed.FS

// BuiltinWorkflows returns the workflows that come with Slipway, by name.
func BuiltinWorkflows() (map[string]Workflow, error) {
	files, err := workflowFiles.ReadDir("workflows")
	if err != nil {
		return nil, err
	}
	all := map[string]Workflow{}
	for _, file := range files {
		text, err := workflowFiles.ReadFile("workflows/" + file.Name())
		if err == nil {
			all[strings.TrimSuffix(file.Name(), ".toml")], err = ParseWorkflow(text)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name(), err)
		}
	}
	return all, nil
}

// ParseWorkflow reads a workflow from TOML, and refuses one that cannot run.
func ParseWorkflow(text []byte) (Workflow, error) {
	var w Workflow
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&w); err != nil {
		return Workflow{}, err
	}
	if len(w.Stages) == 0 {
		return Workflow{}, errors.New("a workflow needs a stage")
	}
	for i, stage := range w.Stages {
		w.Stages[i].Report = cmp.Or(stage.Report, SummaryShape)
		if fault := w.fault(i); fault != "" {
			return Workflow{}, fmt.Errorf("stage %q: %s", stage.Name, fault)
		}
	}
	return w, nil
}

// fault says what is wrong with a stage, if anything.
func (w Workflow) fault(i int) string {
	s, earlier := w.Stages[i], w.Stages[:i]
	group := w.group(i)
	switch {
	case s.Name == "" || s.Name == BrainstormStage || w.index(s.Name) != i:
		return "each stage needs a name of its own"
	case s.Kind != AgentStage && s.Kind != CommandStage && s.Kind != GateStage:
		return "kind must be agent, command or gate"
	case s.Kind == AgentStage && s.Role == "":
		return "an agent stage needs a role"
	case s.Kind == CommandStage && s.Action != JobChecks && s.Action != JobLand:
		return "action must be checks or land"
	case s.Kind == GateStage && !slices.Contains([]Reason{ReasonPlan, ReasonApproval, ReasonReady}, s.Reason):
		return "reason must be plan, approval or ready"
	case s.Children != "" && (s.Report != ItemsShape || (s.Children != Ideas && s.Children != Queue)):
		return "children must be ideas or queue, on a stage that lists"
	case s.OnFail != "" && !slices.ContainsFunc(earlier, func(e Stage) bool { return e.Name == s.OnFail && e.Kind == AgentStage }):
		return "on_fail must name an earlier agent stage"
	case s.ForEach != "" && !slices.ContainsFunc(earlier, func(e Stage) bool { return e.Name == s.ForEach && e.Report == ItemsShape }):
		return "for_each must name an earlier stage that lists"
	case slices.ContainsFunc(s.When, func(fact string) bool {
		return !isBuiltinFact(fact) && !slices.ContainsFunc(earlier, func(e Stage) bool { return slices.Contains(e.Facts, fact) })
	}):
		return "when must name facts that Slipway knows or an earlier stage states"
	case !slices.Contains([]Shape{SummaryShape, TriageShape, SpecShape, PlanShape, FindingsShape, ItemsShape}, s.Report):
		return "report must be summary, triage, spec, plan, findings or items"
	case oneOf("tier", s.Tier, Tiers()) != nil:
		return "tier must be light, standard, deep or hardest"
	case len(group) > 1 && (s.Kind == GateStage || s.Action == JobLand):
		return "a gate or a landing cannot be in a group"
	}
	for _, other := range group {
		if other.Name == s.Name {
			continue
		}
		switch {
		case s.Writes && other.Writes:
			return "only one stage of a group may write"
		case s.Kind == AgentStage && other.Kind == AgentStage && s.Thread() == other.Thread():
			return "only one stage of a group may use the card's conversation"
		case s.ForEach != other.ForEach:
			return "a group repeats as a whole"
		}
	}
	return ""
}

// Thread is the conversation that an agent stage speaks in.
func (s Stage) Thread() Thread {
	if s.Fresh {
		return Thread(s.Name)
	}
	return CardThread
}

// Stage returns the named stage, or a zero one.
func (w Workflow) Stage(name string) Stage {
	if name == BrainstormStage {
		return brainstormStage()
	}
	if i := w.index(name); i >= 0 {
		return w.Stages[i]
	}
	return Stage{}
}

func (w Workflow) index(name string) int {
	return slices.IndexFunc(w.Stages, func(s Stage) bool { return s.Name == name })
}

// first returns the index of the first stage with an action, or -1.
func (w Workflow) first(action Job) int {
	return slices.IndexFunc(w.Stages, func(s Stage) bool { return s.Action == action })
}

// span returns the bounds of the neighbours of stage i that share its key,
// unless that is empty.
func (w Workflow) span(i int, key func(Stage) string) (from, to int) {
	from, to = i, i+1
	if shared := key(w.Stages[i]); shared != "" {
		for from > 0 && key(w.Stages[from-1]) == shared {
			from--
		}
		for to < len(w.Stages) && key(w.Stages[to]) == shared {
			to++
		}
	}
	return from, to
}

func byGroup(s Stage) string { return s.Group }
func byList(s Stage) string  { return s.ForEach }

// group returns the stages that run together with stage i.
func (w Workflow) group(i int) []Stage {
	from, to := w.span(i, byGroup)
	return w.Stages[from:to]
}

// builder names the stage that hears a request for changes made at a stage.
func (w Workflow) builder(at string) string {
	switch stage := w.Stage(at); {
	case stage.Kind == GateStage && stage.OnFail != "":
		return stage.OnFail
	case stage.Kind == AgentStage && !stage.Fresh:
		return stage.Name
	}
	var name string
	for i, stage := range w.Stages {
		// The last before it that writes, or else the first after it.
		if stage.Writes && (name == "" || i <= w.index(at)) {
			name = stage.Name
		}
	}
	return name
}
