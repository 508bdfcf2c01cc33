package cli

import "github.com/spf13/cobra"

func (p *program) settingsCommands() []*cobra.Command { return nil }
