package datasets

import (
	"cmp"
	"fmt"
	"slices"
)

// mostTimelines is how many readings of the time are tried.
const mostTimelines = 8

// readDown reads a table whose time runs down its rows.
func (r *tabular) readDown(ids, times []*field) error {
	line, groups, err := r.timeAndGroups(ids, times)
	if err != nil {
		return err
	}
	r.dropOtherTimes(line)
	r.guessLabel(groups)
	if r.label != nil && groups.codes == nil {
		return fmt.Errorf("the labels in %.40q need paths: name the column that groups the rows with --id, or give --kind labelled if each row is a path", r.label.Name)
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
	classes := r.likelyClasses(groups)
	for _, other := range r.fields {
		if other != r.label && other.Numbers == nil {
			other.Texts = nil // The records are about to need the room.
		}
	}
	recordOf, err := r.assemble(f)
	if err != nil {
		return err
	}
	if r.label != nil {
		return r.readLabels(groups, recordOf)
	}
	if kind, _ := likelyKind(r.d); len(classes) > 0 && cmp.Or(r.o.Kind, r.d.Kind, kind) == Paths {
		r.d.note("Each path keeps one value of %s; --label with such a column makes it the class to predict.", quoted(classes, 4))
	}
	return nil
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
	for _, line = range append(lines[:min(len(lines), mostTimelines)], timeline{}) {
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
	if c, err = r.guessLongForm(line, c); err != nil {
		return line, groups, err
	}
	if r.o.ID == "" && c.size() > 1 {
		r.d.note("The rows are grouped by %s, as %s; --id names another column, or none.", quoted(c.fields, 4), c.why)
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
