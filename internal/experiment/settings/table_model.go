package settings

import (
	"strings"

	"siglab/datasets"
	"siglab/sigcore/path"
	"siglab/sigcore/regress"
)

// The settings of the model.
const (
	PresetKey    Key = "preset"
	AlgorithmKey Key = "algorithm"
	M            Key = "m"
	Lambda1      Key = "lambda1"
	Lambda2      Key = "lambda2"
	F            Key = "f"
	ReadoutKey   Key = "readout"
	ReadoutData  Key = "readout-data"
	Stabilise    Key = "stabilise"
	Centre       Key = "centre"
	Filter       Key = "filter"
	Rank         Key = "rank"
	Landmarks    Key = "landmarks"
	Blend        Key = "blend"
	XDepth       Key = "x-depth"
	TransformKey Key = "transform"
	AnchorKey    Key = "anchor"
	KeepAnchor   Key = "keep-anchor"
	Scale        Key = "scale"
	Windows      Key = "windows"
	YWindows     Key = "y-windows"
	Lags         Key = "lags"
	Augment      Key = "augment"
	LevelWeights Key = "level-weights"
	LiftKey      Key = "lift"
	Bandwidth    Key = "bandwidth"
	Delays       Key = "delays"
	DelayStep    Key = "delay-step"
	DelayCentre  Key = "delay-centre"
	Points       Key = "points"
	Norm         Key = "norm"
	NormX        Key = "norm-x"
	NormY        Key = "norm-y"
	NormC        Key = "norm-c"
	NormA        Key = "norm-a"
)

// unless makes a setting idle, for the given reason, where applies is false.
func unless(applies func(*Settings) bool, reason string) func(*Settings) string {
	return func(s *Settings) string {
		if applies(s) {
			return ""
		}
		return reason
	}
}

func hasFuture(s *Settings) bool { return s.Kind() != datasets.Labelled }

func twoStages(s *Settings) bool { return s.Algorithm == AlgorithmI && hasFuture(s) }

func lambdaLadder() []string {
	var ladder []string
	for _, lambda := range regress.LambdaGrid() {
		ladder = append(ladder, Number(lambda))
	}
	return ladder
}

func estimatorRows() []*Setting {
	lambda := or(between(0, 1e100), "auto", Auto)
	firstOnly := unless(twoStages, "only Algorithm I takes the signature of the future")
	futureOnly := unless(hasFuture, "labelled paths have no future")
	return []*Setting{
		{Key: AlgorithmKey, Main: true, Stage: SolveStage, Default: "2", idle: futureOnly,
			Help:    "1 predicts the future's signature and reads the answer off it; 2 predicts the answer directly.",
			Formula: "I (107): ⟨ℓ, Υ(x)⟩, where Υ(x) estimates E[S(Y) | X = x] and f(Y) ≈ ⟨ℓ, S(Y)⟩.\nII (115): Σ_j β_j ⟨S(X_j), S(x)⟩, with β = (A + Nλ₂I)⁻¹ Z.",
			field:   enum[Algorithm]("1", "2").at(func(s *Settings) *Algorithm { return &s.Algorithm })},
		{Key: M, Main: true, Stage: YFeatureStage, Default: "auto", Ladder: strings.Fields("1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16"),
			Help:    "How many levels of the signature are kept. Each level sees finer shapes, and needs more data.",
			Formula: "Level k holds the iterated integrals ∫…∫ dx^i₁…dx^i_k over t₁ < … < t_k.\nOn d channels, levels 0..m have 1 + d + … + dᵐ terms (107).",
			idle:    unless(func(s *Settings) bool { return twoStages(s) || s.XDepth == SameAsM }, "x-depth sets the past's depth, and Algorithm II has no other"),
			field:   or(whole(1, int(path.MaxDepth)), "auto", Auto).at(func(s *Settings) *int { return &s.M })},
		{Key: Lambda1, Label: "λ₁", Main: true, Stage: ReadoutStage, Default: "auto", Ladder: lambdaLadder(), idle: firstOnly,
			Help:    "The penalty on the readout, which turns the future's signature into the answer.",
			Formula: "ℓ minimises (1/n) Σ_l (f(Y_l) − ⟨ℓ, S(Y_l)⟩)² + λ₁ ‖ℓ‖² (98).",
			field:   lambda.at(func(s *Settings) *float64 { return &s.Lambda1 })},
		{Key: Lambda2, Label: "λ₂", Main: true, Stage: SolveStage, Default: "auto", Ladder: lambdaLadder(),
			Help:    "The penalty on the regression on the past. Too small fits noise; too large predicts the mean.",
			Formula: "g minimises (1/N) Σ_j ‖T_j − g(X_j)‖² + λ₂ ‖g‖², where T is f(Y) in (114) and S(Y) in (92).",
			idle:    unless(func(s *Settings) bool { return s.Filter == regress.Ridge }, "only the ridge filter has a penalty"),
			field:   lambda.at(func(s *Settings) *float64 { return &s.Lambda2 })},
		{Key: F, Label: "predict", Main: true, Stage: OutputStage, idle: futureOnly,
			Help:    "An expression of the future y to predict, such as max(y) or last(y) > y0. Empty is the path itself.",
			Formula: "The output is Z = f(Y). Where f is true or false, E[Z | X] is a probability (Corollary 4.12).",
			field:   text("EXPR").at(func(s *Settings) *string { return &s.F })},
		{Key: PresetKey, Default: "none",
			Help:    "paper is the method as printed: Algorithm I, the untruncated kernel, one window, raw values.",
			Formula: "(107), with the readout of (98) cut to levels 0..4.",
			field:   enum[Preset]("none", "paper").at(func(s *Settings) *Preset { return &s.Preset })},
		{Key: ReadoutKey, Stage: YFeatureStage, Default: "within", idle: firstOnly,
			Help:    "within fits the readout on the levels that are kept; cut fits it on all levels, then drops the rest.",
			Formula: "cut (107): ℓ = Σ_l α_l S(Y_l), fitted with the untruncated kernel and then cut to levels 0..m.\nWhat is dropped is the cut-off term rᴵᴵᴵ (100).",
			field:   enum[Readout]("within", "cut").at(func(s *Settings) *Readout { return &s.Readout })},
		{Key: ReadoutData, Stage: ReadStage, Names: File, idle: firstOnly,
			Help:    "A file with other futures to fit the readout on, in place of the training cases.",
			Formula: "The n paths of the readout's sample need not be the N training cases (89).",
			field:   text("FILE").at(func(s *Settings) *string { return &s.ReadoutData })},
		{Key: Stabilise, Stage: SolveStage, Default: "off", Bare: true, idle: firstOnly,
			Help:    "Predict the mean wherever the expected signature is too large to be one.",
			Formula: "Υ(x) is set to 0 where ‖Υ(x)‖ > 2√c_Λ (Lemma B.9).",
			field:   onOff().at(func(s *Settings) *bool { return &s.Stabilise })},
		{Key: Centre, Stage: FactorStage, Default: "off",
			Help:    "Take the training means off features and outputs, so that the penalty spares the mean.",
			Formula: "g(x) = mean(T) + C_TX (C_X + λ)⁻¹ (φ(x) − mean(φ)), with centred covariances (SM2.1).",
			field:   onOff().at(func(s *Settings) *bool { return &s.Centre })},
		{Key: Filter, Stage: SolveStage, Default: "ridge",
			Help:    "How the eigenvalues are inverted: with a penalty, for the largest few, or for all.",
			Formula: "ridge: 1/(σ+λ). rank: 1/σ on the largest few (SM2.4). pinv: 1/σ above 1e-12 of the largest.",
			field:   enum[regress.FilterKind]("ridge", "rank", "pinv").at(func(s *Settings) *regress.FilterKind { return &s.Filter })},
		{Key: Rank, Stage: SolveStage, Default: "auto", Ladder: strings.Fields("1 2 3 4 6 8 12 16 24 32 48 64 96 128 192 256 512 1024"),
			Help:    "How many eigenvalues the rank filter keeps.",
			Formula: "The inverse is Σ_{j ≤ rank} v_j v_jᵀ / σ_j (SM2.4).",
			idle:    unless(func(s *Settings) bool { return s.Filter == regress.Rank }, "only the rank filter has a rank"),
			field:   or(whole[int](1, 1e6), "auto", Auto).at(func(s *Settings) *int { return &s.Rank })},
		{Key: Landmarks, Stage: XFeatureStage | YFeatureStage, Default: "auto", Ladder: strings.Fields("50 100 200 400 800 1600 3200 none"),
			Help:    "Fit in the span of this many training cases. auto does so only where an exact fit would be slow.",
			Formula: "Nyström: φ(x) = K_LL^(−1/2) k(L, x), for landmarks L spread evenly over the training cases.",
			field:   or(or(whole[int](1, 1e5), "auto", Auto), "none", 0).at(func(s *Settings) *int { return &s.Landmarks })},
		{Key: Blend, Stage: ReportStage, Joiner: ";",
			Help:    "One model of a weighted average, by its weight and how it differs. Repeat it for each model.",
			Formula: "The prediction is Σ_b w_b g_b(x) / Σ_b w_b. All models share their cases.",
			field:   blend().at(func(s *Settings) *[]Member { return &s.Blend })},
	}
}

func featureRows() []*Setting {
	delayed := unless(func(s *Settings) bool { return s.Delays > 0 }, "there are no delays")
	depth := or(or(whole(1, path.MaxDepth), "inf", path.Untruncated), "m", SameAsM)
	return grouped(Features, []*Setting{
		{Key: XDepth, Stage: XFeatureStage, Default: "m", Ladder: strings.Fields("1 2 3 4 5 6 7 8 inf"),
			Help:    "The depth on the past alone. inf keeps every level, through the signature kernel.",
			Formula: "k(x,y) = ⟨S(x), S(y)⟩ solves ∂²k/∂s∂t = ⟨ẋ_s, ẏ_t⟩ k, with k = 1 on both axes.",
			field:   depth.at(func(s *Settings) *path.Depth { return &s.XDepth })},
		{Key: TransformKey, Stage: PrepareStage, Default: "none",
			Help:    "log suits positive values that grow by a share, such as prices.",
			Formula: "The model is fitted to log x, and a predicted path is mapped back by exp.",
			field:   enum[Transform]("none", "log").at(func(s *Settings) *Transform { return &s.Transform })},
		{Key: AnchorKey, Stage: PrepareStage, Default: "none",
			Help:    "Take the past's last value or its mean off each case, and add it back to the prediction.",
			Formula: "X − a and Y − a, channel by channel, where a is X's last point or its mean.",
			field:   enum[Anchor]("none", "last", "mean").at(func(s *Settings) *Anchor { return &s.Anchor })},
		{Key: KeepAnchor, Stage: XFeatureStage, Default: "auto", Ladder: []string{"off", "on"},
			Help:    "Give the model the level that the anchor took off. auto tries both, where there is an expression.",
			Formula: "(a − mean a) / sd a, over the training cases, is appended to the features.",
			idle:    unless(func(s *Settings) bool { return s.Anchor != NoAnchor }, "there is no anchor to keep"),
			field:   enum[Switch]("auto", "off", "on").at(func(s *Settings) *Switch { return &s.KeepAnchor })},
		{Key: Scale, Stage: PrepareStage, Default: "auto", Ladder: strings.Fields("0.02 0.05 0.1 0.2 0.35 0.5 0.7 1 1.5 2 3 5 raw"),
			Help:    "The spread that each channel is brought to. A larger one gives the higher levels more say.",
			Formula: "x ↦ N (x − mean) / sd, so level k grows as Nᵏ. auto is 0.5/√channels.",
			field:   or(or(between(0, 1e6), "auto", Auto), "raw", Raw).at(func(s *Settings) *float64 { return &s.Scale })},
		{Key: Windows, Stage: XFeatureStage, Default: "suffix:4",
			Help:    "Which stretches of the past get a signature each: all of it, ever shorter ends, or ever smaller parts.",
			Formula: "The features are (S(w₁), …, S(w_W)) / √W. suffix:K has K windows, and dyadic:K has 2ᴷ − 1.",
			field:   windows().at(func(s *Settings) *path.Windows { return &s.Windows })},
		{Key: YWindows, Stage: YFeatureStage, Default: "global",
			Help:    "Which stretches of the future get a signature each.",
			Formula: "As for windows, on Y.",
			idle:    unless(twoStages, "only Algorithm I takes the signature of the future"),
			field:   windows().at(func(s *Settings) *path.Windows { return &s.YWindows })},
		{Key: Lags, Stage: XFeatureStage, Default: "0", Ladder: strings.Fields("0 1 2 4 8 16 32 64 128 256 all"),
			Help:    "How many of the past's last values the model also gets as they are.",
			Formula: "x_K, x_(K−1), … are appended after anchoring and scaling. They are not normalised.",
			field:   or(whole[int](0, 1e6), "all", All).at(func(s *Settings) *int { return &s.Lags })},
		{Key: Augment, Stage: XFeatureStage | YFeatureStage, Default: "time,basepoint",
			Help:    "What is added so that the signature sees speed (time), level (basepoint), roughness (lead-lag) or steps (diff).",
			Formula: "A signature is blind to reparametrisation and to shifts. (t, x_t) from the origin has neither blind spot.",
			field:   augment().at(func(s *Settings) *path.Augment { return &s.Augment })},
		{Key: LevelWeights, Stage: XFeatureStage | YFeatureStage, Default: "none",
			Help:    "How much each level counts in the inner product. Above 1, the higher levels count more.",
			Formula: "⟨S, S′⟩ = Σ_k γ_k ⟨S_k, S′_k⟩, with γ_k = 1, Gᵏ (Remark B.4) or k!.",
			idle: unless(func(s *Settings) bool {
				return s.XNorm().Kind != path.Level || (twoStages(s) && s.YNorm().Kind != path.Level)
			}, "level normalisation gives each level norm 1, whatever its weight"),
			field: levelWeights().at(func(s *Settings) *path.LevelWeights { return &s.Weights })},
		{Key: LiftKey, Stage: XFeatureStage, Default: "none",
			Help:    "rbf bends the past through a Gaussian kernel first. patterns counts which points occur in each window.",
			Formula: "rbf: ⟨Δx_i, Δy_j⟩ becomes κ(x_i+1, y_j+1) − κ(x_i, y_j+1) − κ(x_i+1, y_j) + κ(x_i, y_j).\npatterns: the path becomes ∫ φ(x_t) dt, for random features with ⟨φ(x), φ(y)⟩ ≈ κ(x, y).",
			field:   enum[Lift]("none", "rbf", "patterns").at(func(s *Settings) *Lift { return &s.Lift })},
		{Key: Bandwidth, Stage: XFeatureStage, Default: "auto", Ladder: strings.Fields("0.05 0.1 0.2 0.35 0.5 0.7 1 1.5 2 3 5 10"),
			Help:    "The width of the lift's Gaussian, in scaled units. auto is the median distance between points.",
			Formula: "κ(x, y) = exp(−‖x − y‖² / (2 bandwidth²)).",
			idle:    unless(func(s *Settings) bool { return s.Lift != NoLift }, "only a lift has a bandwidth"),
			field:   or(between(1e-100, 1e100), "auto", Auto).at(func(s *Settings) *float64 { return &s.Bandwidth })},
		{Key: Delays, Stage: ReshapeStage, Default: "0", Ladder: strings.Fields("0 1 2 3 5 8 12"),
			Help:    "How many earlier values join each point as channels, so that a lift compares short shapes.",
			Formula: "x_t becomes (x_t, x_(t−s), …, x_(t−Ks)), for K delays and a step s. Before its start, X stands still.",
			field:   whole(0, 100).at(func(s *Settings) *int { return &s.Delays })},
		{Key: DelayStep, Stage: ReshapeStage, Default: "1", Ladder: strings.Fields("1 2 3 4 6 8 12 16 24 32 48 64"), idle: delayed,
			Help:    "How many points lie between one delay and the next.",
			Formula: "The s of (x_t, x_(t−s), …, x_(t−Ks)).",
			field:   whole[int](1, 1e6).at(func(s *Settings) *int { return &s.DelayStep })},
		{Key: DelayCentre, Stage: ReshapeStage, Default: "off", idle: delayed,
			Help:    "Take the level off each point and its delays, which leaves their shape alone.",
			Formula: "Each channel's mean over (x_t, x_(t−s), …, x_(t−Ks)) is subtracted from all of them.",
			field:   onOff().at(func(s *Settings) *bool { return &s.DelayCentre })},
		{Key: Points, Stage: ReshapeStage, Default: "auto", Ladder: strings.Fields("4 8 16 24 32 48 64 128 256"),
			Help:    "Average the past down to this many points, which smooths it and speeds a kernel. auto keeps all, or up to 33 of patterns.",
			Formula: "After the delays, each new point is the mean of an equal stretch. The lags stay as they were.",
			field:   or(whole[int](2, 1e6), "auto", Auto).at(func(s *Settings) *int { return &s.Points })},
	})
}

func normRows() []*Setting {
	kind := enum[path.NormKind]("none", "robust", "level")
	robustOnly := unless(func(s *Settings) bool {
		return s.NormX == path.Robust || s.NormY == path.Robust || s.Norm == path.Robust
	}, "only robust normalisation has this constant")
	const both = XFeatureStage | YFeatureStage
	return grouped(Normalisation, []*Setting{
		{Key: Norm, Label: "normalise", Main: true, Stage: both, Default: "robust",
			Help:    "How signatures are kept bounded: robust shrinks only the large ones; level gives each level norm 1.",
			Formula: "robust (Definition 3.18): level k is multiplied by θᵏ, until s = ‖S‖² becomes\nC + C^(1+a) (C^−a − s^−a) / a. Nothing changes where s ≤ C.",
			field:   kind.at(func(s *Settings) *path.NormKind { return &s.Norm })},
		{Key: NormX, Stage: XFeatureStage, Default: "same",
			Help: "The normalisation of the past alone.", Formula: "Ξ in (107) and (115).",
			field: or(kind, "same", SameNorm).at(func(s *Settings) *path.NormKind { return &s.NormX })},
		{Key: NormY, Stage: YFeatureStage, Default: "same",
			Help: "The normalisation of the future alone.", Formula: "Λ in (107).",
			idle:  unless(twoStages, "only Algorithm I takes the signature of the future"),
			field: or(kind, "same", SameNorm).at(func(s *Settings) *path.NormKind { return &s.NormY })},
		{Key: NormC, Label: "C", Stage: both, Default: "4", Ladder: strings.Fields("1.1 1.5 2 3 4 8 16 32 100 1000"), idle: robustOnly,
			Help:    "The squared norm up to which robust leaves a signature alone. Larger squashes fewer paths, and loosens the bounds.",
			Formula: "After normalising, ‖S‖² < c = C (1 + 1/a).",
			field:   between(1, 1e100).at(func(s *Settings) *float64 { return &s.NormC })},
		{Key: NormA, Label: "a", Stage: both, Default: "1", Ladder: strings.Fields("0.1 0.25 0.5 1 2 4"), idle: robustOnly,
			Help:    "How hard robust squashes the signatures above C.",
			Formula: "After normalising, ‖S‖² < c = C (1 + 1/a).",
			field:   between(0, 1000).at(func(s *Settings) *float64 { return &s.NormA })},
	})
}

func grouped(group Group, rows []*Setting) []*Setting {
	for _, row := range rows {
		row.Group = group
	}
	return rows
}
