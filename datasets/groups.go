package datasets

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"siglab/datasets/cell"
)

const (
	// idNames name a record in any table. Other columns must show that they group the rows.
	idNames = "id unique_id series series_name path run trial trajectory case sample subject patient " +
		"item entity unit sensor device station symbol ticker"
	channelNames = "variable var channel metric measure measurement parameter indicator feature field element pollutant"
	labelNames   = "label class target class_label"
)

// grouping sorts rows into groups, which are numbered as they first appear. The zero value is one
// group with no name.
type grouping struct {
	codes []int32
	names []string
}

func (g grouping) size() int { return max(1, len(g.names)) }

func (g grouping) of(row int) int32 {
	if g.codes == nil {
		return 0
	}
	return g.codes[row]
}

// largest is the number of rows in the largest group.
func (g grouping) largest() int {
	sizes := make([]int, g.size())
	for _, code := range g.codes {
		sizes[code]++
	}
	return slices.Max(sizes)
}

// contiguous is true where each group is one block of rows.
func (g grouping) contiguous() bool { return slices.IsSorted(g.codes) }

// groupBy groups rows by a key. It gives up past a number of groups.
func groupBy[K comparable](rows, most int, key func(row int) K, name func(row int) string) (grouping, bool) {
	g, seen := grouping{codes: make([]int32, rows)}, map[K]int32{}
	var last K
	for row := range rows {
		k := key(row)
		if row > 0 && k == last {
			g.codes[row] = g.codes[row-1]
			continue
		}
		code, known := seen[k]
		if !known {
			if len(g.names) == most {
				return grouping{}, false
			}
			code = int32(len(g.names))
			seen[k], g.names = code, append(g.names, name(row))
		}
		g.codes[row], last = code, k
	}
	return g, true
}

// groupsOf groups rows by a column. Where each name is written only once, with empty cells
// below it, those belong to it, as under a merged cell.
func (r *tabular) groupsOf(f *field, most int) (grouping, bool) {
	name := func(row int) string { return cell.Clean(f.Text(row)) }
	var g grouping
	var ok bool
	most += min(f.Missing, 1)
	if f.Texts == nil && len(f.Strays) == 0 {
		g, ok = groupBy(r.Rows, most, func(row int) uint64 { return math.Float64bits(f.Numbers[row]) }, name)
	} else {
		g, ok = groupBy(r.Rows, most, f.Text, name)
	}
	if raw := g; len(slices.Compact(slices.Sorted(slices.Values(g.names)))) < len(g.names) { // Spellings that look alike are one.
		g, _ = groupBy(r.Rows, most, func(row int) string { return raw.names[raw.codes[row]] }, name)
	}
	blank := slices.Index(g.names, "")
	if blank > 0 && len(g.names)-1 == r.Rows-f.Missing {
		latest := ""
		filled := func(row int) string { latest = cmp.Or(f.Text(row), latest); return latest }
		return groupBy(r.Rows, most, filled, name)
	}
	if blank >= 0 {
		g.names[blank] = "(blank)"
	}
	return g, ok
}

// within divides each group of g by those of h.
func (g grouping) within(h grouping) grouping {
	if g.codes == nil {
		return h
	} else if h.codes == nil {
		return g
	}
	both, _ := groupBy(len(g.codes), len(g.codes),
		func(row int) [2]int32 { return [2]int32{g.codes[row], h.of(row)} },
		func(row int) string { return g.names[g.codes[row]] + "/" + h.names[h.of(row)] })
	return both
}

func (r *tabular) groupsOfAll(fields []*field) (g grouping) {
	for _, f := range fields {
		h, _ := r.groupsOf(f, r.Rows)
		g = g.within(h)
	}
	return g
}

// arrangement lists the rows that have a time, by group and then oldest first.
type arrangement struct {
	rows []int32
	// starts holds where each group starts in rows, and then the end.
	starts []int
	// repeats counts rows with the time of another in their group. forth and back count the moves
	// from one row of a group to its next in the file.
	repeats, forth, back int
}

// oneWay is true where time nearly always moves in one direction.
func (a arrangement) oneWay() bool { return 20*min(a.forth, a.back) <= a.forth+a.back }

func arrange(rows int, times []float64, g grouping) arrangement {
	a := arrangement{starts: make([]int, g.size()+1)}
	for row := range rows {
		if times == nil || !math.IsNaN(times[row]) {
			a.starts[g.of(row)+1]++
		}
	}
	for i := range g.size() {
		a.starts[i+1] += a.starts[i]
	}
	a.rows = make([]int32, a.starts[g.size()])
	next := slices.Clone(a.starts)
	for row := range rows {
		if times == nil || !math.IsNaN(times[row]) {
			a.rows[next[g.of(row)]] = int32(row)
			next[g.of(row)]++
		}
	}
	for i := 0; i < g.size() && times != nil; i++ {
		group, forth, back := a.rows[a.starts[i]:a.starts[i+1]], 0, 0
		for j := 1; j < len(group); j++ {
			if from, to := times[group[j-1]], times[group[j]]; to > from {
				forth++
			} else if to < from {
				back++
			}
		}
		// Of rows with one time, the latest stays last, also in a file that has the newest first.
		if direction := cmp.Or(cmp.Compare(forth, back), 1); forth == 0 && back > 0 {
			slices.Reverse(group)
		} else if back > 0 {
			slices.SortFunc(group, func(x, y int32) int {
				if order := cmp.Compare(times[x], times[y]); order != 0 {
					return order
				}
				return direction * int(x-y)
			})
		}
		for j := 1; j < len(group); j++ {
			if times[group[j]] == times[group[j-1]] {
				a.repeats++
			}
		}
		a.forth, a.back = a.forth+forth, a.back+back
	}
	return a
}

// runs counts the stretches of equal cells in a column's first rows. An empty cell ends none.
func (f *field) runs(rows int) int {
	n := 1
	for row := 1; row < rows; row++ {
		if f.Texts == nil && f.Numbers[row] != f.Numbers[row-1] && !math.IsNaN(f.Numbers[row]) || f.Texts != nil && f.Text(row) != f.Text(row-1) && f.Text(row) != "" {
			n++
		}
	}
	return n
}

func isIDName(f *field) bool {
	return f.role == RoleID || among(strings.TrimSuffix(f.key, "_id"), idNames)
}

func (f *field) endsInID() bool { return f.key == "id" || strings.HasSuffix(f.key, "_id") }

// candidate is a set of columns that may group the rows.
type candidate struct {
	fields []*field
	grouping
	why string
}

// guessGroups finds the columns that group the rows, on top of those that are known to.
func (r *tabular) guessGroups(line timeline, known grouping) candidate {
	var best candidate
	var others []candidate
	base := arrange(r.Rows, line.times, known)
	// Where time only moves on, a column needs a name or words to be worth a look.
	steady := line.times != nil && base.repeats == 0 && min(base.forth, base.back) == 0
	for _, f := range r.open() {
		text := f.Numbers == nil
		if slices.Contains(line.fields, f) || steady && !isIDName(f) && !f.endsInID() || !text && !f.whole() || r.ctx.Err() != nil {
			continue
		}
		if 20*base.repeats <= r.Rows && !isIDName(f) && (2*f.runs(r.Rows) > r.Rows || !text && line.times == nil && f != r.fields[0] && !f.endsInID()) {
			continue // With no repeated times to explain, only blocks of rows are groups.
		}
		most := r.Rows / 2
		if isIDName(f) {
			most = max(1, r.Rows-1)
		}
		g, ok := r.groupsOf(f, most)
		switch {
		case !ok:
		case steady && !f.endsInID() && g.largest() > r.Rows-g.size(): // One name, and a few slips of the pen.
		case best.fields == nil && isIDName(f) && (f.endsInID() || g.size() > 1 && (text || g.contiguous())):
			best = candidate{[]*field{f}, g, "its name says so"}
		case g.size() > 1:
			others = append(others, candidate{fields: []*field{f}, grouping: g})
		}
	}
	if line.times != nil {
		if best.fields != nil {
			base = arrange(r.Rows, line.times, known.within(best.grouping))
		}
		if 20*base.repeats > r.Rows {
			if c, ok := r.separate(line.times, known, best, others, base.repeats); ok {
				c.fields = allOf(r.fields, func(f *field) bool { return slices.Contains(c.fields, f) })
				c.grouping = r.groupsOfAll(c.fields)
				return c
			}
		}
	}
	if i := slices.IndexFunc(others, func(c candidate) bool { return r.formsBlocks(c, line.times) }); best.fields == nil && i >= 0 {
		best = others[i]
		best.why = "each value marks one block of rows"
	}
	return best
}

// separate looks for columns that tell rows of the same time apart. Words and ids may join forces.
// Any other whole numbers must do it alone, and with no more groups than it takes.
func (r *tabular) separate(times []float64, known grouping, start candidate, others []candidate, repeats int) (candidate, bool) {
	join := func(c, with candidate) (candidate, int) {
		c = candidate{slices.Concat(c.fields, with.fields), c.within(with.grouping), "it tells rows of the same time apart"}
		return c, arrange(r.Rows, times, known.within(c.grouping)).repeats
	}
	// A group of a full table has a row for each time, so this many groups are needed.
	needed := float64(start.size()) * float64(r.Rows) / float64(r.Rows-repeats)
	best, left := start, repeats
	for range 4 {
		from := best
		for _, other := range others[:min(len(others), 24)] {
			f := other.fields[0]
			named := f.Numbers == nil || f.endsInID() || isIDName(f) || among(f.key, "store shop dept product region site group")
			c, n := join(from, other)
			lean := float64(c.size()) <= 2*needed || c.contiguous()
			if 2*c.size() <= r.Rows && (named || lean && 100*n <= repeats) && (n < left || n == left && n < repeats && c.size() < best.size()) {
				best, left = c, n
			}
		}
		if 10*left <= repeats || len(best.fields) == len(from.fields) {
			break
		}
	}
	return best, 10*left <= repeats
}

// formsBlocks is true where each value is one block of rows, and the blocks are not just stretches
// of one record: the time starts again in them, or the column reads like an id.
func (r *tabular) formsBlocks(c candidate, times []float64) bool {
	f := c.fields[0]
	if !c.contiguous() || among(f.key, labelNames+" year month day") {
		return false
	}
	if f.endsInID() {
		return true
	}
	if times == nil {
		return f.Numbers == nil || f == r.fields[0] && r.Rows >= 3*c.size() && r.Rows >= 8 && !among(f.key, "x y z u v") &&
			(f.Numbers[r.Rows-1]-f.Numbers[0] == float64(c.size()-1) || c.largest()*c.size() == r.Rows)
	}
	var inside, across int
	for row := 1; row < r.Rows; row++ {
		if move := cmp.Compare(times[row], times[row-1]); c.codes[row] == c.codes[row-1] {
			inside += move
		} else {
			across += move
		}
	}
	// At least a quarter of the blocks start before the one above them ends.
	return 2*across*cmp.Compare(inside, 0) <= c.size()-1 && inside != 0
}
