package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"forage/engine"
	"forage/providers/wire"
	"forage/ui"
)

func (p *program) openCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "open QUERY-or-URL",
		Short:             "Open the app on a search or a page",
		Args:              needs("a query or a URL"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			input := strings.Join(args, " ")
			if wire.LooksLikeURL(input) {
				return p.runApp(cmd.Context(), "fetch", input)
			}
			return p.runApp(cmd.Context(), "search", input)
		},
	}
}

// runApp opens the app on a pane, with something for that pane to act on.
func (p *program) runApp(ctx context.Context, pane, input string) error {
	if !isTerminal(p.stdout) {
		return engine.Invalidf("The app needs a terminal. In a pipe or script, use `forage search` or `forage fetch`; see `forage --help`.")
	}
	return ui.Run(ctx, p.engine, ui.Options{Caller: p.caller(), Pane: pane, Input: input, BriefFile: p.briefFile})
}
