package daemon

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"github.com/google/renameio/v2"

	"slipway/agent"
	"slipway/internal/api"
)

// panes keeps the screens that are in use in memory, and the others on disk.
type panes struct {
	cardDir func(card int) string
	secrets *secrets

	mu   sync.Mutex
	open map[paneKey]*openPane
	// size is what the last board asked for.
	size api.Size
}

type paneKey struct {
	card int
	name api.PaneName
}

type openPane struct {
	*agent.Pane
	users, attached int
}

func newPanes(cardDir func(int) string, secrets *secrets) *panes {
	return &panes{cardDir: cardDir, secrets: secrets, open: map[paneKey]*openPane{}, size: api.Size{Cols: 120, Rows: 32}}
}

// setSize gives the size for the programs that start from now on.
func (ps *panes) setSize(size api.Size) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if size.Cols > 0 && size.Rows > 0 {
		ps.size = size
	}
}

// mask hides a new secret on the panes that are open.
func (ps *panes) mask() {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	for _, open := range ps.open {
		open.Mask(ps.secrets.values())
	}
}

// hold returns a pane, which stays the card's until it is released.
func (ps *panes) hold(card int, name api.PaneName, attach bool) (pane *agent.Pane, release func()) {
	key := paneKey{card, name}
	ps.mu.Lock()
	defer ps.mu.Unlock()
	open := ps.open[key]
	if open == nil {
		open = &openPane{Pane: ps.load(key)}
		open.Mask(ps.secrets.values())
		ps.open[key] = open
	}
	count := func(by int) {
		if open.users += by; attach {
			open.attached += by
		}
	}
	count(1)
	return open.Pane, func() {
		ps.mu.Lock()
		defer ps.mu.Unlock()
		if count(-1); open.users == 0 {
			delete(ps.open, key)
		}
	}
}

// use is hold for a run. The pane takes the board's size unless someone is
// attached, and is saved on release.
func (ps *panes) use(card int, name api.PaneName) (pane *agent.Pane, release func()) {
	key := paneKey{card, name}
	pane, letGo := ps.hold(card, name, false)
	ps.mu.Lock()
	size, attached := ps.size, ps.open[key].attached > 0
	ps.mu.Unlock()
	if !attached {
		pane.Resize(size.Cols, size.Rows)
	}
	return pane, func() {
		defer letGo()
		if err := ps.save(key, pane); err != nil {
			slog.Error("cannot save a screen", "error", err)
		}
	}
}

func (ps *panes) path(key paneKey) string {
	return filepath.Join(ps.cardDir(key.card), string(key.name)+".screen")
}

func (ps *panes) load(key paneKey) *agent.Pane {
	if saved, err := os.ReadFile(ps.path(key)); err == nil {
		if pane, err := agent.LoadPane(bytes.NewReader(saved)); err == nil {
			return pane
		}
	}
	return agent.NewPane(ps.size.Cols, ps.size.Rows)
}

func (ps *panes) save(key paneKey, pane *agent.Pane) error {
	var screen bytes.Buffer
	if err := pane.Save(&screen); err != nil {
		return err
	}
	if err := os.MkdirAll(ps.cardDir(key.card), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(ps.path(key), screen.Bytes(), 0o600, renameio.WithTempDir(ps.cardDir(key.card)))
}
