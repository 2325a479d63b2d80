//go:build realagent

package claudecode_test

import (
	"net"
	"os"
	"testing"
)

func TestRootHasOnlyLoopback(t *testing.T) {
	links, err := net.Interfaces()
	must(t, err)
	for _, link := range links {
		isUp, isLoopback := link.Flags&net.FlagUp != 0, link.Flags&net.FlagLoopback != 0
		if isUp != isLoopback && os.Geteuid() == 0 {
			t.Errorf("%s is %s", link.Name, link.Flags)
		}
	}
}
