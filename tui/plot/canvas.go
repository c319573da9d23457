// Package plot draws text, boxes and charts on a canvas of terminal cells. Nothing is ever drawn
// outside a canvas, and all text is made safe on the way in.
package plot

import (
	"image"
	"strings"
	"unicode/utf8"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"siglab/themes"
)

// covered is the right half of a wide character.
const covered = 0

type cell struct {
	// char is a character, covered, or minus one less an index into the grid's clusters.
	char   rune
	role   themes.Role
	onBand bool
}

type grid struct {
	cells    []cell
	width    int
	clusters []string
	glyphs   themes.Glyphs
}

// Canvas is a rectangle of cells, with (0, 0) at its top left. Its parts share its cells.
type Canvas struct {
	W, H   int
	grid   *grid
	origin image.Point
}

// New makes a blank canvas.
func New(width, height int, glyphs themes.Glyphs) Canvas {
	width, height = max(width, 0), max(height, 0)
	c := Canvas{W: width, H: height, grid: &grid{cells: make([]cell, width*height), width: width, glyphs: glyphs}}
	for i := range c.grid.cells {
		c.grid.cells[i].char = ' '
	}
	return c
}

// Glyphs is the canvas's glyph set.
func (c Canvas) Glyphs() themes.Glyphs { return c.grid.glyphs }

// Bounds is the place of a part on the whole canvas.
func (c Canvas) Bounds() image.Rectangle { return image.Rect(0, 0, c.W, c.H).Add(c.origin) }

// Part is a rectangle within c, cut to fit.
func (c Canvas) Part(x, y, width, height int) Canvas {
	r := image.Rect(x, y, x+max(width, 0), y+max(height, 0)).Add(c.origin).Intersect(c.Bounds())
	return Canvas{W: r.Dx(), H: r.Dy(), grid: c.grid, origin: r.Min}
}

// Row is one line of c.
func (c Canvas) Row(y int) Canvas { return c.Part(0, y, c.W, 1) }

// at is nil outside the canvas.
func (c Canvas) at(x, y int) *cell {
	if x < 0 || y < 0 || x >= c.W || y >= c.H {
		return nil
	}
	return &c.grid.cells[(c.origin.Y+y)*c.grid.width+c.origin.X+x]
}

func (c Canvas) put(x, y int, char rune, role themes.Role) {
	target := c.at(x, y)
	if target == nil {
		return
	}
	// Half of a wide character cannot be shown.
	cells, i := c.grid.cells, (c.origin.Y+y)*c.grid.width+c.origin.X+x
	if target.char == covered {
		cells[i-1].char = ' '
	} else if i+1 < len(cells) && cells[i+1].char == covered {
		cells[i+1].char = ' '
	}
	target.char, target.role = char, role
}

// Set draws one drawing character.
func (c Canvas) Set(x, y int, char rune, role themes.Role) {
	c.put(x, y, c.grid.glyphs.Cell(char), role)
}

// Fill covers the canvas with one drawing character.
func (c Canvas) Fill(char rune, role themes.Role) {
	for y := range c.H {
		for x := range c.W {
			c.Set(x, y, char, role)
			c.at(x, y).onBand = false
		}
	}
}

// Shade makes the canvas part of a band.
func (c Canvas) Shade() {
	c.Fill('░', themes.Band)
	c.each(func(target *cell) { target.onBand = true })
}

// Tint gives every cell one role.
func (c Canvas) Tint(role themes.Role) { c.each(func(target *cell) { target.role = role }) }

func (c Canvas) each(change func(*cell)) {
	for y := range c.H {
		for x := range c.W {
			change(c.at(x, y))
		}
	}
}

// Width is the number of cells that a line of text takes.
func Width(glyphs themes.Glyphs, text string) int { return ansi.StringWidthWc(glyphs.Text(text)) }

// Text writes one line, and returns the column after it. What does not fit ends in an ellipsis.
func (c Canvas) Text(x, y int, role themes.Role, text string) int {
	if y < 0 || y >= c.H || x >= c.W {
		return x
	}
	glyphs := c.grid.glyphs
	text = strings.ReplaceAll(glyphs.Text(text), "\n", " ")
	if len(text) > c.W-x {
		text = ansi.TruncateWc(text, c.W-x, glyphs.Text("…"))
	}
	for text != "" {
		cluster, width := text[:1], 1
		if text[0] >= utf8.RuneSelf || (len(text) > 1 && text[1] >= utf8.RuneSelf) {
			cluster, width = ansi.FirstGraphemeCluster(text, ansi.WcWidth)
		}
		text = text[len(cluster):]
		char, size := utf8.DecodeRuneInString(cluster)
		if width > 2 {
			char, width = '?', 1
		} else if size < len(cluster) {
			c.grid.clusters = append(c.grid.clusters, cluster)
			char = -rune(len(c.grid.clusters))
		}
		if width > 0 && x >= 0 && x+width <= c.W {
			c.put(x, y, char, role)
			if width == 2 {
				c.put(x+1, y, covered, role)
			}
		}
		x += width
	}
	return x
}

// Right writes one line so that it ends before column end, and returns the column where it starts.
func (c Canvas) Right(end, y int, role themes.Role, text string) int {
	x := max(end-Width(c.grid.glyphs, text), 0)
	c.Part(0, 0, end, c.H).Text(x, y, role, text)
	return x
}

// Box clears the canvas, frames it under a title, and returns the inside.
func (c Canvas) Box(title string, frame themes.Role) Canvas {
	border := lipgloss.RoundedBorder()
	if c.grid.glyphs == themes.ASCII {
		border = lipgloss.ASCIIBorder()
	}
	edge := func(x, y, width, height int, char string) {
		r, _ := utf8.DecodeRuneInString(char)
		c.Part(x, y, width, height).Fill(r, frame)
	}
	c.Fill(' ', themes.Plain)
	edge(0, 0, c.W, 1, border.Top)
	edge(0, c.H-1, c.W, 1, border.Bottom)
	edge(0, 0, 1, c.H, border.Left)
	edge(c.W-1, 0, 1, c.H, border.Right)
	edge(0, 0, 1, 1, border.TopLeft)
	edge(c.W-1, 0, 1, 1, border.TopRight)
	edge(0, c.H-1, 1, 1, border.BottomLeft)
	edge(c.W-1, c.H-1, 1, 1, border.BottomRight)
	if title != "" {
		c.Part(1, 0, c.W-2, 1).Text(0, 0, themes.Title, " "+title+" ")
	}
	return c.Part(1, 1, c.W-2, c.H-2)
}

// Bar fills a share of the canvas's first row from the left, to an eighth of a cell.
func (c Canvas) Bar(share float64, role themes.Role) {
	if !(share > 0) {
		return
	}
	eighths := max(int(min(share, 1)*float64(8*c.W)+0.5), 1)
	c.Part(0, 0, eighths/8, 1).Fill('█', role)
	if rest := eighths % 8; rest > 0 {
		c.Set(eighths/8, 0, '█'+rune(8-rest), role)
	}
}

// Changes counts the cells in which two whole canvases differ.
func (c Canvas) Changes(other Canvas) int {
	if c.W != other.W || c.H != other.H {
		return c.W * c.H
	}
	count := 0
	for i, mine := range c.grid.cells {
		if mine != other.grid.cells[i] {
			count++
		}
	}
	return count
}

// String is the canvas as plain text, with no spaces at the ends of its lines.
func (c Canvas) String() string {
	lines := strings.Split(c.Render(new(themes.Styles)), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.Join(lines, "\n")
}

func (c Canvas) withinBand(x, y int) bool {
	return y > 0 && y < c.H-1 && c.at(x, y-1).onBand && c.at(x, y).onBand && c.at(x, y+1).onBand
}

// Render is the canvas as text with escape codes.
func (c Canvas) Render(styles *themes.Styles) string {
	var b strings.Builder
	b.Grow(3 * c.W * c.H)
	current := ""
	change := func(code string) {
		if code == current {
			return
		}
		if current != "" {
			b.WriteString(ansi.ResetStyle)
		}
		b.WriteString(code)
		current = code
	}
	for y := range c.H {
		if y > 0 {
			b.WriteByte('\n')
		}
		for x := range c.W {
			target := *c.at(x, y)
			if target.role == themes.Band && styles.TintsBand() && c.withinBand(x, y) {
				// The tint shows the band here, at a third of the bytes. Its edges keep their glyph.
				target.char, target.role = ' ', themes.Plain
			}
			change(styles.Start(target.role, target.onBand))
			if target.char < 0 {
				b.WriteString(c.grid.clusters[-target.char-1])
			} else if target.char != covered {
				b.WriteRune(target.char)
			}
		}
		change("")
	}
	return b.String()
}
