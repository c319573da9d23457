package table

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"siglab/datasets/cell"
	"siglab/datasets/limit"
)

// body reads the rows below the header.
type body struct {
	source Source
	layout
	table *Table
	// head holds rows that were read to find the layout and are not yet in the table.
	head []row
	line int
	// blanks are the lines of bare separators since the last data, and footer the first remark.
	blanks   []int
	footer   error
	remarks  []row
	hadTotal bool
}

func (b *body) makeColumns(o Options) {
	width := max(len(b.classes), len(b.names))
	for _, r := range b.head {
		if b.names == nil && !isComment(r.cells) && width >= 8 { // Paths of unequal length, one a row.
			width = max(width, len(r.cells))
		}
	}
	expected := min(b.source.expected, limit.Values/width)
	for i := range width {
		c := &Column{}
		if i < len(b.names) {
			c.Name = cell.Clean(b.names[i])
		}
		verbatim, length := i >= len(b.classes) || b.classes[i] != number || o.Verbatim != nil && o.Verbatim(c.Name), 0
		for _, r := range b.head {
			if i < len(r.cells) {
				verbatim, length = verbatim || isCode(r.cells[i]), length+len(r.cells[i])
			}
		}
		if verbatim {
			c.Texts = &Texts{ends: make([]uint32, 0, expected)}
			c.Texts.joined.Grow(min(expected*length/len(b.head), 1<<29))
		} else {
			c.Numbers = make([]float64, 0, expected)
		}
		b.table.Columns = append(b.table.Columns, c)
	}
}

// isCode is true for digits that a number would not keep: a leading zero, or more than 15.
func isCode(text string) bool {
	return len(text) > 1 && (text[0] == '0' || len(text) > 15) && strings.Trim(text, "0123456789") == ""
}

// nextBatch appends whole rows of data to batch. It appends none at the end of the file.
func (b *body) nextBatch(batch []string) ([]string, error) {
	t, width := b.table, len(b.table.Columns)
	for len(batch) < max(batchCells, 32*width) {
		start, line := len(batch), 0
		var err error
		if len(b.head) > 0 {
			batch, line, b.head = append(batch, b.head[0].cells...), b.head[0].line, b.head[1:]
		} else if batch, line, err = b.source.Rows.Next(batch); err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		cells := batch[start:]
		if first := cells[0]; (first == "" || first[0]-'0' > 9 || len(cells) != width) && b.setAside(row{cells, line}) {
			batch = batch[:start]
			continue
		}
		if b.footer != nil {
			return nil, b.footer
		}
		if len(cells) != width {
			mismatch := func() error {
				return fmt.Errorf("%s %d has %d cells where the table has %d columns; mend the %[1]s", t.unit, line, len(cells), width)
			}
			if filled(cells) > width {
				return nil, mismatch()
			}
			if len(cells) < width && !b.source.Ragged && (t.Short == nil || len(cells) < t.ShortFrom) {
				t.Short, t.ShortFrom = mismatch(), len(cells)
			}
			batch = append(batch, make([]string, max(0, width-len(cells)))...)[:start+width]
		}
		// Bare separators between rows of data are rows with no values.
		if err := limit.Shape(t.Rows+len(b.blanks)+1, width); err != nil {
			return nil, err
		}
		if len(b.blanks) > 0 {
			batch = slices.Insert(batch, start, make([]string, len(b.blanks)*width)...)
			for _, blank := range b.blanks {
				b.count(blank, batch[start:start+width])
			}
			b.blanks = b.blanks[:0]
		}
		b.count(line, batch[len(batch)-width:])
	}
	return batch, nil
}

func (b *body) count(line int, cells []string) {
	t := b.table
	if line != b.line+1 || t.Rows == 0 {
		t.jumps = append(t.jumps, jump{t.Rows, line})
	}
	if b.line, t.Rows = line, t.Rows+1; t.Rows <= HeadRows {
		shown := make([]string, len(cells))
		for i, text := range cells {
			shown[i] = cell.Clean(text)
		}
		t.Head = append(t.Head, shown)
	}
}

// setAside takes a row that is no data: bare separators, a comment, the header again, a total or a
// footnote. The last two must have no data after them.
func (b *body) setAside(r row) bool {
	cells, width := r.cells, len(b.table.Columns)
	if last := b.values[len(b.values)-1]; len(cells) == width && b.classes[0] == words && cells[0] != "" && !isTotal(cells[0]) &&
		last < width && cells[last] != "" && cells[last][len(cells[last])-1]-'0' <= 9 && !slices.Equal(cells, b.header) {
		return false
	}
	used := filled(cells)
	if used == 0 && len(cells) > 1 {
		b.blanks = append(b.blanks, r.line)
		return true
	}
	first := cells[max(0, slices.IndexFunc(cells, func(text string) bool { return text != "" }))]
	if len(cells) == width && first != "" && (first[0]-'0' <= 9 || first[0] == '-' && b.classes[0] == number) {
		return false
	}
	like, unlike, _ := b.compare(cells)
	gapInDates := slices.ContainsFunc(b.values, func(c int) bool { return b.classes[c] == moment && c < len(cells) && cells[c] == "" })
	switch {
	case isComment(cells) && (like == 0 || len(cells) != width || strings.HasPrefix(first, "# ")), slices.Equal(cells, b.header):
	case isTotal(first) && (unlike > 0 || gapInDates || b.isOnlyTotal()),
		width > 1 && like == 0 && classOf(first) == words && (len(cells) < width || used == 1 && b.classes[0] != words):
		b.footer = cmp.Or(b.footer, fmt.Errorf("%s %d: %.40q stands among the rows of data; remove it, or keep one table a file", b.table.unit, r.line, first))
	default:
		return false
	}
	if len(b.remarks) < 1000 {
		b.remarks = append(b.remarks, row{[]string{strings.Clone(first)}, r.line})
	}
	return true
}

// isOnlyTotal looks ahead from a row that is called a total where ids stand: it is one if it is
// the last row, and the first of its name.
func (b *body) isOnlyTotal() bool {
	if b.hadTotal {
		return false
	}
	b.hadTotal = true
	if len(b.head) == 0 {
		cells, line, err := b.source.Rows.Next(nil)
		if err != nil {
			return err == io.EOF // Any other error comes again with the next row.
		}
		b.head = []row{{cells, line}}
	}
	like, _, _ := b.compare(b.head[0].cells)
	return like == 0
}

func isTotal(text string) bool {
	if len(text) < 3 || text[len(text)-1]-'0' <= 9 {
		return false
	}
	switch strings.ToLower(strings.TrimSuffix(text, ":")) {
	case "total", "totals", "grand total", "sum", "average", "avg", "mean", "min", "max", "summe", "gesamt", "totaal", "totale":
		return true
	}
	return false
}

func (b *body) noteSkipped(where string, rows []row) {
	rows = slices.DeleteFunc(rows, func(r row) bool { return filled(r.cells) == 0 })
	if len(rows) == 0 {
		return
	}
	more := ""
	if len(rows) > 1 {
		more = fmt.Sprintf(", and %d more", len(rows)-1)
	}
	text := strings.TrimSpace(strings.Join(rows[0].cells, " "))
	b.table.Notes = append(b.table.Notes, fmt.Sprintf("Skipped %s: %s %d, %.40q%s.", where, b.table.unit, rows[0].line, text, more))
}
