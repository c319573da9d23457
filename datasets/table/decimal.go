package table

import (
	"fmt"
	"math"

	"siglab/datasets/cell"
)

const marks = cell.Point | cell.Comma

// settleMarks decides for each column whether 1.234 and 1,234 are thousands. The evidence is the
// column's own cells, then the other columns, then the separator.
func (t *Table) settleMarks(asked cell.Form, separator byte) {
	var file cell.Form
	for _, c := range t.Columns {
		file |= c.Forms & marks
	}
	for _, c := range t.Columns {
		mark := c.Forms & marks
		switch {
		case asked != 0 && mark&^asked != 0:
			c.Err = t.markError(c, marks&^asked, "does not have the mark that --decimal names")
		case asked != 0:
			mark = asked
		case mark == marks:
			later := cell.Point
			if c.firstComma.row > c.firstPoint.row {
				later = cell.Comma
			}
			c.Err = t.markError(c, later, "has another decimal mark than the numbers above it; write all of them one way")
		case mark != 0 || c.doubts == nil:
		default:
			mark = t.guessMark(c, file, separator)
		}
		for row, form := range c.doubts {
			if form&thousands(mark) != 0 {
				c.Numbers[row] = math.Round(1000 * c.Numbers[row])
			}
		}
		c.doubts = nil
	}
}

// thousands is the doubtful form that is a whole number under a decimal mark.
func thousands(mark cell.Form) cell.Form {
	if mark == cell.Comma {
		return cell.PointOrGroup
	}
	return cell.CommaOrGroup
}

func (t *Table) markError(c *Column, mark cell.Form, reason string) error {
	w := c.firstPoint
	if mark == cell.Comma {
		w = c.firstComma
	}
	return t.errorAt(c, w.row, w.text, reason)
}

// guessMark decides where no cell of a column proves its mark. file holds the marks of the others.
func (t *Table) guessMark(c *Column, file cell.Form, separator byte) cell.Form {
	// Beside 987, 1.234 is likely its neighbour. Beside 1234, it cannot have a thousands separator.
	hundreds, ungrouped, first, least := false, false, -1, math.Inf(1)
	for row, v := range c.Numbers {
		if v = math.Abs(v); row >= len(c.doubts) || c.doubts[row] == 0 {
			hundreds, ungrouped = hundreds || v >= 100, ungrouped || v >= 1000
		} else if least = min(least, v); first < 0 {
			first = row
		}
	}
	seen, other := cell.Point, cell.Comma
	if c.Forms&cell.CommaOrGroup != 0 {
		seen, other = other, seen
	}
	grouped := hundreds && least < 10 && (seen == cell.Comma || separator == ';')
	switch {
	case c.Forms&cell.CommaOrGroup != 0 && c.Forms&cell.PointOrGroup != 0:
	case ungrouped, file == seen && !grouped:
		return seen
	case file == seen:
	case file == other && (separator != ',' || seen == cell.Comma):
		return c.guessed(other, "as in the other columns")
	case separator == ',' && seen == cell.Point:
		return seen
	case separator == ',':
		return c.guessed(cell.Point, "as commas separate the cells")
	case grouped:
		return c.guessed(other, "as its other numbers are whole hundreds")
	case separator == ';':
		return c.guessed(seen, "though it could separate thousands")
	case seen == cell.Point:
		return seen
	}
	text := fmt.Sprintf("%.3f", c.Numbers[first])
	if c.doubts[first]&cell.CommaOrGroup != 0 {
		text = text[:len(text)-4] + "," + text[len(text)-3:]
	}
	c.Err = t.errorAt(c, first, text, "could have a decimal mark or a thousands separator; give --decimal point or comma")
	return seen
}

func (c *Column) guessed(mark cell.Form, why string) cell.Form {
	name := "point"
	if mark == cell.Comma {
		name = "comma"
	}
	c.Note = fmt.Sprintf("the decimal mark is taken to be the %s, %s; --decimal settles it", name, why)
	return mark
}
