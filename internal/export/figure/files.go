package figure

import (
	"bytes"
	"html"
	"image/png"
	"io"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// SVG is the sheet as an svg element, which is also a whole file. Its text is escaped.
func (s Sheet) SVG() string {
	canvas, all := vgsvg.New(width, s.height()), new(bytes.Buffer)
	s.draw(canvas)
	canvas.WriteTo(all) // A buffer takes everything.
	_, element, _ := strings.Cut(all.String(), "<svg")
	attributes, body, _ := strings.Cut(element, ">")
	title := s.Title
	if title == "" {
		title = s.Figures[0].Title
	}
	// Arial and Helvetica have the widths of the font that the text was laid out in.
	return `<svg role="img"` + attributes + ` stroke-linejoin="round"><title>` + html.EscapeString(Printable(title)) + `</title>` +
		`<style>text{font-family:"Liberation Sans",Arial,Helvetica,sans-serif!important}</style>` + body
}

// WriteSVG writes the sheet as SVG.
func (s Sheet) WriteSVG(w io.Writer) error {
	_, err := io.WriteString(w, s.SVG())
	return err
}

// WritePNG writes the sheet at two pixels a point.
func (s Sheet) WritePNG(w io.Writer) error {
	canvas := vgimg.NewWith(vgimg.UseWH(width, s.height()), vgimg.UseDPI(144))
	s.draw(canvas)
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, canvas.Image())
}

// WritePDF writes the sheet as one page.
func (s Sheet) WritePDF(w io.Writer) error {
	canvas := newPDF(s.height())
	s.draw(canvas)
	return canvas.page.Output(w)
}

// Lacking gives the characters of the sheet's names that PNG and PDF have no letter for.
func (s Sheet) Lacking() string {
	texts := append([]string{s.Title}, s.Lines...)
	for _, f := range s.Figures {
		texts = append(texts, f.Title)
		for _, p := range f.Panels {
			texts = append(append(texts, p.Title, p.X.Name, p.Y.Name), p.Y.Names...)
		}
	}
	face := font.DefaultCache.Lookup(small().Font, vg.Points(1))
	runes := []rune(Printable(strings.Join(texts, "")))
	slices.Sort(runes)
	return string(slices.DeleteFunc(slices.Compact(runes), func(r rune) bool { return unicode.IsSpace(r) || hasLetter(face, r) }))
}

func hasLetter(face font.Face, r rune) bool {
	index, err := face.Face.GlyphIndex(nil, r)
	return err == nil && index != 0
}
