package checks

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

const (
	outputLimit = 16 << 10
	// The end gets more room than the start, since failures are summed up there.
	startLimit = 4 << 10
	endLimit   = outputLimit - startLimit - 100
	// rawLimit is kept of each end before colours and progress bars are taken out.
	rawLimit = 128 << 10
)

// excerpt keeps the start and the end of a command's output.
type excerpt struct {
	start, end []byte
	total      int
}

func (e *excerpt) Write(b []byte) (int, error) {
	e.total += len(b)
	n := min(len(b), rawLimit-len(e.start))
	e.start = append(e.start, b[:n]...)
	e.end = append(e.end, b[n:]...)
	if len(e.end) > 2*rawLimit {
		e.end = append(e.end[:0], e.end[len(e.end)-rawLimit:]...)
	}
	return len(b), nil
}

func (e *excerpt) String() string {
	var start, end string
	if e.total == len(e.start)+len(e.end) {
		start = plain(string(e.start) + string(e.end))
		if len(start) <= outputLimit {
			return start
		}
		end = start
	} else {
		// The end may begin inside an escape sequence.
		start, end = plain(string(e.start)), plain(afterFirstLine(string(e.end)))
	}
	if len(start) > startLimit {
		start = start[:startLimit]
		if at := strings.LastIndexByte(start, '\n'); at > startLimit/2 {
			start = start[:at]
		}
	}
	if len(end) > endLimit {
		end = afterFirstLine(end[len(end)-endLimit:])
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[… the middle of %d bytes of output is cut here …]\n%s", start, e.total, end), "")
}

// afterFirstLine drops a line that was cut, unless it is most of the text.
func afterFirstLine(text string) string {
	if at := strings.IndexByte(text, '\n'); at < len(text)/2 {
		return text[at+1:]
	}
	return text
}

// plain returns the text of terminal output. It goes line by line, so that an
// escape sequence that is never closed cannot swallow the rest.
func plain(output string) string {
	lines := strings.Split(strings.ToValidUTF8(output, "\uFFFD"), "\n")
	for i, line := range lines {
		line = strings.TrimRight(ansi.Strip(line), "\r")
		// A progress bar redraws its line; the last state is what a person saw.
		line = line[strings.LastIndexByte(line, '\r')+1:]
		lines[i] = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) && r != '\t' {
				return -1
			}
			return r
		}, line)
	}
	return strings.Join(lines, "\n")
}
