package tui

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/themes"
	"siglab/tui/plot"
)

// tuner is the latest search, and its table of trials.
type tuner struct {
	// before was the request at its start, base is what it holds fixed, and adopted was last taken from it.
	before, base, adopted experiment.Request
	experiment.Tuning
	options experiment.TuneOptions
	// stop ends the search, and is nil once that has ended.
	stop    func()
	shown   bool
	failure error
	// at is the number of the trial under the cursor, or 0 for the winner.
	at int
}

func (t *tuner) running() bool { return t.stop != nil }

// startTuning searches the settings that the user has not chosen. What the last search put in is not chosen.
func (m *model) startTuning() {
	base := experiment.Request{Data: m.Request.Data, Choices: m.Request.Choices.Without(settings.Blend)}
	if sameRequest(m.Request, m.tuner.adopted) {
		base = m.tuner.base
	}
	stop := make(chan struct{})
	m.tuner = tuner{before: m.Request, base: base, options: m.tuner.options, stop: sync.OnceFunc(func() { close(stop) }), shown: true}
	m.tuner.options.Stop = stop
}

func (m *model) tuneWork() work {
	engine, base, options := m.engine, m.tuner.base, m.tuner.options
	return func(ctx context.Context, part func(outcome)) outcome {
		var next time.Time
		var best settings.Choices
		result, tuning, err := engine.Tune(ctx, base, options, func(t experiment.Tuning) {
			// A new best is never held back: it has to be saved before the link drops.
			if now := time.Now(); now.After(next) || t.Share == 1 || !maps.Equal(t.Changes, best) {
				next, best = now.Add(progressEvery), t.Changes
				part(outcome{tuning: t})
			}
		})
		o := fitted(result, err)
		o.tuning = tuning
		return o
	}
}

// tuned takes in the state of the search, and at its end the winner's fit.
func (m *model) tuned(o outcome) {
	t := &m.tuner
	if t.Tuning = o.tuning; !o.done {
		return
	}
	if t.stop, t.failure = nil, o.err; o.err == nil {
		t.adopted = o.fit.Request
		m.change(t.adopted)
		m.adopt(o.fit)
	}
}

// halt ends the search, whose best is then fitted.
func (t *tuner) halt() {
	t.stop()
	t.Stopped = true
}

// undoTuning takes back the winner, where that changed anything.
func (m *model) undoTuning() {
	if sameRequest(m.Request, m.tuner.adopted) && !sameRequest(m.Request, m.tuner.before) {
		m.undoChange()
	}
}

// adoptTrial gives up the search, and fits what is under the cursor.
func (m *model) adoptTrial() {
	t := &m.tuner
	if len(t.Trials) == 0 {
		return
	}
	changes := t.Changes
	if t.at > 0 {
		changes = t.Trials[t.at-1].Changes
	}
	t.stop, t.shown, t.adopted = nil, false, experiment.Request{Data: t.base.Data, Choices: t.base.Choices.Under(changes)}
	m.change(t.adopted)
}

// listed is the winner and then the trials, the winner's round first and each round from its best
// down. It also gives the cursor's place.
func (t *tuner) listed() (trials []experiment.Trial, cursor int) {
	if len(t.Winners) == 0 {
		return nil, 0
	}
	trials = slices.DeleteFunc(slices.Clone(t.Trials), func(trial experiment.Trial) bool { return trial.Failure != "" })
	lead := t.Trials[t.Winners[0]-1]
	place := func(trial experiment.Trial) int {
		if trial.Round == lead.Round {
			return 0
		}
		return trial.Round
	}
	slices.SortStableFunc(trials, func(a, b experiment.Trial) int { return cmp.Or(place(a)-place(b), cmp.Compare(a.Score, b.Score)) })
	trials = slices.Insert(trials, 0, experiment.Trial{Changes: t.Changes, Score: t.Score, Accuracy: experiment.Undefined(), Cases: lead.Cases})
	return trials, max(0, slices.IndexFunc(trials, func(trial experiment.Trial) bool { return trial.Number == t.at }))
}

func (m *model) moveTrial(direction int) {
	if trials, cursor := m.tuner.listed(); len(trials) > 0 {
		m.tuner.at = trials[clamp(cursor+direction, len(trials))].Number
	}
}

// status says what the search is doing or has found.
func (t *tuner) status(me measure) []line {
	switch {
	case t.failure != nil:
		return me.hang(styled(themes.Bad, "✗ "), themes.Bad, t.failure.Error())
	case len(t.Winners) == 0:
		return me.wrap(themes.Accent, "Scoring the settings as they are…")
	case !t.running():
		return me.bullets(themes.Plain, t.Summary())
	case t.Share == 1 || t.Stopped:
		return me.wrap(themes.Accent, "Fitting the best…")
	}
	return me.wrap(themes.Accent, fmt.Sprintf("%s so far. The best has %s %s, from %s.", counted(len(t.Trials), "trial"), t.Measure, precise(t.Score), precise(t.Start)))
}

func (m *model) drawTuning(c plot.Canvas) {
	t, me := &m.tuner, measure{m.glyphs, dialogWidth(c) - 4}
	help := "Scores are out of sample, and no trial sees the test data."
	if len(t.base.Choices) > 0 {
		help += " Held as you set them: " + t.base.Choices.String() + "."
	}
	notes := cut(slices.Concat(t.status(me), me.wrap(themes.Muted, help)), c.H/3)
	c = m.dialog(c, "Tuning", c.H-2)
	drawLines(c, notes)
	c = c.Part(0, len(notes), c.W, c.H)
	m.onScroll(c, m.moveTrial)

	trials, cursor := t.listed()
	if len(trials) == 0 {
		return
	}
	spelt := func(trial experiment.Trial) string { return cmp.Or(trial.Changes.String(), "no change") }
	chosen := cut(me.wrap(themes.Plain, spelt(trials[cursor])), c.H/4)
	room := max(c.H-c.H/4-2, 0)
	c.Row(room+1).Fill('─', themes.Border)
	drawLines(c.Part(0, room+2, c.W, c.H), chosen)
	first := window(cursor, room, len(trials))
	trials = trials[first:min(first+room, len(trials))]
	var rows []line
	for _, trial := range trials {
		name, changes := plain(strconv.Itoa(trial.Number)), spelt(trial)
		if trial.Number == 0 {
			name = styled(themes.Accent, "best")
		} else if slices.Contains(t.Winners, trial.Number) {
			name.role = themes.Accent
		}
		if trial.Changes.Has(settings.Blend) {
			changes = fmt.Sprint("a blend of trials ", t.Winners)
		}
		rows = append(rows, line{name, styled(themes.Title, precise(trial.Score)), plain(percent(trial.Accuracy)), muted(count(trial.Cases)), plain(changes)})
	}
	columns := []column{{name: "trial"}, {name: t.Measure}, {name: "right"}, {name: "cases"}, {name: "changes", kind: words}}
	drawLines(c.Part(2, 0, c.W, room+1), measure{m.glyphs, c.W - 2}.table(columns, rows))
	for i, trial := range trials {
		if first+i == cursor {
			drawCursor(c.Row(i+1), true)
		}
		m.onClick(c.Row(i+1), func() { t.at = trial.Number })
	}
}
