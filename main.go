// Siglab is a terminal workbench for regression on paths by their signatures.
package main

import (
	"os"

	"siglab/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
