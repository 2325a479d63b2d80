// Package skills finds the user's skills, holds the instructions for each role
// as SKILL.md files, and composes the prompts that agents get.
package skills

import (
	"embed"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

//go:embed builtin
var builtin embed.FS

// Role returns a role's instructions: those in DIR/NAME/SKILL.md for the first
// of the folders that has one, or else the built-in ones.
func Role(name string, overrideDirs ...string) (string, error) {
	missing := fmt.Errorf("there is no role %q", name)
	if !filepath.IsLocal(name) || strings.Contains(name, "/") {
		return "", missing
	}
	for _, dir := range overrideDirs {
		if dir == "" {
			continue
		}
		path := filepath.Join(dir, name, skillFile)
		file, err := readDocument(path)
		switch {
		case errors.Is(err, errAbsent):
			continue
		case err == nil && file.body == "":
			err = fmt.Errorf("%s has no instructions: write some, or remove the file", path)
		}
		return file.body, err
	}
	file, err := builtinRole(name)
	if err != nil {
		return "", missing
	}
	return file.body, nil
}
