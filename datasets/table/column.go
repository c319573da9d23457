package table

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"siglab/datasets/cell"
)

// Texts is a list of strings in one allocation.
type Texts struct {
	joined strings.Builder
	ends   []uint32
}

// Add appends a copy of text.
func (t *Texts) Add(text string) {
	t.joined.WriteString(text)
	t.ends = append(t.ends, uint32(t.joined.Len()))
}

// Bytes is the length of all the strings together.
func (t *Texts) Bytes() int { return t.joined.Len() }

func (t *Texts) at(i int) string {
	start := uint32(0)
	if i > 0 {
		start = t.ends[i-1]
	}
	return t.joined.String()[start:t.ends[i]]
}

// Column is one column of a table.
type Column struct {
	// Name is empty where the file gives none.
	Name string
	// Numbers is nil unless at least half of the cells with a value are numbers.
	// It holds NaN for the other cells.
	Numbers []float64
	// Strays lists the rows that hold text in a column of numbers.
	Strays []int
	// Missing counts the cells without a value.
	Missing int
	// Forms is the union of the forms of the cells.
	Forms cell.Form
	// Note tells of a guess at the column's decimal mark.
	Note string
	// Err is why the numbers cannot be trusted. It matters only where the column is used.
	Err error

	// Texts holds every cell, or is nil where the cells went straight into Numbers.
	Texts      *Texts
	strayTexts Texts
	// doubts holds the form of each row up to the last that may have a thousands separator.
	doubts []cell.Form
	// firstPoint and firstComma are the first cells that prove a decimal mark.
	firstPoint, firstComma witness
}

type witness struct {
	row  int
	text string
}

// Text is a cell as written, or its number in the shortest form where the text was not kept.
func (c *Column) Text(row int) string {
	if c.Texts != nil {
		return c.Texts.at(row)
	}
	if v := c.Numbers[row]; !math.IsNaN(v) {
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	if i, found := slices.BinarySearch(c.Strays, row); found {
		return c.strayTexts.at(i)
	}
	return ""
}

func (c *Column) add(text, missing string) {
	if c.Texts != nil {
		c.Texts.Add(text)
	} else {
		c.addNumber(text, missing)
	}
}

func (c *Column) addNumber(text, missing string) {
	v, form := cell.Number(text)
	row := len(c.Numbers)
	c.Numbers = append(c.Numbers, v)
	if form&^(c.Forms&(cell.Point|cell.Comma)) == 0 {
		return
	}
	switch {
	case form&cell.Missing != 0 || form == cell.Text && strings.EqualFold(text, missing):
		c.Missing++
	case form == cell.Text:
		c.Strays = append(c.Strays, row)
		c.strayTexts.Add(text)
	case form&(cell.PointOrGroup|cell.CommaOrGroup) != 0:
		c.doubts = append(append(c.doubts, make([]cell.Form, row-len(c.doubts))...), form)
	case form&^c.Forms&cell.Point != 0:
		c.firstPoint = witness{row, strings.Clone(text)}
	case form&^c.Forms&cell.Comma != 0:
		c.firstComma = witness{row, strings.Clone(text)}
	}
	c.Forms |= form
}

// settleType decides, on all of its cells, whether a column holds numbers.
func (c *Column) settleType(rows int, missing string, dates bool) {
	if c.Texts == nil {
		return
	}
	numbers, absent := 0, 0
	for row := range rows {
		text := c.Texts.at(row)
		if dates && len(text) > 5 && text[0]-'0' <= 9 {
			continue
		}
		if _, form := cell.Number(text); form.IsNumber() {
			numbers++
		} else if form != cell.Text || strings.EqualFold(text, missing) {
			absent++
		}
	}
	if 2*numbers < rows-absent {
		c.Missing = absent
		return
	}
	c.Numbers = make([]float64, 0, rows)
	for row := range rows {
		c.addNumber(c.Texts.at(row), missing)
	}
}

// Blank counts every cell that equals v as missing, and returns how many there are.
func (c *Column) Blank(v float64) int {
	n := 0
	for row := range c.Numbers {
		if c.Numbers[row] == v {
			c.Numbers[row] = math.NaN()
			n++
		}
	}
	c.Missing += n
	return n
}

// AddValue appends a number that was never text.
func (c *Column) AddValue(v float64) {
	if math.IsInf(v, 0) {
		v, c.Forms = math.NaN(), c.Forms|cell.Infinite
	}
	if math.IsNaN(v) {
		c.Missing++
	}
	c.Numbers = append(c.Numbers, v)
}
