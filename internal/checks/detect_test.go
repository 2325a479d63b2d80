package checks

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

type files map[string]string

func (f files) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func commandsOf(found []Found) (commands []string) {
	for _, f := range found {
		commands = append(commands, f.Command)
	}
	return commands
}

func TestDetect(t *testing.T) {
	const (
		app      = `{"scripts": {"test": "jest"}, "devDependencies": {"jest": "1"}}`
		unitTest = "import unittest\nclass T(unittest.TestCase):\n  def test_a(self): pass\n"
		bareTest = "def test_a(): pass\n"
		venv     = "python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/python -m pip install "
	)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(app)
	type list = []string
	for name, c := range map[string]struct {
		files         files
		setup, checks list
	}{
		"nothing":        {files{"README.md": ""}, nil, nil},
		"go":             {files{"go.mod": ""}, nil, list{"go test ./..."}},
		"go workspace":   {files{"go.work": ""}, nil, list{"go test $(go list -m -f '{{.Path}}/...')"}},
		"rust":           {files{"Cargo.toml": ""}, nil, list{"cargo test"}},
		"rust workspace": {files{"Cargo.toml": "[workspace]", "Cargo.lock": ""}, nil, list{"cargo test --workspace --locked"}},

		"npm":             {files{"package.json": app, "package-lock.json": ""}, list{"npm ci"}, list{"npm test"}},
		"no lock":         {files{"package.json": "\uFEFF" + app}, list{"npm install --no-package-lock"}, list{"npm test"}},
		"ignored lock":    {files{"package.json": app, "package-lock.json": "", ".gitignore": "/package-lock.json\r\n"}, list{"npm install --no-package-lock"}, list{"npm test"}},
		"pnpm in UTF-16":  {files{"package.json": utf16, "pnpm-lock.yaml": ""}, list{"pnpm install --frozen-lockfile"}, list{"pnpm test"}},
		"yarn 1":          {files{"package.json": app, "yarn.lock": ""}, list{"yarn install --frozen-lockfile"}, list{"yarn test"}},
		"yarn 4":          {files{"package.json": app, "yarn.lock": "", ".yarnrc.yml": ""}, list{"yarn install --immutable"}, list{"yarn test"}},
		"bun":             {files{"package.json": app, "bun.lock": ""}, list{"bun install --frozen-lockfile"}, list{"bun run test"}},
		"two locks":       {files{"package.json": `{"packageManager": "npm@10"}`, "yarn.lock": "", "package-lock.json": ""}, list{"npm ci"}, nil},
		"placeholder":     {files{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, nil, nil},
		"broken manifest": {files{"package.json": `{"scripts": {`}, list{"npm install --no-package-lock"}, nil},
		"lints":           {files{"package.json": `{"scripts": {"//": [], "lint": "eslint", "typecheck": "tsc", "test": "npm run lint && jest"}}`}, nil, list{"npm run typecheck", "npm test"}},
		"lint that edits": {files{"package.json": `{"scripts": {"lint": "eslint --fix"}}`}, nil, nil},

		"uv": {
			files{"pyproject.toml": "[project.optional-dependencies]\ntest = ['pytest']", "uv.lock": "pytest", "tests/test_a.py": bareTest},
			list{"uv sync --locked --extra test"}, list{"uv run --locked --extra test python -B -m pytest"},
		},
		"uv without tests": {files{"pyproject.toml": "[tool.pytest]", "uv.lock": "", ".venv/test_a.py": bareTest}, list{"uv sync --locked"}, nil},
		"extra with shell syntax": {
			files{"pyproject.toml": "[project.optional-dependencies]\n'a;b' = ['pytest']", "uv.lock": ""}, list{"uv sync --locked"}, nil,
		},
		"poetry": {
			files{"pyproject.toml": "", "poetry.lock": "pytest", "pkg/a_test.py": bareTest},
			list{"poetry install --no-interaction"}, list{"poetry run python -B -m pytest"},
		},
		"pipenv": {
			files{"Pipfile": "", "Pipfile.lock": "", "test_a.py": unitTest},
			list{"pipenv sync --dev"}, list{"pipenv run python -B -m unittest discover"},
		},
		"requirements": {
			files{"requirements.txt": "", "requirements-dev.txt": "", "tests/test_a.py": bareTest},
			list{venv + "-r requirements.txt -r requirements-dev.txt pytest"}, list{".venv/bin/python -B -m pytest"},
		},
		"package":               {files{"pyproject.toml": "[project]\nname = 'a'"}, list{venv + "-e ."}, nil},
		"django":                {files{"manage.py": "", "shop/tests.py": unitTest}, nil, list{"python3 -B manage.py test"}},
		"unittest in a folder":  {files{"tests/test_a.py": unitTest}, nil, list{"python3 -B -m unittest discover -s tests"}},
		"unittest in a package": {files{"tests/__init__.py": "", "tests/test_a.py": unitTest}, nil, list{"python3 -B -m unittest discover"}},
		"unittest sees not all": {files{"test_a.py": unitTest, "tests/test_b.py": unitTest}, list{venv + "pytest"}, list{".venv/bin/python -B -m pytest"}},

		"make check":     {files{"Makefile": "all check: a\r\n\t./run\r\n"}, nil, list{"make check"}},
		"make no target": {files{"Makefile": ".PHONY: test\ntest := 1\n# check:\nall:\n\techo test: x\n"}, nil, nil},
		"make runs go":   {files{"go.mod": "", "Makefile": "test: \\\n unit\nunit: test\n\t$(GO) test -race ./...\n"}, nil, list{"make test"}},
		"make runs more": {files{"go.mod": "", "Makefile": "test:\n\t./e2e.sh\nunit:\n\tgo test\n"}, nil, list{"go test ./...", "make test"}},
		"npm runs make":  {files{"package.json": `{"scripts": {"test": "make test"}}`, "Makefile": "test:\n\tmocha\n"}, nil, list{"npm test"}},
		"make runs pytest": {
			files{"requirements.txt": "", "test_a.py": bareTest, "Makefile": "test:\n\tpytest\n"},
			list{venv + "-r requirements.txt pytest"}, list{`PATH="$PWD/.venv/bin:$PATH" make test`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			setup, checks := Detect(c.files.write(t))
			if !slices.Equal(commandsOf(setup), c.setup) || !slices.Equal(commandsOf(checks), c.checks) {
				t.Errorf("set-up %q, want %q\nchecks %q, want %q", setup, c.setup, checks, c.checks)
			}
			for _, found := range append(setup, checks...) {
				if _, ok := c.files[found.File]; !ok {
					t.Errorf("%q is said to come from %q", found.Command, found.File)
				}
			}
		})
	}
}

func TestAFIFOIsNotRead(t *testing.T) {
	dir := t.TempDir()
	if err := syscall.Mkfifo(dir+"/package.json", 0o600); err != nil {
		t.Fatal(err)
	}
	if _, checks := Detect(dir); checks != nil || SetupKey(dir, nil) != SetupKey(t.TempDir(), nil) {
		t.Errorf("the FIFO counted; checks %q", checks)
	}
}

func TestSetupKey(t *testing.T) {
	key := func(f files, commands ...string) string { return SetupKey(f.write(t), commands) }
	base := key(files{"yarn.lock": "1", "a.js": "1"}, "a", "b")
	if key(files{"yarn.lock": "1", "a.js": "2"}, "a", "b") != base {
		t.Error("a source file or the folder changes the key")
	}
	for change, other := range map[string]string{
		"lock's content": key(files{"yarn.lock": "2"}, "a", "b"),
		"lock's name":    key(files{"bun.lock": "1"}, "a", "b"),
		"commands":       key(files{"yarn.lock": "1"}, "a b"),
	} {
		if other == base {
			t.Errorf("the key ignores the %s", change)
		}
	}
}
