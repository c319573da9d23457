package cli

import (
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"siglab/datasets"
	"siglab/internal/experiment"
)

type channelReport struct {
	Name    string            `json:"name"`
	Missing int               `json:"missing"`
	Min     experiment.Figure `json:"min,omitzero"`
	Mean    experiment.Figure `json:"mean,omitzero"`
	Max     experiment.Figure `json:"max,omitzero"`
}

type columnReport struct {
	Name string `json:"name"`
	Role string `json:"role"`
	Why  string `json:"why,omitempty"`
}

type inspection struct {
	Data     dataReport      `json:"data"`
	Channels []channelReport `json:"channels"`
	Columns  []columnReport  `json:"columns,omitempty"`
	// Classes counts the paths of each class.
	Classes map[string]int     `json:"classes,omitempty"`
	Seconds experiment.Seconds `json:"seconds"`
}

func newInspection(d *datasets.Dataset) inspection {
	report := inspection{Data: newDataReport(d, nil), Classes: map[string]int{}}
	for c, name := range d.Channels {
		low, high, sum, missing := math.Inf(1), math.Inf(-1), 0.0, 0
		for _, record := range d.Records {
			for at := c; at < len(record.Values); at += len(d.Channels) {
				if value := record.Values[at]; math.IsNaN(value) {
					missing++
				} else {
					low, high, sum = min(low, value), max(high, value), sum+value
				}
			}
		}
		mean := sum / float64(report.Data.Rows-missing)
		report.Channels = append(report.Channels, channelReport{name, missing, experiment.Figure(low), experiment.Figure(mean), experiment.Figure(high)})
	}
	if d.Table != nil {
		for _, column := range d.Table.Columns {
			report.Columns = append(report.Columns, columnReport{column.Name, column.Role.String(), column.Why})
		}
	}
	for _, record := range d.Records {
		if d.Task == datasets.Classes {
			report.Classes[record.Label]++
		}
	}
	return report
}

func (a *app) inspect() *cobra.Command {
	command := &cobra.Command{Use: "inspect DATA", Short: "Show how a file was read, and every guess made", Args: cobra.ExactArgs(1)}
	a.addSettings(command, everySetting)
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		// The flags of a fit are taken too, since some of them settle the kind.
		if setting, ok := flag.Value.(settingFlag); ok {
			flag.Hidden = !readingSetting(setting.row)
		}
	})
	a.addJSON(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		engine, q, err := a.open(args[0])
		if err != nil {
			return err
		}
		d, err := withProgress(command.Context(), func(ctx context.Context) (*datasets.Dataset, error) { return engine.Load(ctx, q) })
		if err != nil {
			return err
		}
		read := time.Since(a.started).Seconds() - a.opening
		report := newInspection(d)
		if a.json {
			report.Seconds = a.finish(experiment.Seconds{Read: read, Total: read})
			return printJSON(report)
		}
		a.printInspection(d, report)
		return nil
	}
	return command
}

// What inspect lists, at most. The JSON has all.
const shownChannels, shownColumns, shownRows = 30, 10, 5

func (a *app) printInspection(d *datasets.Dataset, report inspection) {
	w, data := os.Stdout, report.Data
	lengths := ""
	if data.Paths > 1 {
		if lengths = fmt.Sprintf(" in %d records of %d", data.Paths, data.Shortest); data.Longest > data.Shortest {
			lengths += fmt.Sprintf(" to %d", data.Longest)
		}
	}
	a.say(w, "%s: %s · rows: %d%s · channels: %d · from %s to %s", d.Name, data.Kind, data.Rows, lengths, data.Channels, data.Start.text, data.End.text)
	for _, line := range slices.DeleteFunc([]string{d.Title, d.Credit}, func(line string) bool { return line == "" }) {
		a.say(w, "%s", line)
	}
	if d.Table != nil {
		rows := make([][]string, 2)
		for _, column := range d.Table.Columns {
			rows[0], rows[1] = append(rows[0], column.Name), append(rows[1], "("+column.Role.String()+")")
		}
		rows = append(rows, d.Table.Head[:min(shownRows, len(d.Table.Head))]...)
		for i, row := range rows {
			if len(row) > shownColumns {
				rows[i] = slices.Concat(row[:shownColumns-2], []string{"…"}, row[len(row)-2:])
			}
		}
		a.say(w, "")
		a.table(w, rows)
	}
	rows := [][]string{{"channel", "missing", "min", "mean", "max"}}
	for _, c := range report.Channels[:min(shownChannels, len(report.Channels))] {
		rows = append(rows, []string{c.Name, fmt.Sprint(c.Missing), figure(c.Min), figure(c.Mean), figure(c.Max)})
	}
	a.say(w, "")
	if a.table(w, rows); len(report.Channels) > shownChannels {
		a.say(w, "and %d more", len(report.Channels)-shownChannels)
	}
	if len(report.Classes) > 0 {
		var counts []string
		for _, class := range slices.Sorted(maps.Keys(report.Classes)) {
			counts = append(counts, fmt.Sprintf("%s (%d)", class, report.Classes[class]))
		}
		a.say(w, "\nclasses: %s", strings.Join(counts, ", "))
	}
	if len(data.Notes) > 0 {
		a.say(w, "\n- %s", strings.Join(data.Notes, "\n- "))
	}
}
