package proc

import (
	"io"
	"testing"
)

func TestAChildDiesWithItsParent(t *testing.T) {
	r := startScript(t, `exec "$HELPER" start-and-exit`)
	// The output ends only when the child, which holds it, is gone.
	if _, err := io.ReadAll(r.out); err != nil {
		t.Fatal(err)
	}
	if err := r.cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestEndFindsAProcessInTheMiddleOfAnExec(t *testing.T) {
	for range 30 {
		r := startScript(t, `setsid sleep 600 &`)
		_ = r.cmd.Wait()
		if err := r.End(0); err != nil {
			t.Fatal(err)
		}
		if _, err := io.ReadAll(r.out); err != nil {
			t.Fatalf("the child still holds the output: %v", err)
		}
	}
}
