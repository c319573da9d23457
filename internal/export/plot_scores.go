package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"

	"siglab/internal/experiment"
	"siglab/internal/export/figure"
)

// A cloud has at most so many dots, and a confusion matrix so many classes.
const mostDots, mostClasses = 1000, 40

// scoreFigures shows how good the predictions of the test cases are.
func (s shown) scoreFigures() []figure.Figure {
	f := figure.Figure{Title: "Errors on the test cases", Panels: []figure.Panel{s.baselinePanel()}, Columns: 3, Height: 210}
	switch {
	case !s.Test.Error.Known():
		return nil
	case s.Classes == nil:
		f.Panels = append(f.Panels, s.cloudPanels()...)
	case len(s.Classes.Names) <= 3:
		f.Panels = append(f.Panels, s.reliabilityPanel(), s.confusionPanel())
	default:
		f.Panels, f.Columns = append(f.Panels, s.reliabilityPanel()), 2
		matrix := s.confusionPanel()
		alone := figure.Figure{Title: matrix.Title, Columns: 1, Height: 170 + 14*vg.Length(len(matrix.Counts))}
		matrix.Title = ""
		alone.Panels = []figure.Panel{matrix}
		return []figure.Figure{alone, f}
	}
	return []figure.Figure{f}
}

// baselinePanel sets the model's error beside the baselines': by step, or as bars.
func (s shown) baselinePanel() figure.Panel {
	errors := figure.Axis{Name: s.Headline() + " (lower is better)", Zero: true}
	if s.Steps > 1 {
		steps := floats.Span(make([]float64, s.Steps), 1, float64(s.Steps))
		p := figure.Panel{Title: "By step, against the baselines", X: figure.Axis{Name: "predicted step", Scale: figure.Whole}, Y: errors}
		p.Layers = []figure.Layer{{Name: "siglab", Style: figure.Predicted, X: steps, Y: plain(s.Test.ByStep...)}}
		// A baseline that is far worse than the best would flatten the lines that matter.
		best, _ := s.BestBaseline()
		var far []string
		for _, b := range s.Baselines {
			if b.Error > 5*max(best.Error, s.Test.Error) && best.Error > 0 {
				far = append(far, b.Kind.String()+" "+Digits(b.Error))
				p.Remark = "off the scale: " + strings.Join(far, ", ")
				continue
			}
			p.Layers = append(p.Layers, figure.Layer{Name: b.Kind.String(), Style: figure.Rival + figure.Style(b.Kind), X: steps, Y: plain(b.ByStep...)})
		}
		return p
	}
	p := figure.Panel{Title: "Against the baselines", X: errors}
	add := func(name string, style figure.Style, err experiment.Figure) {
		if err.Known() {
			p.Layers = append(p.Layers, figure.Layer{Style: style, X: plain(err), Y: []float64{float64(len(p.Layers))}, Labels: []string{Digits(err)}})
			p.Y.Names = append(p.Y.Names, name)
		}
	}
	add("siglab", figure.Bar, s.Test.Error)
	for _, b := range s.Baselines {
		add(b.Kind.String(), figure.RivalBar, b.Error)
	}
	return p
}

func (s shown) cloudPanels() []figure.Panel {
	predicted, realised := s.Pairs(mostDots)
	if len(predicted) == 0 {
		return nil
	}
	unit, name := "", "test value"
	if s.Headline() != "RMSE" {
		unit = ", standardised"
	}
	if s.Cases.Test*s.Steps*s.channels() > mostDots {
		name = fmt.Sprintf("a sample of %d test values", len(predicted))
	}
	x := figure.Axis{Name: "predicted" + unit}
	return []figure.Panel{
		{
			Title: "Realised against predicted", X: x, Y: figure.Axis{Name: "realised" + unit}, Equal: true,
			Layers: []figure.Layer{{Name: name, Style: figure.Dots, X: predicted, Y: realised}},
		},
		{
			Title: "Residuals", X: x, Y: figure.Axis{Name: "realised − predicted", Zero: true},
			Layers: []figure.Layer{{Style: figure.Dots, X: predicted, Y: floats.SubTo(make([]float64, len(realised)), realised, predicted)}},
		},
	}
}

func (s shown) reliabilityPanel() figure.Panel {
	bins := figure.Layer{Name: "bin of probabilities, with its number of cases", Style: figure.Mark + 2}
	for _, bin := range s.Classes.Reliability {
		bins.X, bins.Y, bins.Labels = append(bins.X, bin.Predicted), append(bins.Y, bin.Observed), append(bins.Labels, strconv.Itoa(bin.Count))
	}
	p := figure.Panel{
		Title: "Reliability", Layers: []figure.Layer{bins}, Equal: true,
		X: figure.Axis{Name: "predicted probability", Scale: figure.Shares}, Y: figure.Axis{Name: "how often it happened", Scale: figure.Shares},
	}
	if s.Task == experiment.ClassTask {
		p.X.Name, p.Y.Name = "probability of the likeliest class", "how often it was right"
	}
	return p
}

// confusionPanel keeps the classes with the most test cases, where there are too many.
func (s shown) confusionPanel() figure.Panel {
	c, p := s.Classes, figure.Panel{Title: "Confusion matrix"}
	kept := make([]int, len(c.Names))
	for i := range kept {
		kept[i] = i
	}
	if len(kept) > mostClasses {
		slices.SortStableFunc(kept, func(a, b int) int { return cmp.Compare(c.Test[b], c.Test[a]) })
		kept, p.Title = kept[:mostClasses], fmt.Sprintf("%s of the %d commonest of %d classes", p.Title, mostClasses, len(c.Names))
		slices.Sort(kept)
	}
	var names []string
	for _, realised := range kept {
		var counts []int
		for _, predicted := range kept {
			counts = append(counts, c.Confusion[realised][predicted])
		}
		names, p.Counts = append(names, c.Names[realised]), append(p.Counts, counts)
	}
	p.X, p.Y = figure.Axis{Name: "predicted", Names: names}, figure.Axis{Name: "realised", Names: names}
	return p
}

// budgetKinds names the figures of a term. Without its assumptions a bound is only nominal.
func (s shown) budgetKinds() []string {
	if len(s.Bounds.Unmet) > 0 {
		return []string{"nominal", "printed", "estimated", "actual"}
	}
	return []string{"guaranteed", "printed", "estimated", "actual"}
}

func termFigures(t experiment.Term) []experiment.Figure {
	return []experiment.Figure{t.Guaranteed, t.Printed, t.Estimated, t.Actual}
}

func (s shown) terms() []experiment.Term { return append(slices.Clone(s.Bounds.Terms), s.Bounds.Total) }

// budgetFigures lays the terms on a log axis, since a bound may be many thousand times the error.
func (s shown) budgetFigures() []figure.Figure {
	p := figure.Panel{X: figure.Axis{Name: "error in scaled units, on a log scale", Scale: figure.Powers}}
	for kind, name := range s.budgetKinds() {
		p.Layers = append(p.Layers, figure.Layer{Name: name, Style: figure.Mark + figure.Style(kind)})
	}
	for _, term := range s.terms() {
		if !slices.ContainsFunc(termFigures(term), func(f experiment.Figure) bool { return f.Known() && f > 0 }) {
			continue
		}
		for kind, f := range termFigures(term) {
			if l := &p.Layers[kind]; f.Known() && f > 0 {
				l.X, l.Y = append(l.X, math.Log10(float64(f))), append(l.Y, float64(len(p.Y.Names)))
			}
		}
		p.Y.Names = append(p.Y.Names, term.Name)
	}
	if p.Y.Names == nil {
		return nil
	}
	return []figure.Figure{{Title: "The terms of the budget", Panels: []figure.Panel{p}, Columns: 1, Height: 40 + 22*vg.Length(len(p.Y.Names))}}
}
