package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/internal/export"
	"siglab/tui"
)

var figure = export.Digits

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

// The plot leaves room for the summary above it in 80 columns.
const plotWidth, plotHeight = 78, 14

// summarise prints what was fitted, how it scored and, on standard output, one case.
func (a *app) summarise(w io.Writer, r *experiment.Result) {
	a.say(w, "%s · %s", r.Data.Name, export.Overview(r))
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
	columns := export.ColumnsOf(r)
	rows := [][]string{columns.Header("held out", ""), columns.Row("siglab", r.Test, "")}
	for _, b := range r.Baselines {
		rows = append(rows, columns.Row(b.Kind.String(), b.Scores, b.Verdict.String()))
	}
	for _, o := range r.Backtest {
		var rivals []string
		for _, b := range o.Baselines {
			rivals = append(rivals, b.Kind.String()+" "+figure(b.Error))
		}
		rows = append(rows, columns.Row("from "+r.Data.Clock.Format(o.Start), o.Test, strings.Join(rivals, ", ")))
	}
	a.table(w, rows)
	if counts := export.EventCounts(r); counts != "" {
		a.say(w, "%s", counts)
	}
	if w == os.Stdout {
		_, median, _ := r.Extremes()
		typical := r.Case(median)
		a.say(w, "\nThe test case with the median error, %s:\n%s", typical.ID, tui.CasePlot(r, typical, plotWidth, plotHeight, a.glyphs))
	}
	a.say(w, "\n%s", r.Advice)
}
