package diff

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"

	"slipway/internal/patch"
	"slipway/tui/look"
)

const (
	// Lines are coloured in blocks, each with some before it, which may open a comment or a string.
	blockLines, leadLines = 128, 128
	keptBlocks            = 64
	// longestColoured and lexingTime bound the work on text that a lexer is slow with.
	longestColoured = 1000
	lexingTime      = time.Second
)

type block struct {
	file  *patch.File
	index int32
}

// colours holds the syntax of the blocks that have been in view.
type colours struct {
	blocks map[block][][]span
	// busy is the one that is being lexed.
	busy block
}

type coloured struct {
	block
	lines [][]span
}

func (c *colours) of(f *patch.File, line int32) []span {
	if lines := c.blocks[block{f, line / blockLines}]; int(line%blockLines) < len(lines) {
		return lines[line%blockLines]
	}
	return nil
}

func (c *colours) take(msg coloured) {
	if msg.block != c.busy {
		return
	}
	if c.blocks == nil || len(c.blocks) >= keptBlocks {
		c.blocks = map[block][][]span{}
	}
	c.blocks[msg.block], c.busy = msg.lines, block{}
}

// Colour lexes the next block that some rows lack, away from the loop.
func (s *Sheet) Colour(from, to int) tea.Cmd {
	if s.colours.busy.file != nil {
		return nil
	}
	for _, row := range s.Rows[max(min(from, len(s.Rows)), 0):max(min(to, len(s.Rows)), 0)] {
		line := max(row.New, row.Old)
		b := block{s.Files[row.File], line / blockLines}
		if row.Kind != Code || row.New < 0 || int(line%blockLines) < len(s.colours.blocks[b]) {
			continue
		}
		start := int(b.index * blockLines)
		lead := min(start, leadLines)
		path, lines := b.file.Path, slices.Clone(b.file.Lines[start-lead:min(start+blockLines, len(b.file.Lines))])
		s.colours.busy = b
		return func() tea.Msg { return coloured{b, lex(path, lines)[lead:]} }
	}
	return nil
}

// lex colours the new side. Removed lines stay red, so that they read as gone.
func lex(path string, lines []patch.Line) [][]span {
	spans := make([][]span, len(lines))
	lexer, deadline := lexers.Match(path), time.Now().Add(lexingTime)
	for from := 0; lexer != nil && from < len(lines); from++ {
		var text strings.Builder
		var into []*[]span
		for ; from < len(lines) && lines[from].Kind != patch.Hunk; from++ {
			if line := strings.TrimSuffix(lines[from].Text, "\r"); lines[from].Kind != patch.Removed {
				// The lexer would change the length of such a line.
				if len(line) <= longestColoured && utf8.ValidString(line) && !strings.Contains(line, "\r") {
					text.WriteString(line)
				}
				text.WriteByte('\n')
				into = append(into, &spans[from])
			}
		}
		lexHunk(lexer, text.String(), into, deadline)
	}
	return spans
}

func lexHunk(lexer chroma.Lexer, text string, into []*[]span, deadline time.Time) {
	// Chroma's iterators panic when lexing fails. The rest then has no colour.
	defer func() { _ = recover() }()
	tokens, err := lexer.Tokenise(text)
	if err != nil {
		return
	}
	offset := 0
	for token := range tokens {
		for part := range strings.Lines(token.Value) {
			if len(into) == 0 || time.Now().After(deadline) {
				return
			}
			if style := tokenStyle(token.Type); style != look.Plain {
				*into[0] = append(*into[0], span{offset, offset + len(part), style})
			}
			if offset += len(part); strings.HasSuffix(part, "\n") {
				into, offset = into[1:], 0
			}
		}
	}
}

const commentStyle = look.Italic + look.Faint

// tokenStyle leaves red and green to the diff, and blue out, which many dark themes hide.
func tokenStyle(t chroma.TokenType) look.Style {
	switch {
	case t == chroma.KeywordType, t == chroma.NameBuiltin, t.InSubCategory(chroma.LiteralNumber):
		return look.Active
	case t.InCategory(chroma.Keyword), t == chroma.NameTag, t.InSubCategory(chroma.CommentPreproc):
		return look.Label
	case t.InSubCategory(chroma.LiteralString):
		return look.Attention
	case t.InCategory(chroma.Comment):
		return commentStyle
	case t == chroma.GenericHeading, t == chroma.GenericSubheading:
		return look.Bold
	}
	return look.Plain
}
