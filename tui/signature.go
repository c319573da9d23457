package tui

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"siglab/internal/experiment"
	"siglab/themes"
	"siglab/tui/plot"
)

// termsState is which of a signature's windows is on show, and how far its words are scrolled.
type termsState struct{ window, skipped int }

func (m *model) signaturePanes() []pane {
	needs := job{kind: explainJob, index: m.Case}
	panes := []pane{{
		name: "terms", title: dotted("signature", m.caseTitle()), rows: 14, needs: needs,
		help:    "The past as the model sees it: one number for each word of channels. t is time; \"t x\" adds up x's steps, each weighted by how late it came.",
		formula: "S^(i₁…i_k) = ∫…∫ dx^i₁ … dx^i_k over t₁ < … < t_k, of the prepared path, after normalising.",
		draw:    func(c plot.Canvas, o outcome) { m.drawTerms(c, o.explanation) },
	}, {
		name: "carriers", title: "the words that carry this prediction", rows: 8, needs: needs,
		help:    "The features that move this prediction furthest from the mean. Features that are alike can have large shares that cancel.",
		formula: "The root mean square, over the outputs, of weight × (value − its training mean), in scaled units.",
		draw:    func(c plot.Canvas, o outcome) { drawCarriers(c, o.explanation) },
	}, {
		name: "level norms", title: "level norms, before and after normalising", needs: needs,
		help:    "The size of each level of the signature. robust normalising shrinks the high levels of a large path most, and leaves a small path alone.",
		formula: "Definition 3.18: level k is multiplied by θᵏ.",
		text:    func(me measure, o outcome) []line { return normLines(me, o.explanation, m.terms.window) },
	}}
	if o, found, _ := m.outcomeOf(needs); found && o.err == nil && len(o.explanation.Expected) > 0 {
		panes = append(panes, pane{
			name: "expected", title: "the future's signature: expected and realised", rows: 10, needs: needs,
			help:    "Algorithm I predicts the signature of the future, Υ(x), and reads every answer off it. The realised one also holds the noise.",
			formula: "Υ(x) estimates E[S(Y) | X = x] (92).",
			draw:    func(c plot.Canvas, o outcome) { drawExpected(c, o.explanation.Expected) },
		})
	}
	return panes
}

// signedBar grows from the middle, to the left for a negative share.
func signedBar(share float64, role themes.Role) span {
	return span{draw: func(c plot.Canvas) {
		half := (c.W - 1) / 2
		if c.Set(half, 0, '│', themes.Border); share < 0 {
			cells := int(min(-share, 1)*float64(half) + 0.5)
			c.Part(half-cells, 0, cells, 1).Fill('█', role)
		} else {
			c.Part(half+1, 0, half, 1).Bar(share, role)
		}
	}}
}

// drawFirst shows as many rows of a long table as fit, and counts the others.
func drawFirst(c plot.Canvas, total int, columns []column, rows func(n int) []line) {
	n := min(total, max(c.H-1, 0))
	if n < total && n > 1 {
		n--
		c.Text(0, c.H-1, themes.Muted, "and "+count(total-n)+" more")
	}
	drawLines(c, measureOf(c).table(columns, rows(n)))
}

func windowName(e *experiment.Explanation, window int) string {
	if window < 0 || window >= len(e.Windows) {
		return "lag"
	}
	return e.Windows[window]
}

// drawTerms lists the words of one window. The features join the windows over √(their number),
// which is taken off here, so that the figures are the signature's own.
func (m *model) drawTerms(c plot.Canvas, e *experiment.Explanation) {
	window := cycle(m.terms.window, len(e.Windows))
	first := slices.IndexFunc(e.Terms, func(t experiment.WordTerm) bool { return t.Window == window })
	terms := e.Terms[max(first, 0):]
	if end := slices.IndexFunc(terms, func(t experiment.WordTerm) bool { return t.Window != window }); end >= 0 {
		terms = terms[:end]
	}
	m.onScroll(c, func(direction int) { m.terms.skipped += 3 * direction })
	m.terms.skipped = clamp(m.terms.skipped, len(terms)-c.H+2)
	terms = terms[m.terms.skipped:]
	columns := []column{{name: "level"}, {name: "word", kind: words}, {name: "value"}, {name: windowName(e, window), kind: picture}}
	drawFirst(c, len(terms), columns, func(n int) (rows []line) {
		largest := 0.0
		for _, t := range terms[:n] {
			largest = max(largest, math.Abs(t.Value))
		}
		for _, t := range terms[:n] {
			own := t.Value * math.Sqrt(float64(len(e.Windows)))
			rows = append(rows, line{muted(strconv.Itoa(t.Level)), plain(t.Word), plain(plot.Number(own)), signedBar(t.Value/largest, themes.Predicted)})
		}
		return rows
	})
}

func drawCarriers(c plot.Canvas, e *experiment.Explanation) {
	// One pass keeps the few that fit, where a sort would cost a frame on many features.
	var top []experiment.WordTerm
	for _, t := range e.Terms {
		if t.Contribution > 0 && (len(top) < c.H || t.Contribution > top[len(top)-1].Contribution) {
			at, _ := slices.BinarySearchFunc(top, t, func(a, b experiment.WordTerm) int { return cmp.Compare(b.Contribution, a.Contribution) })
			top = slices.Insert(top, at, t)
			top = top[:min(len(top), max(c.H, 1))]
		}
	}
	if len(top) == 0 {
		drawLines(c, measureOf(c).wrap(themes.Muted, "This fit works through a kernel, or predicts only the mean, so no word has a weight of its own."))
		return
	}
	var rows []line
	for _, t := range top {
		rows = append(rows, line{plain(t.Word), muted(windowName(e, t.Window)), plain(figure(t.Contribution)), bar(float64(t.Contribution/top[0].Contribution), themes.Predicted)})
	}
	drawLines(c, measureOf(c).table([]column{{name: "word", kind: words}, {name: "window", kind: words}, {name: "adds"}, {kind: picture}}, rows))
}

func normLines(me measure, e *experiment.Explanation, window int) []line {
	window = cycle(window, len(e.Windows))
	before, after := e.Before[window], e.After[window]
	_, largest := extent(slices.Concat(before, after))
	var rows []line
	for level := range min(len(before), len(after)) {
		rows = append(rows, line{muted(strconv.Itoa(level)), plain(plot.Number(before[level])), styled(themes.Predicted, plot.Number(after[level])), {draw: func(c plot.Canvas) {
			c.Part(0, 0, int(before[level]/largest*float64(c.W)+0.5), 1).Fill('░', themes.Muted)
			c.Bar(after[level]/largest, themes.Predicted)
		}}})
	}
	return me.table([]column{{name: "level"}, {name: "before"}, {name: "after"}, {name: windowName(e, window), kind: picture}}, rows)
}

func drawExpected(c plot.Canvas, terms []experiment.ExpectedTerm) {
	columns := []column{{name: "word", kind: words}, {name: "Υ(x)"}, {name: "realised"}, {name: "◆ Υ(x)  • realised", kind: picture}}
	drawFirst(c, len(terms), columns, func(n int) (rows []line) {
		var values []experiment.Figure
		for _, t := range terms[:n] {
			values = append(values, t.Expected, t.Realised)
		}
		low, high := extent(floats(values))
		for _, t := range terms[:n] {
			rows = append(rows, line{plain(t.Word), styled(themes.Predicted, figure(t.Expected)), styled(themes.Realised, figure(t.Realised)), {draw: func(c plot.Canvas) {
				mark := func(value experiment.Figure, char rune, role themes.Role) {
					if share := (float64(value) - min(low, 0)) / (high - min(low, 0)); share >= 0 && share <= 1 {
						c.Set(int(share*float64(c.W-1)+0.5), 0, char, role)
					}
				}
				c.Fill('·', themes.Border)
				mark(0, '│', themes.Border)
				mark(t.Realised, '•', themes.Realised)
				mark(t.Expected, '◆', themes.Predicted)
			}}})
		}
		return rows
	})
}
