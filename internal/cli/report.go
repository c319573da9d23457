package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"siglab/internal/export"
)

func (a *app) reportPage() *cobra.Command {
	command := &cobra.Command{
		Use:     "report DATA",
		Short:   "Fit, and write one self-contained HTML page",
		Example: "  siglab report sunspots --out sunspots.html\n  siglab report prices.csv --target Close --horizon 5 > prices.html",
		Args:    cobra.ExactArgs(1),
	}
	a.addSettings(command, everySetting)
	out := command.Flags().String("out", "", "Write to a `FILE`. The default is standard output or, on a terminal, a new file named after the data.")
	command.RunE = func(command *cobra.Command, args []string) error {
		name, unnamed := cmp.Or(*out, "-"), *out == "" && term.IsTerminal(os.Stdout.Fd())
		if unnamed {
			name = freeReportName(args[0])
		}
		engine, q, err := a.open(args[0])
		if err == nil {
			err = a.checkOutput("out", name, q.Files()...)
		}
		if err != nil {
			return err
		}
		content, err := withProgress(command.Context(), func(ctx context.Context) (export.Content, error) {
			result, err := engine.Fit(ctx, q)
			if err != nil {
				return export.Content{}, err
			}
			content, err := export.Report(ctx, engine, result, name)
			content.Notes = slices.Concat(result.Data.Notes, result.Notes, content.Notes)
			return content, err
		})
		if err != nil {
			return err
		}
		a.notes(content.Notes)
		if err = write(command.Context(), name, content.Write); err == nil && unnamed {
			a.say(os.Stdout, "Wrote %s; --out gives it another name.", name)
		}
		return err
	}
	return command
}

// freeReportName is a name that no file has, since nobody asked for one to be replaced.
func freeReportName(data string) string {
	stem, _, _ := strings.Cut(filepath.Base(data), ".")
	stem = cmp.Or(strings.TrimLeft(stem, "-"), "siglab") + "-report"
	name := stem + ".html"
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s-%d.html", stem, n)
	}
}
