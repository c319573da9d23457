// Package columnar reads a Parquet file of flat columns as a table.
package columnar

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"siglab/datasets/cell"
	"siglab/datasets/limit"
	"siglab/datasets/table"
	"siglab/sigcore/work"
)

// Magic starts every Parquet file: its mark, and the first byte of a page header or of the footer.
const Magic = "PAR1\x15"

// julian1970 is the Julian day of 1 January 1970.
const julian1970 = 2440588

// Read reads every column that has one value a row.
func Read(ctx context.Context, r io.ReaderAt, size int64, o table.Options) (*table.Table, error) {
	file, err := parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	var leaves []*parquet.Column
	var notes []string
	var visit func(c *parquet.Column)
	visit = func(c *parquet.Column) {
		for _, child := range c.Columns() {
			if child.Repeated() {
				notes = append(notes, fmt.Sprintf("Left out, as a list: %.40q.", child.Path()[0]))
			} else if child.Leaf() {
				leaves = append(leaves, child)
			} else {
				visit(child)
			}
		}
	}
	visit(file.Root())
	rows, unpacked := int(max(0, file.NumRows())), int64(0)
	for _, group := range file.Metadata().RowGroups {
		unpacked += min(group.TotalByteSize, limit.Bytes+1)
	}
	if err := errors.Join(limit.Shape(rows, len(leaves)), limit.Size(unpacked)); err != nil {
		return nil, err
	}
	if len(leaves) == 0 {
		return nil, errors.New("it has no column with one value a row; unnest its lists")
	}
	columns := make([]*table.Column, len(leaves))
	err = work.Each(ctx, len(leaves), func(_, i int) (err error) {
		columns[i], err = readColumn(ctx, leaves[i], rows)
		return err
	})
	if err != nil {
		return nil, err
	}
	t := table.Typed(columns, rows, o)
	t.Notes = notes
	return t, nil
}

func damaged(err error) error {
	return fmt.Errorf("the Parquet file is damaged (%.80q); save it again", err.Error())
}

func readColumn(ctx context.Context, leaf *parquet.Column, rows int) (*table.Column, error) {
	c := &table.Column{Name: cell.Clean(strings.Join(leaf.Path(), "."))}
	number, text := converter(leaf.Type())
	if number != nil {
		c.Numbers = make([]float64, 0, min(rows, 1<<24))
	} else {
		c.Texts = &table.Texts{}
	}
	pages := leaf.Pages()
	defer pages.Close()
	values, read := make([]parquet.Value, 1024), 0
	for ctx.Err() == nil && read <= rows {
		page, err := pages.ReadPage()
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, damaged(err)
		}
		for source := page.Values(); err == nil && read <= rows; {
			var n int
			n, err = source.ReadValues(values)
			read += n
			for _, v := range values[:n] {
				switch {
				case number == nil && v.IsNull():
					c.Texts.Add("")
				case number == nil:
					c.Texts.Add(cell.Trim(text(v)))
				case v.IsNull():
					c.AddValue(math.NaN())
				default:
					c.AddValue(number(v))
				}
			}
			if number == nil && c.Texts.Bytes() > limit.Bytes/2 {
				return nil, limit.Size(limit.Bytes + 1)
			}
		}
		if parquet.Release(page); err != io.EOF && err != nil {
			return nil, damaged(err)
		}
	}
	if ctx.Err() == nil && read != rows {
		return nil, damaged(fmt.Errorf("a column has %d of %d rows", read, rows))
	}
	return c, ctx.Err()
}

// converter says how the values of a type become numbers or else text. Dates become ISO 8601.
func converter(t parquet.Type) (number func(parquet.Value) float64, text func(parquet.Value) string) {
	integer := func(v parquet.Value) int64 {
		if v.Kind() == parquet.Int32 {
			return int64(v.Int32())
		}
		return v.Int64()
	}
	instant := func(unit time.Duration, layout string) func(parquet.Value) string {
		return func(v parquet.Value) string {
			perSecond := int64(time.Second / unit)
			return time.Unix(integer(v)/perSecond, integer(v)%perSecond*int64(unit)).UTC().Format(layout)
		}
	}
	const wall = "2006-01-02T15:04:05.999999"
	var logical format.LogicalTypeValue
	if l := t.LogicalType(); l != nil {
		logical = l.Value
	}
	switch l := logical.(type) {
	case *format.DateType:
		return nil, func(v parquet.Value) string { return time.Unix(86400*integer(v), 0).UTC().Format(time.DateOnly) }
	case *format.TimestampType:
		if l.IsAdjustedToUTC {
			return nil, instant(l.Unit.Value.Duration(), wall+"Z")
		}
		return nil, instant(l.Unit.Value.Duration(), wall)
	case *format.TimeType:
		return nil, instant(l.Unit.Value.Duration(), "15:04:05.999999")
	case *format.DecimalType:
		return func(v parquet.Value) float64 {
			digits := big.NewInt(integer(v))
			if v.Kind() == parquet.ByteArray || v.Kind() == parquet.FixedLenByteArray {
				raw := v.ByteArray()
				if digits.SetBytes(raw); len(raw) > 0 && raw[0] >= 0x80 { // Two's complement.
					digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
				}
			}
			value, _ := strconv.ParseFloat(digits.String()+"e"+strconv.Itoa(-int(l.Scale)), 64)
			return value
		}, nil
	case *format.IntType:
		if !l.IsSigned && t.Kind() == parquet.Int32 {
			return func(v parquet.Value) float64 { return float64(v.Uint32()) }, nil
		} else if !l.IsSigned {
			return func(v parquet.Value) float64 { return float64(v.Uint64()) }, nil
		}
	}
	switch t.Kind() {
	case parquet.Boolean:
		return nil, func(v parquet.Value) string { return strconv.FormatBool(v.Boolean()) }
	case parquet.Int32, parquet.Int64:
		return func(v parquet.Value) float64 { return float64(integer(v)) }, nil
	case parquet.Float:
		return func(v parquet.Value) float64 { return float64(v.Float()) }, nil
	case parquet.Double:
		return parquet.Value.Double, nil
	case parquet.Int96: // Nanoseconds of a Julian day, as Spark and Impala write them.
		return nil, func(v parquet.Value) string {
			raw := v.ByteArray()
			days := int64(binary.LittleEndian.Uint32(raw[8:])) - julian1970
			return time.Unix(86400*days, int64(binary.LittleEndian.Uint64(raw))).UTC().Format(wall)
		}
	case parquet.FixedLenByteArray:
		return nil, func(v parquet.Value) string { return fmt.Sprintf("0x%x", v.ByteArray()) }
	}
	return nil, func(v parquet.Value) string { return string(v.ByteArray()) }
}
