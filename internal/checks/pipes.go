package checks

import (
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"slipway/internal/proc"
)

// strayWait is how long the output may stay open once the tree is gone, which it
// does only if a process outside the tree holds it.
const strayWait = time.Second

// pipes are a command's standard streams. Unlike those of os/exec, none can hold
// up the wait for it.
type pipes struct {
	files   []*os.File
	outputs []output
}

type output struct {
	from   *os.File
	to     io.Writer
	copied <-chan struct{}
}

// start gives the command one pipe for both outputs, which keeps them in order,
// unless its standard output is wanted alone.
func (p *pipes) start(cmd *exec.Cmd, c Command, both io.Writer) (proc.ID, error) {
	writers := []io.Writer{both}
	if c.Stdout != nil {
		writers = append(writers, io.MultiWriter(both, c.Stdout))
	}
	for _, to := range writers {
		r, w, err := os.Pipe()
		if err != nil {
			return proc.ID{}, err
		}
		defer w.Close()
		p.files, p.outputs = append(p.files, r), append(p.outputs, output{from: r, to: to})
		if cmd.Stdout = w; cmd.Stderr == nil {
			cmd.Stderr = w
		}
	}
	if c.Input != nil {
		r, w, err := os.Pipe()
		if err != nil {
			return proc.ID{}, err
		}
		defer r.Close()
		cmd.Stdin, p.files = r, append(p.files, w)
		go func() {
			_, _ = w.Write(c.Input) // it need not be read
			_ = w.Close()
		}()
	}
	root, err := proc.Start(cmd)
	if err == nil {
		for i, out := range p.outputs {
			p.outputs[i].copied = inBackground(out.copy)
		}
	}
	return root, err
}

func (out output) copy() {
	buf := make([]byte, 64<<10)
	for {
		n, err := out.from.Read(buf)
		if err != nil {
			return
		}
		_, _ = out.to.Write(buf[:n])
	}
}

// drain copies the last of the output, once the command's tree is gone.
func (p *pipes) drain() {
	for _, out := range p.outputs {
		_ = out.from.SetReadDeadline(time.Now())
		<-out.copied
		// What is still in the pipe gets its time only now, however slow the writer was.
		_ = out.from.SetReadDeadline(time.Now().Add(strayWait))
		out.copy()
	}
}

func (p *pipes) close() {
	for _, file := range p.files {
		_ = file.Close()
	}
}

// tee keeps a command's output and shows it.
type tee struct {
	mu   sync.Mutex
	kept *excerpt
	live io.Writer
}

// Write goes on if live fails: a broken viewer must not fail a check.
func (t *tee) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.live != nil && len(b) > 0 {
		_, _ = t.live.Write(b)
	}
	return t.kept.Write(b)
}
