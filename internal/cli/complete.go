package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"siglab/datasets"
	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/themes"
)

// addCompletions teaches the shell the built-in names, each setting's values, and a file's columns.
func (a *app) addCompletions(root *cobra.Command) {
	for _, command := range append(root.Commands(), root) {
		if words := strings.Fields(command.Use)[1:]; command.ValidArgsFunction == nil {
			command.ValidArgsFunction = completeArgument(words)
		}
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if complete := a.completeFlag(flag); complete != nil {
				// This fails only for a flag that does not exist, or has its completion already.
				_ = command.RegisterFlagCompletionFunc(flag.Name, complete)
			}
		})
	}
}

// completeArgument completes by the words of a usage line: DATA, NAME, or else a file.
func completeArgument(words []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		var entries []datasets.Entry
		switch {
		case len(args) >= len(words):
			return nil, cobra.ShellCompDirectiveNoFileComp
		case words[len(args)] == "NAME":
			entries = datasets.Simulators()
		case strings.Contains(words[len(args)], "DATA"):
			entries = experiment.Builtins()
		}
		var names []cobra.Completion
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name, typed) {
				names = append(names, cobra.CompletionWithDesc(entry.Name, entry.Title))
			}
		}
		return names, cobra.ShellCompDirectiveDefault
	}
}

func (a *app) completeFlag(flag *pflag.Flag) cobra.CompletionFunc {
	fixed := func(words []string) cobra.CompletionFunc {
		return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveKeepOrder)
	}
	setting, isSetting := flag.Value.(settingFlag)
	switch {
	case flag.Name == "theme":
		return cobra.FixedCompletions(themes.Names(), cobra.ShellCompDirectiveDefault)
	case flag.Name == "glyphs":
		return fixed(themes.GlyphNames())
	case !isSetting || setting.row.Bare || setting.row.Names == settings.File:
		return nil
	case setting.row.Names == settings.Columns || setting.row.Key == settings.Param:
		return a.completeNames(setting.row)
	case setting.row.Default == "" || slices.Contains(setting.row.Ladder, setting.row.Default):
		return fixed(setting.row.Ladder)
	}
	return fixed(append([]string{setting.row.Default}, setting.row.Ladder...))
}

// completeNames completes the last name of a list from the data on the command line.
func (a *app) completeNames(row *settings.Setting) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		if len(args) == 0 || args[len(args)-1] == "-" {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		data, before := args[len(args)-1], typed[:strings.LastIndex(typed, ",")+1]
		if row.Key == settings.Param {
			for _, param := range datasets.SimulatorParams(data) {
				names = append(names, cobra.CompletionWithDesc(before+param.Name+"=", param.Help))
			}
			return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
		}
		choices, _ := a.choices()
		d, err := experiment.NewEngine(nil).Load(command.Context(), experiment.Request{Data: data, Choices: choices})
		switch {
		case err != nil:
		case row.Group == settings.Reading && d.Table != nil:
			for _, column := range d.Table.Columns {
				names = append(names, before+column.Name)
			}
		default:
			for _, channel := range d.Channels {
				names = append(names, before+channel)
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}
