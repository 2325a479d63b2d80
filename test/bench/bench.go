package main

import (
	"errors"
	"fmt"
	"os"
	"sync"
)

// bench is to a measurement what testing.T is to a test. It satisfies rig.T.
type bench struct {
	errs []error

	mu       sync.Mutex
	cleanups []func()
}

// fatal is the panic by which Fatalf leaves a try.
type fatal struct{}

// try runs work and then its clean-ups, and returns what they reported.
func (b *bench) try(work func()) (err error) {
	b.mu.Lock()
	outer, kept := b.errs, len(b.cleanups)
	b.errs = nil
	b.mu.Unlock()
	defer func() {
		cause := recover()
		b.mu.Lock()
		defer b.mu.Unlock()
		b.cleanUp(kept)
		if cause != nil && cause != (fatal{}) {
			panic(cause)
		}
		err, b.errs = errors.Join(b.errs...), outer
	}()
	work()
	return nil
}

func (b *bench) cleanUp(kept int) {
	for len(b.cleanups) > kept {
		last := len(b.cleanups) - 1
		cleanup := b.cleanups[last]
		b.cleanups = b.cleanups[:last]
		cleanup()
	}
}

// abort ends all that was started, and exits. It keeps the lock, so that the
// measurement that is under way can begin nothing new.
func (b *bench) abort() {
	b.mu.Lock()
	b.cleanUp(0)
	os.Exit(1)
}

func (b *bench) Helper() {}

func (b *bench) Errorf(format string, args ...any) {
	b.errs = append(b.errs, fmt.Errorf(format, args...))
}

func (b *bench) Fatalf(format string, args ...any) {
	b.Errorf(format, args...)
	panic(fatal{})
}

func (b *bench) Cleanup(cleanup func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cleanups = append(b.cleanups, cleanup)
}

func (b *bench) TempDir() string {
	dir, err := os.MkdirTemp("", "slipway-bench-")
	b.must(err)
	b.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

func (b *bench) must(err error) {
	if err != nil {
		b.Fatalf("%v", err)
	}
}
