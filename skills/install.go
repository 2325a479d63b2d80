package skills

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

//go:embed bundled/slipway/SKILL.md
var bundled string

const stampOpener = "\n<!-- Written by `slipway skill install`, which leaves this file alone once you change it. "

// stamped adds a checksum, by which any version knows a file that is as some
// version wrote it.
func stamped(text string) string {
	return fmt.Sprintf("%s%s%x -->\n", text, stampOpener, sha256.Sum256([]byte(text)))
}

// Install writes the skill that teaches an agent to drive the board, as
// dir/slipway/SKILL.md. It replaces only a file that it wrote and nobody changed.
func Install(dir string) (path string, err error) {
	path = filepath.Join(dir, "slipway", skillFile)
	old, err := readFile(path)
	target := path
	switch {
	case errors.Is(err, errAbsent):
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	case err == nil:
		// Git may have changed the line ends of a committed copy.
		text := strings.ReplaceAll(string(old), "\r\n", "\n")
		if content, _, _ := strings.Cut(text, stampOpener); stamped(content) != text {
			return "", fmt.Errorf("%s was changed or is not Slipway's, so it was left alone: remove it to install the skill", path)
		} else if content == bundled {
			return path, nil
		}
		target, err = filepath.EvalSymlinks(path)
	}
	if err == nil {
		err = renameio.WriteFile(target, []byte(stamped(bundled)), 0o644)
	}
	if err != nil {
		return "", fmt.Errorf("install the skill: %w", err)
	}
	return path, nil
}
