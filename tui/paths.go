package tui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"siglab/datasets"
	"siglab/internal/experiment"
	"siglab/themes"
	"siglab/tui/plot"
)

type pathsState struct {
	wholePast bool
	// nearer is how many steps short of the horizon the test stretch is predicted.
	nearer int
	// reach is the vertical axis of the plot that reachOf names.
	reach   [2]float64
	reachOf string
}

// steady keeps the vertical axis of a case from one fit to the next, so that the eye sees only the
// prediction move. It lets go once the plot would fill under two thirds of it.
func (p *pathsState) steady(chart plot.Chart, name string) plot.Chart {
	low, high := chart.Reach()
	if both := [2]float64{min(low, p.reach[0]), max(high, p.reach[1])}; name == p.reachOf && 3*(high-low) > 2*(both[1]-both[0]) {
		low, high = both[0], both[1]
	}
	p.reach, p.reachOf, chart.Y.Include = [2]float64{low, high}, name, []float64{low, high}
	return chart
}

// track is the index of the series or channel that the case on show belongs to.
func (m *model) track() int {
	after, _ := slices.BinarySearchFunc(m.fit.tracks, m.Case+1, func(t experiment.Track, i int) int { return t.First - i })
	return after - 1
}

func (m *model) goToCase(i int) { m.Case, m.topic = cycle(i, m.fit.Cases.Test), "" }

func (m *model) moveCase(cases int) { m.goToCase(m.Case + cases) }

func (m *model) hasChannels() bool {
	return len(m.fit.tracks) > 1 || len(m.fit.testCase(m.Case).Traces) > 1
}

// moveChannel goes through the channels of a case, and then on to the same window of the next series.
func (m *model) moveChannel(direction int) {
	tracks, channels := m.fit.tracks, len(m.fit.testCase(m.Case).Traces)
	next := clamp(m.Channel, channels) + direction
	if m.Channel = cycle(next, channels); m.Channel != next {
		from, to := tracks[m.track()], tracks[cycle(m.track()+direction, len(tracks))]
		m.goToCase(to.First + min(m.Case-from.First, to.Cases-1))
	}
}

func (m *model) ahead() int { return max(m.fit.Steps-m.paths.nearer, 1) }

func (m *model) moveAhead(direction int) {
	m.paths.nearer = clamp(m.fit.Steps-m.ahead()-direction, m.fit.Steps)
}

// caseTitle says which test case is on show.
func (m *model) caseTitle() string {
	f := m.fit
	rank := map[int]string{f.best: " (best)"}
	rank[f.worst], rank[f.median] = " (worst)", " (median)"
	return fmt.Sprintf("case %s of %s%s", count(m.Case+1), count(f.Cases.Test), rank[m.Case])
}

// rival is the same case, as an earlier fit predicts it.
type rival struct {
	name   string
	stroke plot.Stroke
	role   themes.Role
	experiment.Case
}

func (m *model) rivals(shown experiment.Case) (rivals []rival) {
	add := func(f *fit, name string, stroke plot.Stroke, role themes.Role) {
		if alike(f, m.fit) && f.run != m.fit.run && m.Case < f.Cases.Test && f.testCase(m.Case).ID == shown.ID {
			rivals = append(rivals, rival{name, stroke, role, f.testCase(m.Case)})
		}
	}
	if m.previous != nil && m.previous.run != m.Pinned {
		add(m.previous, "previous", plot.Dashes, themes.Ghost)
	}
	add(m.pinned, "pinned", plot.Double, themes.Pinned)
	return rivals
}

func (m *model) pathsPanes() []pane {
	f, shown := m.fit, m.fit.testCase(m.Case)
	if len(shown.Traces) == 0 {
		return nil
	}
	channel, rivals := clamp(m.Channel, len(shown.Traces)), m.rivals(shown)
	trace, series := shown.Traces[channel], f.Data.Kind == datasets.Series
	main := pane{
		name: "case", title: dotted(trace.Name, m.caseTitle()), wide: true, rows: 12,
		help: "One test case. The model sees the past, and predicts what follows. n and p go through the cases; b, m and w show the best, the median and the worst.",
		chart: func(outcome) plot.Chart {
			return m.paths.steady(caseChart(f.Result, m.lessonTrace(trace), rivals, m.paths.wholePast), shown.ID+trace.Name)
		},
		formula: "The prediction estimates E[f(Y) | X]. The band is conformal: it is as wide as the misses on other cases, " +
			"out of sample, say it must be. The truth is that conditional mean itself, where a simulator knows it.",
	}
	if series {
		name := f.tracks[m.track()].Name
		if !strings.HasSuffix(name, trace.Name) {
			name = strings.TrimSpace(name + " " + trace.Name)
		}
		if len(f.Data.Records) == 1 {
			name = trace.Name
		}
		main.title, main.wide = dotted(name, m.caseTitle(), windowEnd(shown.ID)), shown.Answer != nil
	}
	panes := []pane{main}
	if shown.Answer != nil {
		panes[0].rows = 6
		panes = append(panes, pane{name: "answer", title: answerTitle(f.Result), wide: true, help: answerHelp(f.Task),
			text: func(me measure, _ outcome) []line { return answerLines(me, f.Result, *shown.Answer, rivals) }})
	}
	if series {
		panes = append(panes, m.seriesPanes(trace)...)
	}
	if len(shown.Traces) > 1 {
		other := shown.Traces[(channel+1)%len(shown.Traces)]
		next := pane{name: "next channel", title: dotted(other.Name, "the same case"), rows: 9, help: "The next channel of the same case. c goes through the channels.",
			chart: func(outcome) plot.Chart { return caseChart(f.Result, other, rivals, m.paths.wholePast) }}
		if f.Data.Kind == datasets.Labelled {
			panes = append(panes, planePane(trace, other))
		}
		panes = append(panes, next)
	}
	return panes
}

func timeAxis(r *experiment.Result) plot.Axis {
	if r.Data.Clock.Dates {
		return plot.Axis{Scale: plot.Dates}
	}
	return plot.Axis{}
}

func known(values []float64) bool {
	return slices.ContainsFunc(values, func(v float64) bool { return !math.IsNaN(v) })
}

// futureSeries is what is known of a trace's future, with the prediction on top.
func futureSeries(r *experiment.Result, t experiment.Trace) (series []plot.Series) {
	for _, s := range []plot.Series{
		{Name: percent(experiment.Figure(r.Used.Level)) + " band", Stroke: plot.Band, Role: themes.Band, Y: t.Lower, Upper: t.Upper},
		{Name: "truth", Stroke: plot.Crosses, Role: themes.Truth, Y: t.Truth},
		{Name: "realised", Stroke: plot.Dots, Role: themes.Realised, Y: t.Realised},
		{Name: "predicted", Stroke: plot.Line, Role: themes.Predicted, Y: t.Predicted},
	} {
		if s.X = t.Times; known(s.Y) {
			series = append(series, s.Thin())
		}
	}
	return series
}

// leastPast is the fewest points of the past that a plot shows.
const leastPast = 16

// caseChart plots one channel of a case. A long past would leave the future a sliver, so it is cut
// to twice the future unless wholePast is set.
func caseChart(r *experiment.Result, t experiment.Trace, rivals []rival, wholePast bool) plot.Chart {
	chart := plot.Chart{X: timeAxis(r), Series: futureSeries(r, t)}
	if len(chart.Series) > 0 {
		chart.X.Include = []float64{t.Times[0], t.Times[len(t.Times)-1]}
	}
	for _, rival := range rivals {
		for _, other := range rival.Traces {
			if other.Name == t.Name && known(other.Predicted) && len(chart.Series) > 0 {
				// Over the band, and under all else.
				under := min(len(t.Lower), 1)
				ghost := plot.Series{Name: rival.name, Stroke: rival.stroke, Role: rival.role, X: other.Times, Y: other.Predicted, Aside: true}
				chart.Series = slices.Insert(chart.Series, under, ghost.Thin())
			}
		}
	}
	if len(t.Past) == 0 {
		return chart
	}
	past := plot.Series{Stroke: plot.Line, Role: themes.Past, X: t.PastTimes, Y: t.Past}
	now := t.PastTimes[len(t.PastTimes)-1]
	if len(t.Times) == 0 || t.Times[0] <= now {
		past.Name = "seen by the model"
	} else {
		chart.Rules = []plot.Tick{{At: now, Label: "now"}}
		if top := len(chart.Series) - 1; known(t.Predicted) {
			// The prediction sets out from the last value that was seen.
			s := &chart.Series[top]
			s.X, s.Y = slices.Concat([]float64{now}, s.X), slices.Concat(t.Past[len(t.Past)-1:], s.Y)
		}
		if start := len(t.Past) - max(2*len(t.Times)+1, leastPast); start > 0 && !wholePast {
			past.X, past.Y = past.X[start:], past.Y[start:]
		}
	}
	chart.Series = slices.Insert(chart.Series, 0, past.Thin())
	return chart
}

// planePane draws one channel against another, where a signature's areas can be seen.
func planePane(a, b experiment.Trace) pane {
	return pane{
		name: "plane", title: b.Name + " against " + a.Name, rows: 12,
		help:    "Two channels as one curve in the plane. Level 2 of the signature holds the signed area that it sweeps.",
		formula: "The Lévy area is (S^xy − S^yx) / 2, and is positive for an anticlockwise loop.",
		chart: func(outcome) plot.Chart {
			const points = 1500
			curve, n := plot.Series{Stroke: plot.Cloud, Role: themes.Past}, min(len(a.Past), len(b.Past))
			if n < 2 {
				return plot.Chart{}
			}
			for k := range points {
				at, within := math.Modf(float64(k*(n-1)) / points)
				i := int(at)
				curve.X = append(curve.X, a.Past[i]+within*(a.Past[i+1]-a.Past[i]))
				curve.Y = append(curve.Y, b.Past[i]+within*(b.Past[i+1]-b.Past[i]))
			}
			return plot.Chart{X: plot.Axis{Name: a.Name}, Series: []plot.Series{curve,
				{Name: "end", Stroke: plot.Crosses, Role: themes.Realised, X: a.Past[n-1 : n], Y: b.Past[n-1 : n]},
				{Name: "start", Stroke: plot.Diamonds, Role: themes.Predicted, X: a.Past[:1], Y: b.Past[:1]},
			}}
		},
	}
}

// CasePlot draws a test case or a forecast as text without colour: its first channel, a legend,
// and the answer where one number, event or class is predicted.
func CasePlot(r *experiment.Result, c experiment.Case, width, height int, g themes.Glyphs) string {
	canvas := plot.New(width, height, g)
	var answer []line
	if c.Answer != nil {
		answer = answerLines(measureOf(canvas), r, *c.Answer, nil)
		answer = answer[:min(len(answer), height/2)]
	}
	rows := height - len(answer)
	if len(c.Traces) > 0 {
		chart := caseChart(r, c.Traces[0], nil, false)
		chart.Draw(canvas.Part(0, 0, width, rows-1))
		chart.Legend(canvas.Row(rows - 1))
	}
	drawLines(canvas.Part(0, rows, width, height), answer)
	return canvas.String()
}
