// Slipway is a kanban board in the terminal on which coding agents do the cards.
package main

import (
	"os"

	"slipway/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
