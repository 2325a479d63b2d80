package claudecode

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// Isolate is for the start of TestMain. For root it runs the test binary again
// in a network namespace with only loopback, and exits with its status. It
// returns in that second run, and for other users, who may not make one.
func Isolate() {
	if os.Geteuid() != 0 {
		return
	}
	if err := isolate(); err != nil {
		fmt.Fprintf(os.Stderr, "cannot cut the tests off from the network: %v\nGive root CAP_SYS_ADMIN, or run them as another user.\n", err)
		os.Exit(1)
	}
}

func isolate() error {
	links, err := net.Interfaces()
	if err != nil {
		return err
	}
	isUp := func(link net.Interface) bool { return link.Flags&net.FlagUp != 0 }
	leadsOut := func(link net.Interface) bool { return isUp(link) && link.Flags&net.FlagLoopback == 0 }
	switch {
	case slices.ContainsFunc(links, leadsOut):
		return rerunInNamespace()
	case !slices.ContainsFunc(links, isUp):
		return raiseLoopback()
	}
	return nil
}

func rerunInNamespace() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// Pdeathsig follows the thread that started the child.
	runtime.LockOSThread()
	cmd := exec.Command(self, os.Args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	err = cmd.Run()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
		return err
	}
	os.Exit(cmd.ProcessState.ExitCode())
	return nil
}

func raiseLoopback() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request)
}
