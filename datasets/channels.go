package datasets

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"siglab/datasets/cell"
)

const counterNames = "no nr num number index idx row rownames rowid row_id id instant obs record sno s_no unnamed_0 index_level_0"

// takeChannels settles every column that is left, and returns the channels.
func (r *tabular) takeChannels() ([]*field, error) {
	numeric := len(allOf(r.fields, func(f *field) bool { return f.Numbers != nil && f.role == RoleChannel }))
	for _, f := range r.open() {
		switch {
		case f.Numbers == nil:
			f.take(RoleIgnored, whyText)
		case numeric > 1 && r.isCounter(f):
			f.take(RoleIgnored, whyCounter)
			numeric--
		case numeric > 1 && f.endsInID() && f.whole():
			f.take(RoleIgnored, "an id that groups nothing")
			numeric--
		default:
			f.take(RoleChannel, "")
		}
	}
	channels := allOf(r.fields, func(f *field) bool { return f.role == RoleChannel })
	if len(channels) == 0 {
		return nil, errors.New("no column of numbers is left for the values; if one was taken as the time or the id, give --time none or --id none")
	}
	return channels, r.checkValues(channels)
}

// isCounter is true for whole numbers that count the rows, where their name or place says so too.
func (r *tabular) isCounter(f *field) bool {
	first := f == r.fields[0]
	named := among(f.key, counterNames) || f.Name == "#" || first && f.unnamed && f.Name != "x1"
	if !named && (!first || r.Rows < 20 || among(f.key, "x y z u v")) || !f.whole() || f.Missing > 0 {
		return false
	}
	steps, rises := 0, 0
	for row := 1; row < r.Rows; row++ {
		if gap := f.Numbers[row] - f.Numbers[row-1]; gap > 0 {
			rises++
		}
		if math.Abs(f.Numbers[row]-f.Numbers[row-1]) == 1 {
			steps++
		}
	}
	oneWay := rises == r.Rows-1 || rises == 0 && steps == r.Rows-1
	if !named {
		return oneWay && steps == r.Rows-1 && min(f.Numbers[0], f.Numbers[r.Rows-1]) <= 1
	}
	// A filtered or sorted table keeps its old row numbers, but "index" may also be a price index.
	return oneWay && 2*steps >= r.Rows-1 || f.unnamed || among(f.key, "id rowid row_id rownames unnamed_0 index_level_0")
}

// trust returns the reason why a column cannot be read as numbers, if there is one.
func (r *tabular) trust(f *field) error {
	switch {
	case f.Numbers == nil:
		return fmt.Errorf("column %.40q holds text such as %.40q, so it cannot be read as numbers", f.Name, r.example(f))
	case len(f.Strays) > 0:
		return r.CellError(f.Column, f.Strays[0], "is not a number; mend it, give --missing if it stands for no value, or leave the column out with --ignore")
	}
	return f.Err
}

// example is the first cell of a column that is not missing.
func (r *tabular) example(f *field) string {
	for row := range r.Rows {
		if _, form := cell.Number(f.Text(row)); form&cell.Missing == 0 {
			return f.Text(row)
		}
	}
	return ""
}

// checkValues refuses columns that would be misread, blanks their sentinels, and notes each repair.
func (r *tabular) checkValues(columns []*field) error {
	var notes []string
	about := map[string][]*field{}
	note := func(f *field, applies bool, text string) {
		if applies {
			if about[text] = append(about[text], f); len(about[text]) == 1 {
				notes = append(notes, text)
			}
		}
	}
	for _, f := range columns {
		if err := r.trust(f); err != nil {
			return err
		}
		note(f, f.Note != "", f.Note)
		note(f, f.Forms&cell.Comma != 0, "the decimal mark is a comma")
		note(f, f.Forms&cell.Signed != 0, "percent and currency signs are dropped, and the numbers kept as written")
		note(f, f.Forms&cell.Scaled != 0, "K, M and B are read as thousand, million and billion")
		note(f, f.Forms&cell.Truth != 0, "true is read as 1 and false as 0")
		note(f, f.Forms&cell.Infinite != 0, "infinities count as missing")
		for !strings.EqualFold(r.o.Missing, none) {
			v, found := sentinel(f.Numbers)
			if !found {
				break
			}
			f.Blank(v)
			note(f, true, plain(v)+" stands far outside the other values and counts as missing; --missing none keeps it")
		}
	}
	for _, text := range notes {
		r.d.note("In %s, %s.", quoted(about[text], 4), text)
	}
	if !slices.ContainsFunc(columns, func(f *field) bool { return !allMissing(f.Numbers) }) {
		return errors.New("every value is missing")
	}
	return nil
}

// sentinel finds a stand-in for missing: a least or greatest value that is written like one and
// stands far from all the others.
func sentinel(values []float64) (float64, bool) {
	low, high, _ := extent(values, math.NaN(), math.NaN())
	ends := slices.DeleteFunc([]float64{low, high}, func(v float64) bool { return !looksLikeSentinel(v) })
	for _, v := range ends {
		low, high, others := extent(values, ends[0], ends[len(ends)-1])
		uses := 0
		for _, w := range values {
			if w == v {
				uses++
			}
		}
		gap, typical := max(low-v, v-high), strings.Contains(plain(v), "99")
		if others >= 4 && low < high && (uses > 1 || typical) && gap > high-low || others >= 20 && v < 0 && low >= 0 && low < high && (uses > 2 || typical) {
			return v, true
		}
	}
	return 0, false
}

// extent gives the range and number of the values that are neither NaN nor one of two others.
func extent(values []float64, not, nor float64) (low, high float64, n int) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if v == not || v == nor || math.IsNaN(v) {
			continue
		}
		if n++; v < low {
			low = v
		}
		if v > high {
			high = v
		}
	}
	return low, high, n
}

// looksLikeSentinel is true for rows of nines, the ends of the integer types, the fill values of
// floats, and round negative hundreds. −100 is left alone: it is also a total loss in percent.
func looksLikeSentinel(v float64) bool {
	size := math.Abs(v)
	if math.IsInf(v, 0) || size < 99 || v == 99 || v == -100 {
		return false
	}
	digits, _, _ := strings.Cut(strconv.FormatFloat(size, 'e', -1, 32), "e")
	digits = strings.Replace(digits, ".", "", 1)
	switch {
	case size >= 1e20, size == 32767, v == -32768, v == 65535, size == 1<<31-1, v == -(1 << 31), v == -999.25:
		return true
	case len(digits) == 1:
		return v < 0 && size <= 10000
	}
	return strings.Trim(digits, "9") == "" || v < 0 && whole(v) && strings.Trim(digits, digits[:1]) == "" && digits[0] >= '6'
}
