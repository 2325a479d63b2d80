// Package transcripts keeps the text of a card's runs in a folder, within fixed
// limits. Each run is a file named by its number: a line of JSON, then the text.
package transcripts

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"slipway/internal/api"
)

const (
	// MaxRunBytes bounds a run's text. Its oldest lines go first.
	MaxRunBytes = 2 << 20
	// MaxBytes and MaxRuns bound a folder. Its oldest runs go first.
	MaxBytes = 16 << 20
	MaxRuns  = 200
)

// Header describes a run, and the terminal that it had.
type Header struct {
	api.Run
	Cols int `json:"cols"`
	Rows int `json:"rows"`
}

// Folder is the path of one card's transcripts. Saves to it must not overlap.
type Folder string

func (f Folder) path(number int) string { return filepath.Join(string(f), strconv.Itoa(number)) }

// Numbers returns those of the runs, lowest first.
func (f Folder) Numbers() (numbers []int) {
	entries, _ := os.ReadDir(string(f)) // there is none before the first run
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// Header reads no more of a run than that.
func (f Folder) Header(number int) (Header, error) {
	header, _, err := f.Read(number, 0)
	return header, err
}

// Read returns a run, with as many of its last lines as fit in limit bytes.
func (f Folder) Read(number, limit int) (header Header, text string, err error) {
	file, err := os.Open(f.path(number))
	if err != nil {
		return header, "", err
	}
	defer file.Close()
	first, err := bufio.NewReaderSize(file, 512).ReadBytes('\n')
	if err = errors.Join(err, json.Unmarshal(first, &header)); err != nil || limit == 0 {
		return header, "", err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return header, "", err
	}
	// One byte more shows whether the first line is whole.
	end := make([]byte, min(size-int64(len(first)), int64(limit)+1))
	_, err = file.ReadAt(end, size-int64(len(end)))
	return header, Tail(string(end), limit), err
}

// Tail returns the last lines of styled text that fit in limit bytes. If the last
// alone is longer, it returns the end of that.
func Tail(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	text = text[len(text)-limit-1:]
	if _, lines, found := strings.Cut(text, "\n"); found {
		return lines
	}
	// The cut may be inside an escape sequence or a character.
	text = text[1:]
	return strings.ToValidUTF8(text[max(strings.IndexByte(text, '\x1b'), 0):], "")
}

// Save writes a run, or replaces it. It does not wait for the disk: the text
// outlasts the daemon, but perhaps not a power cut.
func (f Folder) Save(header Header, text string) error {
	first, err := json.Marshal(header)
	if err != nil {
		return err
	}
	text = Tail(text, MaxRunBytes)
	if err := errors.Join(os.MkdirAll(string(f), 0o700), f.makeRoom(header.Number, len(first)+1+len(text))); err != nil {
		return err
	}
	// With one name for every draft, crashes cannot pile them up.
	draft, err := os.OpenFile(filepath.Join(string(f), "draft"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, headerErr := draft.Write(append(first, '\n'))
	_, textErr := draft.WriteString(text)
	if err := errors.Join(headerErr, textErr, draft.Close()); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return os.Rename(draft.Name(), f.path(header.Number))
}

// makeRoom removes the oldest runs until the rest fit beside a run of a size.
func (f Folder) makeRoom(number, size int) (err error) {
	bytes, runs := int64(size), 1
	for _, other := range slices.Backward(f.Numbers()) {
		info, statErr := os.Stat(f.path(other))
		if other == number || statErr != nil {
			continue
		}
		if bytes, runs = bytes+info.Size(), runs+1; bytes > MaxBytes || runs > MaxRuns {
			err = errors.Join(err, os.Remove(f.path(other)))
		}
	}
	return err
}
