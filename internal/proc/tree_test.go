package proc

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"
)

// TestMain lets scripts run this binary as "$HELPER" ROLE.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "detach":
		_, _ = syscall.Setsid()
		fmt.Println(os.Getpid())
		time.Sleep(time.Minute)
	case "start-and-exit":
		child := exec.Command("/bin/sleep", "600")
		child.Stdout, child.SysProcAttr = os.Stdout, Attr()
		if _, err := Start(child); err != nil {
			os.Exit(1)
		}
	case "end-own-mark":
		if err := (Tree{Mark: os.Getenv(MarkVar)}).End(0); err != nil {
			os.Exit(1)
		}
	default:
		os.Exit(m.Run())
	}
}

type run struct {
	Tree
	t   *testing.T
	cmd *exec.Cmd
	out *bufio.Reader
}

func startScript(t *testing.T, script string) *run {
	t.Helper()
	helper, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	out, in, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	_ = out.SetReadDeadline(time.Now().Add(30 * time.Second))
	r := &run{t: t, cmd: exec.Command("/bin/sh", "-c", script), out: bufio.NewReader(out)}
	r.Mark = "test-" + rand.Text() + "/1"
	r.cmd.Env = Env{"PATH=/usr/bin:/bin", "HELPER=" + helper, MarkVar + "=" + r.Mark}
	r.cmd.Stdout, r.cmd.SysProcAttr = in, Attr()
	if r.Root, err = Start(r.cmd); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = r.End(0)
		_ = r.cmd.Wait()
		_ = out.Close()
	})
	return r
}

// printed returns the process whose pid the script prints next.
func (r *run) printed() ID {
	r.t.Helper()
	var pid int
	if _, err := fmt.Fscanln(r.out, &pid); err != nil {
		r.t.Fatal(err)
	}
	id, err := Identify(pid)
	if err != nil {
		r.t.Fatal(err)
	}
	return id
}

func TestEndFindsEveryKindOfMember(t *testing.T) {
	for name, c := range map[string]struct {
		script    string
		rootExits bool
	}{
		"descendant only":  {script: `env -i "$HELPER" detach & wait`},
		"session only":     {script: `env -i /bin/sh -c 'echo $$; exec /bin/sleep 60' &`, rootExits: true},
		"mark only":        {script: `"$HELPER" detach &`, rootExits: true},
		"ignoring SIGTERM": {script: `trap '' TERM; sleep 60 & echo $!; wait`},
	} {
		t.Run(name, func(t *testing.T) {
			bystander, r := startScript(t, "sleep 60"), startScript(t, c.script)
			child := r.printed()
			if c.rootExits {
				_ = r.cmd.Wait()
			}
			if err := r.End(50 * time.Millisecond); err != nil {
				t.Fatal(err)
			}
			if child.running() || r.Root.running() || !bystander.Root.running() {
				t.Errorf("running: child %v, root %v, bystander %v", child.running(), r.Root.running(), bystander.Root.running())
			}
		})
	}
}

func TestEndLetsAStoppedProcessCleanUp(t *testing.T) {
	r := startScript(t, `trap 'echo cleaned; exit' TERM; echo $$; while :; do sleep 1 & wait; done`)
	if err := syscall.Kill(r.printed().PID, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	if err := r.End(time.Minute); err != nil {
		t.Fatal(err)
	}
	if out, _ := io.ReadAll(r.out); string(out) != "cleaned\n" {
		t.Errorf("output = %q", out)
	}
}

func TestEndCatchesWhatIsForkedMeanwhile(t *testing.T) {
	r := startScript(t, `trap 'sleep 60 & echo $!; exit' TERM; echo $$; while :; do sleep 1 & wait; done`)
	r.printed()
	if err := r.End(time.Second); err != nil {
		t.Fatal(err)
	}
	var pid int
	if _, err := fmt.Fscanln(r.out, &pid); err != nil {
		t.Fatal(err)
	}
	if late, err := Identify(pid); err == nil && late.running() {
		t.Error("the late child still runs")
	}
}

func TestEndSparesTheCaller(t *testing.T) {
	if err := startScript(t, `exec "$HELPER" end-own-mark`).cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestEndSparesAReusedPID(t *testing.T) {
	r := startScript(t, "sleep 60")
	if err := (Tree{Root: ID{PID: r.Root.PID, Started: r.Root.Started - 1}}).End(0); err != nil || !r.Root.running() {
		t.Errorf("error %v, running %v", err, r.Root.running())
	}
}

func TestEndLeftovers(t *testing.T) {
	byMark, byRoot, other := startScript(t, `"$HELPER" detach &`), startScript(t, "sleep 60"), startScript(t, "sleep 60")
	orphan := byMark.printed()
	if err := EndLeftovers(filepath.Dir(byMark.Mark), []ID{byRoot.Root}, time.Second); err != nil {
		t.Fatal(err)
	}
	if orphan.running() || byRoot.Root.running() || !other.Root.running() {
		t.Errorf("running: by mark %v, by root %v, other %v", orphan.running(), byRoot.Root.running(), other.Root.running())
	}
}

// The cases in which a fault would end strangers use a made-up process table.
func TestSearch(t *testing.T) {
	self := ID{PID: 50, Started: 500}
	table := map[int]status{}
	for _, s := range []status{
		{ID: ID{1, 1}},
		{ID: ID{2, 1}},
		{ID: self, parent: 1, session: 50},
		{ID: ID{51, 600}, parent: 50, session: 50},
		{ID: ID{71, 700}, parent: 1, session: 70},
		{ID: ID{72, 700}, parent: 1, session: 70},
	} {
		table[s.PID] = s
	}
	for name, c := range map[string]struct {
		root   ID
		marked int
		want   []int
	}{
		"zero root":                      {},
		"init":                           {root: ID{1, 1}},
		"the caller":                     {root: self, marked: 50},
		"session of our own root":        {root: ID{70, 650}, want: []int{71, 72}},
		"session of an old root":         {root: ID{70, 100}},
		"session of an old root, marked": {root: ID{70, 100}, marked: 71, want: []int{71, 72}},
	} {
		var got []int
		for _, id := range newSearch(self, []ID{c.root}, func(pid int) bool { return pid == c.marked }).find(table) {
			got = append(got, id.PID)
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%s: found %v, want %v", name, got, c.want)
		}
	}
}

func TestEmptyMarksMatchNothing(t *testing.T) {
	for _, c := range []struct {
		marks marks
		mark  string
		want  bool
	}{
		{marks{}, "", false},
		{marks{}, "a", false},
		{marks{exact: "a/1"}, "a/1", true},
		{marks{exact: "a/1"}, "a/10", false},
		{marks{prefix: "a/"}, "a/10", true},
		{marks{prefix: "a/"}, "", false},
	} {
		if got := c.marks.include(c.mark); got != c.want {
			t.Errorf("%+v includes %q: %v", c.marks, c.mark, got)
		}
	}
}

func TestLineage(t *testing.T) {
	r := startScript(t, `"$HELPER" detach & wait`)
	child := r.printed()
	line := Lineage(child.PID)
	if len(line) < 3 || line[0] != (Process{child.PID, child.PID, r.Mark}) ||
		line[1].PID != r.Root.PID || line[1].Session != r.Root.PID || line[2].PID != os.Getpid() {
		t.Errorf("lineage of %d under %d = %+v", child.PID, r.Root.PID, line)
	}
}

func TestIdentifyAProgramWithAnOddName(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a) Z 1 (b")
	if err := os.Symlink("/bin/sh", name); err != nil {
		t.Fatal(err)
	}
	r := startScript(t, `exec '`+name+`' -c 'echo $$; sleep 60; :'`)
	if id := r.printed(); id != r.Root || !id.running() {
		t.Errorf("after exec %v, before %v", id, r.Root)
	}
}

func TestPeerPID(t *testing.T) {
	t.Chdir(t.TempDir())
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: "socket"})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	client, err := net.Dial("unix", "socket")
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	conn, err := listener.AcceptUnix()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if pid, err := PeerPID(conn); pid != os.Getpid() {
		t.Errorf("PeerPID = %d, %v", pid, err)
	}
}

func BenchmarkLineage(b *testing.B) {
	for b.Loop() {
		Lineage(os.Getpid())
	}
}

func BenchmarkEndWithNothingLeft(b *testing.B) {
	tree := Tree{Mark: rand.Text()}
	for b.Loop() {
		if err := tree.End(time.Second); err != nil {
			b.Fatal(err)
		}
	}
}
