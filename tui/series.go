package tui

import (
	"slices"
	"strings"

	"siglab/internal/experiment"
	"siglab/themes"
	"siglab/tui/plot"
)

// windowEnd is the time in a window's id, without seconds that are 0.
func windowEnd(id string) string {
	stamp := id[strings.LastIndexByte(id, '@')+1:]
	if strings.Count(stamp, ":") == 2 {
		stamp = strings.TrimSuffix(stamp, ":00")
	}
	return strings.Replace(stamp, "T", " ", 1)
}

func (m *model) stretchPane(shown experiment.Trace) pane {
	p := pane{
		name: "test stretch", title: "the whole test stretch", rows: 9, wide: true,
		help:  "Every test window's prediction, at the time that it is for. + and − change how far ahead it was made.",
		needs: job{kind: stretchJob, index: m.fit.tracks[m.track()].First, ahead: m.ahead()},
		chart: func(o outcome) plot.Chart {
			chart := plot.Chart{X: timeAxis(m.fit.Result)}
			if len(shown.Times) > 0 {
				chart.Rules = []plot.Tick{{At: shown.Times[0], Label: "this case"}}
			}
			if len(o.stretch) > 0 {
				chart.Series = o.stretch[max(slices.IndexFunc(o.stretch, func(s stretch) bool { return s.name == shown.Name }), 0)].series
			}
			return chart
		},
	}
	if m.fit.Task == experiment.PathTask {
		p.title = dotted("the test stretch", counted(m.ahead(), "step")+" ahead")
	}
	return p
}

// seriesPanes shows the forecast and the test stretch of the series and the channel on show.
func (m *model) seriesPanes(shown experiment.Trace) []pane {
	f := m.fit
	pick := func(o outcome) (experiment.Case, experiment.Trace) {
		return forecastOf(o.forecast, f.tracks[m.track()].Name, m.Channel)
	}
	forecast := pane{name: "forecast", needs: job{kind: forecastJob},
		help: "What follows the last row, from a refit on all rows with the same settings. Nothing is realised yet, and e exports it."}
	figures := forecast
	figures.text = func(me measure, o outcome) []line {
		c, trace := pick(o)
		return append(forecastLines(me, f.Result, c, trace), me.bullets(themes.Muted, o.forecast.Notes)...)
	}
	if f.Task != experiment.PathTask {
		figures.title, figures.wide = dotted("forecast", answerTitle(f.Result)), true
		return []pane{figures, m.stretchPane(shown)}
	}
	figures.name, figures.title = "figures", dotted(shown.Name, "the forecast in figures")
	forecast.title, forecast.rows = dotted(shown.Name, "forecast beyond the last row"), 12
	forecast.chart = func(o outcome) plot.Chart {
		_, trace := pick(o)
		return caseChart(f.Result, trace, nil, m.paths.wholePast)
	}
	return []pane{forecast, m.stretchPane(shown), figures}
}

func forecastLines(me measure, r *experiment.Result, c experiment.Case, t experiment.Trace) []line {
	const most = 60
	clock := r.Data.Clock
	switch {
	case len(t.Times) == 0:
		return me.wrap(themes.Warning, "This series has no forecast.")
	case c.Answer != nil:
		stretch := "For " + clock.Format(t.Times[0]) + " to " + clock.Format(t.Times[len(t.Times)-1]) + ", beyond the last row:"
		return append(me.wrap(themes.Muted, stretch), answerLines(me, r, *c.Answer, nil)...)
	}
	var rows []line
	for i, at := range t.Times[:min(len(t.Times), most)] {
		value := func(values []float64) string {
			if i >= len(values) {
				return ""
			}
			return precise(experiment.Figure(values[i]))
		}
		rows = append(rows, line{plain(clock.Format(at)), styled(themes.Predicted, value(t.Predicted)), muted(value(t.Lower)), muted(value(t.Upper))})
	}
	lines := me.table([]column{{name: "time", kind: words}, {name: "predicted"}, {name: "lower"}, {name: "upper"}}, rows)
	if len(t.Times) > most {
		lines = append(lines, me.wrap(themes.Muted, "e exports all "+count(len(t.Times))+" steps.")...)
	}
	return lines
}

// forecastOf finds the forecast of a track. A series that ends in a gap has none.
func forecastOf(forecast *experiment.Forecast, track string, channel int) (experiment.Case, experiment.Trace) {
	for _, t := range forecast.Tracks() {
		if t.Name == track {
			c := forecast.Case(t.First)
			return c, c.Traces[clamp(channel, len(c.Traces))]
		}
	}
	return experiment.Case{}, experiment.Trace{}
}
