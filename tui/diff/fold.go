package diff

import (
	"path"
	"strings"

	"slipway/internal/patch"
)

// A file is folded if it changes more lines than this, or has a longer one.
const hugeFile, hugeLine = 3000, 5000

// Viewed reports whether a file is marked as viewed, and has not changed since.
func (s *Sheet) Viewed(f *patch.File) bool {
	version := s.Critique.Viewed[f.Path]
	return version != "" && version == f.Version()
}

// Folded returns why a file's lines are not shown, or "".
func (s *Sheet) Folded(f *patch.File) string {
	opened, chosen := s.Opened[f.Path]
	generated, declared := s.generated.Declared[f.Path]
	switch {
	case opened || len(f.Lines) == 0:
		return ""
	case s.Viewed(f):
		return "viewed"
	case generated:
		return "generated, by .gitattributes"
	case !declared && isLockFile(f.Path):
		return "a lock file"
	case !declared && (f.Stamped || s.generated.Stamped[f.Path]):
		return "generated, by its header"
	case f.Longest > hugeLine:
		return "very long lines"
	case f.Added+f.Removed > hugeFile && len(s.Files) > 1:
		return "a large change"
	case chosen:
		return "by you"
	}
	return ""
}

// Open shows or folds a file's lines.
func (s *Sheet) Open(f *patch.File, open bool) {
	if s.Opened == nil {
		s.Opened = map[string]bool{}
	}
	s.Opened[f.Path] = open
	s.Touch()
}

func isLockFile(file string) bool {
	switch name := path.Base(file); name {
	case "go.sum", "go.work.sum", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "packages.lock.json", "Package.resolved", ".terraform.lock.hcl":
		return true
	default:
		return strings.HasSuffix(name, ".lock") || strings.HasSuffix(name, ".lockfile")
	}
}

// facts are what there is to say of a file besides its lines.
func facts(f *patch.File) (said []string) {
	const link, submodule, executable = "120000", "160000", "100755"
	kinds := map[string]string{link: "link", submodule: "submodule", executable: "executable"}
	switch {
	case f.Created:
		said = append(said, strings.TrimSpace("new "+kinds[f.NewMode]))
	case f.Deleted:
		said = append(said, "deleted")
	case f.OldMode != f.NewMode:
		said = append(said, "mode "+f.OldMode+" → "+f.NewMode)
	case f.NewMode == link || f.NewMode == submodule:
		said = append(said, kinds[f.NewMode])
	}
	if f.From != f.Path {
		said = append(said, "renamed")
	}
	switch {
	case f.Binary:
		said = append(said, "binary")
	case f.CRLF():
		said = append(said, "CRLF")
	case len(f.Lines) == 0 && (f.Created || f.Deleted):
		said = append(said, "empty")
	}
	return said
}
