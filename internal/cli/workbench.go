package cli

import "github.com/spf13/cobra"

// addWorkbench makes the root command open the screen.
func (a *app) addWorkbench(*cobra.Command) {}
