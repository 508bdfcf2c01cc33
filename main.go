// Forage is web research in the terminal, for a person and their coding agent.
package main

import (
	"os"

	"forage/ui/cli"
)

func main() { os.Exit(cli.Run(os.Args[1:])) }
