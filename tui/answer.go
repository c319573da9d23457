package tui

import (
	"cmp"
	"math"
	"slices"

	"siglab/internal/experiment"
	"siglab/themes"
	"siglab/tui/plot"
)

func answerTitle(r *experiment.Result) string {
	switch {
	case r.Task == experiment.ClassTask || len(r.Outputs) == 0:
		return "which class?"
	case r.Task == experiment.EventTask:
		return "the chance that " + r.Outputs[0]
	}
	return r.Outputs[0]
}

func answerHelp(task experiment.Task) string {
	if task == experiment.NumberTask {
		return "The number that was predicted for this case, within its band, beside the one that was realised."
	}
	return "The probabilities that were predicted for this case. One case cannot show whether they are right: Scores does, over all of them."
}

// answerLines shows the prediction of one number, event or class.
func answerLines(me measure, r *experiment.Result, a experiment.Answer, rivals []rival) []line {
	rivals = slices.DeleteFunc(slices.Clone(rivals), func(other rival) bool { return other.Answer == nil })
	switch r.Task {
	case experiment.ClassTask:
		return classLines(me, r, a)
	case experiment.EventTask:
		return eventLines(me, r, a, rivals)
	}
	return numberLines(me, r, a, rivals)
}

// track is a bar that also shows how long a full one would be.
func track(share float64, role themes.Role) span {
	return span{draw: func(c plot.Canvas) {
		c.Fill('·', themes.Border)
		c.Bar(share, role)
	}}
}

func classLines(me measure, r *experiment.Result, a experiment.Answer) []line {
	const most = 5
	order := make([]int, min(len(a.Probabilities), len(r.Outputs)))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(a.Probabilities[j], a.Probabilities[i]) })
	var rows []line
	for rank, class := range order {
		realised := r.Outputs[class] == a.RealisedClass
		role, remark := themes.Muted, span{}
		switch {
		case class == a.Class && realised:
			role, remark = themes.Predicted, styled(themes.Good, "✓ right")
		case class == a.Class:
			role, remark = themes.Predicted, styled(themes.Predicted, "predicted")
		case realised:
			remark = styled(themes.Bad, "✗ realised")
		case rank >= most:
			continue
		}
		p := a.Probabilities[class]
		rows = append(rows, line{plain(r.Outputs[class]), plain(percent(experiment.Figure(p))), track(p, role), remark})
	}
	return me.table([]column{{kind: words}, {}, {kind: picture}, {kind: words}}, rows)[1:]
}

func eventLines(me measure, r *experiment.Result, a experiment.Answer, rivals []rival) []line {
	var rows []line
	add := func(name string, p experiment.Figure, role themes.Role) {
		if p.Known() {
			rows = append(rows, line{plain(name), styled(role, percent(p)), track(float64(p), role)})
		}
	}
	add("predicted", a.Predicted, themes.Predicted)
	add("truth", a.Truth, themes.Truth)
	for _, other := range rivals {
		add(other.name, other.Answer.Predicted, other.role)
	}
	if r.Classes != nil {
		add("base rate", r.Classes.BaseRate, themes.Muted)
	}
	lines := me.table([]column{{kind: words}, {}, {kind: picture}}, rows)[1:]
	switch {
	case a.Realised > 0.5:
		lines = append(lines, line{styled(themes.Realised, "It happened.")})
	case a.Realised <= 0.5:
		lines = append(lines, line{styled(themes.Realised, "It did not happen.")})
	}
	return lines
}

// numberLines marks each figure on a row of its own, over the band and on one scale.
func numberLines(me measure, r *experiment.Result, a experiment.Answer, rivals []rival) []line {
	low, high := math.Inf(1), math.Inf(-1)
	cover := func(f experiment.Figure) {
		if f.Known() {
			low, high = min(low, float64(f)), max(high, float64(f))
		}
	}
	cover(a.Lower)
	cover(a.Upper)
	var rows []line
	add := func(name string, value experiment.Figure, mark rune, role themes.Role) {
		if !value.Known() {
			return
		}
		cover(value)
		rows = append(rows, line{plain(name), styled(role, precise(value)), {draw: func(c plot.Canvas) {
			at := func(f experiment.Figure) int {
				return int((0.1+0.8*(float64(f)-low)/max(high-low, 1e-300))*float64(c.W-1) + 0.5)
			}
			if c.Fill('·', themes.Border); a.Lower.Known() && a.Upper.Known() {
				c.Part(at(a.Lower), 0, at(a.Upper)-at(a.Lower)+1, 1).Shade()
			}
			c.Set(at(value), 0, mark, role)
		}}})
	}
	add("predicted", a.Predicted, '◆', themes.Predicted)
	add("realised", a.Realised, '•', themes.Realised)
	add("truth", a.Truth, '×', themes.Truth)
	for _, other := range rivals {
		add(other.name, other.Answer.Predicted, other.stroke.Glyph(), other.role)
	}
	lines := me.table([]column{{kind: words}, {}, {kind: picture}}, rows)[1:]
	if a.Lower.Known() && a.Upper.Known() {
		lines = append(lines, line{glyph('░', themes.Muted),
			muted(" " + percent(experiment.Figure(r.Used.Level)) + " band: " + precise(a.Lower) + " to " + precise(a.Upper))})
	}
	return lines
}
