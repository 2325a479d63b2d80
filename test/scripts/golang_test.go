package scripts

import (
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// golang gives the script's checks the Go that runs the tests. It shares the build
// cache, or each script would compile the standard library.
func golang(ts *testscript.TestScript, _ []string) {
	out, err := exec.Command("go", "env", "GOROOT", "GOCACHE").Output()
	ts.Check(err)
	root, cache, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	ts.Setenv("PATH", ts.Getenv("PATH")+":"+filepath.Join(root, "bin"))
	ts.Setenv("GOCACHE", cache)
	ts.Setenv("GOPROXY", "off")
	ts.Setenv("GOFLAGS", "-vet=off")
}
