package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/internal/export"
)

func (a *app) predict() *cobra.Command {
	command := &cobra.Command{
		Use:     "predict MODEL DATA",
		Short:   "Apply a saved model to new paths, or forecast a series",
		Example: "  siglab fit sunspots --save sunspots.model\n  siglab predict sunspots.model sunspots",
		Args:    cobra.ExactArgs(2),
	}
	a.addSettings(command, func(row *settings.Setting) bool {
		return row.Key == settings.YData || (readingSetting(row) && row.Key != settings.KindKey && row.Key != settings.Task)
	})
	out := command.Flags().String("predictions", "", "Write the CSV to a `FILE`, and not to standard output.")
	command.RunE = func(command *cobra.Command, args []string) error {
		engine, q, err := a.open(args[1])
		if err == nil {
			err = a.checkOutput("predictions", *out, append(q.Files(), args[0])...)
		}
		if err != nil {
			return err
		}
		model, err := experiment.ReadModel(args[0])
		if err != nil {
			return err
		}
		forecast, err := withProgress(command.Context(), func(ctx context.Context) (*experiment.Forecast, error) { return engine.Predict(ctx, model, q) })
		if err != nil {
			return err
		}
		a.notes(forecast.Notes)
		return write(command.Context(), cmp.Or(*out, "-"), func(w io.Writer) error { return export.Predictions(w, forecast.Predictions) })
	}
	return command
}
