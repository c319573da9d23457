// Package sheet reads one sheet of an .xlsx workbook as a table.
package sheet

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"siglab/datasets/cell"
	"siglab/datasets/limit"
	"siglab/datasets/stamp"
	"siglab/datasets/table"
)

// Magic starts every zip file, and so every workbook.
const Magic = "PK\x03\x04"

const (
	// styledRows is how many rows are also read as they are shown, to see which numbers are dates.
	styledRows = 200
	// days1904 lies between the two starts that workbooks count their days from.
	days1904 = 1462
)

// Read reads the sheet of a name or, where that is empty, the first with the most numbers near its top.
func Read(ctx context.Context, data []byte, name string, o table.Options) (*table.Table, error) {
	if err := checkArchive(data); err != nil {
		return nil, err
	}
	// With both limits alike, no part of the workbook is written to a temporary file.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: limit.Bytes, UnzipXMLSizeLimit: limit.Bytes})
	if err != nil {
		return nil, damaged(err)
	}
	defer book.Close()
	names := book.GetSheetList()
	chosen := slices.IndexFunc(names, func(s string) bool { return strings.EqualFold(s, name) })
	if chosen < 0 && name != "" {
		return nil, fmt.Errorf("--sheet: no sheet is called %q; the sheets are %.40q", name, names)
	}
	if name == "" {
		chosen = fullest(book, names)
	}
	if chosen < 0 {
		return nil, errors.New("no sheet of the workbook holds numbers")
	}
	rows, err := open(book, names[chosen])
	if err != nil {
		return nil, err
	}
	defer rows.close()
	t, err := table.Read(ctx, table.Source{Rows: rows, Unit: "row", Ragged: true}, o)
	if err != nil {
		return nil, fmt.Errorf("sheet %.40q: %w", names[chosen], err)
	}
	if name == "" && len(names) > 1 {
		t.Notes = slices.Insert(t.Notes, 0, fmt.Sprintf("Of %d sheets, %.40q is read; --sheet names another.", len(names), names[chosen]))
	}
	return t, nil
}

func damaged(err error) error {
	return fmt.Errorf("the workbook is damaged (%.80q); save it again, or as CSV", err.Error())
}

func checkArchive(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damaged(err)
	}
	unpacked, workbook := int64(0), false
	for _, f := range archive.File {
		unpacked += int64(min(f.UncompressedSize64, limit.Bytes+1))
		workbook = workbook || strings.HasSuffix(strings.ToLower(f.Name), "workbook.xml")
	}
	if !workbook {
		return errors.New("it is a zip archive but no .xlsx workbook; unpack it, or save the data as .xlsx, CSV or .npy")
	}
	return limit.Unpacked(int64(len(data)), unpacked)
}

// fullest picks the first visible sheet that has at least half as many rows of numbers as any other.
func fullest(book *excelize.File, names []string) int {
	counts := make([]int, len(names))
	for i, name := range names {
		rows, err := open(book, name)
		if err != nil {
			continue // A chart has no rows.
		}
		for visible, _ := book.GetSheetVisible(name); visible && rows.line < styledRows; {
			cells, _, err := rows.Next(nil)
			if err != nil {
				break
			}
			if slices.ContainsFunc(cells, func(text string) bool { _, form := cell.Number(text); return form.IsNumber() }) {
				counts[i]++
			}
		}
		rows.close()
	}
	most := slices.Max(append(counts, 1))
	return slices.IndexFunc(counts, func(n int) bool { return 2*n > most })
}

// style is how a column shows its numbers.
type style uint8

const (
	asNumber style = iota
	asDate
	asTime
)

// rows gives a sheet's cells as they are stored, with dates in ISO 8601.
type rows struct {
	stored, shown *excelize.Rows
	line          int
	styles        []style
	epoch         float64
}

func open(book *excelize.File, name string) (*rows, error) {
	stored, err := book.Rows(name)
	if err != nil {
		return nil, damaged(err)
	}
	shown, err := book.Rows(name)
	if err != nil {
		return nil, damaged(err)
	}
	r := &rows{stored: stored, shown: shown}
	if props, err := book.GetWorkbookProps(); err == nil && props.Date1904 != nil && *props.Date1904 {
		r.epoch = days1904
	}
	return r, nil
}

func (r *rows) close() {
	r.stored.Close()
	r.shown.Close()
}

// Next appends the cells of the next row that has any.
func (r *rows) Next(cells []string) ([]string, int, error) {
	for r.stored.Next() {
		r.line++
		stored, err := r.stored.Columns(excelize.Options{RawCellValue: true})
		var shown []string
		if err == nil && r.line <= styledRows && r.shown.Next() {
			shown, err = r.shown.Columns()
		}
		if err != nil {
			return cells, 0, damaged(err)
		}
		r.styles = append(r.styles, make([]style, max(0, len(stored)-len(r.styles)))...)
		for i, text := range stored {
			v, err := strconv.ParseFloat(text, 64)
			if err == nil && i < len(shown) {
				r.styles[i] = styleOf(text, shown[i])
			}
			if err == nil && r.styles[i] != asNumber && v >= 0 && v < 3e6 {
				text = r.format(v, r.styles[i])
			} else if point := strings.IndexByte(text, '.'); err == nil && point > 0 && len(text)-point == len(".000") && !strings.ContainsAny(text, "eE") {
				text += "0" // A stored 1.234 has no thousands, whatever cells of text elsewhere suggest.
			}
			cells = append(cells, cell.Trim(text))
		}
		if len(stored) > 0 {
			return cells, r.line, nil
		}
	}
	if err := r.stored.Error(); err != nil {
		return cells, 0, damaged(err)
	}
	return cells, 0, io.EOF
}

func styleOf(stored, shown string) style {
	if _, form := cell.Number(shown); stored == shown || form != cell.Text {
		return asNumber
	}
	if _, ok := stamp.TimeOfDay(shown); ok && strings.Contains(shown, ":") {
		return asTime
	}
	// A format may leave the year out, as in 31-Jan.
	if stamp.IsDate(shown) || stamp.IsDate(shown+"-2000") || stamp.IsDate(shown+"/2000") || stamp.MonthNumber(shown) > 0 {
		return asDate
	}
	return asNumber
}

func (r *rows) format(days float64, s style) string {
	seconds := stamp.FromSerial(days + r.epoch)
	layout := stamp.PrecisionOf(seconds).Layout()
	if s == asTime && days < 1 {
		layout = "15:04:05.999"
	} else if s == asTime && days < 1000 { // A duration of over a day.
		total := int(math.Round(days * 86400))
		return fmt.Sprintf("%d:%02d:%02d", total/3600, total/60%60, total%60)
	}
	return time.UnixMilli(int64(math.Round(seconds * 1000))).UTC().Format(layout)
}
