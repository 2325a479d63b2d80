package risk

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"slipway/worktree"
)

// Score rates a change from 0 to 100 by its size and by the past of its files,
// and gives a reason for each part that adds to that, the weightiest first.
func Score(files []worktree.FileStat, pasts map[string]worktree.Past) (score int, reasons []string) {
	type part struct {
		points int
		reason string
	}
	// The worst file speaks for the change, so that size does not count twice.
	worst := func(count func(worktree.Past) int, free, each, most int, format string) (p part) {
		highest := 0
		for _, file := range slices.Sorted(maps.Keys(pasts)) {
			if n := count(pasts[file]); n > highest {
				highest, p = n, part{min((n-free)*each, most), fmt.Sprintf(format, file, n)}
			}
		}
		return p
	}
	lines := 0
	for _, file := range files {
		lines += file.Added + file.Removed
	}
	parts := []part{
		worst(func(p worktree.Past) int { return p.Fixes }, 0, 6, 30, "%s was fixed in %d of the last 100 commits"),
		worst(func(p worktree.Past) int { return p.Reverts }, 0, 10, 20, "%s was reverted in %d of the last 100 commits"),
		worst(func(p worktree.Past) int { return p.Changes }, 2, 2, 20, "%s changed in %d of the last 100 commits"),
		{min(lines/50, 20), fmt.Sprintf("it changes %d lines", lines)},
		{min(len(files)/4, 10), fmt.Sprintf("it changes %d files", len(files))},
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.points, a.points) })
	for _, p := range parts {
		if p.points > 0 {
			score, reasons = score+p.points, append(reasons, p.reason)
		}
	}
	return score, reasons
}
