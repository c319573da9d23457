package settings

import (
	"siglab/datasets"
	"siglab/sigcore/path"
)

// XNorm is the normalisation of X.
func (s *Settings) XNorm() path.Norm { return s.side(s.NormX) }

// YNorm is the normalisation of Y.
func (s *Settings) YNorm() path.Norm { return s.side(s.NormY) }

func (s *Settings) side(kind path.NormKind) path.Norm {
	if kind == SameNorm {
		kind = s.Norm
	}
	return path.Norm{Kind: kind, C: s.NormC, A: s.NormA}
}

// check refuses the combinations that have no meaning.
func (s *Settings) check() error {
	untruncated, cut := s.XDepth == path.Untruncated, twoStages(s) && s.Readout == Cut
	labelled, known := s.Kind() == datasets.Labelled, s.Kind() != datasets.AutoKind
	for _, rule := range []struct {
		broken  bool
		message string
	}{
		{untruncated && s.XNorm().Kind == path.Level,
			"--norm level needs a finite depth, and --x-depth is inf; use --norm robust or a finite --x-depth"},
		{untruncated && s.Weights.Factorial,
			"--level-weights factorial needs a finite depth, and --x-depth is inf; use a number or a finite --x-depth"},
		{cut && known && s.YNorm().Kind == path.Level,
			"--norm level needs a finite depth, and --readout cut uses every level; use --norm-y robust or --readout within"},
		{cut && known && s.Weights.Factorial,
			"--level-weights factorial needs a finite depth, and --readout cut uses every level; use --readout within"},
		{labelled && s.Algorithm == AlgorithmI,
			"--algorithm 1 takes the signature of a future, and labelled paths have none; use --algorithm 2"},
		{labelled && s.F != "",
			"--f is an expression of the future, and labelled paths have none; use --kind paths"},
		{s.Past != Auto && s.SplitAt != Auto && !known,
			"--past is for a series and --split-at for paths; give only one"},
		{s.Channels == Separate && (s.NoTargetPast || s.SplitAt == NoSplit || s.YData != "" || labelled),
			"--channels separate predicts each channel from its own past, and here it has none; use --channels joint"},
		{s.Band == Drift && known && s.Kind() != datasets.Series,
			"--band drift follows a series through time, and this is none; use --band flat or adaptive"},
		{s.Backtest > 0 && s.Test != "",
			"--backtest moves the cut through one file, and --test fixes it; give only one"},
	} {
		if rule.broken {
			return Usagef("%s", rule.message)
		}
	}
	return nil
}
