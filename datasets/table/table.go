// Package table turns rows of text into typed columns. It finds the separator, the header and the
// decimal mark, and skips titles and footers. What the columns mean is left to its caller.
//
// Text passes through once, a block at a time. A column of numbers costs 8 bytes a cell, and any
// other its text and 4 bytes.
package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"siglab/datasets/cell"
	"siglab/sigcore/work"
)

const (
	// The layout is found on the first headRows rows, or fewer where they hold headCells cells.
	headRows, headCells = 400, 40_000
	// HeadRows is how many rows a Table keeps as written.
	HeadRows   = 100
	batchCells = 1 << 15
)

// ErrEmpty is the error for a file with no cells.
var ErrEmpty = errors.New("the file is empty")

// Options overrides guesses.
type Options struct {
	// Missing is one more spelling of a missing value.
	Missing string
	// Mark is cell.Point or cell.Comma, or 0 to guess.
	Mark cell.Form
	// Verbatim says which columns keep their text even where they hold numbers.
	Verbatim func(name string) bool
}

// Source is a stream of rows.
type Source struct {
	Rows interface {
		// Next appends the cells of the next row, at least one, and gives its place in the file.
		Next(cells []string) ([]string, int, error)
	}
	// Unit is what a place in the file is called: "line" or "row".
	Unit string
	// Ragged is true where rows leave out their empty cells at the end.
	Ragged bool

	separator byte
	expected  int
}

// Table is a list of columns of equal length.
type Table struct {
	Columns []*Column
	Rows    int
	// Head holds the cells of the first rows, safe for a terminal.
	Head [][]string
	// Comments holds the lines above the data that start with #.
	Comments []string
	Notes    []string
	// Short is set where a row has too few cells. Those from column ShortFrom on count as missing.
	Short     error
	ShortFrom int

	unit string
	// jumps lists the rows that do not lie on the line after the row before them.
	jumps []jump
}

type jump struct{ row, line int }

// Place names a row as the user finds it in the file.
func (t *Table) Place(row int) string {
	i, found := slices.BinarySearchFunc(t.jumps, row, func(j jump, row int) int { return j.row - row })
	if !found {
		i--
	}
	if i < 0 {
		return "row " + strconv.Itoa(row+1)
	}
	return t.unit + " " + strconv.Itoa(t.jumps[i].line+row-t.jumps[i].row)
}

// CellError is an error that names a cell's place and column, and quotes it before the reason.
func (t *Table) CellError(c *Column, row int, reason string) error {
	return t.errorAt(c, row, c.Text(row), reason)
}

func (t *Table) errorAt(c *Column, row int, text, reason string) error {
	column := strconv.Itoa(slices.Index(t.Columns, c) + 1)
	if c.Name != "" {
		column = fmt.Sprintf("%.40q", c.Name)
	}
	return fmt.Errorf("%s, column %s: %.40q %s", t.Place(row), column, text, reason)
}

// Read builds a table from a stream of rows.
func Read(ctx context.Context, source Source, o Options) (*Table, error) {
	head, err := readHead(source)
	if err != nil {
		return nil, err
	}
	l, err := findLayout(head, source)
	if err != nil {
		return nil, err
	}
	b := &body{source: source, layout: l, head: head[l.first:], table: &Table{unit: source.Unit}}
	t := b.table
	b.makeColumns(o)
	for _, r := range l.skipped {
		if isComment(r.cells) {
			t.Comments = append(t.Comments, strings.Join(r.cells, " "))
		}
	}
	b.noteSkipped("above the data", slices.DeleteFunc(l.skipped, func(r row) bool { return isComment(r.cells) }))
	if l.names == nil {
		t.Notes = append(t.Notes, "There is no header, so the columns are numbered.")
	} else if like, _, _ := l.compare(l.header); like > 0 {
		t.Notes = append(t.Notes, "The first row is taken as the header, though it holds numbers.")
	}

	// One task cuts the next batch of rows while the others convert this one, by columns.
	var batch, next []string
	width := len(t.Columns)
	stripe := max(1, width/(4*work.Workers()))
	for first := true; first || len(batch) > 0; first, batch, next = false, next, batch {
		err := work.Each(ctx, 1+(width+stripe-1)/stripe, func(_, task int) (err error) {
			if task == 0 {
				next, err = b.nextBatch(next[:0])
				return err
			}
			for column := (task - 1) * stripe; column < min(width, task*stripe); column++ {
				for c, i := t.Columns[column], column; i < len(batch); i += width {
					c.add(batch[i], o.Missing)
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	b.noteSkipped("among or below the data", b.remarks)
	err = work.Each(ctx, width, func(_, i int) error {
		t.Columns[i].settleType(t.Rows, o.Missing, i < len(l.classes) && l.classes[i] == moment)
		return nil
	})
	t.settleMarks(o.Mark, source.separator)
	t.blank(o.Missing)
	return t, err
}

// Typed builds a table from columns that already hold their Numbers or their Texts.
func Typed(columns []*Column, rows int, o Options) *Table {
	t := &Table{Columns: columns, Rows: rows, Head: make([][]string, min(rows, HeadRows))}
	for _, c := range columns {
		c.settleType(rows, o.Missing, rows > 0 && classOf(c.Text(0)) == moment)
		for row := range t.Head {
			t.Head[row] = append(t.Head[row], cell.Clean(c.Text(row)))
		}
	}
	t.settleMarks(o.Mark, 0)
	t.blank(o.Missing)
	return t
}

// blank applies a spelling of missing that is a number, however the file writes that number.
func (t *Table) blank(missing string) {
	if v, form := cell.Number(missing); form.IsNumber() {
		for _, c := range t.Columns {
			c.Blank(v)
		}
	}
}

func readHead(source Source) (head []row, err error) {
	widest := 0
	for cells := 0; len(head) < headRows && (cells < headCells || len(head) < 12); {
		r, line, err := source.Rows.Next(nil)
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		if len(head) > 0 || filled(r) > 0 || len(r) == 1 {
			head, cells, widest = append(head, row{r, line}), cells+len(r), max(widest, len(r))
		}
	}
	if len(head) == 0 {
		return nil, ErrEmpty
	}
	for i := 0; i < len(head) && source.Ragged; i++ {
		head[i].cells = append(head[i].cells, make([]string, widest-len(head[i].cells))...)
	}
	return head, nil
}
