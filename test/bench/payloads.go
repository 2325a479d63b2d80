package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
)

const (
	payloadBytes    = 8_000_000
	scrollbackLines = 10_000
)

// payload returns a kind of output, the same every time.
func payload(kind string) []byte {
	if kind == "scrollback" {
		return logLines(scrollbackLines + rows)
	}
	piece := map[string]func() []byte{"logs": func() []byte { return logLines(5000) }, "repaints": repaints, "cjk": cjkLines}[kind]()
	return bytes.Repeat(piece, payloadBytes/len(piece))
}

func logLines(n int) (out []byte) {
	for i := range n {
		out = appendLogLine(out, i)
	}
	return out
}

func appendLogLine(out []byte, i int) []byte {
	return fmt.Appendf(out, "\x1b[2m09:%02d:%02d\x1b[m \x1b[32mok\x1b[m   shop/orders/case_%06d passed %d checks on worker %d after %d ms\r\n",
		i/60%60, i%60, i, i%97, i%8, i*31%1000)
}

// repaints are whole frames of a full-screen program, in which every row changes.
func repaints() (out []byte) {
	for frame := range 40 {
		for y := 1; y < rows; y++ {
			out = fmt.Appendf(out, "\x1b[%dH", y)
			for cell := range 10 {
				out = fmt.Appendf(out, "│ \x1b[38;5;%dmjob %-5d\x1b[m running ", (frame+y+cell)%256, frame*y+cell)
			}
			out = append(out, "\x1b[K"...)
		}
	}
	return out
}

func cjkLines() (out []byte) {
	letters := []rune("注文の一覧を書き出しました。订单已经导出，주문을내보냈습니다カード")
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		for range 60 {
			out = append(out, string(letters[random.IntN(len(letters))])...)
		}
		out = append(out, "\r\n"...)
	}
	return out
}
