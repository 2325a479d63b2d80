package daemon

import (
	"context"
	"os"
	"syscall"

	"slipway/internal/api"
	"slipway/internal/patch"
)

func generated(ctx context.Context, req request, in api.GeneratedRequest) (files api.GeneratedFiles, err error) {
	c, err := req.now().Card(in.Card)
	if err != nil {
		return files, err
	}
	tree := req.tree(ctx, c)
	if files.Declared, err = tree.Generated(ctx, in.Paths); err != nil {
		return files, err
	}
	// Without a worktree, only the stamps that the patch shows are known.
	if root, err := os.OpenRoot(tree.Path); err == nil {
		defer root.Close()
		files.Stamped = map[string]bool{}
		for _, path := range in.Paths {
			if ctx.Err() == nil && patch.Stamped(startOf(root, path)) {
				files.Stamped[path] = true
			}
		}
	}
	return files, nil
}

// startOf returns the first bytes of a file, or "".
func startOf(root *os.Root, path string) string {
	// A pipe in a file's place must not hold up the call. It cannot be read at an offset.
	file, err := root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	var start [2 << 10]byte
	n, _ := file.ReadAt(start[:], 0)
	return string(start[:n])
}
