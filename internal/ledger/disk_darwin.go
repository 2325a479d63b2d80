package ledger

import (
	"os"

	"golang.org/x/sys/unix"
)

func swap(a, b string) error { return unix.RenamexNp(a, b, unix.RENAME_SWAP) }

func renameNew(from, to string) error { return unix.RenamexNp(from, to, unix.RENAME_EXCL) }

// hasWriter is always false, as macOS has no cheap way to tell.
func hasWriter(*os.File) bool { return false }
