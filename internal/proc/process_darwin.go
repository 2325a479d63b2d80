package proc

import (
	"bytes"
	"encoding/binary"
	"syscall"

	"golang.org/x/sys/unix"
)

// Attr gives a child a session of its own.
func Attr() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true}
}

// ID.Started is the time of day that the kernel noted at the fork, in
// microseconds. A later change of the clock does not move it.
func (id ID) startedSince(other ID) bool {
	return id.Started >= other.Started
}

// stateZombie is SZOMB of <sys/proc.h>.
const stateZombie = 5

func readStatus(pid int) (status, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return status{}, err
	}
	// This fails for a zombie, which has no session any more.
	session, _ := unix.Getsid(pid)
	return status{
		ID:      ID{PID: pid, Started: info.Proc.P_starttime.Nano() / 1000},
		parent:  int(info.Eproc.Ppid),
		session: session,
		zombie:  info.Proc.P_stat == stateZombie,
	}, nil
}

func readMark(pid int) string {
	// The answer holds the number of arguments, the program's path, padding,
	// the arguments and the environment.
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return ""
	}
	_, rest, _ := bytes.Cut(data[4:], []byte{0})
	rest = bytes.TrimLeft(rest, "\x00")
	for range binary.NativeEndian.Uint32(data) {
		_, rest, _ = bytes.Cut(rest, []byte{0})
	}
	return markIn(rest)
}

func listPIDs() ([]int, error) {
	infos, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	var pids []int
	for i := range infos {
		if pid := int(infos[i].Proc.P_pid); pid > 0 {
			pids = append(pids, pid)
		}
	}
	return pids, err
}

func peer(fd int) (pid, uid int, err error) {
	cred, err := unix.GetsockoptXucred(fd, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return 0, 0, err
	}
	pid, err = unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	return pid, int(cred.Uid), err
}
