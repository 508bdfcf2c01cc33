package cli

import "github.com/spf13/cobra"

func (p *program) askCommands() []*cobra.Command { return nil }
