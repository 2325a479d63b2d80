package term

import (
	"encoding/binary"
	"slices"
	"sort"
)

const (
	maxHistory = 10_000
	// maxHistoryBytes cuts the scrollback short only if nearly every cell has
	// its own colour or link.
	maxHistoryBytes = 8 << 20
	blockBytes      = 16 << 10
)

// line is a row as AppendRow renders it, with what a reflow needs besides.
type line struct {
	data    []byte
	text    int // data[text:] is only coloured blanks
	padding int // default blanks after data that belong to a wrapped line
	wrapped bool
	version uint64
}

// history is the scrollback: lines packed into blocks, of which the oldest is
// reused for the newest.
type history struct {
	blocks []block
	pushed int // lines ever added
	bytes  int
}

type block struct {
	first  int      // the number of its first line
	starts []uint16 // where each line begins in data
	data   []byte
}

func (h *history) len() int {
	if len(h.blocks) == 0 {
		return 0
	}
	return min(h.pushed-h.blocks[0].first, maxHistory)
}

func (h *history) push(l line) {
	header := make([]byte, 1, 1+3*binary.MaxVarintLen64)
	if l.wrapped {
		header[0] = 1
	}
	for _, n := range [...]uint64{l.version, uint64(len(l.data) - l.text), uint64(l.padding)} {
		header = binary.AppendUvarint(header, n)
	}
	b := h.blockFor(len(header) + len(l.data))
	b.starts = append(b.starts, uint16(len(b.data)))
	b.data = append(append(b.data, header...), l.data...)
	h.pushed++
}

// blockFor returns the last block, after making room in it for size bytes.
func (h *history) blockFor(size int) *block {
	if n := len(h.blocks); n > 0 && len(h.blocks[n-1].data)+size <= blockBytes {
		return &h.blocks[n-1]
	}
	var spare block
	for len(h.blocks) > 1 && (h.pushed-h.blocks[1].first >= maxHistory || h.bytes+size > maxHistoryBytes) {
		spare = h.blocks[0]
		h.bytes -= cap(spare.data)
		h.blocks = slices.Delete(h.blocks, 0, 1)
	}
	if size = max(size, blockBytes); cap(spare.data) != size {
		spare.data = make([]byte, 0, size)
	}
	h.bytes += size
	h.blocks = append(h.blocks, block{first: h.pushed, starts: spare.starts[:0], data: spare.data[:0]})
	return &h.blocks[len(h.blocks)-1]
}

// record returns the stored bytes of line y, where -1 is the newest.
func (h *history) record(y int) []byte {
	n := h.pushed + y
	b := &h.blocks[sort.Search(len(h.blocks), func(i int) bool { return h.blocks[i].first > n })-1]
	i := n - b.first
	if i+1 < len(b.starts) {
		return b.data[b.starts[i]:b.starts[i+1]]
	}
	return b.data[b.starts[i]:]
}

// at returns line y, which is valid until the next push.
func (h *history) at(y int) line {
	record := h.record(y)
	data := record[1:]
	next := func() uint64 {
		n, size := binary.Uvarint(data)
		data = data[size:]
		return n
	}
	version, blanks, padding := next(), next(), next()
	return line{data: data, text: len(data) - int(blanks), padding: int(padding), wrapped: record[0] == 1, version: version}
}

// endLine records that the newest line does not run on into the screen.
func (h *history) endLine() {
	if h.len() > 0 {
		h.record(-1)[0] = 0
	}
}
