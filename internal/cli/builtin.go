package cli

import (
	"cmp"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"siglab/datasets"
	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
)

type builtinReport struct {
	Name   string             `json:"name"`
	Kind   string             `json:"kind"`
	Title  string             `json:"title"`
	Credit string             `json:"credit,omitempty"`
	Params map[string]float64 `json:"params,omitempty"`
}

func (a *app) datasets() *cobra.Command {
	command := &cobra.Command{Use: "datasets", Short: "List the built-in data", Args: cobra.NoArgs}
	a.addJSON(command)
	command.RunE = func(*cobra.Command, []string) error {
		var report struct {
			Datasets []builtinReport `json:"datasets"`
		}
		var rows [][]string
		for _, entry := range experiment.Builtins() {
			builtin, params := builtinReport{entry.Name, entry.Kind.String(), entry.Title, entry.Credit, map[string]float64{}}, ""
			for _, param := range datasets.SimulatorParams(entry.Name) {
				builtin.Params[param.Name] = param.Default
				params = cmp.Or(params, "--param ") + param.Name + "=" + settings.Number(param.Default) + ","
			}
			report.Datasets = append(report.Datasets, builtin)
			rows = append(rows, []string{entry.Name, builtin.Kind, entry.Title}, []string{"", "", cmp.Or(strings.TrimSuffix(params, ","), entry.Credit)})
		}
		if a.json {
			return printJSON(report)
		}
		a.table(os.Stdout, rows)
		return nil
	}
	return command
}

func (a *app) simulate() *cobra.Command {
	command := &cobra.Command{
		Use: "simulate NAME", Short: "Write a simulator's paths as CSV",
		Example: "  siglab simulate ou --cases 100 --seed 2 --out ou.csv", Args: cobra.ExactArgs(1),
	}
	a.addSettings(command, func(row *settings.Setting) bool {
		return slices.Contains([]settings.Key{settings.Seed, settings.Cases, settings.Param}, row.Key)
	})
	out := command.Flags().String("out", "", "Write to a `FILE`, and not to standard output.")
	command.RunE = func(command *cobra.Command, args []string) error {
		if names := entryNames(datasets.Simulators()); !slices.Contains(names, args[0]) {
			return settings.Usagef("there is no simulator %q; they are %s", args[0], strings.Join(names, ", "))
		}
		engine, q, err := a.open(args[0])
		if err == nil {
			err = a.checkOutput("out", *out)
		}
		if err != nil {
			return err
		}
		d, err := engine.Load(command.Context(), q)
		if err != nil {
			return err
		}
		return write(command.Context(), cmp.Or(*out, "-"), func(w io.Writer) error { return datasets.WriteCSV(w, d) })
	}
	return command
}

func entryNames(entries []datasets.Entry) (names []string) {
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return names
}
