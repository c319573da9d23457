package figure

import (
	"bytes"
	"image/color"
	"math"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas stands in for gonum's, which garbles all text but ASCII and cannot write bold.
type pdfCanvas struct {
	// Canvas is nil: a sheet has no images, and is neither moved nor scaled.
	vg.Canvas
	page   *fpdf.Fpdf
	height float64
	fonts  map[string]bool
}

func newPDF(height vg.Length) *pdfCanvas {
	page := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width.Points(), Ht: height.Points()}})
	// A fixed date and order make the same fit give the same file.
	page.SetCreationDate(time.Unix(0, 0).UTC())
	page.SetModificationDate(time.Unix(0, 0).UTC())
	page.SetCatalogSort(true)
	page.AddPage()
	page.SetLineJoinStyle("round")
	return &pdfCanvas{page: page, height: height.Points(), fonts: map[string]bool{}}
}

func (c *pdfCanvas) place(p vg.Point) (x, y float64) { return p.X.Points(), c.height - p.Y.Points() }

func (c *pdfCanvas) SetLineWidth(w vg.Length) { c.page.SetLineWidth(w.Points()) }
func (c *pdfCanvas) Push()                    { c.page.TransformBegin() }
func (c *pdfCanvas) Pop()                     { c.page.TransformEnd() }
func (c *pdfCanvas) Rotate(radians float64)   { c.page.TransformRotate(radians*180/math.Pi, 0, c.height) }
func (c *pdfCanvas) Stroke(path vg.Path)      { c.trace(path, "D") }
func (c *pdfCanvas) Fill(path vg.Path)        { c.trace(path, "F") }

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	var dashes []float64
	for _, length := range pattern {
		dashes = append(dashes, length.Points())
	}
	c.page.SetDashPattern(dashes, offset.Points())
}

func (c *pdfCanvas) SetColor(colour color.Color) {
	n := color.NRGBAModel.Convert(colour).(color.NRGBA)
	c.page.SetDrawColor(int(n.R), int(n.G), int(n.B))
	c.page.SetFillColor(int(n.R), int(n.G), int(n.B))
	c.page.SetTextColor(int(n.R), int(n.G), int(n.B))
	c.page.SetAlpha(float64(n.A)/255, "Normal")
}

func (c *pdfCanvas) trace(path vg.Path, operation string) {
	for _, step := range path {
		switch step.Type {
		case vg.MoveComp:
			c.page.MoveTo(c.place(step.Pos))
		case vg.LineComp:
			c.page.LineTo(c.place(step.Pos))
		case vg.CloseComp:
			c.page.ClosePath()
		}
	}
	c.page.DrawPath(operation)
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, s string) {
	if name := face.Name(); !c.fonts[name] {
		var file bytes.Buffer
		_, err := face.Face.WriteSourceTo(nil, &file)
		c.page.SetError(err)
		c.page.AddUTF8FontFromBytes(name, "", file.Bytes())
		c.fonts[name] = true
	}
	c.page.SetFont(face.Name(), "", face.Font.Size.Points())
	x, y := c.place(at)
	c.page.Text(x, y, strings.Map(func(r rune) rune {
		if !hasLetter(face, r) {
			return '□'
		}
		return r
	}, s))
}
