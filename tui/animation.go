package tui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"siglab/internal/experiment"
	"siglab/internal/lessons"
	"siglab/themes"
	"siglab/tui/plot"
)

// still is one picture of the animation: a fit on some of the training cases.
type still struct {
	shown experiment.Case
	test  experiment.Scores
}

type animation struct {
	at      int
	playing bool
	// waiting says that a beatMsg will come.
	waiting bool
}

// beatMsg asks for the next still.
type beatMsg struct{}

const stillTime = 800 * time.Millisecond

func (m *model) openAnimation() {
	m.openStage(lessons.Animation)
	m.animation.at, m.animation.playing = 0, true
}

func (m *model) growthJob() job { return job{kind: growthJob, index: m.Case} }

// growth is the stills that are ready, and whether there will be no more.
func (m *model) growth() (stills []still, complete bool) {
	if m.fit == nil {
		return nil, false
	}
	o := m.fit.more[m.growthJob()]
	return o.stills, o.done
}

func (m *model) growthWork() work {
	engine, r, testCase := m.engine, m.fit.Result, m.Case
	return func(ctx context.Context, part func(outcome)) (o outcome) {
		o.err = engine.Curve(ctx, r, experiment.OverCases, func(curve []experiment.CurvePoint) {
			// The curve has just made this fit, so its stages are cached.
			point := curve[len(curve)-1]
			if fit, err := engine.Fit(ctx, experiment.Request{Data: r.Request.Data, Choices: point.Choices}); err == nil {
				o.curve, o.stills = append(slices.Clip(o.curve), point), append(slices.Clip(o.stills), still{fit.Case(testCase), fit.Test})
				part(o)
			}
		})
		return o
	}
}

// ended reports whether the last still is on show.
func (m *model) ended() bool {
	stills, complete := m.growth()
	return m.stage == lessons.Animation && complete && m.animation.at >= len(stills)-1
}

// animate sets a timer only while there is a next still to show, so that nothing is sent otherwise.
func (m *model) animate() {
	a := &m.animation
	a.playing = a.playing && m.stage == lessons.Animation && !m.ended()
	if stills, _ := m.growth(); a.playing && !a.waiting && a.at+1 < len(stills) {
		a.waiting = true
		m.effects = append(m.effects, tea.Tick(stillTime, func(time.Time) tea.Msg { return beatMsg{} }))
	}
}

// beat reports whether it has moved on.
func (m *model) beat() bool {
	if m.animation.waiting = false; m.animation.playing {
		m.stepStill(1)
	}
	return m.animation.playing
}

func (m *model) stepStill(direction int) {
	stills, _ := m.growth()
	m.animation.at = clamp(clamp(m.animation.at, len(stills))+direction, len(stills))
}

func (m *model) playOrPause() {
	if m.ended() {
		m.animation.at = 0
	}
	m.animation.playing = !m.animation.playing
}

func (m *model) playHint() string {
	if m.animation.playing {
		return "pause"
	}
	return "play"
}

func (m *model) animationPanes() []pane {
	f, needs := m.fit, m.growthJob()
	o := f.more[needs]
	at := clamp(m.animation.at, len(o.stills))
	main := pane{name: "growth", title: "more and more cases", needs: needs,
		help: "The same test case, predicted from more and more training cases. The bound falls as 1/√N at a fixed λ₂, and can rise where auto lowers λ₂.",
		text: func(measure, outcome) []line { return nil }}
	if len(o.stills) == 0 || o.err != nil {
		return []pane{main}
	}
	now, before, score := o.stills[at], o.stills[max(at-1, 0)], f.Headline()+" "+figure(o.stills[at].test.Error)
	if now.test.OracleError.Known() {
		score = percent(now.test.OracleError) + " off truth"
	}
	var rivals []rival
	if at > 0 {
		rivals = []rival{{"previous", plot.Dashes, themes.Ghost, before.shown}}
	}
	main.title = dotted("N = "+count(int(o.curve[at].At)), score, "case "+count(m.Case+1))
	if now.shown.Answer != nil {
		main.text = func(me measure, _ outcome) []line { return answerLines(me, f.Result, *now.shown.Answer, rivals) }
	} else {
		main.text, main.chart = nil, func(outcome) plot.Chart {
			channel := clamp(m.Channel, len(now.shown.Traces))
			final := caseChart(f.Result, closeUp(f.testCase(m.Case).Traces[channel]), nil, true)
			low, high := final.Reach()
			return caseChart(f.Result, closeUp(now.shown.Traces[channel]), rivals, true).Fixed(low-(high-low)/8, high+(high-low)/8)
		}
	}
	curve := curvePane(f, experiment.OverCases, plot.Log, o.curve[at].At, "The same figures, on log scales.")
	curve.needs = needs
	return []pane{main, {name: "bounds", title: "total error, " + guarantee(f.Bounds),
		help: "The total of the error budget at each N, in scaled units: as a simulator measures it, as the data estimates it, and as the theory bounds it.",
		text: func(me measure, _ outcome) []line { return growthLines(me, o.curve, at) },
	}, curve}
}

// closeUp keeps the end of the past, and what the prediction should close on.
func closeUp(t experiment.Trace) experiment.Trace {
	if len(t.Past) > 0 && len(t.Times) > 0 && t.Times[0] > t.PastTimes[len(t.Past)-1] {
		start := max(len(t.Past)-max(len(t.Times)/4, 4), 0)
		t.Past, t.PastTimes = t.Past[start:], t.PastTimes[start:]
	}
	if t.Lower, t.Upper = nil, nil; t.Truth != nil {
		t.Realised = nil
	}
	return t
}

// growthLines has a row for each N, and fills in those that have been shown.
func growthLines(me measure, curve []experiment.CurvePoint, at int) []line {
	rows := make([]line, len(curve))
	for i, point := range curve {
		t := point.Total
		rows[i] = line{plain(count(int(point.At))), styled(themes.Truth, figure(t.Actual)), styled(themes.Predicted, figure(t.Estimated)), styled(themes.Realised, figure(t.Guaranteed))}
	}
	lines := me.table([]column{{name: "N"}, {name: "actual"}, {name: "estimated"}, {name: "bound"}}, rows)
	for i := range lines[at+1] {
		lines[at+1][i].role = themes.Selected
	}
	for i := at + 2; i < len(lines); i++ {
		lines[i] = lines[i][:1]
	}
	return lines
}
