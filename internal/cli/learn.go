package cli

import (
	"os"
	"strconv"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/internal/lessons"
	"siglab/tui"
)

func (a *app) learn() *cobra.Command {
	command := &cobra.Command{
		Use: "learn [LESSON]", Short: "Take a lesson in the workbench", Args: cobra.MaximumNArgs(1),
		Long:    "learn opens a lesson in the workbench. LESSON is a number, a name, or a file of your own.\nWith none, it offers a list.",
		Example: "  siglab learn\n  siglab learn 3 --theme contrast\n  siglab learn week2.txt --check",
	}
	a.addTheme(command)
	list := command.Flags().Bool("list", false, "Print the lessons, and open none.")
	check := command.Flags().Bool("check", false, "Play the lesson by its keys without a screen, and check its claims. With no LESSON, all of them.")
	command.MarkFlagsMutuallyExclusive("list", "check")
	command.RunE = func(command *cobra.Command, args []string) error {
		o, err := a.screen()
		if err != nil {
			return err
		}
		chosen, err := chosenLessons(args)
		if err != nil {
			return err
		}
		o.Engine, o.Request, o.Unasked = experiment.NewEngine(nil), experiment.Request{Data: "oscillator"}, true
		switch onTerminal := term.IsTerminal(os.Stdout.Fd()); {
		case *check:
			for _, lesson := range chosen {
				if err := tui.Rehearse(command.Context(), o.Engine, lesson); err != nil {
					return err
				}
				a.say(os.Stdout, "%s: every step plays, and every check holds", lesson.Name)
			}
			return nil
		case *list || (!onTerminal && len(args) == 0):
			var rows [][]string
			for _, lesson := range chosen {
				rows = append(rows, []string{strconv.Itoa(lesson.Number), lesson.Name, lesson.Title})
			}
			a.table(os.Stdout, rows)
			return nil
		case !onTerminal:
			return settings.Usagef("a lesson needs a terminal, and standard output is none; --check plays it without one")
		case len(args) == 0:
			o.ListLessons = true
		default:
			o.Request, o.Lesson = chosen[0].Steps[0].Request, &chosen[0]
		}
		return tui.Run(command.Context(), o)
	}
	return command
}

func chosenLessons(args []string) ([]lessons.Lesson, error) {
	if len(args) == 0 {
		return lessons.Builtin()
	}
	lesson, err := lessons.Find(args[0])
	return []lessons.Lesson{lesson}, err
}
