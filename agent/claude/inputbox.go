package claude

import (
	"context"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"slipway/agent"
)

// awaitEmptyInput reports whether the cursor is in an empty input box, or gets
// there in time. Only the screen tells: no hook or record comes when the user
// opens a menu or recalls a message, or when Esc puts one back in the box.
func awaitEmptyInput(ctx context.Context, pane *agent.Pane, limit time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	watcher := pane.Watch()
	defer watcher.Close()
	rows := map[int]string{}
	for {
		frame, err := watcher.Next(ctx)
		if err != nil {
			return false
		}
		for _, row := range frame.Changed {
			rows[row.Y] = row.Text
		}
		if y := frame.Cursor.Y; isRule(rows[y-1]) && isEmptyInput(rows[y]) && isRule(rows[y+1]) {
			return true
		}
	}
}

func isRule(row string) bool {
	return strings.HasPrefix(ansi.Strip(row), "──")
}

// isEmptyInput accepts the prompt sign followed by nothing but a suggestion,
// which is faint except where the cursor is drawn on its first letter.
func isEmptyInput(row string) bool {
	var typed strings.Builder
	for _, line := range uv.NewStyledString(row).Lines(ansi.GraphemeWidth) {
		isFaint := func(x int) bool { return x > 0 && x < len(line) && line[x].Style.Attrs&uv.AttrFaint != 0 }
		for x, cell := range line {
			isSuggested := isFaint(x) || cell.Style.Attrs&uv.AttrReverse != 0 && isFaint(x+1)
			if !isSuggested {
				typed.WriteString(cell.Content)
			}
		}
	}
	sign := strings.TrimSpace(typed.String())
	return sign == "❯" || sign == ">"
}
