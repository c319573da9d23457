package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/tui"
)

// figure is a number to four digits, or a dash.
func figure(f experiment.Figure) string {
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

// table writes rows with their columns aligned.
func (a *app) table(w io.Writer, rows [][]string) {
	var aligned strings.Builder
	tabs := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(tabs, a.glyphs.Text(cell), "\t")
		}
		fmt.Fprintln(tabs)
	}
	tabs.Flush()
	for line := range strings.Lines(aligned.String()) {
		fmt.Fprintln(w, strings.TrimRight(line, " \n"))
	}
}

// scoreColumn is one figure of a table of scores.
type scoreColumn struct {
	name   string
	of     func(experiment.Scores) experiment.Figure
	format func(experiment.Figure) string
}

// scoreColumns lists the figures that a result has.
func scoreColumns(r *experiment.Result) (columns []scoreColumn) {
	for _, column := range []scoreColumn{
		{r.Headline(), func(s experiment.Scores) experiment.Figure { return s.Error }, figure},
		{"MAE", func(s experiment.Scores) experiment.Figure { return s.MAE }, figure},
		{"R²", func(s experiment.Scores) experiment.Figure { return s.R2 }, figure},
		{"accuracy", func(s experiment.Scores) experiment.Figure { return s.Accuracy }, percent},
		{"balanced", func(s experiment.Scores) experiment.Figure { return s.BalancedAccuracy }, percent},
		{"to truth", func(s experiment.Scores) experiment.Figure { return s.OracleError }, figure},
		{fmt.Sprintf("in %g%% band", 100*r.Used.Level), func(s experiment.Scores) experiment.Figure { return s.Coverage }, percent},
	} {
		// Errors in the data's units mean little over several units, or for a probability.
		if column.of(r.Test).Known() && (r.Headline() == "RMSE" || (column.name != "MAE" && column.name != "R²")) {
			columns = append(columns, column)
		}
	}
	return columns
}

// The plot leaves room for the summary above it in 80 columns.
const plotWidth, plotHeight = 78, 14

// summarise prints what was fitted, how it scored, and one case.
func (a *app) summarise(w io.Writer, r *experiment.Result) {
	validation := ""
	if r.Cases.Validation > 0 {
		validation = fmt.Sprintf(" · %d validation", r.Cases.Validation)
	}
	a.say(w, "%s · %d train%s · %d test · %s", r.Data.Name, r.Cases.Train, validation, r.Cases.Test, r.Shape())
	var shown []string
	for _, row := range settings.Table() {
		if text := row.Brief(&r.Used); row.Main && text != "" && row.Idle(&r.Asked) == "" {
			shown = append(shown, row.Label+" "+text)
		}
	}
	if r.Features > 0 {
		shown = append(shown, fmt.Sprintf("%d features", r.Features))
	}
	a.say(w, "%s\n%s, in %.3g s\n", strings.Join(shown, " · "), r.Method, r.Seconds.Total)
	columns := scoreColumns(r)
	row := func(name string, s experiment.Scores, remark string) []string {
		cells := []string{name}
		for _, column := range columns {
			cells = append(cells, column.format(column.of(s)))
		}
		return append(cells, remark)
	}
	header := []string{"held out"}
	for _, column := range columns {
		header = append(header, column.name)
	}
	rows := [][]string{append(header, ""), row("siglab", r.Test, "")}
	for _, b := range r.Baselines {
		rows = append(rows, row(b.Kind.String(), b.Scores, b.Verdict.String()))
	}
	for _, o := range r.Backtest {
		var rivals []string
		for _, b := range o.Baselines {
			rivals = append(rivals, b.Kind.String()+" "+figure(b.Error))
		}
		rows = append(rows, row("from "+r.Data.Clock.Format(o.Start), o.Test, strings.Join(rivals, ", ")))
	}
	a.table(w, rows)
	if r.Classes != nil && r.Classes.BaseRate.Known() {
		a.say(w, "The event happened in %d of %d training cases (base rate %s), and in %d of %d test cases.",
			r.Classes.Train[1], r.Cases.Train, percent(r.Classes.BaseRate), r.Classes.Test[1], r.Classes.Test[0]+r.Classes.Test[1])
	}
	_, median, _ := r.Extremes()
	typical := r.Case(median)
	a.say(w, "\nThe test case with the median error, %s:\n%s", typical.ID, tui.CasePlot(r, typical, plotWidth, plotHeight, a.glyphs))
	a.say(w, "\n%s", r.Advice)
}
