package tui

import (
	"math"
	"slices"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/themes"
	"siglab/tui/plot"
)

// sweepCursor is a cell of the heat map. Until it is moved, it rests on the current fit.
type sweepCursor struct {
	moved    bool
	row, col int
}

// ownLambda is the column that leaves λ₂ as it is asked for.
const ownLambda = -1

// sweepable settings have a ladder, and change the model but not the cases that it is scored on.
func (m *model) sweepable(row *settings.Setting) bool {
	return row != nil && len(row.Ladder) > 0 && row.Idle(&m.fit.Asked) == "" &&
		(row.InMember() || row.Key == settings.Past || row.Key == settings.MaxTrain || row.Key == settings.Cases) && row.Key != settings.Memory
}

// swept is the selected setting, or else the first that can be swept.
func (m *model) swept() *settings.Setting {
	if row := m.selected(); m.sweepable(row) {
		return row
	}
	return settings.Table()[max(slices.IndexFunc(settings.Table(), func(row *settings.Setting) bool {
		return row.Key != settings.AlgorithmKey && m.sweepable(row)
	}), 0)]
}

func (m *model) sweepAnother(direction int) {
	rows := slices.DeleteFunc(slices.Clone(settings.Table()), func(row *settings.Setting) bool { return !m.sweepable(row) })
	if len(rows) > 0 {
		m.selectRow(panelRow{Key: rows[cycle(slices.Index(rows, m.swept())+direction, len(rows))].Key})
	}
}

func (m *model) sweepJob() job { return job{kind: sweepJob, key: m.swept().Key} }

func cellError(g experiment.Grid, row, col int) experiment.Figure {
	switch {
	case row >= len(g.Rows) || col >= len(g.Rows[row].ByLambda):
		return experiment.Undefined()
	case col == ownLambda:
		return g.Rows[row].Error
	}
	return g.Rows[row].ByLambda[col]
}

// nearestTo is the index of the value that is nearest by ratio.
func nearestTo(values []float64, target float64) (best int) {
	for i, v := range values {
		if math.Abs(math.Log(v/target)) < math.Abs(math.Log(values[best]/target)) {
			best = i
		}
	}
	return best
}

// currentRow is that of the fit on show, or −1.
func (m *model) currentRow(g experiment.Grid) int {
	row := m.swept()
	if row.Key == settings.Lambda2 {
		return 0
	}
	return max(slices.Index(g.Values, row.Text(&m.fit.Used)), slices.Index(g.Values, row.Text(&m.fit.Asked)))
}

func (m *model) sweepCell(g experiment.Grid) (row, col int) {
	switch {
	case m.sweep.moved:
		return clamp(m.sweep.row, len(g.Values)), min(m.sweep.col, len(g.Lambdas)-1)
	case g.Key == settings.Lambda2:
		return 0, min(nearestTo(g.Lambdas, m.fit.Used.Lambda2), len(g.Lambdas)-1)
	}
	return max(m.currentRow(g), 0), ownLambda
}

// moveSweep takes the place of a key among j k ↓ ↑ l h → ←.
func (m *model) moveSweep(place int) {
	g := m.fit.more[m.sweepJob()].grid
	row, col := m.sweepCell(g)
	if direction := 1 - 2*(place%2); place < 4 {
		row = clamp(row+direction, len(g.Values))
	} else {
		col = clamp(col+direction-ownLambda, len(g.Lambdas)-ownLambda) + ownLambda
	}
	m.sweep, m.topic = sweepCursor{true, row, col}, ""
}

func (m *model) adoptCell() {
	g := m.fit.more[m.sweepJob()].grid
	row, col := m.sweepCell(g)
	if !cellError(g, row, col).Known() {
		m.complain("This cell has no fit.")
		return
	}
	choices := m.fit.Request.Choices
	if g.Key != settings.Lambda2 {
		choices = choices.Under(settings.Choices{g.Key: g.Values[row]})
	}
	if col != ownLambda {
		choices = choices.Under(settings.Choices{settings.Lambda2: settings.Number(g.Lambdas[col])})
	}
	m.change(experiment.Request{Data: m.fit.Request.Data, Choices: choices})
}

func (m *model) sweepPanes() []pane {
	row := m.swept()
	const formula = "Every figure is the out-of-sample error that chooses λ, so adopting a cell never chooses by the test cases."
	heat := pane{
		name: "heat map", title: "validation error: " + row.Label + " × λ₂", wide: true, rows: 9, needs: m.sweepJob(), formula: formula,
		help: "Solid cells have the least validation error, and ★ is the best. Enter fits the cell under the cursor.",
		draw: func(c plot.Canvas, o outcome) { m.drawHeatMap(c, o.grid) },
	}
	if row.Key == settings.Lambda2 {
		heat.title, heat.rows = "validation error: λ₂", 4
	}
	return []pane{heat, {
		name: "curve", title: "validation error along " + row.Label, wide: true, rows: 5, needs: m.sweepJob(), formula: formula,
		help:  "The validation error at each value of the setting, with all the others as they are.",
		chart: func(o outcome) plot.Chart { return m.sweepChart(o.grid) },
	}}
}

func (m *model) sweepChart(g experiment.Grid) plot.Chart {
	curve := plot.Series{Stroke: plot.Line, Role: themes.Predicted}
	chart := plot.Chart{X: plot.Axis{Name: m.swept().Label}, Y: plot.Axis{Scale: plot.Log}}
	now, cursor := float64(m.currentRow(g)), 0
	row, col := m.sweepCell(g)
	if g.Key == settings.Lambda2 && len(g.Rows) > 0 {
		curve.X, curve.Y, chart.X.Scale, now, cursor = g.Lambdas, floats(g.Rows[0].ByLambda), plot.Log, m.fit.Used.Lambda2, col
	} else {
		curve.X, cursor = counting(0, len(g.Values)), row
		for i, value := range g.Values {
			curve.Y = append(curve.Y, math.NaN())
			if i < len(g.Rows) {
				curve.Y[i] = float64(g.Rows[i].Error)
			}
			chart.X.Ticks = append(chart.X.Ticks, plot.Tick{At: float64(i), Label: settings.Rounded(value)})
		}
	}
	chart.Series, chart.Rules = []plot.Series{curve}, []plot.Tick{{At: now, Label: "now"}}
	if cursor >= 0 && cursor < min(len(curve.X), len(curve.Y)) {
		chart.Series = append(chart.Series, plot.Series{Name: "cursor", Stroke: plot.Diamonds, Role: themes.Realised, X: curve.X[cursor : cursor+1], Y: curve.Y[cursor : cursor+1]})
	}
	return chart
}

// heatSteps are the shares by which a cell may exceed the best one, for each shade but the last.
var heatSteps = [themes.HeatLevels - 1]float64{0.01, 0.05, 0.25, 1}

func heatShade(excess float64) (rune, themes.Role) {
	level, _ := slices.BinarySearch(heatSteps[:], excess)
	return []rune("█▓▒░·")[level], themes.Heat + themes.Role(level)
}

func (m *model) drawHeatMap(c plot.Canvas, g experiment.Grid) {
	best, bestRow, bestCol := experiment.Figure(math.Inf(1)), -1, -1
	labels := plot.Width(m.glyphs, m.swept().Label)
	for i, value := range g.Values {
		labels = max(labels, min(plot.Width(m.glyphs, settings.Rounded(value)), c.W/4))
		for j := range g.Lambdas {
			if e := cellError(g, i, j); e < best {
				best, bestRow, bestCol = e, i, j
			}
		}
	}
	const errorWidth = 9
	left := labels + errorWidth + 3
	edge := func(col int) int { return left + col*(c.W-left)/len(g.Lambdas) }
	c.Text(1, 0, themes.Muted, m.swept().Label)
	c.Right(left-1, 0, themes.Muted, "error")
	for j, free := 0, left; j < len(g.Lambdas); j += 2 {
		if label := plot.Number(g.Lambdas[j]); edge(j) >= free && edge(j)+len(label) <= c.W {
			free = c.Text(edge(j), 0, themes.Muted, label) + 1
		}
	}

	atRow, atCol := m.sweepCell(g)
	rows := min(max(c.H-3, 1), len(g.Values))
	tall := max(min((c.H-3)/max(rows, 1), 2), 1)
	first := window(atRow, rows, len(g.Values))
	for i := first; i < first+rows; i++ {
		strip := c.Part(0, 1+(i-first)*tall, c.W, tall)
		cell := func(area plot.Canvas, col int) {
			m.onClick(area, func() {
				if m.onPanel, m.sweep = false, (sweepCursor{true, i, col}); i == atRow && col == atCol {
					m.adoptCell()
				}
			})
		}
		head := strip.Part(0, 0, left-1, 1)
		head.Part(1, 0, labels, 1).Text(0, 0, themes.Plain, settings.Rounded(g.Values[i]))
		cell(head, ownLambda)
		switch {
		case i >= len(g.Rows):
			head.Right(head.W, 0, themes.Muted, "…")
		case g.Rows[i].Failure != "":
			strip.Text(labels+2, 0, themes.Warning, g.Rows[i].Failure)
		default:
			head.Right(head.W, 0, themes.Plain, precise(g.Rows[i].Error))
		}
		if i == atRow {
			drawCursor(head, atCol == ownLambda && !m.onPanel)
		}
		for j := range g.Lambdas {
			area := strip.Part(edge(j), 0, edge(j+1)-edge(j), tall)
			if e := cellError(g, i, j); e.Known() {
				area.Fill(heatShade(float64(e/best - 1)))
				cell(area, j)
			}
			if i == bestRow && j == bestCol {
				area.Set(area.W/2, 0, '★', themes.Title)
			}
			if i == atRow && j == atCol {
				area.Fill(' ', themes.Selected)
				area.Set(area.W/2, 0, '×', themes.Selected)
			}
		}
	}
	drawLines(c.Part(0, max(c.H-2, 2), c.W, 2), []line{m.cellLine(g, atRow, atCol), heatLegend()})
}

func (m *model) cellLine(g experiment.Grid, row, col int) line {
	if row >= len(g.Values) {
		return nil
	}
	value, lambda := m.swept().Label+" = "+settings.Rounded(g.Values[row]), settings.Find(settings.Lambda2).Text(&m.fit.Asked)
	if g.Key == settings.Lambda2 {
		value = ""
	}
	if col != ownLambda {
		lambda = plot.Number(g.Lambdas[col])
	}
	return line{styled(themes.Title, dotted(value, "λ₂ = "+settings.Rounded(lambda), precise(cellError(g, row, col)))), muted("  (now " + precise(m.fit.Validation) + ")")}
}

func heatLegend() line {
	legend := line{glyph('★', themes.Title), muted(" best ")}
	for _, step := range heatSteps {
		legend = append(legend, plain(" "), glyph(heatShade(step)), muted(" +"+percent(experiment.Figure(step))))
	}
	return append(legend, plain(" "), glyph(heatShade(math.Inf(1))), muted(" worse"))
}
