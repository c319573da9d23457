package cli

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/internal/session"
	"siglab/themes"
	"siglab/tui"
)

func (a *app) addTheme(command *cobra.Command) {
	command.Flags().StringVar(&a.theme, "theme", "", "Colour the screen by `NAME`: "+strings.Join(themes.Names(), ", ")+", or a TOML file.")
}

// screen is the options that every way into the workbench shares.
func (a *app) screen() (tui.Options, error) {
	theme, err := themes.Named(a.theme)
	if err != nil {
		return tui.Options{}, settings.Usagef("%v", err)
	}
	return tui.Options{Theme: theme, Glyphs: a.glyphs, FromStdin: !term.IsTerminal(os.Stdin.Fd()), Store: new(session.Open())}, nil
}

// addWorkbench makes the root command open the screen.
func (a *app) addWorkbench(root *cobra.Command) {
	a.addTheme(root)
	resume := root.Flags().Bool("resume", false, "Go on with the last session, or the last one on DATA. Settings given here override its own.")
	root.RunE = func(command *cobra.Command, args []string) error {
		o, err := a.screen()
		if err != nil {
			return err
		}
		if o.Request.Choices, err = a.choices(); err != nil {
			return err
		}
		if len(args) > 0 {
			o.Request.Data = args[0]
		}
		typed := o.Request
		if *resume {
			resumeLatest(&o)
		}
		if len(args) == 0 && o.Resumed == nil {
			o.Unasked = len(typed.Choices) == 0
			o.Request = experiment.Request{Data: "oscillator", Choices: settings.Choices{settings.AlgorithmKey: "1"}.Under(typed.Choices)}
		}
		q := o.Request
		// A resumed session says by itself that its pipe is missing.
		if typed.ReadsStdin() || o.FromStdin {
			if o.Piped, err = readStdin(q); err != nil {
				return err
			}
		}
		o.Engine = experiment.NewEngine(o.Piped)
		// A mistyped name or parameter gets the engine's error, and no screen.
		if _, err := os.Stat(typed.Data); (err != nil && slices.Contains(q.Files(), typed.Data)) || typed.Choices.Has(settings.Param) {
			if _, err := o.Engine.Load(command.Context(), q); err != nil {
				return err
			}
		}
		if !term.IsTerminal(os.Stdout.Fd()) {
			a.notes(o.Notes)
			return settings.Usagef("the workbench needs a terminal, and standard output is none; for a script, use %s", q.Command("fit"))
		}
		return tui.Run(command.Context(), o)
	}
}

// resumeLatest finds the session to go on with, and lays what was typed over its request.
func resumeLatest(o *tui.Options) {
	all, notes := o.Store.List()
	saved := session.Latest(all, o.Request.Data)
	if o.Notes = notes; saved == nil {
		o.Notes = append(notes, "There is no session to resume, so this is a new one.")
		return
	}
	o.Resumed = tui.Resume(saved)
	q := &o.Resumed.Request
	if data := cmp.Or(o.Request.Data, q.Data); !saved.Opened(data) && data != q.Data {
		o.Notes = append(notes, "No session is on "+data+", so it takes the place of "+q.Data+".")
		q.Data = data
	}
	q.Choices = q.Choices.Under(o.Request.Choices)
	o.Request = *q
}
