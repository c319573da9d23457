package table

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"testing"

	"siglab/datasets/cell"
)

// FuzzSplit has encoding/csv write cells, and cuts them again with a block ending at any byte.
func FuzzSplit(f *testing.F) {
	for cut := range uint8(24) {
		f.Add(`a,"b"`, "c\nd", cut)
	}
	f.Fuzz(func(t *testing.T, a, b string, cut uint8) {
		var file bytes.Buffer
		rows := [][]string{{a, b}, {b, a}}
		csv.NewWriter(&file).WriteAll(rows)
		text := strings.TrimSuffix(file.String(), "\n") + "\r\n"
		at := min(int(cut), len(text))
		s := &splitter{rest: text[:at], r: strings.NewReader(text[at:])}
		s.setSeparator(',')
		for _, want := range rows {
			if got, _, err := s.Next(nil); err != nil || !slices.Equal(got, []string{cell.Trim(want[0]), cell.Trim(want[1])}) {
				t.Fatalf("%q gives %q, %v", text, got, err)
			}
		}
		if got, _, err := s.Next(nil); err != io.EOF {
			t.Fatalf("%q ends in %q, %v", text, got, err)
		}
	})
}
