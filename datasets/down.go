package datasets

import (
	"fmt"
	"slices"
	"strings"
)

// readDown reads a table whose time runs down its rows.
func (r *tabular) readDown(ids, times []*field) error {
	line, groups, err := r.timeAndGroups(ids, times)
	if err != nil {
		return err
	}
	r.dropOtherTimes(line)
	r.guessLabel(groups)
	if r.label != nil && groups.codes == nil {
		return fmt.Errorf("the labels in %.40q need paths: name the column that groups the rows with --id", r.label.Name)
	}
	channels, err := r.takeChannels()
	if err != nil {
		return err
	}
	if r.Short != nil && slices.ContainsFunc(r.fields[r.ShortFrom:], func(f *field) bool { return f.role != RoleIgnored }) {
		return r.Short
	}
	f := frame{rows: r.Rows, times: line.times, groups: groups}
	for _, c := range channels {
		r.d.Channels, f.values = append(r.d.Channels, c.Name), append(f.values, c.Numbers)
	}
	if r.channelName != nil {
		if len(channels) > 1 {
			return fmt.Errorf("--channel-column needs one column of values, and there are %s; leave the others out with --ignore", quoted(channels, 6))
		}
		f.slots, _ = r.groupsOf(r.channelName, r.Rows)
		r.d.Channels = f.slots.names
	}
	for _, other := range r.fields {
		if other != r.label && other.Numbers == nil {
			other.Texts = nil // The records are about to need the room.
		}
	}
	recordOf, err := r.assemble(f)
	if err != nil || r.label == nil {
		return err
	}
	return r.readLabels(groups, recordOf)
}

// timeAndGroups settles the two together: each is evidence for the other.
func (r *tabular) timeAndGroups(ids, times []*field) (line timeline, groups grouping, err error) {
	var lines []timeline
	if times != nil {
		line, err = r.namedTimeline(times)
		lines = []timeline{line}
	} else if r.o.Time == "" {
		lines, err = r.timelines()
	}
	if err != nil {
		return line, groups, err
	}
	var slots grouping
	if r.channelName != nil {
		slots, _ = r.groupsOf(r.channelName, r.Rows)
	}
	c := candidate{fields: ids, grouping: r.groupsOfAll(ids)}
	for _, line = range append(lines[:min(len(lines), 8)], timeline{}) {
		if r.o.ID == "" {
			c = r.guessGroups(line, slots)
		}
		if !line.doubtful {
			break
		}
		a, f := arrange(r.Rows, line.times, c.within(slots)), line.fields[0]
		rises := a.oneWay() && 20*a.repeats <= r.Rows && (a.forth > a.back || line.clock.Dates)
		shuffled := c.size() > 1 && a.repeats == 0 && f.Name != "T" && among(f.key, sureTimeNames+" "+maybeTimeNames)
		if (rises || shuffled) && 2*len(a.rows) > r.Rows {
			break
		}
	}
	r.useTimeline(line)
	for _, f := range c.fields {
		f.take(RoleID, c.why)
	}
	if r.o.ID == "" {
		c = r.guessChannelColumn(c)
		if c.size() > 1 {
			r.d.note("The rows are grouped by %s, as %s; --id names another column, or none.", quoted(c.fields, 4), c.why)
		}
	}
	return line, c.grouping, r.ctx.Err()
}

func (r *tabular) useTimeline(line timeline) {
	r.d.Clock = line.clock
	guessed := false
	for _, f := range line.fields {
		if !f.settled {
			guessed = true
			f.take(RoleTime, "its name and its values say so")
		}
	}
	if guessed {
		r.d.note("The time is taken from %s; --time names another column, or none.", quoted(line.fields, 6))
	} else if line.times == nil && r.o.Time == "" {
		r.d.note("No column holds the time, so each row is one step; --time names one.")
	}
	r.d.Notes = append(r.d.Notes, line.notes...)
}

// guessChannelColumn takes from the ids one that is called a variable, beside one column of values.
func (r *tabular) guessChannelColumn(c candidate) candidate {
	f := firstOf(c.fields, func(f *field) bool { return among(strings.TrimSuffix(f.key, "_name"), channelNames) })
	values := allOf(r.fields, func(f *field) bool { return f.role == RoleChannel && f.Numbers != nil && !r.isCounter(f) })
	if f == nil || len(values) != 1 || r.o.ChannelColumn != "" {
		return c
	}
	r.channelName = f
	f.take(RoleChannelName, "its name says so, and a row has one value")
	r.d.note("Each value of %.40q is a channel; --channel-column none makes each a record of its own.", f.Name)
	c.fields = allOf(c.fields, func(g *field) bool { return g != f })
	c.grouping = r.groupsOfAll(c.fields)
	return c
}
