package term

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func logLines(n int) []byte {
	var out []byte
	for i := range n {
		out = fmt.Appendf(out, "\x1b[2m12:%02d:%02d\x1b[m \x1b[32mINFO\x1b[m served /api/orders/%d to worker %d with status=200 in %dms\r\n", i/60%60, i%60, i*7919, i%16, i%250)
	}
	return out
}

func benchmarkWrite(b *testing.B, input []byte) {
	term := New(200, 50)
	b.SetBytes(int64(len(input)))
	b.ReportAllocs()
	for b.Loop() {
		for read := range slices.Chunk(input, 4096) {
			_, _ = term.Write(read)
		}
	}
}

func BenchmarkLogs(b *testing.B) { benchmarkWrite(b, logLines(10_000)) }

func BenchmarkRepaints(b *testing.B) {
	out := []byte("\x1b[?1049h")
	for frame := range 50 {
		out = append(out, "\x1b[?2026h"...)
		for y := range 50 {
			out = fmt.Appendf(out, "\x1b[%d;1H│", y+1)
			for word := range 12 {
				out = fmt.Appendf(out, "\x1b[38;2;%d;120;80m item %-6d\x1b[m ─", word*20, frame*y)
			}
			out = append(out, "\x1b[K"...)
		}
		out = append(out, "\x1b[?2026l"...)
	}
	benchmarkWrite(b, out)
}

func BenchmarkCJK(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	letters := []rune("端末の画面を更新します。日本語とテキスト，中文字符한국어")
	var out []byte
	for range 5000 {
		for range 60 {
			out = append(out, string(pick(rng, letters))...)
		}
		out = append(out, "\r\n"...)
	}
	benchmarkWrite(b, out)
}

func BenchmarkScrollbackMemory(b *testing.B) {
	input := string(logLines(2 * maxHistory))
	var bytes int
	for b.Loop() {
		bytes = retained(func() *Terminal { return feed(New(200, 50), input) })
	}
	b.ReportMetric(float64(bytes)/1e6, "MB")
}

func BenchmarkResizeFullScrollback(b *testing.B) {
	term := feed(New(200, 50), string(logLines(2*maxHistory)))
	for i := 0; b.Loop(); i++ {
		term.Resize(120+i%2*80, 50)
	}
}

func BenchmarkRenderScreen(b *testing.B) {
	term := feed(New(200, 50), string(logLines(50)))
	var row []byte
	for b.Loop() {
		for y := range 50 {
			row = term.AppendRow(row[:0], y)
		}
	}
}
