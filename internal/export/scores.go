package export

import (
	"fmt"

	"siglab/internal/experiment"
)

// Digits is a figure to four digits, or a dash.
func Digits(f experiment.Figure) string {
	if !f.Known() {
		return "-"
	}
	return fmt.Sprintf("%.4g", f)
}

func percent(f experiment.Figure) string {
	if !f.Known() {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*f)
}

func bandName(r *experiment.Result) string { return fmt.Sprintf("%.6g%% band", 100*r.Used.Level) }

// Overview says in a line how many cases a fit had, and what it predicts from what.
func Overview(r *experiment.Result) string {
	validation := ""
	if r.Cases.Validation > 0 {
		validation = fmt.Sprintf(" · %d validation", r.Cases.Validation)
	}
	return fmt.Sprintf("%d train%s · %d test · %s", r.Cases.Train, validation, r.Cases.Test, r.Shape())
}

// EventCounts says how often an event happened. It is empty for the other tasks.
func EventCounts(r *experiment.Result) string {
	if r.Task != experiment.EventTask {
		return ""
	}
	return fmt.Sprintf("The event happened in %d of %d training cases (base rate %s), and in %d of %d test cases.",
		r.Classes.Train[1], r.Cases.Train, percent(r.Classes.BaseRate), r.Classes.Test[1], r.Classes.Test[0]+r.Classes.Test[1])
}

// ScoreColumns are the figures that a table of scores shows for a fit.
type ScoreColumns []scoreColumn

type scoreColumn struct {
	name, help string
	of         func(experiment.Scores) experiment.Figure
	format     func(experiment.Figure) string
}

// ColumnsOf lists the figures that a result has, the headline first.
func ColumnsOf(r *experiment.Result) (columns ScoreColumns) {
	type scores = experiment.Scores
	headline := map[string]string{
		"RMSE":     "the root mean square error, in the data's units",
		"std RMSE": "the root mean square error, in training standard deviations",
		"Brier":    "the mean square error of the probabilities; lower is better",
	}
	for _, column := range []scoreColumn{
		{r.Headline(), headline[r.Headline()], func(s scores) experiment.Figure { return s.Error }, Digits},
		{"MAE", "the mean absolute error", func(s scores) experiment.Figure { return s.MAE }, Digits},
		{"R²", "the share of the test variance explained", func(s scores) experiment.Figure { return s.R2 }, Digits},
		{"accuracy", "how often the likeliest class was right", func(s scores) experiment.Figure { return s.Accuracy }, percent},
		{"balanced", "the mean of each class's accuracy", func(s scores) experiment.Figure { return s.BalancedAccuracy }, percent},
		{"to truth", "the distance to the best possible prediction, over that prediction's spread", func(s scores) experiment.Figure { return s.OracleError }, Digits},
		{"in " + bandName(r), "the share of test values inside the band", func(s scores) experiment.Figure { return s.Coverage }, percent},
	} {
		// Errors in the data's units mean little over several units, or for a probability.
		if column.of(r.Test).Known() && (r.Headline() == "RMSE" || (column.name != "MAE" && column.name != "R²")) {
			columns = append(columns, column)
		}
	}
	return columns
}

// Header is the columns' names, between a first cell and any last ones.
func (columns ScoreColumns) Header(first string, last ...string) []string {
	cells := []string{first}
	for _, column := range columns {
		cells = append(cells, column.name)
	}
	return append(cells, last...)
}

// Row is the columns' figures, between a name and any remarks.
func (columns ScoreColumns) Row(name string, s experiment.Scores, remarks ...string) []string {
	cells := []string{name}
	for _, column := range columns {
		cells = append(cells, column.format(column.of(s)))
	}
	return append(cells, remarks...)
}
