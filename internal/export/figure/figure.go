// Package figure draws panels of lines, dots and bars with gonum/plot, as SVG, PNG or PDF.
// The size of a file is bounded by its panels, however many values they hold.
package figure

import (
	"image/color"
	"slices"
	"sort"
	"strings"
	"unicode"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Sheet is figures one under another, with a title and lines of small print where it has them.
type Sheet struct {
	Title   string
	Lines   []string
	Figures []Figure
}

// Figure is a grid of panels under one title and one legend.
type Figure struct {
	Title   string
	Panels  []Panel
	Columns int
	// Height is that of one row of panels, in points.
	Height vg.Length
}

// Lengths are in points.
const (
	width                             vg.Length = 720
	margin, gutter                    vg.Length = 16, 20
	titleHeight, lineHeight, keyWidth vg.Length = 22, 14, 20
)

var (
	ink   = color.NRGBA{0x1c, 0x21, 0x2b, 0xff}
	muted = color.NRGBA{0x59, 0x61, 0x6e, 0xff}
	faint = color.NRGBA{0xe4, 0xe7, 0xeb, 0xff}
)

// lettering writes rightwards and down from a point.
func lettering(size vg.Length, weight xfont.Weight, colour color.Color) text.Style {
	return text.Style{
		Color: colour, YAlign: text.YTop, Handler: plot.DefaultTextHandler,
		Font: font.Font{Typeface: "Liberation", Variant: "Sans", Weight: weight, Size: size},
	}
}

func small() text.Style              { return lettering(9, xfont.WeightNormal, muted) }
func bold(size vg.Length) text.Style { return lettering(size, xfont.WeightBold, ink) }

// Printable replaces what XML forbids, and what would steer a terminal or reorder a line.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Noncharacter_Code_Point):
			return '?'
		}
		return r
	}, s)
}

// fitted is s as one printable line, cut short to the room that it has.
func fitted(s string, style text.Style, room vg.Length) string {
	runes := []rune(strings.Join(strings.Fields(Printable(s)), " "))
	if len(runes) < int(width) && style.Width(string(runes)) <= room {
		return string(runes)
	}
	keep := sort.Search(min(len(runes), int(width)), func(n int) bool { return style.Width(string(runes[:n+1])+"…") > room })
	return string(runes[:keep]) + "…"
}

// writeLine writes at the top of c, and gives up that line's height.
func writeLine(c *draw.Canvas, s string, style text.Style, height vg.Length) {
	c.FillText(style, vg.Point{X: c.Min.X, Y: c.Max.Y}, fitted(s, style, c.Size().X))
	c.Max.Y -= height
}

func (s Sheet) height() vg.Length {
	height := 2*margin - gutter + lineHeight*vg.Length(len(s.Lines))
	if s.Title != "" {
		height += titleHeight + lineHeight
	}
	for _, f := range s.Figures {
		height += f.headHeight() + f.Height*vg.Length(f.rows()) + gutter
	}
	return height
}

func (s Sheet) draw(canvas vg.Canvas) {
	c := draw.NewCanvas(canvas, width, s.height())
	c.SetColor(color.White)
	c.Fill(c.Path())
	c = draw.Crop(c, margin, -margin, margin, -margin)
	if s.Title != "" {
		writeLine(&c, s.Title, bold(16), titleHeight)
		c.Max.Y -= 2
	}
	for _, line := range s.Lines {
		writeLine(&c, line, lettering(10, xfont.WeightNormal, muted), lineHeight)
	}
	if s.Title != "" {
		c.Max.Y -= lineHeight - 2
	}
	for _, f := range s.Figures {
		f.drawHead(c)
		c.Max.Y -= f.headHeight()
		across := (c.Size().X + gutter) / vg.Length(f.Columns)
		for i, p := range f.Panels {
			cell := c
			cell.Min = vg.Point{X: c.Min.X + across*vg.Length(i%f.Columns), Y: c.Max.Y - f.Height*vg.Length(i/f.Columns+1)}
			cell.Max = cell.Min.Add(vg.Point{X: across - gutter, Y: f.Height - 4})
			p.draw(cell)
		}
		c.Max.Y -= f.Height*vg.Length(f.rows()) + gutter
	}
}

func (f Figure) rows() int { return (len(f.Panels) + f.Columns - 1) / f.Columns }

// legend has the first layer of each name that has something to show.
func (f Figure) legend() (named []Layer) {
	for _, p := range f.Panels {
		for _, l := range p.Layers {
			if l.Name != "" && slices.ContainsFunc(l.Y, finite) && !slices.ContainsFunc(named, func(other Layer) bool { return other.Name == l.Name }) {
				named = append(named, l)
			}
		}
	}
	return named
}

func (f Figure) headHeight() vg.Length {
	if f.legend() == nil {
		return titleHeight
	}
	return titleHeight + lineHeight
}

func (f Figure) drawHead(c draw.Canvas) {
	writeLine(&c, f.Title, bold(12), titleHeight-4)
	for _, l := range f.legend() {
		l.Style.drawKey(c, vg.Point{X: c.Min.X, Y: c.Max.Y - 6})
		c.FillText(small(), vg.Point{X: c.Min.X + keyWidth + 4, Y: c.Max.Y}, l.Name)
		c.Min.X += keyWidth + small().Width(l.Name) + 18
	}
}
