package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"siglab/internal/experiment/settings"
	"siglab/themes"
	"siglab/tui"
)

// addWorkbench makes the root command open the screen.
func (a *app) addWorkbench(root *cobra.Command) {
	root.Flags().StringVar(&a.theme, "theme", "", "Colour the screen by `NAME`: "+strings.Join(themes.Names(), ", ")+", or a TOML file.")
	root.RunE = func(command *cobra.Command, args []string) error {
		theme, err := themes.Named(a.theme)
		if err != nil {
			return settings.Usagef("%v", err)
		}
		data := "oscillator"
		if len(args) > 0 {
			data = args[0]
		}
		engine, q, err := a.open(data)
		if err != nil {
			return err
		}
		if len(args) == 0 {
			q.Choices = settings.Choices{settings.AlgorithmKey: "1"}.Under(q.Choices)
		}
		// A mistyped name or parameter gets the engine's error, and no screen.
		if _, err := os.Stat(data); (err != nil && slices.Contains(q.Files(), data)) || q.Choices.Has(settings.Param) {
			if _, err := engine.Load(command.Context(), q); err != nil {
				return err
			}
		}
		if !term.IsTerminal(os.Stdout.Fd()) {
			return settings.Usagef("the workbench needs a terminal, and standard output is none; for a script, use %s", q.Command("fit"))
		}
		return tui.Run(command.Context(), tui.Options{Engine: engine, Request: q, Theme: theme, Glyphs: a.glyphs, FromStdin: !term.IsTerminal(os.Stdin.Fd())})
	}
}
