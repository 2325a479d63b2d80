package agent

import (
	"bytes"
	"strings"
)

// leaveAltScreen is how programs give up the alternate screen.
const leaveAltScreen = "\x1b[?1049l"

// Transcript returns all the text that the pane holds, styled as rows are and
// with its secrets hidden. Rows that wrapped are one line. The alternate screen
// comes last while it is shown; after that its last picture comes first, so
// that the text always ends with what is on the screen.
func (p *Pane) Transcript() string {
	p.mu.Lock()
	text := append(make([]byte, 0, p.transcriptSize+p.transcriptSize/8), p.leftPicture...)
	text = p.term.AppendAlt(p.term.AppendMain(text))
	p.transcriptSize = len(text)
	secrets := p.secrets
	p.mu.Unlock()
	text = bytes.TrimRight(text, "\n")
	if secrets == nil {
		return string(text)
	}
	lines := strings.Split(string(text), "\n")
	secrets.hide(lines)
	return strings.Join(lines, "\n")
}

// keepPicture parses output up to where the program leaves the alternate screen,
// keeps what that showed, and returns the rest.
func (p *Pane) keepPicture(output []byte) (rest []byte) {
	at := bytes.Index(output, []byte(leaveAltScreen))
	if at < 0 {
		return output
	}
	p.parse(output[:at])
	if picture := p.term.AppendAlt(nil); len(picture) > 0 {
		p.leftPicture = picture
	}
	return output[at:]
}

// AfterOutput has f called once, when output next comes. f must not use the pane.
func (p *Pane) AfterOutput(f func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.afterOutput = f
}
