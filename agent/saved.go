package agent

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

const (
	savedVersion    = 1
	savedScrollback = 2000
)

type savedPane struct {
	Version int `json:"version"`
	Cols    int `json:"cols"`
	Rows    int `json:"rows"`
	CursorX int `json:"cursor_x"`
	CursorY int `json:"cursor_y"`
	// Lines are styled rows: the scrollback, then the screen.
	Lines []string `json:"lines"`
}

// Save writes the pane's size, its screen and the last 2,000 lines of its
// scrollback, for LoadPane.
func (p *Pane) Save(w io.Writer) error {
	return json.NewEncoder(w).Encode(p.saved())
}

func (p *Pane) saved() savedPane {
	p.mu.Lock()
	defer p.mu.Unlock()
	cursor := p.term.Cursor()
	s := savedPane{Version: savedVersion, CursorX: cursor.X, CursorY: cursor.Y}
	s.Cols, s.Rows = p.term.Size()
	s.Lines = p.rows(-min(p.term.History(), savedScrollback), s.Rows)
	return s
}

// LoadPane returns a pane that shows what Save wrote.
func LoadPane(r io.Reader) (*Pane, error) {
	var s savedPane
	if err := json.NewDecoder(r).Decode(&s); err != nil {
		return nil, fmt.Errorf("read a saved screen: %w", err)
	}
	if s.Version != savedVersion {
		return nil, fmt.Errorf("read a saved screen: its format is %d, and this Slipway reads %d", s.Version, savedVersion)
	}
	p := NewPane(s.Cols, s.Rows)
	p.feed(nil, fmt.Appendf(nil, "%s\x1b[%d;%dH", strings.Join(s.Lines, "\r\n"), s.CursorY+1, s.CursorX+1))
	return p, nil
}
