package tui

import (
	"cmp"
	"math"
	"slices"

	"siglab/internal/experiment"
	"siglab/themes"
	"siglab/tui/plot"
)

// score is one line of the box under the settings.
type score struct {
	label, value string
	remark       span
	help         string
}

// verdict says how a baseline fared against the model.
func verdict(b experiment.Baseline) span {
	if b.Verdict == experiment.WithinNoise && math.Abs(float64(b.Lead)) > experiment.WideLead {
		// A wide gap on few cases proves nothing, but it is no tie either.
		return styled(themes.Warning, "unsure")
	}
	return [...]span{
		experiment.WithinNoise:   styled(themes.Warning, "ties"),
		experiment.ModelAhead:    styled(themes.Good, "beaten"),
		experiment.BaselineAhead: styled(themes.Bad, "wins"),
	}[b.Verdict]
}

func baselineHelp(kind experiment.BaselineKind) string {
	return [...]string{
		experiment.LastBaseline:     "The error of holding the past's last value.",
		experiment.MeanBaseline:     "The error of always predicting the training mean.",
		experiment.LinearBaseline:   "The error of ridge regression on the past's plain values, with no signature.",
		experiment.SeasonalBaseline: "The error of repeating the last season.",
	}[kind] + " A gap to the model that is within the noise is a tie or, if wide, unsure."
}

// ranked lists baselines from the best down.
func ranked(baselines []experiment.Baseline) []experiment.Baseline {
	known := slices.DeleteFunc(slices.Clone(baselines), func(b experiment.Baseline) bool { return !b.Error.Known() })
	slices.SortStableFunc(known, func(a, b experiment.Baseline) int { return cmp.Compare(a.Error, b.Error) })
	return known
}

// heldOut lists the fit's figures, the most telling first.
func (m *model) heldOut() []score {
	f := m.fit
	if f == nil {
		return nil
	}
	headline := "The root mean square of the model's misses on test cases, which the fit never saw."
	if f.Classes != nil {
		headline = "The mean squared miss of the predicted probabilities on test cases, which the fit never saw."
	}
	scores := []score{{"model", figure(f.Test.Error), m.movement(func(f *fit) experiment.Figure { return f.Test.Error }),
		headline + " Lower is better. The arrow compares it with the previous fit."}}
	for _, b := range ranked(f.Baselines) {
		scores = append(scores, score{b.Kind.String(), figure(b.Error), verdict(b), baselineHelp(b.Kind)})
	}
	if alike(m.pinned, f) && m.pinned.run != f.run {
		scores = append(scores, score{"pinned", figure(m.pinned.Test.Error), styled(themes.Pinned, "run "+count(m.Pinned)), "The test error of the pinned fit."})
	}
	var rival span
	if best, found := f.BestBaseline(); found && best.Accuracy.Known() {
		rival = muted("vs " + percent(best.Accuracy))
	}
	scores = append(scores,
		score{"accuracy", percent(f.Test.Accuracy), rival, "The share of test cases whose likeliest class was right, beside the best baseline's."},
		score{"in band", percent(f.Test.Coverage), muted("aim " + percent(experiment.Figure(f.Used.Level))), "The share of test values that fell inside their band."},
		score{"squashed", percent(f.Diagnostics.Squashed), span{}, "The share of paths whose signature was changed by normalising."},
		score{"off truth", percent(f.Test.OracleError), span{}, "The distance to the best possible prediction, which a simulator knows, as a share of that prediction's spread."},
		score{"validation", figure(f.Validation), m.movement(func(f *fit) experiment.Figure { return f.Validation }),
			"The standardised squared error, out of sample, that chose λ. Choose settings by this, and keep the test error as a check."})
	return m.lessonScores(slices.DeleteFunc(scores, func(s score) bool { return s.value == "" }))
}

// movement shows how an error has changed since the previous fit.
func (m *model) movement(errorOf func(*fit) experiment.Figure) span {
	if !alike(m.previous, m.fit) {
		return span{}
	}
	switch change := errorOf(m.fit)/errorOf(m.previous) - 1; {
	case !change.Known():
		return span{}
	case math.Abs(float64(change)) < 0.005:
		return muted("same")
	case change < 0:
		return styled(themes.Good, "▼ "+percent(-change))
	case change > 9:
		return styled(themes.Bad, "▲ ×"+figure(change+1))
	default:
		return styled(themes.Bad, "▲ "+percent(change))
	}
}

func (m *model) drawHeldOut(c plot.Canvas, scores []score) {
	inside := c.Box("Held out · "+m.fit.Headline(), themes.Border)
	for y, s := range scores {
		row, role := inside.Row(y), themes.Plain
		if y == 0 {
			role = themes.Title
		}
		end := min(inside.W-8, 20)
		start := row.Right(end, 0, role, s.value)
		row.Part(0, 0, start-1, 1).Text(1, 0, role, s.label)
		row.Text(end+1, 0, s.remark.role, s.remark.text)
		m.onClick(row, func() { m.topic, m.adviceFirst = s.label+": "+s.help, false })
	}
	if m.unsettled() && (m.progress != nil || m.failure != nil) {
		inside.Tint(themes.Muted)
	}
}
