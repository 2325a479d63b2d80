package board

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// WorkflowFile is the UTF-8 text of a workflow.
type WorkflowFile struct {
	Name, Path string
	Text       []byte
}

//go:embed stages.toml workflows/*.toml
var builtinFiles embed.FS

// builtinStages holds the stages that a workflow can take by name.
var builtinStages = sync.OnceValue(func() (all Workflow) {
	text, _ := builtinFiles.ReadFile("stages.toml")
	source, err := WorkflowFile{Path: "stages.toml", Text: text}.decode()
	if err != nil {
		panic(err)
	}
	for _, s := range source.Stages {
		s.Report = cmp.Or(s.Report, SummaryShape)
		all.Stages = append(all.Stages, s.Stage)
	}
	return all
})

var builtinWorkflows = sync.OnceValues(func() (map[string]Workflow, error) {
	entries, _ := builtinFiles.ReadDir("workflows")
	var files []WorkflowFile
	for _, entry := range entries {
		text, _ := builtinFiles.ReadFile("workflows/" + entry.Name())
		files = append(files, WorkflowFile{Name: strings.TrimSuffix(entry.Name(), ".toml"), Text: text})
	}
	return addWorkflows(map[string]Workflow{}, files)
})

// Workflows returns the built-in workflows and those of the files, by name. A
// file may replace a built-in one, and extend the one that it replaces. One that
// cannot run is refused with its line.
func Workflows(files ...WorkflowFile) (map[string]Workflow, error) {
	builtin, err := builtinWorkflows()
	if err != nil {
		return nil, err
	}
	return addWorkflows(maps.Clone(builtin), files)
}

func addWorkflows(all map[string]Workflow, files []WorkflowFile) (map[string]Workflow, error) {
	waiting := map[string]workflowSource{}
	for _, file := range files {
		source, err := file.decode()
		if err != nil {
			return nil, err
		}
		waiting[file.Name] = source
	}
	for len(waiting) > 0 {
		names := slices.Sorted(maps.Keys(waiting))
		ready := slices.IndexFunc(names, func(name string) bool {
			_, parentWaits := waiting[waiting[name].Extends]
			return !parentWaits || waiting[name].Extends == name
		})
		if ready < 0 {
			source := waiting[names[0]]
			return nil, source.errorAt(source.lines["extends"], "the workflows extend one another in a circle")
		}
		w, err := waiting[names[ready]].build(all)
		if err != nil {
			return nil, err
		}
		all[names[ready]] = w
		delete(waiting, names[ready])
	}
	return all, nil
}

// workflowSource is a workflow as its file gives it.
type workflowSource struct {
	Workflow
	Extends string        `toml:"extends"`
	Remove  []string      `toml:"remove"`
	Stages  []stageSource `toml:"stage"`

	file  WorkflowFile
	lines keyLines
}

type stageSource struct {
	Stage
	// After places a stage that the extended workflow lacks.
	After string `toml:"after"`

	lines keyLines
}

// keyLines has the line of each key that a table gives.
type keyLines map[string]int

func (s workflowSource) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", cmp.Or(s.file.Path, s.file.Name), max(line, 1), fmt.Sprintf(format, args...))
}

func (f WorkflowFile) decode() (workflowSource, error) {
	source := workflowSource{file: f}
	err := toml.NewDecoder(bytes.NewReader(f.Text)).DisallowUnknownFields().Decode(&source)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return source, source.errorAt(line, "unknown key %q", first.Key()[len(first.Key())-1])
	}
	if wrong, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := wrong.Position()
		return source, source.errorAt(line, "%s", strings.TrimPrefix(wrong.Error(), "toml: "))
	}
	if err != nil {
		return source, source.errorAt(1, "%v", err)
	}
	source.findLines()
	return source, nil
}

// findLines reads stages in both spellings: [[stage]], and a list of inline tables.
func (s *workflowSource) findLines() {
	var parser unstable.Parser
	parser.Reset(s.file.Text)
	note := func(lines keyLines, node *unstable.Node) string {
		parts := node.Key()
		parts.Next()
		key := strings.ToLower(string(parts.Node().Data))
		lines[key] = parser.Shape(parts.Node().Raw).Start.Line
		return key
	}
	var stages []keyLines
	s.lines = keyLines{}
	table := s.lines
	for parser.NextExpression() {
		switch node := parser.Expression(); {
		case node.Kind != unstable.KeyValue:
			parts := node.Key()
			if table = (keyLines{}); parts.Next() && parts.IsLast() {
				stages = append(stages, table)
			} else if parts.Next() && len(stages) > 0 {
				stages[len(stages)-1][string(parts.Node().Data)] = parser.Shape(parts.Node().Raw).Start.Line
			}
		case note(table, node) == "stage":
			for inline := node.Value().Children(); inline.Next(); {
				stages = append(stages, keyLines{})
				for pairs := inline.Node().Children(); pairs.Next(); {
					note(stages[len(stages)-1], pairs.Node())
				}
			}
		}
	}
	for i := range min(len(stages), len(s.Stages)) {
		s.Stages[i].lines = stages[i]
	}
}

// overlay copies the fields that a file gave.
func overlay[T Workflow | Stage](onto *T, from T, given keyLines) {
	for field := range reflect.TypeFor[T]().Fields() {
		if given[field.Tag.Get("toml")] > 0 {
			reflect.ValueOf(onto).Elem().FieldByIndex(field.Index).Set(reflect.ValueOf(from).FieldByIndex(field.Index))
		}
	}
}

func (s workflowSource) build(known map[string]Workflow) (Workflow, error) {
	w, ok := known[s.Extends]
	if !ok && s.Extends != "" {
		return w, s.errorAt(s.lines["extends"], "there is no workflow %q to extend: use one of %s", s.Extends, joined(slices.Sorted(maps.Keys(known))))
	}
	w.Stages, w.Path = slices.Clone(w.Stages), s.file.Path
	if s.Extends != "" {
		w.Description = "As " + s.Extends + ", with changes."
	}
	overlay(&w, s.Workflow, s.lines)
	for _, name := range s.Remove {
		gone := w.named(name)
		if len(gone) == 0 {
			return w, s.errorAt(s.lines["remove"], "there is no stage %q to remove", name)
		}
		at := w.index(gone[0].Name)
		w.Stages = slices.Delete(w.Stages, at, at+len(gone))
	}
	lines := map[string]keyLines{}
	for _, given := range s.Stages {
		stages, err := s.place(&w, given)
		if err != nil {
			return w, err
		}
		for i := range stages {
			name := stages[i].Name
			overlay(&stages[i], given.Stage, given.lines)
			stages[i].Name, stages[i].Report, lines[name] = name, cmp.Or(stages[i].Report, SummaryShape), given.lines
			if stages[i].Kind == CommandStage && stages[i].Run != "" {
				stages[i].Action = cmp.Or(stages[i].Action, JobRun)
			}
		}
	}
	switch {
	case len(w.Stages) == 0:
		return w, s.errorAt(1, "a workflow needs a stage")
	case oneOf("", w.MaxTier, Tiers()) != nil:
		return w, s.errorAt(s.lines["max_tier"], "max_tier must be one of %s", joined(Tiers()))
	case !(w.Budget >= 0):
		return w, s.errorAt(s.lines["budget"], "budget must be an amount in US dollars, or 0 for none")
	}
	for i, stage := range w.Stages {
		if key, problem := w.fault(i); problem != "" {
			return w, s.errorAt(cmp.Or(lines[stage.Name][key], lines[stage.Name]["name"], s.lines["remove"]), "stage %q: %s", stage.Name, problem)
		}
	}
	return w, nil
}

// place returns the stages of w that a source changes. It first adds them,
// unless they come from the workflow that is extended.
func (s workflowSource) place(w *Workflow, given stageSource) ([]Stage, error) {
	inherited, at := w.named(given.Name), len(w.Stages)
	switch before := w.named(given.After); {
	case given.Name == "":
		return nil, s.errorAt(slices.Min(append(slices.Collect(maps.Values(given.lines)), 1+bytes.Count(s.file.Text, []byte("\n")))), "a stage needs a name")
	case s.Extends != "" && len(inherited) > 0 && given.After == "":
		return inherited, nil
	case len(before) > 0:
		at = w.index(before[0].Name) + len(before)
	case given.After != "":
		return nil, s.errorAt(given.lines["after"], "there is no stage %q to come after", given.After)
	case s.Extends != "":
		return nil, s.errorAt(given.lines["name"], "%s has no stage %q: say with `after` where it goes", s.Extends, given.Name)
	}
	added := builtinStages().named(given.Name)
	// A stage of another kind only shares the name.
	if len(added) == 0 || given.Kind != "" && given.Kind != added[0].Kind {
		added = []Stage{{Name: given.Name}}
	}
	w.Stages = slices.Insert(w.Stages, at, added...)
	return w.Stages[at : at+len(added)], nil
}
