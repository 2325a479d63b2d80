package main

import (
	"fmt"
	"html"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

const (
	cellWidth, cellHeight, padding = 9, 19, 12
	foreground, background         = "#d5d9e0", "#171a21"
)

var palette = [8]string{"#171a21", "#f0767c", "#8fcf7a", "#e8c06a", "#6fa8f0", "#c792ea", "#5fc9d4", "#d5d9e0"}

// svg draws styled lines. Every word has its own place, so the columns line up in any font.
func svg(lines []string, cols int) string {
	screen := uv.NewScreenBuffer(cols, len(lines))
	uv.NewStyledString(strings.Join(lines, "\n")).Draw(screen, screen.Bounds())
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="15">`+"\n",
		cols*cellWidth+2*padding, len(lines)*cellHeight+2*padding)
	fmt.Fprintf(&out, `<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", background)
	for y := range lines {
		for x := 0; x < cols; {
			first, run := screen.CellAt(x, y), []string{}
			for ; x < cols && screen.CellAt(x, y).Style.Equal(&first.Style) && isShape(screen.CellAt(x, y).Content) == isShape(first.Content); x++ {
				run = append(run, screen.CellAt(x, y).Content)
			}
			drawRun(&out, run, first.Style, padding+(x-len(run))*cellWidth, padding+y*cellHeight)
		}
	}
	return out.String() + "</svg>\n"
}

// isShape picks the characters that must join their neighbours, which fonts do not promise.
func isShape(cell string) bool { return cell == "─" || cell == "━" || cell == "▌" }

func drawRun(out *strings.Builder, cells []string, style uv.Style, left, top int) {
	fill, attributes := foreground, ""
	if basic, ok := style.Fg.(ansi.BasicColor); ok {
		fill = palette[basic%8]
	}
	if style.Attrs&uv.AttrFaint != 0 {
		attributes += ` opacity=".55"`
	}
	rect := func(y, width, height int) {
		fmt.Fprintf(out, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"%s/>`+"\n", left, y, width, height, fill, attributes)
	}
	width := len(cells) * cellWidth
	switch {
	case cells[0] == "▌":
		rect(top, cellWidth/2, cellHeight)
		return
	case isShape(cells[0]):
		rect(top+cellHeight/2, width, map[string]int{"─": 1, "━": 2}[cells[0]])
		return
	case style.Attrs&uv.AttrReverse != 0:
		rect(top, width, cellHeight)
		fill = background
	}
	if style.Attrs&uv.AttrBold != 0 {
		attributes += ` font-weight="bold"`
	}
	var spans strings.Builder
	for i := 0; i < len(cells); i++ {
		word := i
		for i < len(cells) && cells[i] != " " {
			i++
		}
		if i > word {
			fmt.Fprintf(&spans, `<tspan x="%d">%s</tspan>`, left+word*cellWidth, html.EscapeString(strings.Join(cells[word:i], "")))
		}
	}
	if spans.Len() > 0 {
		fmt.Fprintf(out, `<text y="%d" fill="%s"%s>%s</text>`+"\n", top+cellHeight-5, fill, attributes, spans.String())
	}
}
