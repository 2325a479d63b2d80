package config

import (
	"fmt"
	"strings"
)

const starterHead = `## Slipway's settings for this repository. Commit this file to share them.
## A setting behind a single # shows its built-in default; remove the # to set it.
## "slipway config" shows the values in force and where each comes from.
## checks, setup, allow and agents take effect for each user after "slipway trust".
`

const starterAgent = `
## Any program can be an agent. Keep tables such as this one last.
# [agents.mine]
# command = ["my-agent", "--task", "{prompt}"]
`

// Starter returns a first settings file for a repository. What was detected is
// set, and the rest is commented out. None of the user's own values is in it.
func Starter(loaded Loaded) string {
	var file strings.Builder
	file.WriteString(starterHead)
	for _, k := range newSettings().keys() {
		if k.userOnly {
			continue
		}
		help, line := k.help, "# "+k.name+" = "+format(k.builtIn)
		if len(k.choices) > 0 {
			help += " (" + strings.Join(k.choices, ", ") + ")"
		}
		for _, l := range loaded.detected {
			if value, ok := l.values[k.name]; ok {
				help, line = help+" ("+l.origin+")", k.name+" = "+format(value)
			}
		}
		fmt.Fprintf(&file, "\n## %s.\n%s\n", help, line)
	}
	return file.String() + starterAgent
}
