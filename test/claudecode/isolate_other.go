//go:build !linux

package claudecode

// Isolate does nothing, since only Linux has network namespaces.
func Isolate() {}
