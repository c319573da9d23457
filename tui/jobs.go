package tui

import (
	"context"
	"maps"

	"siglab/datasets"
	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/internal/session"
	"siglab/tui/plot"
)

type jobKind uint8

const (
	noJob jobKind = iota
	fitJob
	exportJob
	tuneJob
	pinJob
	actualJob
	stretchJob
	forecastJob
	sweepJob
	curveJob
	explainJob
	spectrumJob
	redrawJob
	growthJob
)

// job names a piece of work: the fit of the request, or something more about the fit on show.
type job struct {
	kind jobKind
	// index is the number of a request, of a run or of a drawing, or a test case.
	index int
	ahead int
	key   settings.Key
	axis  experiment.Axis
}

// outcome is what a job has given so far. Each kind of job sets its own field.
type outcome struct {
	done bool
	err  error

	report      string
	data        *datasets.Dataset
	fit         *fit
	stretch     []stretch
	forecast    *experiment.Forecast
	grid        experiment.Grid
	curve       []experiment.CurvePoint
	explanation *experiment.Explanation
	spectrum    *experiment.Spectrum
	tuning      experiment.Tuning
	redrawn     experiment.Case
	stills      []still
}

// fit is a result, with what the views have worked out from it.
type fit struct {
	*experiment.Result
	run                 int
	best, median, worst int
	tracks              []experiment.Track
	// predicted and realised are a sample of the test values.
	predicted, realised []float64
	more                map[job]outcome
	stamps              session.Stamps

	shownIndex int
	shown      experiment.Case
}

// samplePairs is about as many points as a scatter plot of cells can tell apart.
const samplePairs = 1500

func fitted(r *experiment.Result, err error) outcome {
	if err != nil {
		return outcome{err: err}
	}
	f := &fit{Result: r, tracks: r.Predictions().Tracks(), more: map[job]outcome{}, shownIndex: -1, stamps: session.Stamp(r.Request.Files())}
	f.best, f.median, f.worst = r.Extremes()
	f.predicted, f.realised = r.Pairs(samplePairs)
	return outcome{fit: f}
}

// testCase is Case, remembered from one frame to the next.
func (f *fit) testCase(i int) experiment.Case {
	if i != f.shownIndex {
		f.shownIndex, f.shown = i, f.Case(i)
	}
	return f.shown
}

// wanted is the job that the screen lacks most.
func (m *model) wanted() job {
	if m.exporting != nil {
		// No key may supersede a file.
		return job{kind: exportJob}
	}
	if m.tuner.running() {
		return job{kind: tuneJob}
	}
	if m.fitting {
		return job{kind: fitJob, index: m.requests}
	}
	if m.fit == nil {
		return job{}
	}
	if m.Pinned != 0 && m.pinned == nil {
		return job{kind: pinJob, index: m.Pinned}
	}
	var later job
	for _, p := range m.page() {
		if p.needs.kind != noJob && !m.fit.more[p.needs].done {
			return p.needs
		}
		if p.likes.kind != noJob && !m.fit.more[p.likes].done {
			later = p.likes
		}
	}
	return later
}

// schedule keeps the worker on the wanted job, and on no other.
func (m *model) schedule() {
	next := m.wanted()
	if next == m.job {
		return
	}
	if next.kind != m.job.kind {
		m.progress = nil
	}
	if m.job = next; next.kind == noJob {
		m.worker.drop()
		return
	}
	m.worker.submit(m.workFor(next))
}

// workFor copies what the job needs, since the work runs on another goroutine.
func (m *model) workFor(j job) work {
	if j.kind == exportJob {
		return m.exporting
	}
	if j.kind == tuneJob {
		return m.tuneWork()
	}
	if j.kind == redrawJob {
		return m.redrawWork()
	}
	if j.kind == growthJob {
		return m.growthWork()
	}
	engine, request := m.engine, m.Request
	var r *experiment.Result
	if j.kind != fitJob {
		r = m.fit.Result
	}
	if pinned, found := m.run(j.index); found && j.kind == pinJob {
		request = pinned.Summary.Request
	}
	return func(ctx context.Context, part func(outcome)) (o outcome) {
		switch j.kind {
		case fitJob:
			if o.data, o.err = engine.Load(ctx, request); o.err != nil {
				return outcome{err: o.err}
			}
			part(o)
			return fitted(engine.Fit(ctx, request))
		case pinJob:
			return fitted(engine.Fit(ctx, request))
		case actualJob:
			choices := r.Request.Choices.Under(settings.Choices{settings.Actual: "on"})
			return fitted(engine.Fit(ctx, experiment.Request{Data: r.Request.Data, Choices: choices}))
		case stretchJob:
			o.stretch = stretches(r, j.index, j.ahead)
		case forecastJob:
			o.forecast, o.err = engine.Forecast(ctx, r)
		case sweepJob:
			o.err = engine.Sweep(ctx, r, j.key, func(g experiment.Grid) { o.grid = g; part(outcome{grid: g}) })
		case curveJob:
			o.err = engine.Curve(ctx, r, j.axis, func(c []experiment.CurvePoint) { o.curve = c; part(outcome{curve: c}) })
		case explainJob:
			o.explanation, o.err = engine.Explain(ctx, r, j.index)
		case spectrumJob:
			o.spectrum, o.err = engine.Spectrum(ctx, r)
		}
		return o
	}
}

// receive takes in an outcome of the current job.
func (m *model) receive(o outcome) {
	j := m.job
	if o.done {
		m.job, m.progress = job{}, nil
	}
	switch {
	case j.kind == fitJob:
		m.receiveFit(o)
	case j.kind == tuneJob:
		m.tuned(o)
	case j.kind == exportJob:
		m.exported(o)
	case j.kind == pinJob && o.err != nil:
		m.Pinned = 0
		m.complain("The pinned run could not be fitted again: " + o.err.Error())
	case j.kind == pinJob:
		m.pinned = o.fit
	default:
		if j.kind == explainJob || j.kind == stretchJob || j.kind == redrawJob || j.kind == growthJob {
			// There is one of these for every case, so only the latest is kept.
			maps.DeleteFunc(m.fit.more, func(old job, _ outcome) bool { return old.kind == j.kind })
		}
		m.fit.more[j] = o
		if o.err == nil && j.kind != sweepJob && j.kind != curveJob && j.kind != growthJob {
			m.standIns[j.kind] = o
		}
	}
}

// outcomeOf gives what there is to show for a job. Until it reports, an earlier outcome of its
// kind stands in, so that a pane does not blink.
func (m *model) outcomeOf(j job) (o outcome, found, stale bool) {
	if o, found = m.fit.more[j]; found {
		return o, true, false
	}
	o, found = m.standIns[j.kind]
	return o, found, found
}

// stretch is the test stretch of one output, thinned for drawing.
type stretch struct {
	name   string
	series []plot.Series
}

func stretches(r *experiment.Result, testCase, ahead int) (all []stretch) {
	for _, trace := range r.Stretch(testCase, ahead) {
		all = append(all, stretch{trace.Name, futureSeries(r, trace)})
	}
	return all
}
