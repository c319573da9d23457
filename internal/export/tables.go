package export

import (
	"encoding/binary"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"siglab/internal/experiment"
	"siglab/sigcore/dense"
)

// cell keeps text from being taken as a formula by a spreadsheet. A plain number is no formula.
func cell(text string) string {
	if text == "" || !strings.ContainsRune("=+-@\t\r", rune(text[0])) {
		return text
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return text
	}
	return "'" + text
}

// number reads back exactly. What is not known is empty.
func number(f experiment.Figure) string {
	if !f.Known() {
		return ""
	}
	if size := math.Abs(float64(f)); size >= 1e-4 && size < 1e15 {
		return strconv.FormatFloat(float64(f), 'f', -1, 64)
	}
	return strconv.FormatFloat(float64(f), 'g', -1, 64)
}

// Predictions writes predicted cases as CSV, by case, then step, then channel.
func Predictions(w io.Writer, p experiment.Predictions) error {
	table, row := csv.NewWriter(w), strings.Split("id,t,output,predicted,realised,lower,upper", ",")
	if p.Task == experiment.ClassTask {
		for _, class := range p.Outputs {
			row = append(row, cell(class))
		}
	}
	err := table.Write(row)
	var values []experiment.Value
	for i := 0; i < p.Len() && err == nil; i++ {
		id := cell(p.ID(i))
		if values = p.Values(i, values[:0]); p.Task == experiment.ClassTask {
			err = table.Write(classRow(id, p.Label(i), values))
			continue
		}
		for _, v := range values {
			stamp := ""
			if v.Time.Known() {
				stamp = p.Clock.Format(float64(v.Time))
			}
			row = append(row[:0], id, stamp, cell(v.Output), number(v.Predicted), number(v.Realised), number(v.Lower), number(v.Upper))
			err = table.Write(row)
		}
	}
	table.Flush()
	return table.Error()
}

func classRow(id, label string, values []experiment.Value) []string {
	row, probabilities := []string{id, "", "class", "", cell(label), "", ""}, make([]float64, len(values))
	for i, v := range values {
		row, probabilities[i] = append(row, number(v.Predicted)), float64(v.Predicted)
	}
	row[3] = cell(values[floats.MaxIdx(probabilities)].Output)
	return row
}

// TableCSV writes a table with its ids and the names of its columns.
func TableCSV(w io.Writer, t *experiment.Table) error {
	table, row := csv.NewWriter(w), []string{"id"}
	for _, name := range t.Columns() {
		row = append(row, cell(name))
	}
	err := table.Write(row)
	for i := 0; i < t.Values.Rows && err == nil; i++ {
		row = append(row[:0], cell(t.IDs[i]))
		for _, value := range t.Values.Row(i) {
			row = append(row, number(experiment.Figure(value)))
		}
		err = table.Write(row)
	}
	table.Flush()
	return table.Error()
}

// NPY writes a matrix as a NumPy array. It goes row by row, where npyio goes value by value.
func NPY(w io.Writer, m dense.Matrix) error {
	// The header, with the ten bytes before it, fills 128.
	header := fmt.Sprintf("%-117s\n", fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%d, %d), }", m.Rows, m.Cols))
	data := append(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header))), header...)
	_, err := w.Write(data)
	for i := 0; i < m.Rows && err == nil; i++ {
		if data, err = binary.Append(data[:0], binary.LittleEndian, m.Row(i)); err == nil {
			_, err = w.Write(data)
		}
	}
	return err
}
