package export

import (
	"encoding/csv"
	"io"
	"iter"
	"strconv"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
)

// Runs writes numbered fits as CSV: the scores, the command that repeats each, and every setting as it was used.
func Runs(w io.Writer, runs iter.Seq2[int, experiment.Summary]) error {
	rows := [][]string{{"run", "data", "measure", "validation_error", "test_error", "accuracy", "coverage", "command"}}
	for _, setting := range settings.Table() {
		rows[0] = append(rows[0], string(setting.Key))
	}
	for run, s := range runs {
		row := []string{strconv.Itoa(run), cell(s.Request.Data), cell(s.Headline),
			number(s.Validation), number(s.Error), number(s.Accuracy), number(s.Coverage), s.Request.Command("fit")}
		for _, setting := range settings.Table() {
			row = append(row, cell(s.Used[setting.Key]))
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}
