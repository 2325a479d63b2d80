package term

const (
	// entryBytes is roughly what a table entry costs besides its text.
	entryBytes = 160
	// minGarbage is how much the tables may grow before a collection is worth it.
	minGarbage = 32 << 10
	// maxLinkedBytes is the table size past which new links are left out.
	maxLinkedBytes = 4 << 20
)

// styleID indexes tables.styles. 0 is the default style.
type styleID uint32

const unknownStyle = ^styleID(0)

type styleEntry struct {
	style
	sgr string // selects the style, whatever was selected before
}

// tables holds each style and cluster of a screen once, so cells stay small.
type tables struct {
	styles     []styleEntry
	styleIDs   map[style]styleID
	clusters   []string
	clusterIDs map[string]glyph
	bytes      int // estimated size
	allowance  int // growth left before the next collection
}

func newTables() tables {
	return tables{
		styles:     []styleEntry{{sgr: resetStyle}},
		styleIDs:   map[style]styleID{},
		clusterIDs: map[string]glyph{},
		allowance:  minGarbage,
	}
}

func (t *tables) grow(text int) {
	t.bytes += entryBytes + text
	t.allowance -= entryBytes + text
}

func (t *tables) styleID(s style) styleID {
	if s == (style{}) {
		return 0
	}
	if id, ok := t.styleIDs[s]; ok {
		return id
	}
	if s.link != "" && t.bytes > maxLinkedBytes {
		t.allowance -= entryBytes + len(s.link) // a collection may make room
		s.link = ""
		return t.styleID(s)
	}
	return t.addStyle(styleEntry{s, s.sgr()})
}

func (t *tables) addStyle(e styleEntry) styleID {
	id := styleID(len(t.styles))
	t.styles = append(t.styles, e)
	t.styleIDs[e.style] = id
	t.grow(len(e.link))
	return id
}

func (t *tables) clusterID(text []byte) glyph {
	if id, ok := t.clusterIDs[string(text)]; ok {
		return id
	}
	id, cluster := glyph(len(t.clusters)), string(text)
	t.clusters = append(t.clusters, cluster)
	t.clusterIDs[cluster] = id
	t.grow(len(text))
	return id
}

// collect rebuilds the tables from the cells, dropping what none of them uses.
func (s *screen) collect() {
	old := s.tables
	s.tables = newTables()
	moved := make([]styleID, len(old.styles))
	for _, r := range s.rows {
		for i := range r.cells {
			c := &r.cells[i]
			if c.style != 0 && moved[c.style] == 0 {
				moved[c.style] = s.addStyle(old.styles[c.style])
			}
			c.style = moved[c.style]
			if c.glyph&clustered != 0 {
				c.glyph = c.glyph&^glyphValue | s.clusterID([]byte(old.clusters[c.glyph&glyphValue]))
			}
		}
	}
	// The allowance grows with the cost of collecting, which keeps that cost
	// in proportion to the input.
	s.allowance = minGarbage + s.bytes + s.cols*len(s.rows)
}
