package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"forage/engine"
	"forage/providers/wire"
	"forage/ui"
)

func (p *program) openCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "open QUERY-or-URL-or-FILE",
		Short: "Open the app on a search, a page or a file",
		Args:  needs("a query, a URL or a file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			input := strings.Join(args, " ")
			if wire.LooksLikeURL(input) || p.meansFile(args) {
				return p.runApp(cmd.Context(), "fetch", input)
			}
			return p.runApp(cmd.Context(), "search", input)
		},
	}
}

// meansFile takes a folder's bare name, and several words that start as a path does, for a query.
func (p *program) meansFile(args []string) bool {
	input := strings.Join(args, " ")
	_, isFile := p.engine.FileURL(input)
	if info, err := os.Stat(p.engine.Env().ExpandHome(input)); err == nil {
		return !info.IsDir() || strings.ContainsAny(input, "./~")
	}
	return isFile && len(args) == 1
}

// runApp opens the app on a pane, with something for that pane to act on.
func (p *program) runApp(ctx context.Context, pane, input string) error {
	if !isTerminal(p.stdout) {
		return engine.Invalidf("The app needs a terminal. In a pipe or script, use `forage search` or `forage fetch`; see `forage --help`.")
	}
	return ui.Run(ctx, p.engine, ui.Options{Caller: p.caller(), Pane: pane, Input: input, BriefFile: p.briefFile})
}
