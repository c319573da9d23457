package experiment

import (
	"errors"
	"fmt"
	"math"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/design"
	"siglab/sigcore/path"
	"siglab/sigcore/readout"
)

// The most features of X for which m = auto goes deeper than 2.
const (
	featureCap         = 1500
	labelledFeatureCap = 10000
)

// noSignature, as the x-depth of resolved settings, leaves only the lags: the linear baseline.
const noSignature = settings.SameAsM

// resolveFeatures settles the settings of the features that depend on the sizes of the cases alone.
func resolveFeatures(c *cases, s *settings.Settings) {
	channels := c.track(0).x.Channels * (s.Delays + 1)
	s.NormX, s.NormY = s.XNorm().Kind, s.YNorm().Kind
	if s.Scale == settings.Auto {
		s.Scale = 0.5 / math.Sqrt(float64(channels))
	}
	if s.M == settings.Auto && s.Lift == settings.Patterns && s.XDepth == settings.SameAsM {
		s.M = 1
	} else if s.M == settings.Auto {
		recipe, limit := xRecipe(s), float64(featureCap)
		if c.shape.Kind == datasets.Labelled {
			limit = labelledFeatureCap
		}
		for recipe.Depth = 4; recipe.Depth > 2 && recipe.Features(channels) > limit && s.Lift == settings.NoLift; {
			recipe.Depth--
		}
		s.M = int(recipe.Depth)
	}
	if s.XDepth == settings.SameAsM {
		s.XDepth = path.Depth(s.M)
	}
	if shortest, _ := c.pastLengths(); s.Lags == settings.All || s.Lags > shortest {
		s.Lags = shortest
	}
	if s.Anchor == settings.NoAnchor || (s.KeepAnchor == settings.AutoSwitch && s.F == "") {
		s.KeepAnchor = settings.Off
	}
}

// pastLengths is the range of the number of points in the training cases' pasts.
func (c *cases) pastLengths() (shortest, longest int) {
	if c.shape.Past > 0 {
		return c.shape.Past, c.shape.Past
	}
	shortest = math.MaxInt
	for i := range c.train {
		shortest, longest = min(shortest, c.track(i).x.Len()), max(longest, c.track(i).x.Len())
	}
	return shortest, longest
}

func xRecipe(s *settings.Settings) path.Recipe {
	recipe := path.Recipe{Depth: s.XDepth, Windows: s.Windows, Augment: s.Augment, Weights: s.Weights, Norm: s.XNorm(), Lags: s.Lags}
	if s.Lift == settings.RBF {
		recipe.Bandwidth = s.Bandwidth
	}
	if s.Reshapes() {
		recipe.Lags = 0
	}
	return recipe
}

func yRecipe(s *settings.Settings) readout.Recipe {
	return readout.Recipe{
		Recipe: path.Recipe{Depth: path.Depth(s.M), Windows: s.YWindows, Augment: s.Augment, Weights: s.Weights, Norm: s.YNorm()},
		Cut:    s.Readout == settings.Cut,
	}
}

func designOptions(c *cases, s *settings.Settings) design.Options {
	return design.Options{Train: c.train, Scored: c.scored, Landmarks: s.Landmarks, Memory: float64(s.Memory)}
}

// sizeAdvice restates a refusal for size in the terms of the settings. side names the paths.
func sizeAdvice(err error, side string, depthKey settings.Key, s *settings.Settings) error {
	tooLarge, ok := errors.AsType[*design.TooLargeError](err)
	if !ok {
		return err
	}
	cause := fmt.Sprintf("%.4g features of the %s need", tooLarge.Features, side)
	if tooLarge.Kernel {
		cause = fmt.Sprintf("the kernel of the %s needs", side)
	}
	remedy := "Use fewer --landmarks, --inputs or --lags"
	if tooLarge.Fits > 0 {
		remedy = fmt.Sprintf("--%s %d would fit; or use fewer --inputs or --windows", depthKey, tooLarge.Fits)
	}
	return fmt.Errorf("%s %v of memory, and --memory is %v.\n%s, or raise --memory", cause, settings.Bytes(tooLarge.Bytes), s.Memory, remedy)
}
