package tui

import (
	"math"
	"slices"
	"strings"

	"siglab/internal/experiment"
	"siglab/themes"
	"siglab/tui/plot"
)

// guarantee is what the bounds may be called.
func guarantee(b experiment.Bounds) string {
	if len(b.Unmet) > 0 {
		return "nominal"
	}
	return "guaranteed"
}

func (m *model) symbol(t experiment.Term) string {
	if m.glyphs == themes.ASCII {
		return t.Plain
	}
	return t.Symbol
}

func (m *model) boundsPanes() []pane {
	f := m.fit
	bounds, actual := f.Bounds, job{}
	if f.Data.Simulation != nil && !f.Used.Actual {
		actual = job{kind: actualJob}
	}
	if measured := f.more[actual].fit; measured != nil {
		bounds = measured.Bounds
	}
	terms := append(slices.Clone(bounds.Terms), bounds.Total)
	var formulas []string
	for _, t := range terms {
		formulas = append(formulas, strings.TrimSpace(m.symbol(t)+" "+t.Name+": "+t.Help+" "+t.Formula))
	}
	panes := []pane{{
		name: "budget", title: "error budget, in scaled units", wide: true, likes: actual, formula: strings.Join(formulas, "\n"),
		help: "Each source of error, as the theory bounds it, as the data estimates it, and as a simulator measures it. The bounds are safe, and very loose.",
		text: func(me measure, _ outcome) []line { return m.budgetLines(me, bounds, terms) },
	}, {
		name: "assumptions", title: "assumptions and band",
		help: "The bounds are guaranteed only where all their assumptions hold. The band needs none of them, and is checked on the test cases.",
		text: func(me measure, _ outcome) []line { return assumptionLines(me, f) },
	}, {
		name: "log scale", title: "the terms on a log scale", likes: actual,
		help: "The same figures, over many powers of ten. The gap between • and ◆ is how loose a bound is.",
		text: func(me measure, _ outcome) []line { return m.scaleLines(me, bounds, terms) },
	}, {
		name: "planner", title: "planner: an error of ε = " + plot.Number(f.Used.Epsilon),
		help:    "How much data an error of ε takes: by the theorem, and by letting the estimated error fall as 1/√N. ε and δ are under uncertainty.",
		formula: "(104)–(106) for Algorithm I, and Theorem 5.9 for Algorithm II, with the guaranteed constants.",
		text:    func(me measure, _ outcome) []line { return planLines(me, f) },
	}}
	return append(panes,
		curvePane(f, experiment.OverCases, plot.Log, float64(f.Cases.Train), "With more cases the estimation error falls as 1/√N, and what remains is the approximation."),
		curvePane(f, experiment.OverLambda, plot.Log, f.Used.Lambda2, "The bound falls as 1/λ, but the real error turns up again once the penalty holds the fit back."),
		curvePane(f, experiment.OverDepth, plot.Whole, float64(f.Used.M), "More levels approximate better, and leave more to estimate."))
}

func (m *model) budgetLines(me measure, bounds experiment.Bounds, terms []experiment.Term) []line {
	cell := func(value experiment.Figure, role themes.Role) span {
		if !value.Known() {
			return styled(themes.Border, "–")
		}
		return styled(role, figure(value))
	}
	var rows []line
	for _, t := range terms {
		factor := ""
		if t.Factor != 1 {
			factor = "×" + plot.Number(t.Factor)
		}
		rows = append(rows, line{styled(themes.Accent, m.symbol(t)), plain(t.Name), cell(t.Guaranteed, themes.Realised), cell(t.Estimated, themes.Predicted),
			styled(themes.Truth, figure(t.Actual)), muted(figure(t.Printed)), muted(factor)})
	}
	rows[len(rows)-1][1].role = themes.Title
	lines := me.table([]column{{kind: words}, {kind: words}, {name: guarantee(bounds)}, {name: "estimated"}, {name: "actual"},
		{name: "as printed", spare: true}, {name: "factor", spare: true}}, rows)
	return append(lines, me.wrap(themes.Muted, bounds.Sum)...)
}

func (m *model) scaleLines(me measure, bounds experiment.Bounds, terms []experiment.Term) []line {
	marks, roles := []rune("•×◆"), [...]themes.Role{themes.Realised, themes.Truth, themes.Predicted}
	logsOf := func(t experiment.Term) []float64 {
		return []float64{math.Log10(float64(t.Guaranteed)), math.Log10(float64(t.Actual)), math.Log10(float64(t.Estimated))}
	}
	var all []float64
	for _, t := range terms {
		all = append(all, logsOf(t)...)
	}
	low, high := extent(all)
	if low, high = math.Floor(low), math.Floor(high)+1; low > high {
		return me.wrap(themes.Muted, "No term has a figure.")
	}
	var rows []line
	for _, t := range terms {
		rows = append(rows, line{styled(themes.Accent, m.symbol(t)), {draw: func(c plot.Canvas) {
			c.Fill('·', themes.Border)
			for k, log := range logsOf(t) {
				if log >= low && log <= high {
					c.Set(int((log-low)/(high-low)*float64(c.W-1)+0.5), 0, marks[k], roles[k])
				}
			}
		}}})
	}
	rows = append(rows, line{{}, {draw: func(c plot.Canvas) {
		c.Text(0, 0, themes.Muted, plot.Number(math.Pow(10, low)))
		c.Right(c.W, 0, themes.Muted, plot.Number(math.Pow(10, high)))
	}}})
	legend := line{glyph(marks[0], roles[0]), muted(" " + guarantee(bounds) + "  "), glyph(marks[2], roles[2]), muted(" estimated  ")}
	if m.fit.Data.Simulation != nil {
		legend = append(legend, glyph(marks[1], roles[1]), muted(" actual"))
	}
	return append(me.table([]column{{kind: words}, {kind: picture}}, rows)[1:], legend)
}

func assumptionLines(me measure, f *fit) []line {
	lines := me.wrap(themes.Good, "All assumptions hold: each bound fails with a chance of at most δ = "+plot.Number(f.Used.Delta)+".")
	if len(f.Bounds.Unmet) > 0 {
		lines = slices.Concat(me.wrap(themes.Warning, "The bounds are nominal, not guaranteed:"), me.bullets(themes.Plain, f.Bounds.Unmet))
	}
	if f.Test.Coverage.Known() {
		lines = append(lines, me.wrap(themes.Title, "The "+percent(experiment.Figure(f.Used.Level))+" band holds "+percent(f.Test.Coverage)+" of the test values.")...)
	}
	return lines
}

func planLines(me measure, f *fit) []line {
	rows := []line{{plain("cases now"), plain(count(f.Cases.Train))}}
	add := func(name string, value experiment.Figure) {
		if value.Known() {
			rows = append(rows, line{plain(name), styled(themes.Title, figure(value))})
		}
	}
	add("cases needed, estimated", f.Plan.CasesEstimated)
	add("cases needed, "+guarantee(f.Bounds), f.Plan.Cases)
	add("paths for the readout", f.Plan.N)
	add("levels m", f.Plan.M)
	lines := me.table([]column{{kind: words}, {}}, rows)[1:]
	if len(f.Plan.Unchecked) > 0 {
		lines = slices.Concat(lines, me.wrap(themes.Muted, "It cannot check:"), me.bullets(themes.Muted, f.Plan.Unchecked))
	}
	return lines
}

// curvePane gives the bound an axis of its own: beside it, the real errors would be one flat line.
func curvePane(f *fit, axis experiment.Axis, scale plot.Scale, now float64, help string) pane {
	name := axis.String()
	return pane{
		name: "over " + name, title: "the total error over " + name, rows: 14, help: help, needs: job{kind: curveJob, axis: axis},
		draw: func(c plot.Canvas, o outcome) {
			bound := plot.Series{Name: guarantee(f.Bounds), Stroke: plot.Dots, Role: themes.Realised}
			estimated := plot.Series{Name: "estimated", Stroke: plot.Line, Role: themes.Predicted}
			actual := plot.Series{Name: "actual", Stroke: plot.Crosses, Role: themes.Truth}
			var xs []float64
			for _, point := range o.curve {
				xs, bound.Y = append(xs, point.At), append(bound.Y, float64(point.Total.Guaranteed))
				estimated.Y, actual.Y = append(estimated.Y, float64(point.Total.Estimated)), append(actual.Y, float64(point.Total.Actual))
			}
			bound.X, estimated.X, actual.X = xs, xs, xs
			chart := func(series ...plot.Series) plot.Chart {
				return plot.Chart{X: plot.Axis{Scale: scale, Name: name}, Y: plot.Axis{Scale: plot.Log}, Rules: []plot.Tick{{At: now, Label: "now"}},
					Series: slices.DeleteFunc(series, func(s plot.Series) bool { return !known(s.Y) })}
			}
			top := 0
			if known(bound.Y) {
				top = (c.H - 1) * 2 / 5
				chart(bound).Draw(c.Part(0, 0, c.W, top))
			}
			chart(estimated, actual).Draw(c.Part(0, top, c.W, c.H-1-top))
			chart(actual, estimated, bound).Legend(c.Row(c.H - 1))
		},
	}
}
