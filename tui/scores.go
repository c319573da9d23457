package tui

import (
	"math"
	"slices"

	"siglab/internal/experiment"
	"siglab/themes"
	"siglab/tui/plot"
)

func (m *model) scoresPanes() []pane {
	f := m.fit
	panes := []pane{{
		name: "baselines", title: "the model against simple baselines", wide: true,
		help:    "Errors on the test cases; lower is better. A baseline is beaten only where the model's lead is larger than its noise.",
		formula: "lead = (baseline's loss − model's loss) / baseline's loss, ± its standard error, which allows for overlapping windows. R² = 1 − MSE / variance.",
		text:    func(me measure, _ outcome) []line { return baselineLines(me, f) },
	}}
	if f.Classes != nil {
		panes = append(panes, confusionPane(f.Classes), reliabilityPane(f))
	} else {
		if f.Steps > 1 {
			panes = append(panes, m.byStepPane())
		}
		panes = append(panes, scatterPane(f), residualPane(f))
	}
	if len(f.Backtest) > 0 {
		panes = append(panes, pane{name: "backtest", title: "backtest", help: "Each origin is a fit of its own, on the rows before it, scored on the rows up to the next.",
			text: func(me measure, _ outcome) []line {
				return partLines(me, f, "from", len(f.Backtest), func(i int) experiment.SeriesScores {
					origin := f.Backtest[i]
					return experiment.SeriesScores{Name: f.Data.Clock.Format(origin.Start), Test: origin.Test, Baselines: origin.Baselines}
				})
			}})
	}
	if len(f.BySeries) > 0 {
		panes = append(panes, pane{name: "by series", title: "series by series", help: "Each series or channel scored by itself, beside its own best baseline.",
			text: func(me measure, _ outcome) []line {
				return partLines(me, f, "series", len(f.BySeries), func(i int) experiment.SeriesScores { return f.BySeries[i] })
			}})
	}
	return panes
}

func baselineLines(me measure, f *fit) []line {
	baselines, worst := ranked(f.Baselines), f.Test.Error
	if len(baselines) > 0 {
		worst = max(worst, baselines[len(baselines)-1].Error)
	}
	row := func(name span, s experiment.Scores, role themes.Role, outcome, lead span) line {
		return line{name, styled(name.role, figure(s.Error)), bar(float64(s.Error/worst), role), outcome,
			plain(percent(s.Accuracy)), lead, plain(figure(experiment.Figure(math.Round(1000*float64(s.R2)) / 1000))), plain(figure(s.MAE)), plain(percent(s.BalancedAccuracy)), plain(percent(s.OracleError))}
	}
	rows := []line{row(styled(themes.Title, "model"), f.Test, themes.Predicted, span{}, span{})}
	for _, b := range baselines {
		lead := percent(b.Lead)
		if b.Lead.Known() && b.Noise.Known() {
			lead += " ±" + percent(b.Noise)
		}
		rows = append(rows, row(plain(b.Kind.String()), b.Scores, themes.Muted, verdict(b), plain(lead)))
	}
	return me.table([]column{
		{kind: words}, {name: f.Headline()}, {kind: picture}, {kind: words}, {name: "accuracy", spare: true}, {name: "lead", spare: true},
		{name: "R²", spare: true}, {name: "MAE", spare: true}, {name: "balanced", spare: true}, {name: "off truth", spare: true},
	}, rows)
}

// partLines scores n parts of the test data, each beside its best baseline.
func partLines(me measure, f *fit, heading string, n int, part func(i int) experiment.SeriesScores) []line {
	const most = 100
	var rows []line
	headline := f.Headline()
	for i := range min(n, most) {
		p := part(i)
		if p.Test.Error == p.Test.RMSE && f.Classes == nil {
			// A part by itself has one unit, even where the whole has several.
			headline = "RMSE"
		}
		row := line{plain(p.Name), styled(themes.Title, figure(p.Test.Error)), {}, {}, {}, plain(percent(p.Test.Coverage))}
		if baselines := ranked(p.Baselines); len(baselines) > 0 {
			row[2], row[3], row[4] = plain(baselines[0].Kind.String()), plain(figure(baselines[0].Error)), verdict(baselines[0])
		}
		rows = append(rows, row)
	}
	lines := me.table([]column{{name: heading, kind: words}, {name: headline}, {name: "baseline", kind: words}, {}, {kind: words}, {name: "in band", spare: true}}, rows)
	if n > most {
		lines = append(lines, me.wrap(themes.Muted, count(n-most)+" more are in siglab fit --json.")...)
	}
	return lines
}

func (m *model) byStepPane() pane {
	f := m.fit
	return pane{
		name: "by step", title: f.Headline() + " by step ahead", rows: 8,
		help: "How the test error grows with the steps ahead, beside the two best baselines.",
		chart: func(outcome) plot.Chart {
			chart := plot.Chart{X: plot.Axis{Scale: plot.Whole, Name: "steps ahead"}, Y: plot.Axis{Include: []float64{0}}}
			add := func(name string, errors []experiment.Figure, stroke plot.Stroke, role themes.Role) {
				s := plot.Series{Name: name, Stroke: stroke, Role: role, X: counting(1, len(errors)), Y: floats(errors)}
				chart.Series = slices.Insert(chart.Series, 0, s.Thin())
			}
			add("model", f.Test.ByStep, plot.Line, themes.Predicted)
			for i, b := range ranked(f.Baselines) {
				if i < 2 {
					add(b.Kind.String(), b.ByStep, [...]plot.Stroke{plot.Dots, plot.Dashes}[i], [...]themes.Role{themes.Realised, themes.Ghost}[i])
				}
			}
			if alike(m.pinned, f) && m.pinned.run != f.run {
				add("pinned", m.pinned.Test.ByStep, plot.Double, themes.Pinned)
			}
			return chart
		},
	}
}

func extent(values []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if v-v == 0 {
			low, high = min(low, v), max(high, v)
		}
	}
	return low, high
}

func scatterPane(f *fit) pane {
	return pane{
		name: "scatter", title: "realised against predicted", rows: 10,
		help: "Each dot is a test value. A good fit hugs the diagonal; a cloud that is steeper than it means too strong a penalty.",
		chart: func(outcome) plot.Chart {
			low, high := extent(f.predicted)
			return plot.Chart{X: plot.Axis{Name: "predicted"}, Series: []plot.Series{
				{Name: "a perfect fit", Stroke: plot.Dashes, Role: themes.Predicted, X: []float64{low, high}, Y: []float64{low, high}},
				{Name: "test values", Stroke: plot.Cloud, Role: themes.Realised, X: f.predicted, Y: f.realised},
			}}
		},
	}
}

func residualPane(f *fit) pane {
	return pane{
		name: "residuals", title: "residuals", rows: 7,
		help: "How often each miss occurs, in a sample of the test values. A hump away from 0 is a bias, and long tails make RMSE exceed MAE by far.",
		chart: func(outcome) plot.Chart {
			const bins = 24
			residuals := make([]float64, len(f.predicted))
			for i := range residuals {
				residuals[i] = f.realised[i] - f.predicted[i]
			}
			low, high := extent(residuals)
			reach := max(-low, high, 1e-280)
			edges, counts := make([]float64, bins+1), make([]float64, bins+1)
			for i := range edges {
				edges[i] = reach * (2*float64(i)/bins - 1)
			}
			for _, r := range residuals {
				if r-r == 0 {
					counts[clamp(int((r/reach+1)*bins/2), bins)]++
				}
			}
			return plot.Chart{X: plot.Axis{Name: "realised − predicted"}, Y: plot.Axis{Scale: plot.Whole}, Rules: []plot.Tick{{}},
				Series: []plot.Series{{Name: "test values", Stroke: plot.Columns, Role: themes.Predicted, X: edges, Y: counts}}}
		},
	}
}
