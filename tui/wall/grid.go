package wall

// The smallest tile that is worth reading, with its heading.
const minWidth, minHeight = 38, 7

// grid divides an area into tiles, with a line between neighbours in a row.
type grid struct{ width, height, cols, rows int }

// gridFor returns the grid that shows most of each of n panes, or the fullest
// grid if they need several pages.
func gridFor(n, width, height int) grid {
	fullest := grid{width, height, max((width+1)/(minWidth+1), 1), max(height/minHeight, 1)}
	best, most := fullest, 0
	for cols := 1; cols <= min(n, fullest.cols); cols++ {
		g := grid{width, height, cols, (n + cols - 1) / cols}
		// Lines cut short are harder to read than few lines, and most end by column 100.
		across := min(width/cols, 100)
		if shown := across * across * (height/g.rows - 1); g.rows <= fullest.rows && shown > most {
			best, most = g, shown
		}
	}
	return best
}

func (g grid) perPage() int { return g.cols * g.rows }

// left and top are where a column and a row of tiles begin.
func (g grid) left(col int) int { return col * (g.width + 1) / g.cols }
func (g grid) top(row int) int  { return row * g.height / g.rows }

// at returns the tile that has a cell.
func (g grid) at(x, y int) int {
	col, row := 0, 0
	for col+1 < g.cols && g.left(col+1) <= x {
		col++
	}
	for row+1 < g.rows && g.top(row+1) <= y {
		row++
	}
	return row*g.cols + col
}
