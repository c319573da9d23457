package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"siglab/internal/experiment/settings"
)

func man() *cobra.Command {
	command := &cobra.Command{Use: "man", Short: "Print the manual page", Example: "  siglab man > siglab.1", Args: cobra.NoArgs}
	markdown := command.Flags().Bool("markdown", false, "Print it as Markdown.")
	command.RunE = func(command *cobra.Command, _ []string) error {
		root := command.Root()
		page := []byte("# Reference\n\n<!-- Written by `siglab man --markdown`. -->\n\n" + reference(root))
		if !*markdown {
			page = md2man.Render(fmt.Appendf(nil, "%% SIGLAB 1\n\n# NAME\n\nsiglab - %s\n\n%s", root.Short, reference(root)))
		}
		_, err := os.Stdout.Write(page)
		return err
	}
	return command
}

// reference describes every command, flag and setting in Markdown, from their own definitions.
func reference(root *cobra.Command) string {
	var page strings.Builder
	list := func(flags []*pflag.Flag) {
		for _, flag := range flags {
			typed, help := spell(flag)
			fmt.Fprintf(&page, "- `%s`: %s\n", typed, help)
		}
		if len(flags) > 0 {
			page.WriteString("\n")
		}
	}
	fmt.Fprintf(&page, "%s\nThe exit status is 0, 1 for bad data or a failed fit, and 2 for bad usage.\n\n## Commands\n\nEvery command takes:\n\n", root.Long)
	list(ownFlags(root.PersistentFlags()))
	for _, command := range append([]*cobra.Command{root}, root.Commands()...) {
		if command.Name() == "help" {
			continue
		}
		fmt.Fprintf(&page, "### %s\n\n%s.\n\n", strings.TrimSuffix(command.UseLine(), " [flags]"), command.Short)
		list(slices.DeleteFunc(ownFlags(command.LocalNonPersistentFlags()), func(flag *pflag.Flag) bool { return flag.Name == "help" }))
	}
	page.WriteString("## Settings\n\nA flag overrides `--settings`, which overrides `--preset`, which overrides a built-in dataset's own\nstarting settings. `sig` and `gram` take only those for reading and features, and by default prepare nothing.\n\n")
	for group := settings.Estimator; group <= settings.Running; group++ {
		fmt.Fprintf(&page, "### %s\n\n", group)
		list(settingFlags(root, group))
	}
	return strings.TrimSuffix(page.String(), "\n")
}
