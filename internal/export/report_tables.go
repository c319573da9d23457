package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/internal/export/figure"
)

// table is a table of the report. Each row starts with its name. One without rows is left out.
type table struct {
	Header []string
	Rows   [][]string
	// Remarks stand under it.
	Remarks []string
}

// mostRows bounds a table, and foldedRows is the length from which it opens only on a click.
const mostRows, foldedRows = 500, 30

func (t table) Folded() bool { return len(t.Rows) > foldedRows }

// cut keeps the first rows of a total, and says where to find the rest.
func (t table) cut(total int, flag string) table {
	if total > mostRows {
		t.Rows, t.Remarks = t.Rows[:mostRows], append(t.Remarks, fmt.Sprintf("These are the first %d of %d rows; siglab fit %s gives all.", mostRows, total, flag))
	}
	return t
}

func (s shown) partTable() table {
	t := table{Header: []string{"part", "from", "to", "rows"}}
	for _, p := range s.Parts {
		t.Rows = append(t.Rows, []string{p.Name, s.Data.Clock.Format(p.Start), s.Data.Clock.Format(p.End), strconv.Itoa(p.Rows)})
	}
	return t
}

// precise writes a forecast to a hundredth of its band's width, or else to six digits.
func precise(f experiment.Figure, of experiment.Value) string {
	if !f.Known() {
		return "-"
	}
	size := math.Abs(float64(of.Predicted))
	grain := cmp.Or(size*1e-5, 1)
	if width := of.Upper - of.Lower; width.Known() && width > 0 {
		grain = max(float64(width)/100, size*1e-14)
	}
	return figure.Rounded(float64(f), grain)
}

func (s shown) forecastTable() table {
	if s.forecast == nil {
		return table{}
	}
	t := table{Header: []string{"output", "for", "predicted", bandName(s.Result) + " from", "to"}}
	t.Remarks = []string{"The forecast comes from a refit on all rows, with the same settings."}
	if s.Task == experiment.EventTask {
		t.Header = []string{"event", "by", "probability"}
	}
	tracks := s.forecast.Tracks()
	for i := 0; i < len(tracks) && len(t.Rows) < mostRows; i++ {
		for _, v := range s.forecast.Values(tracks[i].First, nil) {
			name, when := v.Output, s.Data.Clock.Format(float64(v.Time))
			if track := trackTitle(tracks, i); track != "" && s.Task == experiment.PathTask && strings.HasSuffix(track, name) {
				name = track
			} else if track != "" {
				name = track + ": " + name
			}
			if s.Task == experiment.EventTask {
				t.Rows = append(t.Rows, []string{name, when, percent(v.Predicted)})
			} else {
				t.Rows = append(t.Rows, []string{name, when, precise(v.Predicted, v), precise(v.Lower, v), precise(v.Upper, v)})
			}
		}
	}
	return t.cut(len(tracks)*s.Steps*s.channels(), "--forecast")
}

func (s shown) scoreTable() table {
	columns := ColumnsOf(s.Result)
	if len(columns) == 0 {
		return table{}
	}
	t := table{Header: columns.Header("held out", "siglab's lead", "verdict"), Rows: [][]string{columns.Row("siglab", s.Test, "", "")}}
	var measures, rivals []string
	for _, column := range columns {
		measures = append(measures, column.name+": "+column.help+".")
	}
	for _, b := range s.Baselines {
		lead := percent(b.Lead)
		if b.Lead.Known() && b.Noise.Known() {
			lead += " ± " + percent(b.Noise)
		}
		t.Rows = append(t.Rows, columns.Row(b.Kind.String(), b.Scores, lead, b.Verdict.String()))
		rivals = append(rivals, b.Kind.String()+" "+[...]string{
			experiment.LastBaseline:     "holds the last value of the past",
			experiment.MeanBaseline:     "always predicts the training mean",
			experiment.LinearBaseline:   "is ridge regression on the plain past",
			experiment.SeasonalBaseline: "repeats the last season",
		}[b.Kind])
	}
	t.Remarks = []string{strings.Join(measures, " ")}
	if rivals != nil {
		t.Remarks = append(t.Remarks, "Baselines: "+strings.Join(rivals, "; ")+". The lead is the share of a baseline's squared error that siglab removes, "+
			"± its standard error. One side is ahead only where the lead is beyond its noise at the 5% level.")
	}
	return t
}

// rivalErrors has a cell for each of the fit's baselines.
func (s shown) rivalErrors(baselines []experiment.Baseline) (names, errors []string) {
	for _, kind := range s.Baselines {
		err := experiment.Undefined()
		if at := slices.IndexFunc(baselines, func(b experiment.Baseline) bool { return b.Kind == kind.Kind }); at >= 0 {
			err = baselines[at].Error
		}
		names, errors = append(names, kind.Kind.String()), append(errors, Digits(err))
	}
	return names, errors
}

func (s shown) seriesTable() table {
	var t table
	for _, one := range s.BySeries[:min(mostRows, len(s.BySeries))] {
		names, errors := s.rivalErrors(one.Baselines)
		t.Header = slices.Concat([]string{"series", "siglab"}, names)
		t.Rows = append(t.Rows, slices.Concat([]string{one.Name, Digits(one.Test.Error)}, errors))
		if s.Test.Coverage.Known() {
			t.Header = append(t.Header, "in "+bandName(s.Result))
			t.Rows[len(t.Rows)-1] = append(t.Rows[len(t.Rows)-1], percent(one.Test.Coverage))
		}
		if t.Remarks = []string{"The errors are " + s.Headline() + "."}; one.Test.Error == one.Test.RMSE {
			t.Remarks = []string{"The errors are RMSE, each in the units of its own series."}
		}
	}
	return t.cut(len(s.BySeries), "--json")
}

func (s shown) backtestTable() table {
	columns := ColumnsOf(s.Result)
	t := table{Remarks: []string{"Each row is a fit of its own on the rows before it. The baselines' columns give their " + s.Headline() + "."}}
	for _, o := range s.Backtest {
		names, errors := s.rivalErrors(o.Baselines)
		t.Header = columns.Header("tested on", names...)
		t.Rows = append(t.Rows, columns.Row(s.Data.Clock.Format(o.Start)+" to "+s.Data.Clock.Format(o.End), o.Test, errors...))
	}
	return t
}

func (s shown) classTable() table {
	if s.Task != experiment.ClassTask {
		return table{}
	}
	c, t := s.Classes, table{Header: []string{"class", "training cases", "test cases", "found"}}
	for i, name := range c.Names {
		found := experiment.Figure(c.Confusion[i][i]) / experiment.Figure(c.Test[i])
		t.Rows = append(t.Rows, []string{name, strconv.Itoa(c.Train[i]), strconv.Itoa(c.Test[i]), percent(found)})
	}
	return t.cut(len(c.Names), "--json")
}

func (s shown) budgetTable() table {
	t := table{Header: slices.Concat([]string{"term"}, s.budgetKinds(), []string{"factor in the total"})}
	for _, term := range s.terms() {
		row := []string{term.Symbol + " " + term.Name}
		for _, f := range append(termFigures(term), experiment.Figure(term.Factor)) {
			row = append(row, Digits(f))
		}
		t.Rows, t.Remarks = append(t.Rows, row), append(t.Remarks, row[0]+": "+term.Help)
	}
	t.Rows[len(t.Rows)-1][len(t.Header)-1] = ""
	return t
}

func (s shown) planTable() table {
	t := table{Header: []string{"quantity", "number"}}
	add := func(name string, f experiment.Figure) {
		if f.Known() && f < 1e7 {
			t.Rows = append(t.Rows, []string{name, figure.Rounded(float64(f), 1)})
		} else if f.Known() {
			t.Rows = append(t.Rows, []string{name, Digits(f)})
		}
	}
	add("training cases now", experiment.Figure(s.Cases.Train))
	add("training cases needed, estimated", s.Plan.CasesEstimated)
	add("training cases needed, "+s.budgetKinds()[0], s.Plan.Cases)
	add("paths needed for the readout", s.Plan.N)
	add("levels m needed", s.Plan.M)
	return t
}

// settingTables lists, group by group, the settings that had an effect.
func (s shown) settingTables() (tables []table) {
	for group := settings.Estimator; group <= settings.Running; group++ {
		t := table{Header: []string{group.String(), "used", "set by"}}
		for _, row := range settings.Table() {
			used, given := row.Brief(&s.Used), s.Request.Choices.Has(row.Key)
			if row.Group != group || used == "" || row.Idle(&s.Asked) != "" || (group >= settings.Reading && group != settings.Uncertainty && !given) {
				continue
			}
			source := "default"
			if row.Text(&s.Asked) != row.Text(&s.Used) {
				source = "auto"
			} else if given {
				source = "command"
			}
			t.Rows = append(t.Rows, []string{"--" + string(row.Key), used, source})
		}
		if t.Rows != nil {
			tables = append(tables, t)
		}
	}
	return tables
}
