// Package patch reads git's patches, as their pieces arrive. It keeps the files'
// bytes as they are: whoever draws them makes them safe.
package patch

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// The most of a patch that is held.
const (
	maxBytes = 16 << 20
	maxLines = 200_000
)

// Kind is what a line of a patch is.
type Kind uint8

const (
	Hunk Kind = iota
	Context
	Added
	Removed
)

// Line is a line of a file without its sign, or the heading of a hunk.
type Line struct {
	Text string
	// Old and New are its numbers. On a side that lacks it, that of the next line.
	Old, New int32
	// Pair is the index of the line that it replaces or is replaced by, or 0.
	Pair      int32
	Kind      Kind
	NoNewline bool
}

// On returns the line's number on one side, and whether that side has it.
func (l *Line) On(old bool) (number int, has bool) {
	if old {
		return int(l.Old), l.Kind == Context || l.Kind == Removed
	}
	return int(l.New), l.Kind == Context || l.Kind == Added
}

// File is one file's changes.
type File struct {
	// From differs from Path if the file was renamed.
	Path, From       string
	OldMode, NewMode string
	Created, Deleted bool
	Binary           bool
	Added, Removed   int
	Lines            []Line
	// Longest is the length of its longest line, in bytes.
	Longest int
	// Stamped says that it begins by saying that a program wrote it.
	Stamped bool

	object   string
	lf, crlf int
}

// Version stands for the file's new content and mode.
func (f *File) Version() string { return cmp.Or(f.object, "same") + " " + f.NewMode }

// CRLF reports whether every line in the patch ends that way.
func (f *File) CRLF() bool { return f.crlf > 0 && f.lf == 0 }

// Patch is as much of a patch as has been written to it.
type Patch struct {
	Files []*File
	// Full says that it reached its limit, and takes no more.
	Full bool

	rest         []byte
	bytes, lines int
	old, new     int32
	// unpaired is the first removed line that no added one has replaced yet.
	unpaired int
	// heading is the last "diff --git" line.
	heading string
}

// Write takes the next piece. It never fails.
func (p *Patch) Write(piece []byte) (int, error) {
	if !p.Full {
		p.bytes += len(piece)
		p.rest = append(p.rest, piece...)
		if p.bytes > maxBytes {
			p.End()
			p.Full = true
		} else if end := bytes.LastIndexByte(piece, '\n'); end >= 0 {
			p.take(len(p.rest) - len(piece) + end + 1)
		}
	}
	return len(piece), nil
}

// End takes a last line that has no newline.
func (p *Patch) End() { p.take(len(p.rest)) }

func (p *Patch) take(size int) {
	text := string(p.rest[:size])
	p.rest = append(p.rest[:0], p.rest[size:]...)
	for line := range strings.Lines(text) {
		if p.lines++; p.lines > maxLines {
			p.Full = true
			return
		}
		p.parse(strings.TrimSuffix(line, "\n"))
	}
}

func (p *Patch) parse(text string) {
	if names, ok := strings.CutPrefix(text, "diff --git "); ok {
		// A file that becomes a link, or the reverse, comes as a deletion and a creation.
		if text != p.heading {
			path := unquote(names[min(len(names)/2+1, len(names)):])
			path = strings.TrimPrefix(path, "b/")
			p.Files = append(p.Files, &File{Path: path, From: path})
		}
		p.heading, p.old = text, -1
		return
	}
	if len(p.Files) == 0 || text == "" {
		return
	}
	switch f := p.Files[len(p.Files)-1]; {
	case strings.HasPrefix(text, "@@ -"):
		old, rest, _ := strings.Cut(text[len("@@ -"):], " +")
		next, _, _ := strings.Cut(rest, " ")
		p.old, p.new, p.unpaired = firstLine(old), firstLine(next), 0
		f.Lines = append(f.Lines, Line{Text: text, Old: p.old, New: p.new})
	case p.old < 0:
		f.header(text)
	case text[0] == '\\':
		last := &f.Lines[len(f.Lines)-1]
		if last.NoNewline = true; !strings.HasSuffix(last.Text, "\r") {
			f.lf--
		}
	default:
		p.content(f, text[0], text[1:])
	}
}

// firstLine reads "START,COUNT". An empty range names the line before it.
func firstLine(span string) int32 {
	start, count, _ := strings.Cut(span, ",")
	number, _ := strconv.ParseInt(start, 10, 32)
	if count == "0" {
		number++
	}
	return int32(max(number, 0))
}

func (p *Patch) content(f *File, sign byte, text string) {
	line, at := Line{Text: text, Old: p.old, New: p.new, Kind: Context}, len(f.Lines)
	before := f.Lines[at-1]
	switch sign {
	case '-':
		if before.Kind != Removed {
			p.unpaired = at
		}
		line.Kind = Removed
		f.Removed++
		p.old++
	case '+':
		if p.unpaired > 0 && f.Lines[p.unpaired].Kind == Removed {
			line.Pair, f.Lines[p.unpaired].Pair = int32(p.unpaired), int32(at)
			p.unpaired++
		}
		line.Kind = Added
		f.Added++
		p.new++
	default:
		p.old, p.new, p.unpaired = p.old+1, p.new+1, 0
	}
	if strings.HasSuffix(text, "\r") {
		f.crlf++
	} else {
		f.lf++
	}
	f.Longest = max(f.Longest, len(text))
	f.Stamped = f.Stamped || line.New <= stampLines && sign != '-' && isStamp(text)
	f.Lines = append(f.Lines, line)
}

// stampLines is how far into a file a generator's stamp is looked for.
const stampLines = 10

// Stamped reports whether the start of a file says that a program wrote it.
func Stamped(start string) bool {
	lines := strings.SplitN(start, "\n", stampLines+1)
	return slices.ContainsFunc(lines[:min(len(lines), stampLines)], isStamp)
}

func isStamp(text string) bool {
	words := strings.TrimLeft(text, "/#*-;<!% \t")
	return words != text && (strings.HasPrefix(words, "Code generated ") && strings.Contains(words, "DO NOT EDIT") || strings.HasPrefix(words, "@generated"))
}

func (f *File) header(text string) {
	var value string
	is := func(prefix string) (ok bool) {
		value, ok = strings.CutPrefix(text, prefix)
		return ok
	}
	switch {
	case is("rename from "):
		f.From = unquote(value)
	case is("rename to "):
		f.Path = unquote(value)
	case is("old mode "):
		f.OldMode = value
	case is("new mode "):
		f.NewMode = value
	case is("new file mode "):
		f.Created, f.Deleted, f.NewMode = !f.Deleted, false, value
	case is("deleted file mode "):
		f.Deleted, f.OldMode = true, value
	case is("Binary files "):
		f.Binary = true
	case is("index "):
		objects, mode, _ := strings.Cut(value, " ")
		// Git prints more digits as a repository grows.
		_, f.object, _ = strings.Cut(objects, "..")
		f.object = f.object[:min(len(f.object), 7)]
		f.OldMode, f.NewMode = cmp.Or(f.OldMode, mode), cmp.Or(f.NewMode, mode)
	}
}

// unquote reads a path that git may have written as a C string.
func unquote(path string) string {
	if len(path) < 2 || path[0] != '"' {
		return path
	}
	var out []byte
	for rest := path[1 : len(path)-1]; rest != ""; {
		if char, _, tail, err := strconv.UnquoteChar(rest, '"'); rest[0] == '\\' && err == nil {
			out, rest = append(out, byte(char)), tail
		} else {
			out, rest = append(out, rest[0]), rest[1:]
		}
	}
	return string(out)
}
