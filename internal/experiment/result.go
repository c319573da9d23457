// Package experiment is the staged pipeline from a dataset to a scored fit, with sweeps, tuning
// and saved models on top. The screen, the JSON and the report all render its Result.
package experiment

import (
	"math"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
)

// Figure is a number that may be undefined. An undefined one is never shown.
type Figure float64

// Undefined is the figure that does not apply.
func Undefined() Figure { return Figure(math.NaN()) }

// Known reports whether the figure is a finite number.
func (f Figure) Known() bool { return f-f == 0 }

// IsZero makes the omitzero option of encoding/json leave out the undefined figures, and only those.
func (f Figure) IsZero() bool { return !f.Known() }

// Request names data and the settings that were chosen for it.
type Request struct {
	// Data is a built-in name, a file, or "-" for standard input.
	Data    string
	Choices settings.Choices
}

// Task says what is predicted.
type Task uint8

const (
	// PathTask predicts Y at every step.
	PathTask Task = iota
	// NumberTask predicts one number a case: an expression or a label.
	NumberTask
	// EventTask predicts the probability that an expression is true.
	EventTask
	// ClassTask predicts a probability for each class.
	ClassTask
)

// Result is one fit, scored on held-out data. It is never changed, and its methods may be called
// from any goroutine. It keeps the fit's matrices alive, so store a Summary for the long term.
type Result struct {
	Request Request
	// Data is the dataset as it was read.
	Data *datasets.Dataset
	// Asked has the settings with their defaults filled in; Used also has every auto resolved.
	Asked, Used settings.Settings

	Task Task
	// Steps is how many steps of each case are predicted: the horizon for PathTask, and otherwise 1.
	Steps int
	// Outputs names what is predicted: the target channels, the expression, the label or the classes.
	Outputs []string
	Cases   Counts
	// Parts gives the stretch of time of each part of a series.
	Parts []Part
	// Features counts X's features. It is 0 for a kernel.
	Features int
	// Method says how the regression was solved, and names any approximation.
	Method string

	// Validation is the out-of-sample error that chose λ, in the units of MSEStandardised.
	// Compare settings by this, never by Test.
	Validation Figure
	Test       Scores
	Baselines  []Baseline
	// BySeries scores each series, or each separate channel, by itself, where there are several.
	BySeries []SeriesScores
	// Classes is set for classes and events.
	Classes *ClassReport
	// Backtest has one entry an origin, with --backtest.
	Backtest []Origin

	Bounds      Bounds
	Diagnostics Diagnostics
	Plan        Plan

	// Notes lists what was guessed, left out or could not be done, after those of Data.
	Notes []string
	// Advice says in one line what limits this fit, and what to try.
	Advice  string
	Seconds Seconds

	outputs  *outputs
	ensemble ensemble
	held     *heldOut
}

// Counts gives the number of cases in each part.
type Counts struct {
	Train      int `json:"train"`
	Validation int `json:"validation"`
	Test       int `json:"test"`
}

// Part is the training, validation or test rows of a series.
type Part struct {
	Name       string
	Rows       int
	Start, End float64
}

// Scores compares predictions with what was realised.
type Scores struct {
	MSE              Figure `json:"mse,omitzero"`
	RMSE             Figure `json:"rmse,omitzero"`
	MAE              Figure `json:"mae,omitzero"`
	R2               Figure `json:"r2,omitzero"`
	MSEStandardised  Figure `json:"mse_standardised,omitzero"`
	Accuracy         Figure `json:"accuracy,omitzero"`
	BalancedAccuracy Figure `json:"balanced_accuracy,omitzero"`
	Brier            Figure `json:"brier,omitzero"`
	Coverage         Figure `json:"coverage,omitzero"`
	OracleError      Figure `json:"oracle_error,omitzero"`
	// ByStep is the headline error at each step of a PathTask.
	ByStep []Figure `json:"-"`
	// Error is the one figure by which fits are compared: see Result.Headline. Lower is better.
	Error Figure `json:"-"`
}

// BaselineKind is a simple predictor that a fit should beat.
type BaselineKind uint8

// The baselines.
const (
	LastBaseline BaselineKind = iota
	MeanBaseline
	LinearBaseline
	SeasonalBaseline
)

func (k BaselineKind) String() string { return [...]string{"last", "mean", "linear", "seasonal"}[k] }

// Baseline is a baseline's score on the same test cases.
type Baseline struct {
	Kind BaselineKind `json:"-"`
	Scores
	// Lead is the baseline's loss less the model's, as a share of the baseline's, and Noise its
	// standard error, allowing for overlapping windows.
	Lead  Figure `json:"lead,omitzero"`
	Noise Figure `json:"lead_noise,omitzero"`
	// Verdict says whether the lead is larger than its noise.
	Verdict Verdict `json:"verdict"`
}

// WideLead is the lead beyond which WithinNoise means too few test cases, and not a tie.
const WideLead = 0.2

// Verdict is the outcome of a comparison with a baseline.
type Verdict uint8

// The verdicts.
const (
	WithinNoise Verdict = iota
	ModelAhead
	BaselineAhead
)

func (v Verdict) String() string {
	return [...]string{"within noise", "model ahead", "baseline ahead"}[v]
}

// MarshalText spells the verdict for scripts.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// SeriesScores are the scores of one series or channel.
type SeriesScores struct {
	Name      string
	Test      Scores
	Baselines []Baseline
}

// ClassReport describes the predictions of classes, or of an event as the classes false and true.
type ClassReport struct {
	Names []string `json:"names"`
	// Train and Test count the cases of each class.
	Train []int `json:"train"`
	Test  []int `json:"test"`
	// Confusion counts the test cases by realised class, and then by predicted class.
	Confusion [][]int `json:"confusion"`
	// BaseRate is an event's share of the training cases.
	BaseRate Figure `json:"base_rate,omitzero"`
	// Reliability bins the predicted probabilities: the event's, or the likeliest class's.
	Reliability []ReliabilityBin `json:"reliability"`
}

// ReliabilityBin compares the mean predicted probability of some cases with how often they came true.
type ReliabilityBin struct {
	Predicted float64 `json:"predicted"`
	Observed  float64 `json:"observed"`
	Count     int     `json:"count"`
}

// Origin is one refit of a backtest, scored on the rows from Start to End.
type Origin struct {
	Start, End float64
	Test       Scores
	Baselines  []Baseline
}

// Term is one term of the error budget, in scaled units.
type Term struct {
	// Symbol is the paper's name, such as rᴵᴵ, and Plain the same in ASCII.
	Symbol, Plain string
	Name          string
	// Help says what the term is, and Formula how it is bounded.
	Help, Formula string
	// Factor multiplies the term in the total.
	Factor float64
	// Guaranteed holds with probability 1 − δ, and Printed is that rate as the paper prints it.
	// Estimated comes from the data, and Actual from a simulator.
	Guaranteed, Printed, Estimated, Actual Figure
}

// Bounds is the error budget of Lemma 5.5 and Corollary 5.8.
type Bounds struct {
	Estimation        Figure `json:"estimation,omitzero"`
	EstimationPrinted Figure `json:"estimation_printed,omitzero"`
	Outer             Figure `json:"outer,omitzero"`
	OuterPrinted      Figure `json:"outer_printed,omitzero"`
	Inner             Figure `json:"inner,omitzero"`
	InnerPrinted      Figure `json:"inner_printed,omitzero"`
	Cutoff            Figure `json:"cutoff,omitzero"`
	CutoffBound       Figure `json:"cutoff_bound,omitzero"`
	ReadoutNorm       Figure `json:"readout_norm,omitzero"`
	// Unmet lists the assumptions that fail. With any, the bounds are nominal, not guaranteed.
	Unmet []string `json:"unmet"`

	// Terms lists the budget's terms, and Total adds up those that are known, by the rule in Sum.
	Terms []Term `json:"-"`
	Total Term   `json:"-"`
	Sum   string `json:"-"`
}

// Diagnostics describes the fit itself, in scaled units.
type Diagnostics struct {
	Squashed           Figure `json:"squashed,omitzero"`
	EffectiveDimension Figure `json:"effective_dimension,omitzero"`
	LOOMSE             Figure `json:"loo_mse,omitzero"`
	EstimationPlugin   Figure `json:"estimation_plugin,omitzero"`
	EstimationActual   Figure `json:"estimation_actual,omitzero"`
	// Landmarks is the number of Nyström landmarks, or 0 for an exact fit.
	Landmarks int `json:"landmarks,omitzero"`
}

// Plan says how much data an error of ε needs.
type Plan struct {
	N              Figure `json:"n,omitzero"`
	M              Figure `json:"m,omitzero"`
	Cases          Figure `json:"cases,omitzero"`
	CasesEstimated Figure `json:"cases_estimated,omitzero"`
	// Unchecked lists what the theorem needs and the planner cannot check.
	Unchecked []string `json:"unchecked"`
}

// Trace is one channel of a case, ready to plot. Times are stamps of the dataset's clock, and
// a value that is not known is NaN. What does not apply is nil.
type Trace struct {
	Name            string
	PastTimes, Past []float64
	// Times stamps the future, steps 1..H, and all that follows it.
	Times, Realised                []float64
	Predicted, Lower, Upper, Truth []float64
}

// Answer is the prediction of one number, event or class.
type Answer struct {
	// Predicted is the number, or the event's probability; Realised is the number, or 0 or 1.
	Predicted, Realised, Lower, Upper, Truth Figure
	// Probabilities has one entry a class. Class is the likeliest, and RealisedClass is the
	// label as written, or empty.
	Probabilities []float64
	Class         int
	RealisedClass string
}

// Case is one test case or forecast, in the data's units.
type Case struct {
	ID string
	// Traces has the targets first, and then the other inputs. Only a PathTask predicts them.
	Traces []Trace
	// Answer is nil for a PathTask.
	Answer *Answer
	// Error is the case's standardised root mean square error.
	Error Figure
}

// Spectrum is the eigenvalues of X's second moment, and what the filter makes of them.
type Spectrum struct {
	// Values fall. Gain is the share of each direction that the fit keeps, from 0 to 1.
	Values, Gain []float64
	// Low and High are the Bai–Yin factors (1 ± √(rank/N))², a guide to the sampling error.
	Low, High float64
	// Errors is the validation error of the rank filter at each of Ranks.
	Ranks  []int
	Errors []Figure
}

// Explanation is the signature of one test case, and its part in the prediction.
type Explanation struct {
	// Windows names X's windows.
	Windows []string
	// Terms lists X's features: window by window in shortlex order, then the lags. For a kernel
	// it lists the first levels, and their contributions are undefined.
	Terms []WordTerm
	// Before and After hold each window's level norms, before and after normalising.
	Before, After [][]float64
	// Expected compares Υ(x) with Y's realised signature. It is nil for Algorithm II.
	Expected []ExpectedTerm
}

// WordTerm is one feature of a case.
type WordTerm struct {
	// Word spells the channels of the term, like "t x x". Window is −1 for a lag.
	Word          string
	Window, Level int
	Value         float64
	// Contribution is the root mean square, over the outputs, of what the term's departure
	// from its training mean adds to this prediction, in scaled units.
	Contribution Figure
}

// ExpectedTerm is one term of Y's signature.
type ExpectedTerm struct {
	Word               string
	Level              int
	Expected, Realised Figure
}
