package datasets

import (
	"fmt"
	"math"
	"strings"
)

const (
	// fewNames is the most values of a text column that names channels or classes unasked.
	fewNames = 60
	// plainShare is the share of the variance that names must explain to mark different quantities.
	plainShare = 0.8
)

func isChannelName(f *field) bool { return among(strings.TrimSuffix(f.key, "_name"), channelNames) }

// fewWords groups the rows by a text column of a few recurring values.
func (r *tabular) fewWords(f *field) (grouping, bool) {
	if f.Numbers != nil {
		return grouping{}, false
	}
	g, few := r.groupsOf(f, min(fewNames, r.Rows/2))
	return g, few && g.size() > 1
}

// guessLongForm looks beside one column of values for a column that is called a variable, and
// returns the ids without it. It refuses to mix values that any other text column tells apart.
func (r *tabular) guessLongForm(line timeline, ids candidate) (candidate, error) {
	values := allOf(r.fields, func(f *field) bool { return f.role == RoleChannel && f.Numbers != nil && !r.isCounter(f) })
	if len(values) != 1 {
		return ids, nil
	}
	named := firstOf(ids.fields, func(f *field) bool { return r.o.ID == "" && isChannelName(f) })
	if named == nil {
		named = firstOf(r.open(), func(f *field) bool {
			if !isChannelName(f) {
				return false
			}
			g, few := r.fewWords(f)
			return few && ids.within(g).size() > ids.size()
		})
	}
	switch {
	case named == nil || r.channelName != nil:
	case r.o.ChannelColumn == "":
		r.channelName = named
		named.take(RoleChannelName, "its name says so, and a row has one value")
		r.d.note("Each value of %.40q is a channel; --channel-column none makes each a record of its own.", named.Name)
		ids.fields = allOf(ids.fields, func(f *field) bool { return f != named })
		ids.grouping = r.groupsOfAll(ids.fields)
	case r.o.ID == "" && !named.settled:
		ids.fields, ids.why = append(ids.fields, named), "its name says so"
		named.take(RoleID, ids.why)
		ids.grouping = r.groupsOfAll(ids.fields)
	}
	for _, f := range r.open() {
		names, few := r.fewWords(f)
		if !few || r.o.ID == none {
			continue
		}
		streams, flags := ids.grouping, fmt.Sprintf("--channel-column %.40q for a channel of each, ", f.Name)
		if r.channelName != nil {
			streams, flags = streams.within(r.groupsOfAll([]*field{r.channelName})), ""
		}
		if r.interleaved(line, streams, names) && spread(values[0], streams.within(names)) < (1-plainShare)*spread(values[0], streams) {
			return ids, fmt.Errorf("the values in %.40q differ plainly by %.40q, so they may be several series; give %sadd it to --id for a series of each, or --ignore it to read them as one", values[0].Name, f.Name, flags)
		}
	}
	return ids, nil
}

// interleaved is true where the names keep changing within a stream. Where rows are a day apart,
// the names describe the days, as weekdays do.
func (r *tabular) interleaved(line timeline, streams, names grouping) bool {
	a := arrange(r.Rows, line.times, streams)
	moves, changes, daily := 0, 0, 0
	for i := 1; i < len(a.rows); i++ {
		from, to := int(a.rows[i-1]), int(a.rows[i])
		if streams.of(from) != streams.of(to) {
			continue
		}
		if moves++; names.of(from) != names.of(to) {
			changes++
		}
		if line.clock.Dates && line.times[to]-line.times[from] >= day-hour && whole((line.times[to]-line.times[from])/hour) {
			daily++
		}
	}
	return moves >= 20 && 5*changes > moves && 2*daily < moves
}

// spread sums the squared distances of a column's values from the means of their groups.
func spread(f *field, g grouping) (sum float64) {
	means, counts := make([]float64, g.size()), make([]float64, g.size())
	for row, v := range f.Numbers {
		if i := g.of(row); !math.IsNaN(v) {
			counts[i]++
			before := v - means[i]
			means[i] += before / counts[i]
			sum += before * (v - means[i])
		}
	}
	return sum
}
