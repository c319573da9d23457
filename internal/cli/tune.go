package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
)

func (a *app) tune() *cobra.Command {
	command := &cobra.Command{
		Use:     "tune DATA",
		Short:   "Search the settings that were not given, and fit the best",
		Example: "  siglab tune sunspots --horizon 5\n  siglab tune Epilepsy_TRAIN.ts --test Epilepsy_TEST.ts --trials 100 --save best.model",
		Args:    cobra.ExactArgs(1),
	}
	var options experiment.TuneOptions
	command.Flags().DurationVar(&options.Budget, "budget", experiment.DefaultBudget, "End within this `TIME`, such as 30s or 5m, the final fit included. Default: 30s.")
	command.Flags().IntVar(&options.Trials, "trials", 0, "Try `N` models, however long they take. The result then does not depend on the machine.")
	a.addSettings(command, func(row *settings.Setting) bool { return row.Key != settings.Blend })
	files := a.addOutputs(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		switch counted := command.Flags().Changed("trials"); {
		case counted && command.Flags().Changed("budget"):
			return settings.Usagef("--budget and --trials each say when to stop; give only one")
		case counted && options.Trials < 1:
			return settings.Usagef("--trials: want a whole number of at least 1")
		case options.Budget <= 0:
			return settings.Usagef("--budget: want a time above zero, like 30s or 5m")
		}
		engine, q, err := a.open(args[0])
		if err == nil {
			err = a.checkOutputs(files, q)
		}
		if err != nil {
			return err
		}
		// An interrupt ends the search, and the best so far is still fitted and written.
		ctx := context.WithoutCancel(command.Context())
		options.Stop = command.Context().Done()
		line := newStatusLine()
		result, tuning, err := engine.Tune(ctx, q, options, func(t experiment.Tuning) {
			line.show(func() string {
				return bar(t.Share, fmt.Sprintf("trial %d, %s %s, from %s", len(t.Trials), t.Measure, figure(t.Score), figure(t.Start)))
			})
		})
		line.clear()
		if err != nil && tuning.Share == 1 {
			a.say(os.Stderr, "The search chose: %s", experiment.Request{Data: q.Data, Choices: q.Choices.Under(tuning.Changes)}.Command("fit"))
		}
		if err != nil {
			return err
		}
		report := newFitReport(result)
		report.Tuning = &tuning
		if err := a.report(ctx, engine, result, files, report); err != nil || a.json {
			return err
		}
		a.say(files.console(), "\n%s\n\n%s", strings.Join(tuning.Summary(), "\n"), report.Command)
		return nil
	}
	return command
}
