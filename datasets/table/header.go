package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"siglab/datasets/cell"
	"siglab/datasets/stamp"
)

// class is what a cell holds, or what most cells of a column hold.
type class uint8

const (
	nothing class = iota
	number
	moment
	words
)

func classOf(text string) class {
	switch _, form := cell.Number(text); {
	case form.IsNumber():
		return number
	case form != cell.Text:
		return nothing
	case !strings.ContainsAny(text, "0123456789"):
		return words
	}
	if _, ok := stamp.TimeOfDay(text); ok || stamp.IsDate(text) {
		return moment
	}
	return words
}

// row is one of the first rows of a file.
type row struct {
	cells []string
	line  int
}

// filled is the length of cells without the empty ones at the end.
func filled(cells []string) int {
	n := len(cells)
	for n > 0 && cells[n-1] == "" {
		n--
	}
	return n
}

// isComment is true for a line that starts with #, and for the fence around pasted text.
func isComment(cells []string) bool {
	first := cells[0]
	return first != "" && (first[0] == '#' && classOf(first) == words || strings.HasPrefix(first, "```"))
}

// profile is what the rows of data look like.
type profile struct {
	classes []class
	// values lists the columns of numbers and dates.
	values []int
}

func newProfile(head []row) profile {
	classes, weights := make([][]class, len(head)), map[int]int{}
	width := 0
	for i, r := range head {
		values := 0
		for _, text := range r.cells {
			c := classOf(text)
			if classes[i] = append(classes[i], c); c == number || c == moment {
				values++
			}
		}
		if values == 0 || isComment(r.cells) && (len(r.cells[0]) == 1 || r.cells[0][1] == ' ') {
			classes[i] = nil
		} else if weights[len(r.cells)] += values; weights[len(r.cells)] >= weights[width] {
			width = len(r.cells)
		}
	}
	p := profile{classes: make([]class, width)}
	for column := range width {
		var votes [words + 1]int
		for _, r := range classes {
			if len(r) == width {
				votes[r[column]]++
			}
		}
		for c := number; c <= words; c++ {
			if votes[c] > 0 && (p.classes[column] == nothing || votes[c] > votes[p.classes[column]]) {
				p.classes[column] = c
			}
		}
		if c := p.classes[column]; c == number || c == moment {
			p.values = append(p.values, column)
		}
	}
	return p
}

// compare counts a row's cells that are like the values of their column, and those that are unlike.
func (p profile) compare(cells []string) (like, unlike int, firstUnlike bool) {
	for i, column := range p.values {
		if column >= len(cells) {
			break
		}
		if c := classOf(cells[column]); c == p.classes[column] {
			like++
		} else if c != nothing {
			unlike, firstUnlike = unlike+1, firstUnlike || i == 0
		}
	}
	return like, unlike, firstUnlike
}

// allNames is true for a row with a name over every column of values, bar an index.
func (p profile) allNames(cells []string) bool {
	like, unlike, _ := p.compare(cells)
	return like == 0 && unlike >= max(1, len(p.values)-1)
}

// firstData finds the first row of data: it starts at a full row of values, and goes up to the names.
func (p profile) firstData(head []row) int {
	width, first, most := len(p.classes), -1, 0
	for i, r := range head {
		if like, unlike, _ := p.compare(r.cells); like-unlike > most && len(r.cells) == width || first < 0 && like > 0 && len(r.cells) == width {
			first, most = i, like-unlike
		}
	}
	for ; first > 0; first-- {
		above := head[first-1].cells
		like, unlike, firstUnlike := p.compare(above)
		underNames := first > 1 && p.allNames(head[first-2].cells)
		switch {
		case isComment(above) && (like == 0 || len(above) != width || strings.HasPrefix(above[0], "# ")), width > 1 && filled(above) == 0:
			return first
		case like > 0 && underNames:
		case unlike > 0 && (like <= unlike || firstUnlike && (p.classes[p.values[0]] == moment || rises(above))),
			like == 0 && (len(above) != width || underNames && slices.Contains(above, "-")),
			2*len(above) <= width && len(above) < 8:
			return first
		}
	}
	return 0
}

// rises is true where the numbers among cells grow from left to right, as wavelengths or depths do.
func rises(cells []string) bool {
	last := math.Inf(-1)
	for _, text := range cells {
		if v, form := cell.Number(text); v <= last {
			return false
		} else if form.IsNumber() {
			last = v
		}
	}
	return true
}

// countsUp is true for names such as 0, 1, 2 or 1960, 1961, 1962 at the end of a row.
func countsUp(cells []string) (from float64, n int) {
	for i := filled(cells) - 1; i >= 0; i-- {
		v, form := cell.Number(cells[i])
		if form != 0 || n > 0 && v != from-1 {
			break
		}
		from, n = v, n+1
	}
	return from, n
}

// hasNumbersForNames tells a header of numbers from a first row of data.
func hasNumbersForNames(rows []row) bool {
	if len(rows) < 2 {
		return false
	}
	cells := rows[0].cells
	from, n := countsUp(cells)
	_, next := countsUp(rows[1].cells)
	before := filled(cells) - n
	if n == 0 || next >= max(n, 2) || slices.ContainsFunc(cells[:before], func(s string) bool { return classOf(s) == number }) {
		return false
	}
	if from >= 1500 && from < 2200 {
		return n >= 3
	}
	if before > 0 {
		return from == 0 && cells[0] == "" && rows[1].cells[0] != "" || (from == 0 || from == 1) && n >= 4
	}
	return from == 0 && n >= 3 && len(rows) > 10
}

// layout is how a table starts.
type layout struct {
	profile
	// names is nil where there is no header, and header holds its cells as written.
	names, header []string
	first         int
	skipped       []row
}

func findLayout(head []row, source Source) (layout, error) {
	l := layout{profile: newProfile(head)}
	if len(l.values) == 0 {
		if len(head) == 1 {
			return l, fmt.Errorf("it has no rows of numbers, only %.60q", strings.Join(head[0].cells, " "))
		}
		last := head[len(head)-1]
		return l, fmt.Errorf("it has no column of numbers: %s %d holds %.60q", source.Unit, last.line, strings.Join(last.cells, " "))
	}
	l.first = l.firstData(head)
	if (l.first == 0 || !l.allNames(head[l.first-1].cells)) && hasNumbersForNames(head[l.first:]) {
		l.first++
	}
	// The names are the row above the data with the most different words. Others hold units or groups.
	var candidates [][]string
	best, most := -1, math.MinInt
	for i := l.first - 1; i >= max(0, l.first-5); i-- {
		if like, _, _ := l.compare(head[i].cells); best >= 0 && (like > 0 || head[i].line+1 < head[i+1].line) {
			break // Values or a blank line end the header.
		}
		names := l.aligned(head[i].cells, head[l.first:], source.separator)
		if names == nil {
			continue
		}
		if score := nameScore(names); score > most {
			best, most, l.names = i, score, names
		}
		candidates = append(candidates, names)
	}
	if best < 0 && l.first > 0 && source.separator != ' ' {
		if above := head[l.first-1]; !isComment(above.cells) && filled(above.cells) > 1 && len(above.cells) < len(l.classes) && above.line+1 == head[l.first].line {
			return l, fmt.Errorf("%s %d has %d names, but the rows have %d cells; if numbers hold commas, quote them or separate the cells with semicolons",
				source.Unit, above.line, len(above.cells), len(l.classes))
		}
	}
	if l.first == len(head) {
		return l, errors.New("it has names but no rows")
	}
	l.skipped = slices.Clone(head[:l.first])
	if best >= 0 {
		l.header, l.names = head[best].cells, qualified(l.names, candidates)
		l.skipped = slices.Delete(l.skipped, best, best+1)
	}
	return l, nil
}

// aligned gives a row's cells as names for the columns, or nil where they cannot be.
func (p profile) aligned(cells []string, data []row, separator byte) []string {
	width, comment := len(p.classes), isComment(cells)
	names := slices.Clone(cells)
	if comment && (cells[0] != "#" || separator == ' ') {
		if names[0] = strings.TrimLeft(names[0], "# "); names[0] == "" && separator == ' ' {
			names = names[1:]
		}
	}
	lastEmpty := !slices.ContainsFunc(data, func(r row) bool { return filled(r.cells) > len(names) })
	switch {
	case strings.HasPrefix(cells[0], "```"), len(names) == 0, comment && width == 1 && strings.Contains(names[0], " "):
		return nil
	case len(names) == width, len(names) < width && lastEmpty:
	case comment:
		return nil
	case len(names) > width && separator != ' ':
	case len(names) == width-1 && separator != ',' && (p.classes[0] != number || data[0].cells[0] == "1"):
		names = append([]string{""}, names...) // R writes no name over its row names.
	default:
		return nil
	}
	if !slices.ContainsFunc(p.values, func(column int) bool { return column < len(names) && names[column] != "" }) || width > 2 && filled(names) == 1 {
		return nil
	}
	return names
}

func nameScore(names []string) int {
	score, seen := 0, map[string]bool{}
	for _, name := range names {
		switch {
		case classOf(name) == nothing:
			score--
		case seen[name]:
		case len(name) == 1:
			score += 3
		case isUnit(name) || classOf(name) == number:
			score++
		default:
			score += 4
		}
		seen[name] = true
	}
	return score
}

func isUnit(text string) bool {
	const units = " ms sec min hr mn dy mo yr mm cm km kg mg kw kwh mw mwh pa hpa kpa bar ppm ppb hz deg degc usd eur unit units count "
	return strings.ContainsAny(text[:1], "([") || len(text) <= 8 && strings.ContainsAny(text, "%°/$€£") ||
		strings.Contains(units, " "+strings.ToLower(text)+" ")
}

// qualified tells equal names apart by the other rows of the header, and fills in empty ones.
func qualified(names []string, header [][]string) []string {
	uses := map[string]int{}
	for _, name := range names {
		uses[name]++
	}
	out := slices.Clone(names)
	for _, other := range header {
		group := ""
		for i, name := range names[:min(len(names), len(other))] {
			if other[i] != "" || name == "" {
				group = other[i] // A merged cell stands over the columns to its right too.
			}
			if (name == "" || uses[name] > 1) && &other[0] != &names[0] && classOf(group) == words {
				out[i] = strings.TrimSpace(out[i] + " " + group)
			}
		}
	}
	return out
}
