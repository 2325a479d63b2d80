package skills

import (
	"errors"
	"os"
	"slices"

	"slipway/internal/plain"
)

// Roles returns the roles that a child card can be given: the built-in ones that
// build, and those in the folders that replace no built-in one.
func Roles(dirs ...string) (roles []Option) {
	for _, name := range []string{"architect", "debugger", "documenter", "migrator", "refactorer", "tester"} {
		file, _ := builtinRole(name) // the tests read them all
		roles = append(roles, Option{name, file.Description})
	}
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // most projects have none
		for _, entry := range entries {
			name := entry.Name()
			file, err := readDocument(under(dir, name+"/"+skillFile))
			if _, notBuiltin := builtinRole(name); err == nil && notBuiltin != nil && !slices.ContainsFunc(roles, func(o Option) bool { return o.Name == name }) {
				roles = append(roles, Option{plain.Line(name), plain.Line(file.Description)})
			}
		}
	}
	return roles
}

func builtinRole(name string) (document, error) {
	text, err := builtin.ReadFile("builtin/" + name + "/" + skillFile)
	if err != nil {
		return document{}, err
	}
	return parseDocument(name, string(text))
}

// ReadNotes returns the text of a Markdown file that is meant for a prompt, or
// "" if there is no such file.
func ReadNotes(path string) (string, error) {
	file, err := readDocument(path)
	if errors.Is(err, errAbsent) {
		return "", nil
	}
	return file.body, err
}
