package checks

import (
	"encoding/json"
	"slices"
	"strings"
)

type packageJSON struct {
	PackageManager string
	// Values are left raw: people keep comments here, as arrays.
	Scripts map[string]json.RawMessage

	Dependencies, DevDependencies, OptionalDependencies map[string]json.RawMessage
	Workspaces                                          json.RawMessage
}

func (pkg packageJSON) script(name string) (script string) {
	_ = json.Unmarshal(pkg.Scripts[name], &script)
	return strings.TrimSpace(script)
}

func (p project) node() toolchain {
	if !p.has("package.json") {
		return toolchain{}
	}
	var pkg packageJSON
	// If the file is broken, the install is what tells the user why.
	broken := json.Unmarshal([]byte(p.text("package.json")), &pkg) != nil
	t := toolchain{testRunner: `(?i)\b(npm|pnpm|yarn|bun)[)}]? (run )?test(\s|$)|\b(jest|vitest|mocha)\b|\bnode --test\b`}
	tool, install := p.nodeInstall(pkg.PackageManager)
	if broken || install.File != "package.json" || pkg.Workspaces != nil ||
		len(pkg.Dependencies)+len(pkg.DevDependencies)+len(pkg.OptionalDependencies) > 0 {
		t.setup = []Found{install}
	}

	test := pkg.script("test")
	if test != "" && !strings.Contains(test, "no test specified") {
		command := tool + " test"
		if tool == "bun" {
			// `bun test` is bun's own runner, not the script.
			command = "bun run test"
		}
		if strings.Contains(test, "react-scripts test") {
			// It would watch for changes for ever.
			command = "CI=true " + command
		}
		t.tests = []Found{{command, "package.json"}}
		t.callsMake = strings.Contains(" "+test, " make test") || strings.Contains(" "+test, " make check")
	}
	runByTest := strings.Fields(pkg.script("pretest") + " " + test + " " + pkg.script("posttest"))
	for _, name := range []string{"typecheck", "type-check", "lint"} {
		script := pkg.script(name)
		unfit := strings.Contains(script, "--fix") || strings.Contains(script, "--write") || strings.Contains(script, "--watch")
		if script != "" && !unfit && !slices.Contains(runByTest, name) {
			t.lints = append(t.lints, Found{tool + " run " + name, "package.json"})
		}
	}
	return t
}

// nodeInstall goes by the lock file. Among several, packageManager decides.
func (p project) nodeInstall(packageManager string) (tool string, install Found) {
	yarn := "yarn install --frozen-lockfile"
	if p.has(".yarnrc.yml") || strings.HasPrefix(packageManager, "yarn@") && !strings.HasPrefix(packageManager, "yarn@1.") {
		yarn = "yarn install --immutable"
	}
	tool, install = "npm", Found{"npm install --no-package-lock", "package.json"}
	for _, candidate := range []Found{
		{"pnpm install --frozen-lockfile", "pnpm-lock.yaml"},
		{yarn, "yarn.lock"},
		{"bun install --frozen-lockfile", "bun.lock"},
		{"bun install --frozen-lockfile", "bun.lockb"},
		{"npm ci", "npm-shrinkwrap.json"},
		{"npm ci", "package-lock.json"},
	} {
		name, _, _ := strings.Cut(candidate.Command, " ")
		named := name != tool && strings.HasPrefix(packageManager, name+"@")
		if p.hasLock(candidate.File) && (install.File == "package.json" || named) {
			tool, install = name, candidate
		}
	}
	return tool, install
}
