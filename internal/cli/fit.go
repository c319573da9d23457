package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/internal/export"
)

// outputs maps each kind of file to the name that its flag gave it.
type outputs map[*export.Format]*string

// addOutputs gives a command --json, and a flag for each kind of file that a fit can be written to.
func (a *app) addOutputs(command *cobra.Command) outputs {
	a.addJSON(command)
	files := outputs{}
	for _, format := range export.Formats() {
		files[format] = command.Flags().String(format.Flag, "", format.Help)
	}
	return files
}

func (a *app) addJSON(command *cobra.Command) {
	command.Flags().BoolVar(&a.json, "json", false, "Print one JSON object, for scripts.")
}

// checkOutput refuses, before any work, a file that cannot or must not be written.
func (a *app) checkOutput(flag, name string, inputs ...string) error {
	if name == "" || name == "-" {
		return nil
	}
	if err := export.Check(name, append(inputs, a.file, "/dev/stdin")); err != nil {
		return settings.Usagef("--%s: %v", flag, err)
	}
	return nil
}

func (a *app) checkOutputs(files outputs, q experiment.Request) error {
	taken := map[string]string{}
	for _, format := range export.Formats() {
		name := *files[format]
		if name == "" {
			continue
		}
		if err := a.checkOutput(format.Flag, name, q.Files()...); err != nil {
			return err
		}
		if err := format.CheckName(name); err != nil {
			return settings.Usagef("--%s: %v", format.Flag, err)
		}
		whole, _ := filepath.Abs(name)
		if other, twice := taken[whole]; twice || (name == "-" && a.json) {
			return settings.Usagef("--%s and --%s would both write to %s; give each a file of its own", cmp.Or(other, "json"), format.Flag, name)
		}
		taken[whole] = format.Flag
	}
	return nil
}

// write writes a file, or standard output for "-".
func write(ctx context.Context, name string, content func(io.Writer) error) error {
	if name == "-" {
		return export.Stream(ctx, os.Stdout, content)
	}
	return export.File(ctx, name, content)
}

func (a *app) fit() *cobra.Command {
	command := &cobra.Command{
		Use:     "fit DATA",
		Short:   "Fit, score on held-out data, and print a summary",
		Example: "  siglab fit sunspots --past 22 --horizon 5\n  siglab fit gbm --f 'max(y) > 120' --json",
		Args:    cobra.ExactArgs(1),
	}
	a.addSettings(command, everySetting)
	files := a.addOutputs(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		engine, q, err := a.open(args[0])
		if err == nil {
			err = a.checkOutputs(files, q)
		}
		if err != nil {
			return err
		}
		result, err := withProgress(command.Context(), func(ctx context.Context) (*experiment.Result, error) { return engine.Fit(ctx, q) })
		if err != nil {
			return err
		}
		return a.report(command.Context(), engine, result, files, newFitReport(result))
	}
	return command
}

// report writes the files that were asked for, and then the JSON or the summary.
func (a *app) report(ctx context.Context, engine *experiment.Engine, result *experiment.Result, files outputs, report fitReport) error {
	// All is computed before anything is written, so that a refusal leaves no files half updated.
	contents, notes := map[*export.Format]export.Content{}, []string{}
	for _, format := range export.Formats() {
		if name := *files[format]; name != "" {
			content, err := withProgress(ctx, func(ctx context.Context) (export.Content, error) {
				return format.Prepare(ctx, engine, result, name)
			})
			if err != nil {
				return err
			}
			contents[format], notes = content, append(notes, content.Notes...)
		}
	}
	a.notes(result.Data.Notes, result.Notes, notes)
	for _, format := range export.Formats() {
		if name := *files[format]; name != "" {
			if err := write(ctx, name, contents[format].Write); err != nil {
				return err
			}
		}
	}
	if a.json {
		report.Data.Notes, report.Seconds = append(report.Data.Notes, notes...), a.finish(report.Seconds)
		return printJSON(report)
	}
	a.summarise(files.console(), result)
	return nil
}

// console is where the summary goes: standard output, unless a file has taken that.
// A forecast must never come without its scores.
func (files outputs) console() *os.File {
	for _, name := range files {
		if *name == "-" {
			return os.Stderr
		}
	}
	return os.Stdout
}
