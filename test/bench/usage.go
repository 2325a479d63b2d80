package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// cpuTime is the user and system time of a process, with that of the children
// that it has waited for.
func cpuTime(b *bench, pid int) time.Duration {
	// This is clock_getcpuclockid(3). It counts nanoseconds, where /proc counts ticks.
	var own unix.Timespec
	b.must(unix.ClockGettime(int32(^pid<<3|2), &own))

	const tick, cutime = 10 * time.Millisecond, 13
	stat := readProc(b, pid, "stat")
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	var user, system time.Duration
	_, err := fmt.Sscan(fields[cutime]+" "+fields[cutime+1], &user, &system)
	b.must(err)
	return time.Duration(own.Nano()) + (user+system)*tick
}

// pss is a process's proportional set size, in millions of bytes.
func pss(b *bench, pid int) float64 {
	_, rest, _ := strings.Cut(readProc(b, pid, "smaps_rollup"), "\nPss:")
	var kib float64
	_, err := fmt.Sscan(rest, &kib)
	b.must(err)
	return kib * 1024 / 1e6
}

func readProc(b *bench, pid int, name string) string {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	b.must(err)
	return string(text)
}
