// Package settings defines every setting once, in one table. Flags, the panel, help, settings
// files, cache keys and the manual's reference all come from that table.
package settings

import (
	"siglab/datasets"
	"siglab/sigcore/path"
	"siglab/sigcore/regress"
)

// Auto is the value of a number that is left to the data. Resolving a fit replaces it.
const Auto = -1

// Special values of single settings.
const (
	// NoSplit, as SplitAt, makes X and Y both the whole path.
	NoSplit = -2
	// Raw, as Scale, leaves the values as they are.
	Raw = -2
	// All, as Lags or MaxTrain, takes everything that there is.
	All = -2
	// SameAsM, as XDepth, follows M.
	SameAsM path.Depth = 0
	// SameNorm, as NormX or NormY, follows Norm.
	SameNorm path.NormKind = 255
)

// Settings is the typed value of every setting.
type Settings struct {
	Preset Preset

	Reading     datasets.Options
	Test        string
	YData       string
	ReadoutData string
	Seed        int
	Cases       int
	Params      []datasets.Param
	Step        datasets.Span

	Split        Split
	SplitAt      int
	Past         int
	Horizon      int
	Inputs       []string
	Target       []string
	Channels     Channels
	NoTargetPast bool
	MaxGap       datasets.Span
	MaxTrain     int

	M          int
	XDepth     path.Depth
	Transform  Transform
	Anchor     Anchor
	KeepAnchor Switch
	Scale      float64
	Windows    path.Windows
	YWindows   path.Windows
	Lags       int
	Augment    path.Augment
	Weights    path.LevelWeights
	Lift       Lift
	Bandwidth  float64

	Delays, DelayStep int
	DelayCentre       bool
	Points            int

	Norm, NormX, NormY path.NormKind
	NormC, NormA       float64

	Algorithm        Algorithm
	Lambda1, Lambda2 float64
	Readout          Readout
	Centre           bool
	Filter           regress.FilterKind
	Rank             int
	Landmarks        int
	Stabilise        bool
	F                string
	Blend            []Member

	Delta, Epsilon, Level float64
	Band                  Band
	Actual                bool
	Backtest              int

	Memory Bytes

	// Simulated is no setting: it says that the data comes from a simulator.
	Simulated bool
}

// Kind is the kind of the data, once it is known.
func (s *Settings) Kind() datasets.Kind { return s.Reading.Kind }

// Reshapes reports whether X is made into a new path before its windows are cut.
func (s *Settings) Reshapes() bool { return s.Delays > 0 || s.Points > 0 || s.Lift == Patterns }

// Preset is a named bundle of settings.
type Preset uint8

// The presets.
const (
	NoPreset Preset = iota
	Paper
)

// Split holds the training, validation and test parts, as shares or as counts. Zero is automatic.
type Split [3]float64

// Shares reports whether the parts are shares of the whole.
func (s Split) Shares() bool { return s[0] < 1 }

// Channels says whether the channels of the data make one case or one each.
type Channels uint8

// The ways to treat channels.
const (
	AutoChannels Channels = iota
	Joint
	Separate
)

// Transform is applied to every value first.
type Transform uint8

// The transforms.
const (
	NoTransform Transform = iota
	Log
)

// Anchor is the level of X that is taken off both X and Y.
type Anchor uint8

// The anchors.
const (
	NoAnchor Anchor = iota
	LastAnchor
	MeanAnchor
)

// Switch is on, off, or left to the data.
type Switch uint8

// The positions of a switch.
const (
	AutoSwitch Switch = iota
	Off
	On
)

// Lift is the space that X is mapped into before its signature is taken.
type Lift uint8

// The lifts.
const (
	NoLift Lift = iota
	RBF
	Patterns
)

// Algorithm is one of the two estimators.
type Algorithm uint8

const (
	// AlgorithmI regresses Y's signature on X, and reads f off it.
	AlgorithmI Algorithm = iota
	// AlgorithmII regresses f(Y) on X.
	AlgorithmII
)

// Readout is how Algorithm I fits f to Y's signature.
type Readout uint8

const (
	// Within fits on the levels that are kept.
	Within Readout = iota
	// Cut fits on all levels, and then drops those above m.
	Cut
)

// Band is how the width of a band varies.
type Band uint8

const (
	// Flat has one width for all cases.
	Flat Band = iota
	// Adaptive follows a predicted spread.
	Adaptive
	// Drift follows the misses of a series, as their outcomes become known.
	Drift
)

// Member is one model of a blend: its weight, and how it differs from the other settings.
type Member struct {
	Weight  float64
	Choices Choices
}
