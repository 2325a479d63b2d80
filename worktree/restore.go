package worktree

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// apply turns a fresh checkout of the snapshot's Head into what was captured.
func (s snapshot) apply(ctx context.Context, t Tree, gitDir string) error {
	g := t.git().withoutHooks()
	if s.HeadRef != "" {
		// A branch that has moved or gone since would give the files another meaning.
		commit, err := t.Repo.readRef(ctx, s.HeadRef)
		if err == nil && commit == s.Head {
			err = g.run(ctx, "symbolic-ref", "HEAD", s.HeadRef)
		}
		if err != nil {
			return err
		}
	}
	if err := t.checkOut(ctx, s.Index); err != nil {
		return err
	}
	if err := s.writeFiles(ctx, g); err != nil {
		return err
	}
	if err := s.moveSubmodules(ctx, g, gitDir); err != nil {
		return err
	}
	if err := g.setEntries(ctx, texts("", s.Conflicts)); err != nil {
		return err
	}
	err := g.feed(ctx, texts(":(literal)", s.Intended), "add", "--intent-to-add", "--force", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul")
	if err != nil {
		return err
	}
	for name, content := range s.Operation {
		if err := place(gitDir, name, func(draft string) error { return os.WriteFile(draft, content, 0o666) }); err != nil {
			return err
		}
	}
	return nil
}

func texts(prefix string, records [][]byte) []string {
	var all []string
	for _, record := range records {
		all = append(all, prefix+string(record))
	}
	return all
}

// writeFiles makes the files differ from the index as they did, byte for byte.
func (s snapshot) writeFiles(ctx context.Context, g git) error {
	all, err := g.differences(ctx, "diff-tree", s.Index, s.id)
	if err != nil {
		return err
	}
	var files []difference
	var objects strings.Builder
	for _, d := range all {
		if d.newMode == modeGitlink {
			continue
		}
		if d.oldMode != modeNone {
			if err := os.RemoveAll(filepath.Join(g.dir, d.path)); err != nil {
				return err
			}
			for dir := filepath.Dir(d.path); dir != "." && os.Remove(filepath.Join(g.dir, dir)) == nil; {
				dir = filepath.Dir(dir)
			}
		}
		if d.newMode != modeNone {
			files = append(files, d)
			objects.WriteString(d.object + "\n")
		}
	}

	r, w := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		w.CloseWithError(g.withInput(objects.String()).stream(ctx, w, "cat-file", "--batch=%(objectsize)"))
	}()
	defer func() { r.Close(); <-done }()
	batch := bufio.NewReader(r)
	for _, d := range files {
		if err := place(g.dir, d.path, func(draft string) error { return s.writeNext(batch, d, draft) }); err != nil {
			return fmt.Errorf("cannot restore %q: %w", d.path, err)
		}
	}
	return nil
}

// writeNext writes the next object of `git cat-file --batch` to path.
func (s snapshot) writeNext(batch *bufio.Reader, d difference, path string) error {
	var size int64
	if _, err := fmt.Fscanln(batch, &size); err != nil {
		return err
	}
	content := io.LimitReader(batch, size)
	mode, ok := s.Modes[d.path]
	if !ok {
		mode = permissions(d.newMode)
	}
	if d.newMode == modeLink {
		target, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		if err := os.Symlink(string(target), path); err != nil {
			return err
		}
	} else if err := writeFile(path, content, mode); err != nil {
		return err
	}
	_, err := batch.Discard(1) // the closing newline, which also shows that nothing was cut off
	return err
}

// moveSubmodules puts each submodule at the commit it was on, staged or not.
func (s snapshot) moveSubmodules(ctx context.Context, g git, gitDir string) error {
	if !exists(g.dir, ".gitmodules") {
		return nil
	}
	g, discard, err := g.scratchIndex(gitDir)
	if err != nil {
		return err
	}
	defer discard()
	if err := g.run(ctx, "read-tree", "--no-recurse-submodules", s.id); err != nil {
		return err
	}
	return updateSubmodules(ctx, g)
}
