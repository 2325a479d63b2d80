package scripted

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// entry is one item of a conversation, as it is shown and kept.
type entry struct {
	Kind entryKind
	Text string
}

type entryKind string

const (
	messageEntry entryKind = "message"
	speechEntry  entryKind = "speech"
	toolEntry    entryKind = "tool"
	outputEntry  entryKind = "output"
	failureEntry entryKind = "failure"
	limitEntry   entryKind = "limit"
	noteEntry    entryKind = "note"
)

// conversation is a file of entries, one to a line.
type conversation struct {
	id, path string
}

// openConversation resumes id, or begins a conversation if id is empty. Like a
// real agent's, a new one is not kept until it has had a message.
func openConversation(dir, id string) (conversation, []entry, error) {
	if id == "" {
		id = rand.Text()
		return conversation{id, filepath.Join(dir, id)}, nil, os.MkdirAll(dir, 0o700)
	}
	c := conversation{id, filepath.Join(dir, filepath.Base(id))}
	data, err := os.ReadFile(c.path)
	if err != nil {
		return c, nil, fmt.Errorf("no conversation %s to resume: %w", id, err)
	}
	var entries []entry
	for line := range bytes.Lines(data) {
		// A kill can leave half a line, which is no reason to lose the rest.
		var e entry
		if json.Unmarshal(line, &e) == nil {
			entries = append(entries, e)
		}
	}
	return c, entries, nil
}

// firstTime reports whether none of the card's conversations has met this limit.
func (c conversation) firstTime(limit string) bool {
	marker := fmt.Sprintf("limit-%x", sha256.Sum256([]byte(limit)))
	return os.Mkdir(filepath.Join(filepath.Dir(c.path), marker), 0o700) == nil
}

func (c conversation) keep(e entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(c.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.Write(append([]byte("\n"), line...))
	return err
}
