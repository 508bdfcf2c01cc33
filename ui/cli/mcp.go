package cli

import (
	"github.com/spf13/cobra"

	"forage/ui/internal/mcp"
)

func (p *program) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the tools to other agents over MCP",
		Long: `Serve the tools over the Model Context Protocol, on stdin and stdout.
An MCP client starts this command itself. Most take an entry such as:

  {"mcpServers": {"forage": {"command": "forage", "args": ["mcp"]}}}`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if isTerminal(p.stdin) {
				p.warn("Waiting for an MCP client on stdin. Press ctrl+c to stop; `forage mcp --help` shows how to set one up.")
			}
			return mcp.Serve(cmd.Context(), p.engine, p.caller(), p.stdin, p.stdout, p.warn)
		},
	}
}
