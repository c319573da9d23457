package cli

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/internal/export"
)

// featureSetting reports whether a setting bears on the signature of a whole path.
func featureSetting(row *settings.Setting) bool {
	switch row.Key {
	case settings.Landmarks, settings.KeepAnchor, settings.Step:
		return false
	}
	return readingSetting(row) || row.Stage&(settings.PrepareStage|settings.XFeatureStage) != 0 ||
		slices.Contains([]settings.Key{settings.M, settings.Inputs, settings.PresetKey}, row.Key)
}

func (a *app) sig() *cobra.Command {
	command := &cobra.Command{Use: "sig DATA --m M", Short: "Print the signature of each whole path", Example: "  siglab sig loops --cases 3 --m 2"}
	log := command.Flags().Bool("log", false, "Give log-signatures, as coefficients of the standard Lyndon brackets.")
	return a.measuring(command, "sig", func() experiment.Measure {
		if *log {
			return experiment.LogSignatures
		}
		return experiment.Signatures
	})
}

func (a *app) gram() *cobra.Command {
	command := &cobra.Command{Use: "gram DATA --x-depth M|inf", Short: "Print the signature kernel of each pair of whole paths", Example: "  siglab gram loops --cases 3 --x-depth inf"}
	return a.measuring(command, "gram", func() experiment.Measure { return experiment.Gram })
}

type tableReport struct {
	Data     dataReport              `json:"data"`
	Settings map[settings.Key]scalar `json:"settings"`
	Command  string                  `json:"command"`
	Features int                     `json:"features,omitzero"`
	IDs      []string                `json:"ids,omitempty"`
	Columns  []string                `json:"columns,omitempty"`
	Values   [][]float64             `json:"values,omitempty"`
	Seconds  experiment.Seconds      `json:"seconds"`
}

// measuring completes a command that gives a table with a row for each path.
func (a *app) measuring(command *cobra.Command, verb string, what func() experiment.Measure) *cobra.Command {
	command.Long = command.Short + ". The paths are taken as they stand: nothing is added, scaled\nor normalised unless a flag asks for it, whatever default is listed below."
	command.Args = cobra.ExactArgs(1)
	a.addSettings(command, featureSetting)
	a.addJSON(command)
	out := command.Flags().String("out", "", "Write the values to a .npy or .csv `FILE`.")
	command.RunE = func(command *cobra.Command, args []string) error {
		engine, q, err := a.open(args[0])
		if err == nil {
			err = a.checkOutput("out", *out, q.Files()...)
		}
		if err != nil {
			return err
		}
		ending := strings.ToLower(filepath.Ext(*out))
		if *out != "" && ending != ".npy" && ending != ".csv" {
			return settings.Usagef("--out: %s must end in .npy or .csv", *out)
		}
		table, err := withProgress(command.Context(), func(ctx context.Context) (*experiment.Table, error) { return engine.Measure(ctx, q, what()) })
		if err != nil {
			return err
		}
		a.notes(table.Data.Notes)
		content := func(w io.Writer) error { return export.TableCSV(w, table) }
		if ending == ".npy" {
			content = func(w io.Writer) error { return export.NPY(w, table.Values) }
		}
		if *out != "" || !a.json {
			err = write(command.Context(), cmp.Or(*out, "-"), content)
		}
		if err != nil || !a.json {
			return err
		}
		report := tableReport{Data: newDataReport(table.Data, nil), Settings: settingsReport(&table.Used), Command: q.Command(verb)}
		if what() == experiment.LogSignatures {
			report.Command += " --log"
		}
		if what() != experiment.Gram {
			report.Features = table.Values.Cols
		}
		if *out == "" {
			report.IDs, report.Columns = table.IDs, table.Columns()
			report.Values = slices.Collect(slices.Chunk(table.Values.Data, table.Values.Cols))
		}
		report.Seconds = a.finish(table.Seconds)
		return printJSON(report)
	}
	return command
}
