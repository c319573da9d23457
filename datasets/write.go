package datasets

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"siglab/datasets/stamp"
)

// kindLine starts the comment that states a dataset's kind where a reader would guess another.
const kindLine = "# siglab kind: "

func statedKind(kind Kind, task Task) string {
	return kindLine + kind.String() + [...]string{Classes: " classes", Numbers: " number"}[task]
}

// WriteCSV writes the columns id, t, the channels and, for labelled paths, label. The file reads
// back as the same dataset and kind.
func WriteCSV(w io.Writer, d *Dataset) error {
	out := bufio.NewWriterSize(w, 1<<16)
	if !guessable(d) {
		fmt.Fprintln(out, statedKind(d.Kind, d.Task))
	}
	line := []byte("id,t")
	for _, name := range d.Channels {
		line = append(append(line, ','), textCell(name)...)
	}
	if d.Kind == Labelled {
		line = append(line, ",label"...)
	}
	out.Write(append(line, '\n'))
	clock := d.Clock
	clock.Precision = min(clock.Precision, stamp.Month) // A bare year would read back as a number.
	for i, r := range d.Records {
		id, end := textCell(r.ID), "\n"
		if id == "" {
			id = strconv.Itoa(i)
		}
		if d.Kind == Labelled {
			end = "," + textCell(r.Label) + end
		}
		for row := range d.Rows(i) {
			line = append(append(append(line[:0], id...), ','), clock.Format(r.Time(row))...)
			for _, v := range d.row(i, row) {
				if line = append(line, ','); !math.IsNaN(v) {
					line = appendPlain(line, v)
				}
			}
			if _, err := out.Write(append(line, end...)); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

// guessable reports whether a reader would guess d's kind and task from its rows alone.
func guessable(d *Dataset) bool {
	if d.Kind != Labelled {
		kind, _ := likelyKind(d)
		return kind == d.Kind
	}
	written := Dataset{Records: make([]Record, len(d.Records))}
	for i, r := range d.Records {
		written.Records[i] = Record{Label: r.Label, Number: labelNumber(r.Label)}
	}
	return likelyTask(&written) == d.Task
}

// labelNumber is the value of a label, or NaN.
func labelNumber(label string) float64 {
	if v, err := strconv.ParseFloat(label, 64); err == nil && !math.IsInf(v, 0) {
		return v
	}
	return math.NaN()
}

// textCell quotes text for CSV. An apostrophe keeps a spreadsheet from running it as a formula.
func textCell(text string) string {
	if text != "" && strings.ContainsRune("=+-@", rune(text[0])) && math.IsNaN(labelNumber(text)) {
		text = "'" + text
	}
	if strings.ContainsAny(text, ",;\"\t\r\n#") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
