package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"siglab/internal/experiment/settings"
	"siglab/themes"
	"siglab/tui/plot"
)

// panelRow is a setting, or with no key the heading of a group.
type panelRow struct {
	Key   settings.Key
	Group settings.Group
}

// panelRows lists the main settings, and then each group with the rest of its own, if it is unfolded.
func (m *model) panelRows() (rows []panelRow) {
	var rest []panelRow
	for _, row := range settings.Table() {
		if row.Main {
			rows = append(rows, panelRow{Key: row.Key})
			continue
		}
		if heading := (panelRow{Group: row.Group}); !slices.Contains(rest, heading) {
			rest = append(rest, heading)
		}
		if m.unfolded[row.Group] || m.Selected.Key == row.Key {
			rest = append(rest, panelRow{Key: row.Key})
		}
	}
	return append(rows, rest...)
}

// selected is nil on a heading.
func (m *model) selected() *settings.Setting { return settings.Find(m.Selected.Key) }

func (m *model) selectRow(row panelRow) {
	m.Selected, m.topic, m.adviceFirst, m.sweep = row, "", false, sweepCursor{}
	if setting := m.selected(); setting != nil && !setting.Main {
		m.unfolded[setting.Group] = true
	}
}

func (m *model) moveSelection(direction int) {
	rows := m.panelRows()
	m.selectRow(rows[clamp(slices.Index(rows, m.Selected)+direction, len(rows))])
}

func (m *model) turnSelection(direction int) {
	if m.topic = ""; m.selected() == nil {
		m.unfolded[m.Selected.Group] = direction > 0
		return
	}
	m.step(m.selected(), direction)
}

func (m *model) enterSelection() {
	if m.selected() == nil {
		m.unfolded[m.Selected.Group] = !m.unfolded[m.Selected.Group]
		return
	}
	m.openEditor(m.selected())
}

// otherFocus names the place that the cursor keys are not in.
func (m *model) otherFocus() string {
	if m.onPanel {
		return strings.ToLower(views()[m.Tab].name)
	}
	return "settings"
}

// helpLine says what the selection is for.
func (m *model) helpLine() string {
	switch row := m.selected(); {
	case m.topic != "":
		return m.topic
	case (!m.onPanel || m.stage != "") && len(m.page()) > 0:
		return m.page()[0].help
	case row != nil:
		return m.settingHelp(row)
	}
	var labels []string
	for _, row := range groupRows(m.Selected.Group) {
		labels = append(labels, row.Label)
	}
	return "l unfolds and h folds: " + strings.Join(labels, ", ") + "."
}

func (m *model) settingHelp(row *settings.Setting) string {
	if why := m.idle(row); why != "" {
		return row.Label + " has no effect here: " + why + ". " + row.Help
	}
	return row.Label + ": " + row.Help
}

func groupRows(group settings.Group) []*settings.Setting {
	return slices.DeleteFunc(slices.Clone(settings.Table()), func(row *settings.Setting) bool { return row.Main || row.Group != group })
}

func (m *model) drawPanel(c plot.Canvas) {
	if c.W == 0 {
		return
	}
	const leastSettings = 9
	figures := m.heldOut()
	below := 0
	if len(figures) > 0 {
		below = min(len(figures)+2, max(c.H-leastSettings, 4))
		m.drawHeldOut(c.Part(0, c.H-below, c.W, below), figures)
	}
	c = c.Part(0, 0, c.W, c.H-below)
	frame := themes.Border
	if m.onPanel {
		frame = themes.Accent
	}
	inside, rows := c.Box("Settings", frame), m.panelRows()
	m.onScroll(c, m.moveSelection)
	// The list stays at its top for as long as the cursor allows.
	first := clamp(slices.Index(rows, m.Selected)+2-inside.H, len(rows)-inside.H+1)
	for y, row := range rows[first:min(first+inside.H, len(rows))] {
		m.drawPanelRow(inside.Row(y), row)
	}
	if first > 0 {
		c.Right(c.W-1, 0, themes.Muted, " ▴ ")
	}
	if first+inside.H < len(rows) {
		c.Right(c.W-1, c.H-1, themes.Muted, " ▾ more ")
	}
}

func (m *model) drawPanelRow(c plot.Canvas, row panelRow) {
	current := row == m.Selected
	m.onClick(c, func() {
		m.onPanel = true
		if m.selectRow(row); current || row.Key == "" {
			m.enterSelection()
		}
	})
	if setting := settings.Find(row.Key); setting != nil {
		m.drawSetting(c, setting, current && m.onPanel)
	} else {
		m.drawHeading(c, row.Group)
	}
	if current {
		drawCursor(c, m.onPanel)
	}
}

// drawCursor marks a row as the selected one, and lights it up where it has the keys.
func drawCursor(c plot.Canvas, focused bool) {
	if c.Set(0, 0, '▸', themes.Accent); focused {
		c.Tint(themes.Selected)
	}
}

func (m *model) drawHeading(c plot.Canvas, group settings.Group) {
	mark, changed := "+ ", 0
	if m.unfolded[group] {
		mark = "− "
	}
	for _, row := range groupRows(group) {
		if m.Request.Choices.Has(row.Key) {
			changed++
		}
	}
	if c.Text(2, 0, themes.Muted, mark+group.String()); changed > 0 {
		c.Right(c.W-1, 0, themes.Accent, strconv.Itoa(changed)+" set")
	}
}

// drawSetting draws a label and a value. With arrows, the value shows that it can be stepped.
func (m *model) drawSetting(c plot.Canvas, row *settings.Setting, arrows bool) {
	labelRole, valueRole := themes.Plain, themes.Plain
	if m.Request.Choices.Has(row.Key) {
		valueRole = themes.Accent
	}
	asked, used := m.values(row)
	value := line{styled(valueRole, settings.Rounded(asked))}
	switch {
	case m.idle(row) != "":
		labelRole, arrows, value = themes.Muted, false, line{muted("(" + cmp.Or(settings.Rounded(asked), "unused") + ")")}
	case asked == "" && row.Key == settings.F:
		value = line{plain("the path")}
	case asked == "" && used == "":
		value = line{muted("–")}
	case used != asked:
		value = line{muted(strings.TrimLeft(asked+" ", " ")), plain(settings.Rounded(used))}
	}
	x := max(c.Text(2, 0, labelRole, row.Label)+2, 13)
	value.draw(c.Part(x, 0, c.W, 1))
	if arrows && len(row.Ladder) > 0 {
		end := x + 1
		for _, s := range value {
			end += plot.Width(m.glyphs, s.text)
		}
		end = min(end, c.W-1)
		c.Set(x-2, 0, '◂', themes.Accent)
		c.Set(end, 0, '▸', themes.Accent)
		m.onClick(c.Part(x-3, 0, 3, 1), func() { m.step(row, -1) })
		m.onClick(c.Part(end-1, 0, 3, 1), func() { m.step(row, 1) })
	}
}

// drawCompact is the panel in one line: the selection, and the score beside the best baseline's.
func (m *model) drawCompact(c plot.Canvas) {
	const selection = 26
	m.onScroll(c, m.moveSelection)
	m.drawPanelRow(c.Part(0, 0, selection, 1), m.Selected)
	if m.fit == nil {
		return
	}
	scores := line{muted(m.fit.Headline() + " "), styled(themes.Title, figure(m.fit.Test.Error))}
	if best, found := m.fit.BestBaseline(); found {
		scores = append(scores, muted("  "+best.Kind.String()+" "), plain(figure(best.Error)+" "), verdict(best))
	}
	scores.draw(c.Part(selection+1, 0, c.W, 1))
}
