// Package skills holds the instructions for each role, as SKILL.md files, and
// composes the prompts that agents get.
package skills

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed builtin
var builtin embed.FS

// instructions returns a role's SKILL.md without its front matter.
func instructions(role string) (string, error) {
	file, err := builtin.ReadFile("builtin/" + role + "/SKILL.md")
	if err != nil {
		return "", fmt.Errorf("there is no role %q", role)
	}
	_, text, _ := strings.Cut(string(file), "\n---\n")
	return strings.TrimSpace(text), nil
}
