package config

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"slipway/board"
)

// These folders lie beside a settings file.
const workflowsFolder, rolesFolder = "workflows", "roles"

const maxWorkflowFiles = 100

// folders returns the repository's folder of that name, then the user's. Either may be "".
func (from Sources) folders(name string) []string {
	both := make([]string, 2)
	if from.Root != "" {
		both[0] = filepath.Join(from.Root, filepath.Dir(RepositoryFile), name)
	}
	if from.UserFile != "" {
		both[1] = filepath.Join(filepath.Dir(from.UserFile), name)
	}
	return both
}

// loadWorkflows returns every workflow, and a grant for each of the repository's.
func loadWorkflows(from Sources) (map[string]board.Workflow, []Grant, error) {
	folders := from.folders(workflowsFolder)
	repository, err := readWorkflows(folders[0])
	if err != nil {
		return nil, nil, err
	}
	user, err := readWorkflows(folders[1])
	if err != nil {
		return nil, nil, err
	}
	files := slices.Concat(user, repository)
	all, err := board.Workflows(files...)
	if err != nil {
		return nil, nil, errors.New(visible(withoutGoTypes(err.Error())))
	}
	if err := checkRoles(from, files, all); err != nil {
		return nil, nil, err
	}
	var grants []Grant
	for _, file := range repository {
		grants = append(grants, Grant{
			Key: workflowsFolder + "." + file.Name, Value: describe(all[file.Name]),
			Origin:  filepath.Join(filepath.Dir(RepositoryFile), workflowsFolder, filepath.Base(file.Path)),
			content: fmt.Sprintf("%x", sha256.Sum256(file.Text)),
		})
	}
	return all, grants, nil
}

// withoutGoTypes rewords the decoder's message about a value of the wrong type.
func withoutGoTypes(message string) string {
	found := regexp.MustCompile(`cannot (?:decode|store) .* of type \*?(\S+)$`).FindStringSubmatch(message)
	if found == nil {
		return message
	}
	wanted := map[string]string{"int": "a whole number, without quotes", "float64": "a number, without quotes", "bool": "true or false, without quotes"}[found[1]]
	if strings.HasPrefix(found[1], "[]") {
		wanted = "a list, in [brackets]"
	}
	return strings.TrimSuffix(message, found[0]) + "the value must be " + cmp.Or(wanted, "text in quotes")
}

// workflowPaths passes over hidden files, such as an editor's locks.
func workflowPaths(folder string) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	for _, entry := range entries {
		if name := entry.Name(); strings.EqualFold(filepath.Ext(name), ".toml") && !strings.HasPrefix(name, ".") {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	if len(paths) > maxWorkflowFiles {
		return nil, fmt.Errorf("%s has more than the limit of %d workflows", folder, maxWorkflowFiles)
	}
	return paths, err
}

func readWorkflows(folder string) (files []board.WorkflowFile, err error) {
	paths, err := workflowPaths(folder)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		if !isName(name) {
			return nil, fmt.Errorf("%s: a workflow is named after its file, in letters, digits, _ and -", visible(path))
		}
		text, _, err := readTOML(path)
		if err != nil {
			return nil, err
		}
		files = append(files, board.WorkflowFile{Name: name, Path: path, Text: text})
	}
	return files, nil
}

// checkRoles reports a role that cannot be used at the line that names it. A file
// that only inherits it is blamed last.
func checkRoles(from Sources, files []board.WorkflowFile, all map[string]board.Workflow) (inherited error) {
	for _, file := range files {
		var roles []string
		for _, s := range all[file.Name].Stages {
			roles = append(roles, s.Role)
			for _, item := range s.Items {
				roles = append(roles, item.Role)
			}
		}
		for _, role := range union(roles, nil) {
			if role == "" {
				continue
			}
			err := from.checkRole(role)
			if err == nil {
				continue
			}
			err = fmt.Errorf("%w; a role of your own goes in %s", err, filepath.Join(filepath.Dir(filepath.Dir(file.Path)), rolesFolder, role, "SKILL.md"))
			if at := regexp.MustCompile(`(?m)^[^#\n]*\b(?i:role)["']?\s*=\s*["']+` + role + `["']`).FindIndex(file.Text); at != nil {
				return fmt.Errorf("%s:%d: %w", file.Path, 1+strings.Count(string(file.Text[:at[0]]), "\n"), err)
			}
			inherited = cmp.Or(inherited, fmt.Errorf("%s:1: %w", file.Path, err))
		}
	}
	return inherited
}

// describe says what a person needs to know to trust a workflow.
func describe(w board.Workflow) string {
	var stages, runs, gates []string
	for _, s := range w.Stages {
		stages = append(stages, s.Name)
		switch {
		case s.Run != "":
			runs = append(runs, s.Name+" runs "+format(s.Run))
		case s.Action == board.JobRun:
			runs = append(runs, s.Name+" runs "+commandsKey+"."+s.Name)
		case s.Kind == board.GateStage && len(s.When)+len(s.Unless) > 0:
			gates = append(gates, s.Name+" (not always)")
		case s.Kind == board.GateStage:
			gates = append(gates, s.Name)
		}
	}
	parts := append([]string{"stages: " + strings.Join(stages, ", ")}, runs...)
	parts = append(parts, "gates: "+cmp.Or(strings.Join(gates, ", "), "none"))
	if MergesByItself(w) {
		parts = append(parts, "it can merge without you")
	}
	return strings.Join(parts, "; ")
}

// MergesByItself reports whether a card of the workflow can land with no last review.
func MergesByItself(w board.Workflow) bool {
	return slices.ContainsFunc(w.Stages, func(s board.Stage) bool { return s.Action == board.JobLand }) &&
		!slices.ContainsFunc(w.Stages, func(s board.Stage) bool {
			return s.Reason == board.ReasonReady && len(s.When)+len(s.Unless) == 0
		})
}
