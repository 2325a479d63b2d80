package checks

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const stopsEarly = "it stops at the first failure"

// shape is what a check's text says about the meaning of its exit status.
type shape struct {
	// line is the text to run, in which `go test` prints JSON.
	line string
	// compound says that other parts come before the last, whose start line marks with lastPart.
	compound bool
	// runner says that the last part is known to run tests and nothing else.
	runner bool
	opaque string
}

func shapeOf(line string) shape {
	s := shape{line: line}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) == 0 {
		s.opaque = "it is not a plain command"
		return s
	}
	var parts []*syntax.Stmt
	for _, stmt := range file.Stmts {
		parts = append(parts, chain(stmt)...)
	}
	last := parts[len(parts)-1]
	words := wordsOf(last)
	s.runner = isRunner(literals(words))
	switch {
	case len(words) == 0:
		s.opaque = "its last part is not a plain command"
	case slices.ContainsFunc(literals(words), isFailFast):
		s.opaque = stopsEarly
	}
	// From the end, so that the offsets hold.
	for _, part := range slices.Backward(parts) {
		if at := placeForJSON(part); at > 0 {
			s.line = s.line[:at] + " -json" + s.line[at:]
		}
		if at := part.Pos().Offset(); part == last && len(parts) > 1 && s.opaque == "" {
			s.line, s.compound = s.line[:at]+`printf '\n%s\n' '`+lastPart+`' && `+s.line[at:], true
		}
	}
	return s
}

// chain returns the parts of a && b && c.
func chain(stmt *syntax.Stmt) []*syntax.Stmt {
	if and, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && and.Op == syntax.AndStmt && !stmt.Background && !stmt.Negated {
		return append(chain(and.X), chain(and.Y)...)
	}
	return []*syntax.Stmt{stmt}
}

// wordsOf returns the words of a simple command whose exit status is the statement's.
func wordsOf(stmt *syntax.Stmt) []*syntax.Word {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || stmt.Negated || stmt.Background {
		return nil
	}
	words := call.Args
	for len(words) > 1 && (slices.Contains([]string{"env", "exec"}, words[0].Lit()) || strings.Contains(words[0].Lit(), "=")) {
		words = words[1:]
	}
	return words
}

// literals has "" for a word with quotes or expansions.
func literals(words []*syntax.Word) (texts []string) {
	for _, word := range words {
		texts = append(texts, word.Lit())
	}
	return texts
}

func isGoTest(words []string) bool {
	return len(words) > 1 && path.Base(words[0]) == "go" && words[1] == "test"
}

func isRunner(words []string) bool {
	launchers := []string{"python", "python3", "-m", "uv", "poetry", "pipenv", "run", "npx", "pnpm", "yarn", "bunx", "bundle", "exec", "cargo"}
	runners := []string{"pytest", "vitest", "rspec", "phpunit", "ctest", "gotestsum"}
	at := slices.IndexFunc(words, func(word string) bool { return !slices.Contains(launchers, path.Base(word)) })
	return isGoTest(words) || at >= 0 && slices.Contains(runners, path.Base(words[at]))
}

func isFailFast(word string) bool {
	flags := []string{"x", "failfast", "fail-fast", "exitfirst", "maxfail", "max-fails", "bail", "stop-on-failure"}
	return strings.HasPrefix(word, "-") && slices.Contains(flags, flagName(word))
}

func flagName(word string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
	return name
}

// placeForJSON returns the offset at which -json goes in a `go test` whose output
// only Slipway reads, or 0.
func placeForJSON(stmt *syntax.Stmt) uint {
	words := wordsOf(stmt)
	texts := literals(words)
	redirected := slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool { return r.Op != syntax.DplOut })
	runsNoTests := slices.ContainsFunc(texts, func(word string) bool {
		return strings.HasPrefix(word, "-") && slices.Contains([]string{"c", "list", "bench", "fuzz"}, flagName(word))
	})
	if !isGoTest(texts) || redirected || runsNoTests {
		return 0
	}
	// -C must stay the first flag.
	after := 1
	if len(words) > 2 {
		if first, ok := words[2].Parts[0].(*syntax.Lit); ok && strings.HasPrefix(first.Value, "-C=") {
			after = 2
		} else if texts[2] == "-C" {
			after = min(3, len(words)-1)
		}
	}
	return words[after].End().Offset()
}
