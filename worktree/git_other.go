//go:build !linux

package worktree

import "syscall"

// endWithParent has no means outside Linux: an orphaned git runs to its end.
func endWithParent(*syscall.SysProcAttr) {}
