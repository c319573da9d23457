package datasets

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"siglab/datasets/npy"
	"siglab/datasets/stamp"
)

// Readable reports whether a file's extension looks like data.
func Readable(fileName string) bool {
	return among(strings.ToLower(filepath.Ext(fileName)), ".csv .npy")
}

// ReadFile reads the file at path.
func ReadFile(ctx context.Context, path string, o Options) (*Dataset, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return Read(ctx, path, f, o)
}

// Read reads a dataset. The name "-" is standard input.
func Read(_ context.Context, name string, r io.Reader, o Options) (d *Dataset, err error) {
	in := bufio.NewReader(r)
	if magic, _ := in.Peek(6); string(magic) == npy.Magic {
		d, err = readArray(in, 0, o)
	} else {
		d, err = readClean(in)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	d.Name = filepath.Base(name)
	return d, settleKind(d, o)
}

func readClean(r io.Reader) (*Dataset, error) {
	rows, err := csv.NewReader(r).ReadAll()
	if err != nil || len(rows) < 2 {
		return nil, errors.Join(err, errors.New("it is not a clean CSV file with a header"))
	}
	d, id, clock := &Dataset{}, -1, -1
	for c, name := range rows[0] {
		switch name := strings.ToLower(name); {
		case among(name, "id unique_id"):
			id = c
		case among(name, "t time date ds year month"):
			clock = c
		default:
			d.Channels = append(d.Channels, rows[0][c])
		}
	}
	for i, row := range rows[1:] {
		if i == 0 || id >= 0 && row[id] != rows[i][id] {
			d.Records = append(d.Records, Record{})
		}
		r := &d.Records[len(d.Records)-1]
		for c, text := range row {
			v, err := strconv.ParseFloat(text, 64)
			switch {
			case c == id:
				r.ID = text
				continue
			case c == clock && err != nil:
				for p := stamp.Second; p < stamp.Year && err != nil; p++ {
					var t time.Time
					t, err = time.Parse(p.Layout(), strings.Replace(text, " ", "T", 1))
					v, d.Clock.Dates, d.Clock.Precision = float64(t.Unix()), true, p
				}
			case text == "":
				v, err = math.NaN(), nil
			}
			if err != nil {
				return nil, fmt.Errorf("line %d: cannot read %q", i+2, text)
			} else if c == clock {
				r.Times = append(r.Times, v)
			} else {
				r.Values = append(r.Values, v)
			}
		}
	}
	return d, nil
}
