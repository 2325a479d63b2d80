package ledger

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"slipway/board"
)

func TestAFileThatIsOpenForWritingIsNotReplaced(t *testing.T) {
	p := newProject(t, t.TempDir(), "")
	f, err := os.OpenFile(filepath.Join(p.dir, Path), os.O_WRONLY|os.O_APPEND, 0)
	p.must(err)
	p.does(board.Add{Title: "A", Column: board.Ideas})
	p.warns("another program")
	_, err = f.WriteString("A late note\n")
	p.must(errors.Join(err, f.Close()))
	p.sync()
	p.holds(Path, "A late note")
	p.holds(Path, "**a**")
}
