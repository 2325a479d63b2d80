package worktree

import "syscall"

// endWithParent keeps a killed daemon's git from working beside the next daemon's.
func endWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGTERM }
