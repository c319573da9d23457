package cli

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"siglab/datasets"
	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
)

func printJSON[T any](report T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

// finish books all the time since the start that no other stage claims to writing.
func (a *app) finish(seconds experiment.Seconds) experiment.Seconds {
	total := time.Since(a.started).Seconds()
	seconds.Read += a.opening
	seconds.Write, seconds.Total = max(0, total-seconds.Total-a.opening), total
	return seconds
}

// scalar is a number in JSON where it is one, and otherwise a string.
type scalar struct {
	text   string
	number bool
}

func (s scalar) MarshalJSON() ([]byte, error) {
	if s.number && json.Valid([]byte(s.text)) {
		return []byte(s.text), nil
	}
	return json.Marshal(s.text)
}

func stamp(clock datasets.Clock, t float64) scalar { return scalar{clock.Format(t), !clock.Dates} }

type dataReport struct {
	Name     string   `json:"name"`
	Kind     string   `json:"kind"`
	Paths    int      `json:"paths"`
	Channels int      `json:"channels"`
	Names    []string `json:"names"`
	Rows     int      `json:"rows"`
	// Shortest and Longest are the rows of one path.
	Shortest int      `json:"shortest"`
	Longest  int      `json:"longest"`
	Start    scalar   `json:"start"`
	End      scalar   `json:"end"`
	Credit   string   `json:"credit,omitempty"`
	Notes    []string `json:"notes"`
}

func newDataReport(d *datasets.Dataset, notes []string) dataReport {
	report := dataReport{
		Name: d.Name, Kind: d.Kind.String(), Paths: len(d.Records), Channels: len(d.Channels), Names: d.Channels,
		Rows: d.TotalRows(), Shortest: math.MaxInt, Credit: d.Credit, Notes: append([]string{}, slices.Concat(d.Notes, notes)...),
	}
	start, end := math.Inf(1), math.Inf(-1)
	for i, record := range d.Records {
		rows := d.Rows(i)
		if report.Shortest, report.Longest = min(report.Shortest, rows), max(report.Longest, rows); rows > 0 {
			start, end = min(start, record.Time(0)), max(end, record.Time(rows-1))
		}
	}
	report.Start, report.End = stamp(d.Clock, start), stamp(d.Clock, end)
	return report
}

// settingsReport has every setting that has a value.
func settingsReport(s *settings.Settings) map[settings.Key]scalar {
	report := map[settings.Key]scalar{}
	for _, row := range settings.Table() {
		if text, syntax := row.Text(s), row.Syntax(); text != "" {
			report[row.Key] = scalar{text, slices.Contains([]string{"N", "G", "1"}, strings.Split(syntax, "|")[0])}
		}
	}
	return report
}

type scoresReport struct {
	Test      experiment.Scores              `json:"test"`
	Baselines map[string]experiment.Baseline `json:"baselines"`
}

func newScoresReport(test experiment.Scores, baselines []experiment.Baseline) scoresReport {
	report := scoresReport{test, map[string]experiment.Baseline{}}
	for _, b := range baselines {
		report.Baselines[b.Kind.String()] = b
	}
	return report
}

type seriesReport struct {
	Name string `json:"name"`
	scoresReport
}

type originReport struct {
	Start scalar `json:"start"`
	End   scalar `json:"end"`
	scoresReport
}

type fitReport struct {
	Data       dataReport              `json:"data"`
	Settings   map[settings.Key]scalar `json:"settings"`
	Command    string                  `json:"command"`
	Cases      experiment.Counts       `json:"cases"`
	Features   int                     `json:"features,omitzero"`
	Method     string                  `json:"method"`
	Validation experiment.Figure       `json:"validation,omitzero"`
	scoresReport
	Series      []seriesReport          `json:"series,omitempty"`
	Classes     *experiment.ClassReport `json:"classes,omitempty"`
	Backtest    []originReport          `json:"backtest,omitempty"`
	Bounds      experiment.Bounds       `json:"bounds"`
	Diagnostics experiment.Diagnostics  `json:"diagnostics"`
	Plan        experiment.Plan         `json:"plan"`
	Tuning      *experiment.Tuning      `json:"tuning,omitempty"`
	Advice      string                  `json:"advice"`
	Seconds     experiment.Seconds      `json:"seconds"`
}

func newFitReport(r *experiment.Result) fitReport {
	report := fitReport{
		Data: newDataReport(r.Data, r.Notes), Settings: settingsReport(&r.Used), Command: r.Request.Command("fit"),
		Cases: r.Cases, Features: r.Features, Method: r.Method, Validation: r.Validation,
		scoresReport: newScoresReport(r.Test, r.Baselines), Classes: r.Classes,
		Bounds: r.Bounds, Diagnostics: r.Diagnostics, Plan: r.Plan, Advice: r.Advice, Seconds: r.Seconds,
	}
	for _, s := range r.BySeries {
		report.Series = append(report.Series, seriesReport{s.Name, newScoresReport(s.Test, s.Baselines)})
	}
	for _, o := range r.Backtest {
		report.Backtest = append(report.Backtest, originReport{stamp(r.Data.Clock, o.Start), stamp(r.Data.Clock, o.End), newScoresReport(o.Test, o.Baselines)})
	}
	return report
}
