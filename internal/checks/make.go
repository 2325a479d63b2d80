package checks

import (
	"regexp"
	"strings"
)

// makefiles are in the order in which GNU make looks for them.
func makefiles() []string {
	return []string{"GNUmakefile", "makefile", "Makefile"}
}

type makeRule struct {
	needs  []string
	recipe string
}

// makeTarget returns the command for a test or check target, and the lines that
// it and its prerequisites run.
func (p project) makeTarget() (target Found, recipe string) {
	file := p.first(makefiles()...)
	if file == "" {
		return Found{}, ""
	}
	rules := parseMakefile(p.text(file))
	for _, name := range []string{"test", "check"} {
		if rules[name] != nil {
			return Found{"make " + name, file}, takeRecipes(rules, name)
		}
	}
	return Found{}, ""
}

func parseMakefile(text string) map[string]*makeRule {
	rules := map[string]*makeRule{}
	var current []string
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		if strings.HasPrefix(line, "\t") {
			for _, name := range current {
				rules[name].recipe += line
			}
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		line, inline, _ := strings.Cut(line, ";")
		targets, needs, isRule := strings.Cut(line, ":")
		if !isRule || strings.Contains(line, "=") {
			continue
		}
		current = strings.Fields(targets)
		for _, name := range current {
			if rules[name] == nil {
				rules[name] = &makeRule{}
			}
			rules[name].needs = append(rules[name].needs, strings.Fields(needs)...)
			rules[name].recipe += inline + "\n"
		}
	}
	return rules
}

// takeRecipes removes each rule that it reads, so that a cycle ends.
func takeRecipes(rules map[string]*makeRule, name string) string {
	rule := rules[name]
	if rule == nil {
		return ""
	}
	delete(rules, name)
	recipe := rule.recipe
	for _, need := range rule.needs {
		recipe += takeRecipes(rules, need)
	}
	return recipe
}

func (t toolchain) runBy(recipe string) bool {
	return recipe != "" && t.testRunner != "" && regexp.MustCompile(t.testRunner).MatchString(recipe)
}
