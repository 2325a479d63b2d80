package checks

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func requirementsFiles() []string {
	return []string{
		"requirements.txt", "requirements-dev.txt", "requirements_dev.txt", "dev-requirements.txt",
		"requirements-test.txt", "requirements_test.txt", "test-requirements.txt",
	}
}

type pyproject struct {
	Project struct {
		Name   string
		Extras map[string][]any `toml:"optional-dependencies"`
	}
	Groups      map[string][]any            `toml:"dependency-groups"`
	BuildSystem struct{ Requires []string } `toml:"build-system"`
}

// pythonEnv is how a project's Python is installed and reached.
type pythonEnv struct {
	install Found
	// prefix runs a program in the environment, and python is its interpreter.
	prefix, python string
}

func (p project) python() toolchain {
	manifest := p.first(append([]string{"pyproject.toml", "setup.py", "Pipfile", "manage.py"}, requirementsFiles()...)...)
	tests := p.pythonTests(manifest != "")
	if manifest == "" && len(tests) == 0 {
		return toolchain{}
	}
	runner := p.pythonRunner(tests)
	env := p.pythonEnv(runner == "-m pytest")
	t := toolchain{makePrefix: env.prefix, testRunner: `(?i)\b(py\.?test|unittest|tox|nox)\b|manage\.py test`}
	if env.install.Command != "" {
		if env.install.File == "" {
			env.install.File = tests[0]
		}
		t.setup = []Found{env.install}
	}
	if runner != "" {
		// -B leaves no __pycache__ behind to be committed with the card.
		t.tests = []Found{{env.python + " -B " + runner, tests[0]}}
	}
	return t
}

func (p project) pythonEnv(pytest bool) pythonEnv {
	var meta pyproject
	_ = toml.Unmarshal([]byte(p.text("pyproject.toml")), &meta)
	extra, group := holdingPytest(meta.Project.Extras), holdingPytest(meta.Groups)
	runIn := func(prefix string, install Found) pythonEnv {
		return pythonEnv{install: install, prefix: prefix, python: prefix + "python"}
	}
	addPytest := func(tool, lock string) string {
		return when(pytest && !p.mentionsPytest(lock), " && "+tool+" run python -m pip install pytest")
	}
	switch {
	case p.hasLock("uv.lock"):
		flags := " --locked" + when(extra != "", " --extra "+extra) + when(group != "" && group != "dev", " --group "+group)
		with := when(pytest && !p.mentionsPytest("uv.lock"), " --with pytest")
		return runIn("uv run"+flags+with+" ", Found{"uv sync" + flags, "uv.lock"})
	case p.hasLock("poetry.lock"):
		install := "poetry install --no-interaction" + when(extra != "", " --extras "+extra)
		return runIn("poetry run ", Found{install + addPytest("poetry", "poetry.lock"), "poetry.lock"})
	case p.hasLock("Pipfile.lock"):
		return runIn("pipenv run ", Found{"pipenv sync --dev" + addPytest("pipenv", "Pipfile"), "Pipfile.lock"})
	case p.has("Pipfile"):
		return runIn("pipenv run ", Found{"pipenv install --dev --skip-lock" + addPytest("pipenv", "Pipfile"), "Pipfile"})
	}

	var packages, file string
	for _, name := range requirementsFiles() {
		if p.has(name) {
			packages, file = packages+" -r "+name, cmp.Or(file, name)
		}
	}
	if p.has("setup.py") || meta.BuildSystem.Requires != nil || meta.Project.Name != "" && file == "" {
		packages += " -e " + cmp.Or(when(extra != "", "'.["+extra+"]'"), ".")
		file = cmp.Or(file, p.first("pyproject.toml", "setup.py"))
	}
	if packages += when(pytest, " pytest"); packages == "" {
		return pythonEnv{python: "python3"}
	}
	// Before Python 3.13 a new environment does not hide itself from git.
	install := "python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/python -m pip install" + packages
	return pythonEnv{install: Found{install, file}, prefix: `PATH="$PWD/.venv/bin:$PATH" `, python: ".venv/bin/python"}
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// holdingPytest returns the extra or group that brings pytest, or "".
func holdingPytest(lists map[string][]any) string {
	for _, name := range append([]string{"test", "tests", "dev"}, slices.Sorted(maps.Keys(lists))...) {
		if isPlainWord(name) && strings.Contains(fmt.Sprint(lists[name]), "pytest") {
			return name
		}
	}
	return ""
}

// isPlainWord reports whether a name from the project can stand in a command
// without being taken for a flag or for shell syntax.
func isPlainWord(name string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./"
	return name != "" && name[0] != '-' && strings.Trim(name, plain) == ""
}

func (p project) mentionsPytest(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.has(name) && strings.Contains(p.text(name), "pytest") })
}

// pythonRunner returns the interpreter's arguments that run the tests, or "".
func (p project) pythonRunner(tests []string) string {
	switch {
	case len(tests) == 0:
		return ""
	case p.first("pytest.ini", "conftest.py") != "",
		p.mentionsPytest(append(requirementsFiles(), "pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "Pipfile")...):
		return "-m pytest"
	case p.has("manage.py"):
		return "manage.py test"
	}
	// unittest passes over what it cannot see, so use it only if it sees all.
	starts := map[string]bool{}
	for _, test := range tests {
		if text := p.text(test); !strings.HasPrefix(path.Base(test), "test") || !strings.Contains(text, "TestCase") || strings.Contains(text, "pytest") {
			return "-m pytest"
		}
		start := path.Dir(test)
		for start != "." && p.isPackage(start) {
			start = path.Dir(start)
		}
		starts[start] = true
	}
	start := slices.Collect(maps.Keys(starts))[0]
	if len(starts) > 1 || !isPlainWord(start) {
		return "-m pytest"
	}
	return "-m unittest discover" + when(start != ".", " -s "+start)
}

func (p project) isPackage(dir string) bool {
	_, err := os.Stat(filepath.Join(p.dir, dir, "__init__.py"))
	return err == nil
}

// pythonTests returns test files, nearest the root first. Unless everywhere is
// set, it looks only in the root and its test folder.
func (p project) pythonTests(everywhere bool) (tests []string) {
	const maxFolders, maxTests = 500, 50
	folders := []string{"."}
	for i := 0; i < min(len(folders), maxFolders) && len(tests) < maxTests; i++ {
		entries, _ := os.ReadDir(filepath.Join(p.dir, folders[i]))
		for _, entry := range entries {
			name, file := entry.Name(), path.Join(folders[i], entry.Name())
			foreign := name[0] == '.' || slices.Contains([]string{"node_modules", "venv", "env", "site-packages", "vendor", "build", "dist", "target", "testdata", "__pycache__"}, name)
			switch {
			case foreign:
			case entry.IsDir():
				if everywhere || name == "test" || name == "tests" {
					folders = append(folders, file)
				}
			case strings.HasPrefix(name, "test_") && strings.HasSuffix(name, ".py"), strings.HasSuffix(name, "_test.py"), name == "tests.py":
				if strings.Contains(p.text(file), "def test") {
					tests = append(tests, file)
				}
			}
		}
	}
	return tests
}
