package experiment

import (
	"fmt"
	"math"

	"siglab/internal/experiment/settings"
	"siglab/sigcore/path"
	"siglab/sigcore/regress"
)

// advice names the likeliest limit of a fit, and what to try, within a line of an 80-column screen.
func (result *Result) advice() string {
	m, d := result.lead(), result.Diagnostics
	s, grid, ridge := &m.used, regress.LambdaGrid(), m.filter.Kind == regress.Ridge
	dimension, cases := float64(d.EffectiveDimension), float64(result.Cases.Train)
	misfit := 0.0
	if m.outer != nil {
		misfit = float64(result.Bounds.Terms[0].Estimated) * math.Sqrt(float64(m.targets.rows.Width)) / m.outer.targets.norm()
	}
	best, compared := result.BestBaseline()
	behind := compared && best.Verdict == BaselineAhead
	misread := misfit > 0.45 || (misfit > 0.1 && behind)
	switch {
	case misread && s.Readout == settings.Within && result.Asked.Lambda1 == settings.Auto:
		return fmt.Sprintf("m is too small: level %d misses %.0f%% of the answer's spread. Raise m.", s.M, 100*min(1, misfit))
	case misread:
		return fmt.Sprintf("The readout misses %.0f%% of the answer's spread. Lower λ₁, or raise m.", 100*min(1, misfit))
	case ridge && dimension < 1.5 && result.Asked.Lambda2 != settings.Auto:
		return "λ₂ is so large that the fit is nearly constant. Lower it, or set it to auto."
	case ridge && s.Lambda2 >= grid[len(grid)-1]:
		return "λ₂ is at the top of its range: nothing was learnt. Try other inputs."
	case dimension > cases/2:
		return fmt.Sprintf("Too few cases: %.0f degrees of freedom on %.0f. Add data, or raise λ₂.", dimension, cases)
	case s.NormX == path.Robust && d.Squashed > 0.5 && s.Lags == 0:
		return fmt.Sprintf("%.0f%% of the paths are squashed in size. Lower the scale, or raise C.", 100*d.Squashed)
	case behind:
		return fmt.Sprintf("The %s baseline is ahead. Try more lags or another anchor, or tune.", best.Kind)
	case ridge && s.Lambda2 <= grid[0]:
		return "λ₂ is at the foot of its range: the data could carry more. Raise m."
	case compared && best.Verdict == WithinNoise && math.Abs(float64(best.Lead)) > WideLead:
		return fmt.Sprintf("Too few test cases to trust the gap to the %s baseline. Add data.", best.Kind)
	case compared && best.Verdict == WithinNoise:
		return fmt.Sprintf("The fit ties with the %s baseline, within noise. Tuning may help.", best.Kind)
	}
	return "The fit is ahead of every baseline. More cases or tuning may add a little."
}
