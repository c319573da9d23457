package tui

import (
	"math"
	"slices"
	"strconv"

	"siglab/datasets"
	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/themes"
	"siglab/tui/plot"
)

// lengths are the settings that head the Data view's list. The columns follow them.
func (m *model) lengths() (rows []*settings.Setting) {
	for _, key := range []settings.Key{settings.KindKey, settings.Past, settings.SplitAt, settings.Horizon, settings.Task} {
		if row := settings.Find(key); m.idle(row) == "" && (key != settings.KindKey || m.data.Simulation == nil) {
			rows = append(rows, row)
		}
	}
	return rows
}

// dataCursor gives the setting under the cursor, or else the column.
func (m *model) dataCursor() (*settings.Setting, datasets.Column) {
	lengths, columns := m.lengths(), m.columns()
	at := clamp(m.dataRow, len(lengths)+len(columns))
	if at < len(lengths) {
		return lengths[at], datasets.Column{}
	}
	return nil, columns[at-len(lengths)]
}

func (m *model) moveDataRow(direction int) {
	n := len(m.lengths()) + len(m.columns())
	m.dataRow, m.pageAt[dataView], m.topic, m.adviceFirst = clamp(clamp(m.dataRow, n)+direction, n), 0, "", false
}

func (m *model) turnDataRow(direction int) {
	if row, column := m.dataCursor(); row != nil {
		m.step(row, direction)
	} else {
		m.openRoles(column)
	}
}

func (m *model) enterDataRow() {
	if row, column := m.dataCursor(); row != nil {
		m.openEditor(row)
	} else {
		m.openRoles(column)
	}
}

// dataFit is the fit on show, if it is of the data on show.
func (m *model) dataFit() *fit {
	if m.fit == nil || m.fit.Request.Data != m.Request.Data || m.failure != nil {
		return nil
	}
	return m.fit
}

func (m *model) dataPanes() []pane {
	row, column := m.dataCursor()
	size := m.regions().main.Size()
	needed, room := len(m.lengths())+len(m.columns())+1, max(size.Y/2, 10)
	roles := pane{
		name: "roles", title: "lengths and columns", rows: min(needed, room), snug: true,
		help: "Enter changes the role of " + column.Name + ". " + column.Why,
		draw: func(c plot.Canvas, _ outcome) { m.drawRoles(c) },
	}
	if row != nil {
		roles.help = m.settingHelp(row)
	}
	panes := []pane{roles, {
		name: "notes", title: "how it was read and split",
		help: "Every guess and repair that reading made, and which cases the fit learnt from and was tested on.",
		text: func(me measure, _ outcome) []line { return m.readingLines(me) },
	}, {
		name: "table", title: "the first rows, as read", wide: true, rows: 4,
		help: "The start of the data, with each column's role. The columns scroll with the cursor of the list.",
		draw: func(c plot.Canvas, _ outcome) { m.drawHead(c) },
	}}
	if size.X < pairWidth {
		// With no room beside the roles, the notes give way to the table.
		panes[1], panes[2] = panes[2], panes[1]
	}
	return panes
}

func (m *model) drawRoles(c plot.Canvas) {
	lengths, columns := m.lengths(), m.columns()
	n := len(lengths) + len(columns)
	cursor := clamp(m.dataRow, n)
	m.onScroll(c, m.moveDataRow)
	row := func(i, y int, draw func(plot.Canvas)) {
		m.onClick(c.Row(y), func() {
			if m.onPanel, m.dataRow, m.topic = false, i, ""; i == cursor {
				m.enterDataRow()
			}
		})
		if draw(c.Row(y)); i == cursor {
			drawCursor(c.Row(y), !m.onPanel)
		}
	}
	for i, setting := range lengths {
		row(i, i, func(c plot.Canvas) { m.drawSetting(c, setting, i == cursor && !m.onPanel) })
	}

	room := max(c.H-len(lengths)-1, 0)
	first := window(cursor-len(lengths), room, len(columns))
	var cells []line
	for _, column := range columns[first:min(first+room, len(columns))] {
		missing := ""
		if column.Missing > 0 {
			missing = count(column.Missing)
		}
		cells = append(cells, line{plain(column.Name), m.roleOf(column), styled(themes.Warning, missing), muted(column.Why)})
	}
	heading := "column"
	if room < len(columns) {
		heading = count(len(columns)) + " columns"
	}
	lines := measure{m.glyphs, c.W - 2}.table([]column{{name: heading, kind: words}, {name: "role", kind: words}, {name: "missing"}, {name: "why", kind: words}}, cells)
	lines[0].draw(c.Part(2, len(lengths), c.W, 1))
	for k, l := range lines[1:] {
		row(len(lengths)+first+k, len(lengths)+1+k, func(c plot.Canvas) { l.draw(c.Part(2, 0, c.W, 1)) })
	}
}

func (m *model) readingLines(me measure) []line {
	d := m.data
	records := counted(len(d.Records), "path")
	if d.Kind == datasets.Series {
		records = counted(len(d.Records), "series")
	}
	lines := slices.Concat(me.wrap(themes.Title, dotted(records, counted(len(d.Channels), "channel"), counted(d.TotalRows(), "row"))),
		me.wrap(themes.Muted, dotted(d.Title, d.Credit)))
	notes := d.Notes
	if f := m.dataFit(); f != nil {
		lines = append(lines, splitLines(me, f)...)
		notes = slices.Concat(notes, slices.DeleteFunc(slices.Clone(f.Notes), func(note string) bool { return slices.Contains(d.Notes, note) }))
	}
	return append(lines, me.bullets(themes.Plain, notes)...)
}

func splitLines(me measure, f *fit) []line {
	names, cases := [...]string{"training", "validation", "test"}, [...]int{f.Cases.Train, f.Cases.Validation, f.Cases.Test}
	total, before := float64(cases[0]+cases[1]+cases[2]), 0
	var rows []line
	for i, name := range names {
		if cases[i] == 0 {
			continue
		}
		var stretch string
		if at := slices.IndexFunc(f.Parts, func(p experiment.Part) bool { return p.Name == name }); at >= 0 {
			stretch = f.Data.Clock.Format(f.Parts[at].Start) + " to " + f.Data.Clock.Format(f.Parts[at].End)
		}
		from, to := float64(before)/total, float64(before+cases[i])/total
		rows = append(rows, line{plain(name), plain(counted(cases[i], "case")), {draw: func(c plot.Canvas) {
			start := int(from*float64(c.W) + 0.5)
			c.Fill('·', themes.Border)
			c.Part(start, 0, max(int(to*float64(c.W)+0.5)-start, 1), 1).Fill('█', [...]themes.Role{themes.Predicted, themes.Muted, themes.Realised}[i])
		}}, muted(stretch)})
		before += cases[i]
	}
	return me.table([]column{{kind: words}, {}, {kind: picture, spare: true}, {kind: words}}, rows)[1:]
}

// head gives the first rows of a file as it wrote them, or else of the first record.
func (m *model) head(rows int) (columns []datasets.Column, cell func(row, column int) string, n int) {
	d := m.data
	if d.Table != nil {
		return d.Table.Columns, func(row, column int) string {
			if column >= len(d.Table.Head[row]) {
				return ""
			}
			return d.Table.Head[row][column]
		}, min(rows, len(d.Table.Head))
	}
	columns = append([]datasets.Column{{Name: "time", Role: datasets.RoleTime}}, m.columns()...)
	return columns, func(row, column int) string {
		if column == 0 {
			return d.Clock.Format(d.Records[0].Time(row))
		}
		if v := d.Records[0].Values[row*len(d.Channels)+column-1]; !math.IsNaN(v) {
			return strconv.FormatFloat(v, 'g', 6, 64)
		}
		return ""
	}, min(rows, d.Rows(0))
}

func (m *model) drawHead(c plot.Canvas) {
	columns, cell, rows := m.head(c.H - 2)
	_, selected := m.dataCursor()
	width := func(i int) int {
		const widest, widestValue = 26, 12
		cells := 0
		for row := range rows {
			cells = max(cells, plot.Width(m.glyphs, cell(row, i)))
		}
		if columns[i].Role == datasets.RoleChannel {
			cells = min(cells, widestValue)
		}
		return min(max(cells, plot.Width(m.glyphs, columns[i].Name), len(m.roleOf(columns[i]).text)), widest) + 2
	}
	// Start as far left as leaves the selected column in sight.
	first := max(slices.IndexFunc(columns, func(column datasets.Column) bool { return column.Name == selected.Name }), 0)
	for used := width(first); first > 0 && used+width(first-1) <= c.W; first-- {
		used += width(first - 1)
	}
	for i, x := first, 0; i < len(columns) && x < c.W; i++ {
		cells, heading, role := c.Part(x, 0, width(i)-2, c.H), themes.Title, themes.Plain
		if columns[i].Name == selected.Name {
			heading = themes.Selected
		}
		if columns[i].Role == datasets.RoleIgnored {
			role = themes.Muted
		}
		cells.Text(0, 0, heading, columns[i].Name)
		line{m.roleOf(columns[i])}.draw(cells.Row(1))
		for row := range rows {
			cells.Text(0, row+2, role, cell(row, i))
		}
		x += cells.W + 2
	}
}
