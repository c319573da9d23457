package tui

import (
	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/regress"
	"siglab/themes"
	"siglab/tui/plot"
)

func (m *model) spectrumPanes() []pane {
	f, needs := m.fit, job{kind: spectrumJob}
	var effective []plot.Tick
	gain := "what the filter keeps"
	if d := f.Diagnostics.EffectiveDimension; d.Known() {
		effective, gain = []plot.Tick{{At: float64(d)}}, dotted(gain, "effective dimension "+figure(d))
	}
	return []pane{{
		name: "eigenvalues", title: "eigenvalues of the features", rows: 8, wide: true, needs: needs,
		help:    "How much the training features vary in each direction. Directions above λ₂ are fitted, and those below it are ignored.",
		formula: "σ are the eigenvalues of A/N. The guide is σ (1 ± √(rank/N))², by Bai and Yin, whose independence does not hold here.",
		chart:   func(o outcome) plot.Chart { return eigenvalueChart(o.spectrum, &f.Used) },
	}, {
		name: "gain", title: gain, rows: 6, needs: needs,
		help:    "The share of each direction that the fit keeps. Their sum, the effective dimension, is about how many numbers it really learns.",
		formula: "ridge: gain = σ / (σ + λ), and the effective dimension is Σ σ / (σ + λ).",
		chart: func(o outcome) plot.Chart {
			gains := o.spectrum.Gain[:min(len(o.spectrum.Gain), significant(o.spectrum))]
			return plot.Chart{X: plot.Axis{Scale: plot.Whole, Name: "rank"}, Y: plot.Axis{Include: []float64{0, 1}}, Rules: effective,
				Series: []plot.Series{plot.Series{Name: "gain", Role: themes.Predicted, X: counting(1, len(gains)), Y: gains}.Thin()}}
		},
	}, {
		name: "rank", title: "validation error against rank", rows: 6, needs: needs,
		help:    "The error of a fit that keeps only the largest few directions. Where it flattens, further directions add nothing.",
		formula: "The rank filter inverts by Σ_{j ≤ rank} v_j v_jᵀ / σ_j (SM2.4).",
		chart: func(o outcome) plot.Chart {
			ranks := make([]float64, len(o.spectrum.Ranks))
			for i, rank := range o.spectrum.Ranks {
				ranks[i] = float64(rank)
			}
			return plot.Chart{X: plot.Axis{Scale: plot.Whole, Name: "rank"}, Y: plot.Axis{Scale: plot.Log}, Series: []plot.Series{
				level("this fit", float64(f.Validation), ranks),
				{Name: "rank filter", Role: themes.Predicted, X: ranks, Y: floats(o.spectrum.Errors)},
			}}
		},
	}}
}

// level is a horizontal line across the values xs.
func level(name string, y float64, xs []float64) plot.Series {
	low, high := extent(xs)
	return plot.Series{Name: name, Stroke: plot.Dashes, Role: themes.Realised, X: []float64{low, high}, Y: []float64{y, y}}
}

// significant counts the eigenvalues that stand above the rounding of the largest.
func significant(s *experiment.Spectrum) (n int) {
	for n < len(s.Values) && s.Values[n] > 1e-14*s.Values[0] {
		n++
	}
	return n
}

func eigenvalueChart(s *experiment.Spectrum, used *settings.Settings) plot.Chart {
	values := s.Values[:significant(s)]
	ranks := counting(1, len(values))
	guide := plot.Series{Name: "sampling guide", Stroke: plot.Band, Role: themes.Band, X: ranks, Aside: true}
	for _, v := range values {
		guide.Y, guide.Upper = append(guide.Y, v*max(s.Low, 1e-30)), append(guide.Upper, v*s.High)
	}
	chart := plot.Chart{X: plot.Axis{Scale: plot.Whole, Name: "rank"}, Y: plot.Axis{Scale: plot.Log}, Series: []plot.Series{guide.Thin()}}
	if used.Filter == regress.Ridge && used.Lambda2 > 0 {
		chart.Series = append(chart.Series, level("λ₂", used.Lambda2, ranks))
	}
	chart.Series = append(chart.Series, plot.Series{Name: "σ", Role: themes.Predicted, X: ranks, Y: values}.Thin())
	return chart
}
