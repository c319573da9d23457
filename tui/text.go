package tui

import (
	"slices"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"

	"siglab/internal/experiment"
	"siglab/themes"
	"siglab/tui/plot"
)

// span is a piece of text, or a small picture in its place.
type span struct {
	role themes.Role
	text string
	draw func(plot.Canvas)
	// width, where it is not 0, is the number of cells that the span takes.
	width int
	right bool
}

type line []span

func plain(text string) span                    { return span{text: text} }
func muted(text string) span                    { return span{role: themes.Muted, text: text} }
func styled(role themes.Role, text string) span { return span{role: role, text: text} }

func bar(share float64, role themes.Role) span {
	return span{draw: func(c plot.Canvas) { c.Bar(share, role) }}
}

// glyph is a drawing character, which takes one cell in every glyph set.
func glyph(char rune, role themes.Role) span {
	return span{width: 1, draw: func(c plot.Canvas) { c.Set(0, 0, char, role) }}
}

func (l line) draw(c plot.Canvas) {
	x := 0
	for _, s := range l {
		if s.width == 0 {
			x = c.Text(x, 0, s.role, s.text)
			continue
		}
		switch part := c.Part(x, 0, s.width, 1); {
		case s.draw != nil:
			s.draw(part)
		case s.right:
			part.Right(part.W, 0, s.role, s.text)
		default:
			part.Text(0, 0, s.role, s.text)
		}
		x += s.width
	}
}

func drawLines(c plot.Canvas, lines []line) {
	for y, l := range lines[:min(len(lines), c.H)] {
		l.draw(c.Row(y))
	}
}

// measure lays text out for a width and a glyph set.
type measure struct {
	glyphs themes.Glyphs
	width  int
}

func measureOf(c plot.Canvas) measure { return measure{c.Glyphs(), c.W} }

// wrap breaks a paragraph into lines.
func (me measure) wrap(role themes.Role, text string) (lines []line) {
	if text == "" {
		return nil
	}
	for part := range strings.SplitSeq(lipgloss.Wrap(me.glyphs.Text(text), max(me.width, 1), ""), "\n") {
		lines = append(lines, line{styled(role, part)})
	}
	return lines
}

// hang is wrap, with a lead before the first line and the others indented to match.
func (me measure) hang(lead span, role themes.Role, text string) []line {
	if lead.width == 0 {
		lead.width = plot.Width(me.glyphs, lead.text)
	}
	lines := measure{me.glyphs, me.width - lead.width}.wrap(role, text)
	for i := range lines {
		lines[i] = append(line{lead}, lines[i]...)
		lead = span{width: lead.width}
	}
	return lines
}

// bullets lists sentences.
func (me measure) bullets(role themes.Role, texts []string) (lines []line) {
	for _, text := range texts {
		lines = append(lines, me.hang(muted("· "), role, text)...)
	}
	return lines
}

// column is one column of a table.
type column struct {
	name string
	kind columnKind
	// spare columns are left out, last first, where the table is too wide.
	spare bool
}

type columnKind uint8

const (
	numbers columnKind = iota
	words
	// picture takes the width that is left over.
	picture
)

const (
	leastPicture = 8
	mostPicture  = 48
)

// table lays out rows under a line of headings. A column with nothing in it is left out.
func (me measure) table(columns []column, rows []line) []line {
	widths := make([]int, len(columns))
	for i, col := range columns {
		for _, row := range rows {
			if widths[i] = max(widths[i], row[i].width, plot.Width(me.glyphs, row[i].text)); row[i].draw != nil && col.kind == picture {
				widths[i] = leastPicture
			}
		}
		if widths[i] > 0 {
			widths[i] = max(widths[i], plot.Width(me.glyphs, col.name))
		}
	}
	gap := 2
	left := func() int {
		left := me.width + gap
		for _, width := range widths {
			if width > 0 {
				left -= width + gap
			}
		}
		return left
	}
	for i, col := range slices.Backward(columns) {
		if col.spare && left() < 0 {
			widths[i] = 0
		}
	}
	if left() < 0 {
		gap = 1
	}
	if widest := slices.Index(widths, slices.Max(widths)); left() < 0 {
		widths[widest] = max(widths[widest]+left(), min(widths[widest], leastPicture))
	}
	heading := make(line, len(columns))
	for i, col := range columns {
		if heading[i] = muted(col.name); col.kind == picture && widths[i] > 0 {
			widths[i] = min(widths[i]+max(left(), 0), mostPicture)
		}
	}
	lines := make([]line, 0, len(rows)+1)
	for _, row := range append([]line{heading}, rows...) {
		laid := make(line, 0, 2*len(row))
		for i, s := range row {
			if s.width, s.right = widths[i], columns[i].kind == numbers; s.width > 0 {
				laid = append(laid, s, span{width: gap})
			}
		}
		lines = append(lines, laid)
	}
	return lines
}

// figure is empty where the figure does not apply.
func figure(f experiment.Figure) string {
	if !f.Known() {
		return ""
	}
	return plot.Number(float64(f))
}

func percent(f experiment.Figure) string {
	switch {
	case !f.Known():
		return ""
	case f > 99 || f < -99:
		return plot.Number(100*float64(f)) + "%"
	case f > -0.005 && f <= 0:
		return "0%"
	}
	return strconv.FormatFloat(100*float64(f), 'f', 0, 64) + "%"
}

// count writes a whole number with commas between its thousands.
func count(n int) string {
	text := strconv.Itoa(n)
	for at := len(text) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

func counted(n int, noun string) string {
	if n != 1 && !strings.HasSuffix(noun, "s") {
		noun += "s"
	}
	return count(n) + " " + noun
}

// dotted joins the parts that are not empty.
func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

func floats(figures []experiment.Figure) []float64 {
	values := make([]float64, len(figures))
	for i, f := range figures {
		values[i] = float64(f)
	}
	return values
}

// counting is first, first+1 and so on, n times.
func counting(first, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(first + i)
	}
	return values
}

// precise is for a value in the data's units, whose level may be far larger than its changes.
func precise(f experiment.Figure) string {
	if !f.Known() {
		return ""
	}
	switch size := max(f, -f); {
	case size >= 1e4 && size < 1e15:
		return strconv.FormatFloat(float64(f), 'f', 0, 64)
	case size >= 10:
		return strconv.FormatFloat(float64(f), 'g', 5, 64)
	}
	return strconv.FormatFloat(float64(f), 'g', 4, 64)
}
