package tui

import (
	"context"
	"image"
	"math"
	"slices"

	"siglab/internal/experiment"
	"siglab/internal/lessons"
	"siglab/themes"
	"siglab/tui/plot"
)

// pastPad is a past that is drawn over one trace of a test case.
type pastPad struct {
	// own is the trace as it was, and values the drawing, which is never changed in place.
	own    experiment.Trace
	trace  int
	values []float64
	pen    int
	// low and high are the vertical axis, which stays still under the pen.
	low, high float64
	// strokes numbers the drawing, for its job.
	strokes int
	drawn   bool
}

// penPlaces is how many key presses take the pen across the past, or up the axis.
const penPlaces = 16

func (m *model) openPastPad() { m.openStage(lessons.Past) }

// followCase starts a new drawing once another past is on show. It reports whether there is one.
func (m *model) followCase() bool {
	traces := m.fit.testCase(m.Case).Traces
	at := clamp(m.Channel, len(traces))
	if len(traces) > 0 && len(traces[at].Past) == 0 {
		at = slices.IndexFunc(traces, func(t experiment.Trace) bool { return len(t.Past) > 0 })
	}
	if len(traces) == 0 || at < 0 || !known(traces[at].Past) {
		m.past = pastPad{strokes: m.past.strokes}
		return false
	}
	p, t := &m.past, traces[at]
	same := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	if p.trace != at || !slices.EqualFunc(p.own.Past, t.Past, same) {
		low, high := extent(slices.Concat(t.Past, t.Predicted))
		room := (high - low) / 2
		if room == 0 {
			room = max(math.Abs(high)/10, 1)
		}
		*p = pastPad{trace: at, values: t.Past, pen: len(t.Past) - 1, low: low - room, high: high + room, strokes: p.strokes + 1}
	}
	p.own = t
	return true
}

func (p *pastPad) stride() int { return max((len(p.values)-1)/penPlaces, 1) }

func (p *pastPad) redraw(value func(i int, old float64) float64) {
	p.values, p.drawn = slices.Clone(p.values), true
	for i, old := range p.values {
		p.values[i] = min(max(value(i, old), p.low), p.high)
	}
	p.strokes++
}

func (p *pastPad) move(direction int) { p.pen = clamp(p.pen+direction*p.stride(), len(p.values)) }

// pull lifts or lowers the past at the pen, and less so on either side.
func (p *pastPad) pull(down int) {
	p.redraw(func(i int, old float64) float64 {
		near := max(1-math.Abs(float64(i-p.pen))/float64(2*p.stride()), 0)
		return old - float64(down)*near*(p.high-p.low)/penPlaces
	})
}

func (p *pastPad) flatten() {
	p.redraw(func(int, float64) float64 { return (p.low + p.high) / 2 })
}

func (p *pastPad) restore() {
	p.values, p.drawn = p.own.Past, false
	p.strokes++
}

// drawTo puts the pen at a time and a value. A drag draws a line from where it was.
func (p *pastPad) drawTo(time, value float64, dragged bool) {
	times := p.own.PastTimes
	to, _ := slices.BinarySearch(times, time)
	if to == len(times) || (to > 0 && time-times[to-1] < times[to]-time) {
		to--
	}
	from, start := p.pen, p.values[p.pen]
	if !dragged || from == to || math.IsNaN(start) {
		from, start = to-1, value
		p.pen = to
	}
	lo, hi := min(p.pen, to), max(p.pen, to)
	p.redraw(func(i int, old float64) float64 {
		if i < lo || i > hi {
			return old
		}
		return between(start, value, float64(i-from)/float64(to-from))
	})
	p.pen = to
}

func (m *model) redrawWork() work {
	engine, r, testCase, p := m.engine, m.fit.Result, m.Case, m.past
	return func(ctx context.Context, _ func(outcome)) (o outcome) {
		o.redrawn, o.err = engine.Redraw(ctx, r, testCase, p.trace, p.values)
		return o
	}
}

func (m *model) pastPanes() []pane {
	if !m.followCase() {
		return []pane{{title: "your past", text: func(me measure, _ outcome) []line {
			return me.wrap(themes.Muted, "This case has no past to draw on.")
		}}}
	}
	f, needs := m.fit, job{kind: redrawJob, index: m.past.strokes}
	// The pad stays in sight where the model refuses a drawing, so that it can be mended.
	o, _, _ := m.outcomeOf(needs)
	pad := pane{
		name: "past", title: dotted("your past", m.past.own.Name, "from "+m.caseTitle()), likes: needs,
		draw: func(c plot.Canvas, _ outcome) { m.drawPastPad(c, o.redrawn) },
		help: "h and l move the pen, and k and j pull the past up and down there; or click and drag. The fitted model predicts from what you draw, " +
			"and is only a guess for a past unlike those that it learnt from.",
	}
	return []pane{pad, {name: "answer", title: "the model predicts", needs: needs,
		help: "The prediction from your past, beside the one from the case's own.",
		text: func(me measure, o outcome) []line {
			before := f.testCase(m.Case)
			if o.redrawn.Answer != nil {
				return answerLines(me, f.Result, *o.redrawn.Answer, []rival{{"before", plot.Dashes, themes.Ghost, before}})
			}
			return m.past.stepLines(me, before, o.redrawn)
		},
	}}
}

// traceNamed has only its name where the case lacks it.
func traceNamed(c experiment.Case, name string) experiment.Trace {
	if at := slices.IndexFunc(c.Traces, func(t experiment.Trace) bool { return t.Name == name }); at >= 0 {
		return c.Traces[at]
	}
	return experiment.Trace{Name: name}
}

// predictedName is the trace under the pen or, where that is only an input, the first target.
func (p *pastPad) predictedName(before experiment.Case) string {
	if len(p.own.Predicted) > 0 {
		return p.own.Name
	}
	return before.Traces[0].Name
}

func (p *pastPad) stepLines(me measure, before, now experiment.Case) []line {
	name := p.predictedName(before)
	old, drawn := traceNamed(before, name).Predicted, traceNamed(now, name).Predicted
	row := func(label string, yours, own float64) line {
		return line{plain(label), styled(themes.Title, figure(experiment.Figure(yours))), plain(figure(experiment.Figure(own)))}
	}
	last := len(p.values) - 1
	rows := []line{row("now", p.values[last], p.own.Past[last])}
	if steps := min(len(old), len(drawn)); steps > 0 {
		for _, step := range slices.Compact([]int{1, (steps + 1) / 2, steps}) {
			rows = append(rows, row("step "+count(step), drawn[step-1], old[step-1]))
		}
	}
	return me.table([]column{{kind: words}, {name: "yours"}, {name: "before"}}, rows)
}

func (m *model) drawPastPad(c plot.Canvas, now experiment.Case) {
	p, before := &m.past, m.fit.testCase(m.Case)
	shown := traceNamed(now, p.predictedName(before))
	shown.PastTimes, shown.Past, shown.Realised = p.own.PastTimes, p.values, nil
	var rivals []rival
	if p.drawn {
		rivals = []rival{{"before", plot.Dashes, themes.Ghost, before}}
	}
	if own := traceNamed(before, shown.Name); len(own.Times) == len(shown.Times) {
		shown.Times = own.Times
	}
	chart := caseChart(m.fit.Result, shown, rivals, true)
	chart.Series = append(chart.Series, plot.Series{Name: "pen", Stroke: plot.Diamonds, Role: themes.Accent,
		X: p.own.PastTimes[p.pen:][:1], Y: p.values[p.pen:][:1]})
	chart = chart.Fixed(p.low, p.high)
	field := c.Part(0, 0, c.W, c.H-1)
	chart.Draw(field)
	chart.Legend(c.Row(c.H - 1))
	m.onPen(field, func(at image.Point, dragged bool) {
		time, value := chart.ValueAt(field, at)
		p.drawTo(time, value, dragged)
	})
}
