package settings

import (
	"math"
	"strings"

	"siglab/datasets"
)

// The settings of the data, and of what is reported about a fit.
const (
	KindKey       Key = "kind"
	Test          Key = "test"
	SplitKey      Key = "split"
	SplitAt       Key = "split-at"
	Past          Key = "past"
	Horizon       Key = "horizon"
	Inputs        Key = "inputs"
	Target        Key = "target"
	ChannelsKey   Key = "channels"
	NoTargetPast  Key = "no-target-past"
	YData         Key = "y-data"
	Task          Key = "task"
	Step          Key = "step"
	MaxGap        Key = "max-gap"
	MaxTrain      Key = "max-train"
	Seed          Key = "seed"
	Cases         Key = "cases"
	Param         Key = "param"
	ID            Key = "id"
	Time          Key = "time"
	Label         Key = "label"
	ChannelColumn Key = "channel-column"
	Ignore        Key = "ignore"
	Keep          Key = "keep"
	Missing       Key = "missing"
	DateOrder     Key = "date-order"
	Decimal       Key = "decimal"
	Encoding      Key = "encoding"
	Sheet         Key = "sheet"
	Delta         Key = "delta"
	Epsilon       Key = "epsilon"
	Level         Key = "level"
	BandKey       Key = "band"
	Actual        Key = "actual"
	Backtest      Key = "backtest"
	Memory        Key = "memory"
)

func only(kind datasets.Kind) func(*Settings) string {
	return unless(func(s *Settings) bool { return s.Kind() == kind }, "this is for data of kind "+kind.String())
}

func simulated(s *Settings) bool { return s.Simulated }

func dataRows() []*Setting {
	lengths := strings.Fields("1 2 3 4 5 6 8 10 12 16 20 24 32 48 64 96 128 168 256 336 512 720")
	futureOnly := unless(hasFuture, "labelled paths have no future")
	simulatorOnly := unless(simulated, "this is for simulators")
	return grouped(Data, []*Setting{
		{Key: Past, Stage: CasesStage, Default: "auto", Ladder: lengths[1:], idle: only(datasets.Series),
			Help:  "How many rows of a series the model sees. auto is four horizons, at most a quarter of the rows.",
			field: or(whole[int](2, 1e7), "auto", Auto).at(func(s *Settings) *int { return &s.Past })},
		{Key: Horizon, Stage: CasesStage, Default: "auto", Ladder: lengths,
			Help:  "How many steps ahead are predicted.",
			idle:  unless(func(s *Settings) bool { return hasFuture(s) && s.SplitAt != NoSplit && s.YData == "" }, "the whole of Y is predicted"),
			field: or(whole[int](1, 1e5), "auto", Auto).at(func(s *Settings) *int { return &s.Horizon })},
		{Key: SplitAt, Stage: CasesStage, Default: "auto", Ladder: lengths, idle: only(datasets.Paths),
			Help:  "The point at which each path's past ends. none predicts whole target channels from whole inputs.",
			field: or(or(whole[int](1, 1e9), "auto", Auto), "none", NoSplit).at(func(s *Settings) *int { return &s.SplitAt })},
		{Key: Target, Stage: CasesStage, Names: Columns, idle: futureOnly,
			Help:  "The channels to predict. Empty is all of them.",
			field: names().at(func(s *Settings) *[]string { return &s.Target })},
		{Key: Inputs, Stage: CasesStage, Names: Columns,
			Help:  "The channels to predict from, besides the target's own past.",
			field: names().at(func(s *Settings) *[]string { return &s.Inputs })},
		{Key: ChannelsKey, Stage: CasesStage, Default: "auto", Ladder: []string{"joint", "separate"}, idle: futureOnly,
			Help:  "joint makes one case of all channels; separate predicts each from its own past, with one shared model.",
			field: enum[Channels]("auto", "joint", "separate").at(func(s *Settings) *Channels { return &s.Channels })},
		{Key: NoTargetPast, Stage: CasesStage, Default: "off", Bare: true, idle: futureOnly,
			Help:  "Hide the target's own past from the model.",
			field: onOff().at(func(s *Settings) *bool { return &s.NoTargetPast })},
		{Key: KindKey, Stage: ReadStage, Default: "auto", Ladder: []string{"paths", "series", "labelled"},
			Help:  "paths are independent runs, a series is cut into windows, and labelled paths carry a class or a number.",
			field: enum[datasets.Kind]("auto", "paths", "series", "labelled").at(func(s *Settings) *datasets.Kind { return &s.Reading.Kind })},
		{Key: Task, Stage: ReadStage, Default: "auto", Ladder: []string{"classes", "number"}, idle: only(datasets.Labelled),
			Help:  "Whether labels are classes or numbers.",
			field: enum[datasets.Task]("auto", "classes", "number").at(func(s *Settings) *datasets.Task { return &s.Reading.Task })},
		{Key: Test, Stage: ReadStage, Names: File,
			Help:  "A file of test data, in place of the held-out fifth.",
			field: text("FILE").at(func(s *Settings) *string { return &s.Test })},
		{Key: YData, Stage: ReadStage, Names: File, idle: only(datasets.Paths),
			Help:  "A file that holds each path's Y, matched by id, on a clock of its own.",
			field: text("FILE").at(func(s *Settings) *string { return &s.YData })},
		{Key: SplitKey, Stage: CasesStage, Default: "auto",
			Help:  "The training, validation and test parts, as shares or as counts.",
			field: split().at(func(s *Settings) *Split { return &s.Split })},
		{Key: MaxTrain, Stage: CasesStage, Default: "all", Ladder: strings.Fields("10 20 50 100 200 500 1000 2000 5000 10000 20000 50000 all"),
			Help:  "Train on at most this many cases, evenly spread. The test cases stay the same.",
			field: or(whole[int](2, 1e9), "all", All).at(func(s *Settings) *int { return &s.MaxTrain })},
		{Key: Step, Stage: ReadStage, Default: "auto", idle: only(datasets.Series),
			Help:  "The time between two steps of a series, such as 15min, 1d or 1mo.",
			field: span().at(func(s *Settings) *datasets.Span { return &s.Step })},
		{Key: MaxGap, Stage: CasesStage, Default: "auto", idle: only(datasets.Series),
			Help:  "Leave out the windows whose past has a longer gap than this. auto is half the past.",
			field: span().at(func(s *Settings) *datasets.Span { return &s.MaxGap })},
		{Key: Seed, Stage: ReadStage, Default: "1", Ladder: strings.Fields("1 2 3 4 5 6 7 8 9 10"),
			Help:  "The seed of the simulators and of the held-out draw.",
			field: whole(0, math.MaxInt).at(func(s *Settings) *int { return &s.Seed })},
		{Key: Cases, Stage: ReadStage, Default: "auto", idle: simulatorOnly, Ladder: strings.Fields("20 50 100 250 500 1000 2000 4000 8000 16000 32000"),
			Help:  "How many paths a simulator draws, or how many rows of a series.",
			field: or(whole[int](1, 1e8), "auto", Auto).at(func(s *Settings) *int { return &s.Cases })},
		{Key: Param, Stage: ReadStage, Joiner: ",", idle: simulatorOnly,
			Help:  "A parameter of the simulator. siglab datasets lists them.",
			field: params().at(func(s *Settings) *[]datasets.Param { return &s.Params })},
	})
}

func readingRows() []*Setting {
	rows := []*Setting{
		{Key: ID, Names: Columns, Help: "The column that groups rows into paths or series, or none.",
			field: text("COL").at(func(s *Settings) *string { return &s.Reading.ID })},
		{Key: Time, Names: Columns, Help: "The column or columns that hold the time, or none.",
			field: text("COL").at(func(s *Settings) *string { return &s.Reading.Time })},
		{Key: Label, Names: Columns, Help: "The column that holds each path's label.",
			field: text("COL").at(func(s *Settings) *string { return &s.Reading.Label })},
		{Key: ChannelColumn, Names: Columns, Help: "In a table with one value a row, the column that names its channel.",
			field: text("COL").at(func(s *Settings) *string { return &s.Reading.ChannelColumn })},
		{Key: Ignore, Names: Columns, Help: "Columns to leave out.",
			field: names().at(func(s *Settings) *[]string { return &s.Reading.Ignore })},
		{Key: Keep, Names: Columns, Help: "Columns that are channels, whatever they look like.",
			field: names().at(func(s *Settings) *[]string { return &s.Reading.Keep })},
		{Key: Missing, Help: "One more way in which the file spells a missing value. none takes sentinels like -999 as values.",
			field: text("TOKEN").at(func(s *Settings) *string { return &s.Reading.Missing })},
		{Key: DateOrder, Default: "auto", Help: "Whether a date like 01/02/2024 has the day or the month first.",
			field: enum[datasets.DateOrder]("auto", "dmy", "mdy").at(func(s *Settings) *datasets.DateOrder { return &s.Reading.DateOrder })},
		{Key: Decimal, Default: "auto", Help: "Whether the decimal mark of a number like 1,234 is the point or the comma.",
			field: enum[datasets.Decimal]("auto", "point", "comma").at(func(s *Settings) *datasets.Decimal { return &s.Reading.Decimal })},
		{Key: Encoding, Help: "The file's text encoding, such as utf-16 or latin2.",
			field: text("NAME").at(func(s *Settings) *string { return &s.Reading.Encoding })},
		{Key: Sheet, Help: "The sheet of a workbook.",
			field: text("NAME").at(func(s *Settings) *string { return &s.Reading.Sheet })},
	}
	for _, row := range rows {
		row.Stage, row.idle = ReadStage, unless(func(s *Settings) bool { return !s.Simulated }, "this is for files")
	}
	return grouped(Reading, rows)
}

func reportRows() []*Setting {
	share := between(0, 1)
	return append(grouped(Uncertainty, []*Setting{
		{Key: Level, Stage: ReportStage, Default: "0.9", Ladder: strings.Fields("0.5 0.6 0.7 0.8 0.9 0.95 0.99"),
			Help:    "The share of outcomes that the band should hold.",
			Formula: "The half-width is the ⌈(R+1)q⌉-th smallest of R absolute residuals, each made out of sample.",
			field:   share.at(func(s *Settings) *float64 { return &s.Level })},
		{Key: BandKey, Stage: ReportStage, Default: "flat",
			Help:    "flat has one width; adaptive is narrow for calm cases; drift follows the recent misses of a series.",
			Formula: "adaptive: residuals are divided by a spread that a second regression predicts.\ndrift: once an outcome is known, log width grows by γ (miss − (1 − q)).",
			field:   enum[Band]("flat", "adaptive", "drift").at(func(s *Settings) *Band { return &s.Band })},
		{Key: Delta, Label: "δ", Stage: ReportStage, Default: "0.05", Ladder: strings.Fields("1e-3 0.01 0.05 0.1 0.2 0.5"),
			Help:    "The chance with which each error bound may fail.",
			Formula: "The estimation error is at most c ‖Z‖ / (λ √(Nδ)) with probability 1 − δ; compare (103).",
			field:   share.at(func(s *Settings) *float64 { return &s.Delta })},
		{Key: Epsilon, Label: "ε", Stage: ReportStage, Default: "0.1", Ladder: strings.Fields("0.01 0.02 0.05 0.1 0.2 0.5 1"),
			Help:    "The error that the planner aims for, in scaled units.",
			Formula: "The planner solves (104)–(106), or Theorem 5.9 for Algorithm II, for n, m and N.",
			field:   between(1e-100, 1e100).at(func(s *Settings) *float64 { return &s.Epsilon })},
		{Key: Actual, Stage: ReportStage, Default: "off", Bare: true, idle: unless(simulated, "only a simulator knows the actual error"),
			Help:    "Also measure the actual estimation error. This is slow.",
			Formula: "The distance, over the test cases, to a fit at the same λ on 50 N fresh cases.",
			field:   onOff().at(func(s *Settings) *bool { return &s.Actual })},
		{Key: Backtest, Stage: ReportStage, Default: "0", Ladder: strings.Fields("0 2 3 5 8 12"), idle: only(datasets.Series),
			Help:    "Refit at this many origins through the test rows, and score each.",
			Formula: "Each origin is a whole fit on the rows before it, scored on the rows up to the next origin.",
			field:   whole(0, 100).at(func(s *Settings) *int { return &s.Backtest })},
	}), &Setting{Key: Memory, Group: Running, Stage: XFeatureStage | YFeatureStage, Default: "2GB",
		Help:  "The memory that a fit may use. Features beyond it are recomputed block by block.",
		field: size().at(func(s *Settings) *Bytes { return &s.Memory })})
}
