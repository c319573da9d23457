package tui

import (
	"slices"
	"strings"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/themes"
)

// columns lists a table's columns, and then any channels that are not columns of their own.
func (m *model) columns() []datasets.Column {
	var columns []datasets.Column
	if table := m.data.Table; table != nil {
		if columns = slices.Clip(table.Columns); !slices.ContainsFunc(columns, func(c datasets.Column) bool { return c.Role == datasets.RoleChannelName }) {
			return columns
		}
	}
	for _, name := range m.data.Channels {
		columns = append(columns, datasets.Column{Name: name})
	}
	return columns
}

func (m *model) columnNames() (names []string) {
	if m.data != nil {
		for _, column := range m.columns() {
			names = append(names, column.Name)
		}
	}
	return names
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// roleOf is the column's role, and for a channel its part in the fit.
func (m *model) roleOf(column datasets.Column) span {
	s := &m.asked
	if f := m.dataFit(); f != nil {
		s = &f.Used
	}
	switch {
	case column.Role == datasets.RoleIgnored:
		return muted(column.Role.String())
	case column.Role != datasets.RoleChannel:
		return styled(themes.Accent, column.Role.String())
	case !slices.Contains(m.data.Channels, column.Name):
		return plain("values")
	case s.Kind() != datasets.Labelled && (hasName(s.Target, column.Name) || len(s.Target) == 0):
		return styled(themes.Realised, "target")
	case hasName(s.Inputs, column.Name) || (len(s.Inputs) == 0 && s.Channels != settings.Separate):
		return styled(themes.Good, "input")
	}
	return muted("unused")
}

// listed splits the value of a setting that names columns.
func listed(choices settings.Choices, key settings.Key) []string {
	return strings.FieldsFunc(choices[key], func(r rune) bool { return r == ',' })
}

// without takes a column out of every setting that names it.
func without(choices settings.Choices, name string) settings.Choices {
	for _, row := range settings.Table() {
		if names := listed(choices, row.Key); row.Names == settings.Columns && hasName(names, name) {
			names = slices.DeleteFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
			if choices = choices.Without(row.Key); len(names) > 0 {
				choices[row.Key] = strings.Join(names, ",")
			}
		}
	}
	return choices
}

// openRoles offers the roles that a column can take. Each is a change of the settings that name columns.
func (m *model) openRoles(column datasets.Column) {
	name := column.Name
	free := without(m.Request.Choices, name)
	adding := func(choices settings.Choices, key settings.Key) settings.Choices {
		return choices.Under(settings.Choices{key: strings.Join(append(listed(choices, key), name), ",")})
	}
	naming := func(choices settings.Choices, key settings.Key) settings.Choices {
		return choices.Under(settings.Choices{key: name})
	}
	channel := free
	if column.Role != datasets.RoleChannel || hasName(m.asked.Reading.Keep, name) {
		channel = adding(free, settings.Keep)
	}
	// An input is no target, so where all channels were targets, the others now have to be named.
	input := adding(channel, settings.Inputs)
	if others := slices.DeleteFunc(slices.Clone(m.data.Channels), func(other string) bool { return other == name }); !input.Has(settings.Target) && m.data.Kind != datasets.Labelled {
		input = input.Under(settings.Choices{settings.Target: strings.Join(others, ",")})
	}

	var offers []item
	offer := func(label, detail string, choices settings.Choices) {
		offers = append(offers, item{label: label, detail: detail, choose: m.closing(func() error { m.choose(choices); return nil })})
	}
	if m.data.Kind != datasets.Labelled {
		offer("only target", "predict this channel alone", naming(channel, settings.Target))
		if channel.Has(settings.Target) {
			offer("target", "predict it as well as "+channel[settings.Target], adding(channel, settings.Target))
		}
	}
	offer("input", "predict from it", input)
	if m.data.Table != nil {
		offer("channel", "it holds values, whatever it looks like", adding(free, settings.Keep))
		offer("time", "it holds the time", naming(free, settings.Time))
		offer("id", "it groups the rows into paths or series", naming(free, settings.ID))
		offer("label", "it holds each path's class or number", naming(free, settings.Label))
		offer("channel name", "it names the channel of each row's one value", naming(free, settings.ChannelColumn))
		offer("ignored", "leave it out", adding(free, settings.Ignore))
	}
	offer("automatic", "let siglab decide", free)
	m.openMenu("The role of "+name, dotted("It is now: "+m.roleOf(column).text, column.Why), "", func(typed string) []item { return matching(offers, typed) })
}
