package cli

import "github.com/spf13/cobra"

func (p *program) piCommands() []*cobra.Command { return nil }
