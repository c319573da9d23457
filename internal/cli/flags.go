package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
)

// settingFlag stores a setting's text. It is checked later, so that the error is the table's own.
type settingFlag struct {
	row   *settings.Setting
	flags map[settings.Key]string
}

func (f settingFlag) String() string { return f.flags[f.row.Key] }

func (f settingFlag) Type() string {
	if f.row.Bare {
		return "bool"
	}
	return f.row.Syntax()
}

func (f settingFlag) Set(text string) error {
	if earlier := f.flags[f.row.Key]; earlier != "" && f.row.Joiner != "" {
		text = earlier + f.row.Joiner + text
	}
	f.flags[f.row.Key] = text
	return nil
}

func everySetting(*settings.Setting) bool { return true }

// readingSetting reports whether a setting bears on how one dataset is read.
func readingSetting(row *settings.Setting) bool {
	return row.Stage == settings.ReadStage && row.Names != settings.File
}

// addSettings gives a command a flag for each setting that it takes, and --settings.
func (a *app) addSettings(command *cobra.Command, takes func(*settings.Setting) bool) {
	command.Flags().StringVar(&a.file, "settings", "", "Read settings from a TOML `FILE`. Flags override it.")
	for _, row := range settings.Table() {
		if !takes(row) {
			continue
		}
		flag := command.Flags().VarPF(settingFlag{row, a.flags}, string(row.Key), "", row.Help+defaultNote(row))
		if row.Bare {
			flag.NoOptDefVal = "on"
		}
	}
}

// defaultNote states a setting's default, and where a kind of data has another.
func defaultNote(row *settings.Setting) string {
	if row.Default == "" || row.Bare {
		return ""
	}
	note := " Default: " + row.Default
	for _, kind := range []datasets.Kind{datasets.Series, datasets.Labelled} {
		if value := row.DefaultFor(kind); value != row.Default {
			note += fmt.Sprintf("; %s: %s", kind, value)
		}
	}
	return note + "."
}

// choices lays the flags over the settings file, and checks them all.
func (a *app) choices() (choices settings.Choices, err error) {
	if a.file != "" {
		if choices, err = settings.ReadFile(a.file); err != nil {
			return nil, err
		}
	}
	for _, row := range settings.Table() {
		if text, given := a.flags[row.Key]; given {
			if choices, err = choices.With(row.Key, text); err != nil {
				return nil, err
			}
		}
	}
	_, err = choices.Resolve(nil)
	return choices, err
}

// usage lists a command's flags under the headings of the settings table.
func (a *app) usage(command *cobra.Command) error {
	w := command.OutOrStderr()
	a.say(w, "Usage:\n  %s", command.UseLine())
	if command.HasExample() {
		a.say(w, "\nExamples:\n%s", command.Example)
	}
	if command.HasAvailableSubCommands() {
		a.say(w, "\nCommands:")
		for _, sub := range command.Commands() {
			if sub.IsAvailableCommand() {
				a.say(w, "  %-11s %s", sub.Name(), sub.Short)
			}
		}
	}
	a.listFlags(w, "Flags", slices.Concat(ownFlags(command.LocalFlags()), ownFlags(command.InheritedFlags())))
	for group := settings.Estimator; group <= settings.Running; group++ {
		a.listFlags(w, "Settings, "+group.String(), settingFlags(command, group))
	}
	return nil
}

// settingFlags lists a command's settings of one group, in the order of the table.
func settingFlags(command *cobra.Command, group settings.Group) (flags []*pflag.Flag) {
	for _, row := range settings.Table() {
		if flag := command.Flags().Lookup(string(row.Key)); flag != nil && row.Group == group {
			flags = append(flags, flag)
		}
	}
	return flags
}

// ownFlags lists the flags of a set that are no settings.
func ownFlags(set *pflag.FlagSet) (own []*pflag.Flag) {
	set.VisitAll(func(flag *pflag.Flag) {
		if _, setting := flag.Value.(settingFlag); !setting {
			own = append(own, flag)
		}
	})
	return own
}

// spell gives a flag as it is typed, and its help.
func spell(flag *pflag.Flag) (typed, help string) {
	value, help := pflag.UnquoteUsage(flag)
	return strings.TrimSpace("--" + flag.Name + " " + value), help
}

func (a *app) listFlags(w io.Writer, heading string, flags []*pflag.Flag) {
	const width, indent = 72, "        "
	if flags = slices.DeleteFunc(flags, func(flag *pflag.Flag) bool { return flag.Hidden }); len(flags) > 0 {
		a.say(w, "\n%s:", heading)
	}
	for _, flag := range flags {
		typed, help := spell(flag)
		a.say(w, "  %s", typed)
		a.say(w, "%s%s", indent, strings.ReplaceAll(ansi.Wordwrap(help, width, ""), "\n", "\n"+indent))
	}
}
