package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"forage/engine"
	"forage/ui"
	"forage/ui/internal/intent"
)

func (p *program) openCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "open QUERY-or-URL-or-FILE",
		Short: "Open the app on a search, a page or a file",
		Args:  needs("a query, a URL or a file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			input := strings.Join(args, " ")
			if intent.OfAddress(p.engine, input).Opens() {
				return p.runApp(cmd.Context(), ui.Options{Pane: "fetch", Input: input})
			}
			return p.runApp(cmd.Context(), ui.Options{Pane: "search", Input: input})
		},
	}
}

// startApp opens on what the host's session has just read, if it has read anything, and otherwise on Search.
func (p *program) startApp(ctx context.Context) error {
	if p.session != "" {
		if session, err := p.engine.Library().Sessions.Named(ctx, p.session); err == nil && session.Agent &&
			session.Entries > 0 {
			return p.runApp(ctx, ui.Options{Pane: "library", Latest: session})
		}
	}
	return p.runApp(ctx, ui.Options{Pane: "search"})
}

func (p *program) runApp(ctx context.Context, options ui.Options) error {
	if !isTerminal(p.stdout) {
		return engine.Invalidf("The app needs a terminal. " +
			"In a pipe or script, use `forage search` or `forage fetch`; see `forage --help`.")
	}
	options.Caller, options.BriefFile = p.caller(), p.briefFile
	return ui.Run(ctx, p.engine, options)
}
