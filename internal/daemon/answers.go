package daemon

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"slipway/board"
)

// answerRoom is how much is kept of each end of a command's standard output.
const answerRoom = 4 << 20

// answerBuffer keeps the start and the end of an output, where an answer would be.
type answerBuffer struct{ start, end []byte }

func (b *answerBuffer) Write(data []byte) (int, error) {
	taken := min(len(data), answerRoom-len(b.start))
	b.start, b.end = append(b.start, data[:taken]...), append(b.end, data[taken:]...)
	if len(b.end) > 2*answerRoom {
		// No JSON holds a NUL, so an answer that was cut is refused.
		b.end = append([]byte{0}, b.end[len(b.end)-answerRoom:]...)
	}
	return len(data), nil
}

func (b *answerBuffer) text() string { return string(b.start) + string(b.end) }

// findAnswer returns the first JSON object that begins a line and looks like a
// report, or "". Programs print JSON of their own too, which is only output.
func findAnswer(output string) (string, error) {
	var keys []string
	for field := range reflect.TypeFor[board.Report]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	opening := regexp.MustCompile(`(?mi)^\{(\s*["']?(` + strings.Join(keys, "|") + `)["']?\s*:|.*"(summary|failed)"\s*:)`)
	output = strings.TrimLeft(output, "\uFEFF \t\r\n")
	at := opening.FindStringIndex(output)
	if at == nil {
		return "", nil
	}
	var answer json.RawMessage
	if err := json.NewDecoder(strings.NewReader(output[at[0]:])).Decode(&answer); err != nil {
		return "", fmt.Errorf("it is not valid JSON: %w", err)
	}
	return string(answer), nil
}
