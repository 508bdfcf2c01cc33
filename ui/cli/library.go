package cli

import "github.com/spf13/cobra"

func (p *program) libraryCommands() []*cobra.Command { return nil }
