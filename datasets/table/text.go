package table

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"siglab/datasets/cell"
)

// ReadText reads delimited UTF-8 text of about size bytes, where 0 means not known.
func ReadText(ctx context.Context, r io.Reader, size int64, o Options) (*Table, error) {
	s := &splitter{r: r}
	for !s.ended && strings.Count(s.rest, "\n")+strings.Count(s.rest, "\r") < 4 && len(s.rest) < 8<<20 {
		if err := s.more(); err != nil {
			return nil, err
		}
	}
	sample := s.rest
	if 20*strings.Count(sample, "\x00") > len(sample) {
		return nil, errors.New("it is not text in a known encoding, nor a format that siglab reads; if it is UTF-16, give --encoding utf-16le")
	}
	if end := strings.LastIndexAny(sample, "\r\n"); !s.ended && end > 0 {
		sample = sample[:end]
	}
	s.setSeparator(guessSeparator(sample))
	lines := max(strings.Count(sample, "\n"), strings.Count(sample, "\r"))
	source := Source{Rows: s, Unit: "line", separator: s.separator}
	source.expected = int(1.02*float64(size)/float64(len(sample)+1)*float64(lines)) + 1
	return Read(ctx, source, o)
}

// guessSeparator picks the separator that turns the most text into numbers and dates.
func guessSeparator(sample string) byte {
	best, most, bestRows := byte(0), 0.0, [][]string(nil)
	for _, separator := range []byte("\t;,| ") {
		if strings.IndexByte(sample, separator) < 0 {
			continue
		}
		rows, score := sampleRows(sample, separator), 0.0
		for _, row := range rows {
			for _, text := range row {
				if len(row) > 1 && classOf(text) != words {
					score += float64(len(text) + 1)
				}
			}
		}
		if separator == ' ' { // Spaces also stand inside dates, numbers and names.
			score *= 0.6
		}
		if score > most {
			best, most, bestRows = separator, score, rows
		}
	}
	if best == 0 && strings.Contains(sample, ",") && !isOneColumn(sample, nil) {
		return ','
	}
	if (best == ',' || best == ' ') && isOneColumn(sample, bestRows) {
		return 0
	}
	return best
}

func sampleRows(sample string, separator byte) (rows [][]string) {
	s := &splitter{rest: sample, ended: true}
	s.setSeparator(separator)
	for cells := 0; len(rows) < 200 && cells < 20_000; {
		row, _, err := s.Next(nil)
		if err != nil {
			break
		}
		rows, cells = append(rows, row), cells+len(row)
	}
	return rows
}

// isOneColumn is true where the lines, taken whole, are numbers under a name that is not split:
// their commas or spaces are then inside the numbers.
func isOneColumn(sample string, split [][]string) bool {
	lines := sampleRows(sample, 0)
	first := slices.IndexFunc(lines, func(line []string) bool { return classOf(line[0]) == number })
	if first < 0 || split != nil && (first == 0 || first > len(split) || len(split[first-1]) > 1) {
		return false
	}
	numbers := 0
	for _, line := range lines[first:] {
		if _, form := cell.Number(line[0]); form != cell.Text {
			numbers++
		}
	}
	return 10*numbers >= 9*len(lines[first:])
}
