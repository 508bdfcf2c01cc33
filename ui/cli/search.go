package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"forage/engine"
	"forage/engine/tool"
	"forage/providers"
	"forage/providers/clean"
)

func (p *program) searchCommand() *cobra.Command {
	var (
		request       engine.SearchRequest
		merge, asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "search WORDS...",
		Short: "Search the web and print the results",
		Example: `  forage search asyncio timeout
  forage search -p tavily,brave --merge -n 10 --domain go.dev range over func`,
		Args:              needs("some words to search for"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			if cmd.Flags().Changed("results") && request.Count == 0 {
				return engine.Invalidf("The number of results must be at least 1.")
			}
			request.Query = strings.Join(words, " ")
			report, err := p.engine.Search(cmd.Context(), p.caller(), request, func(report engine.SearchReport) {
				p.showProgress("Searching: " + tool.Standing(report.Outcomes.Statuses()))
			})
			p.showProgress("")
			p.warn(report.Warnings...)
			if asJSON {
				details := tool.SearchDetails(report, merge)
				details["query"] = report.Query
				return p.printDetails(details, err)
			}
			if err != nil {
				return err
			}
			defer p.warnAbout(report.Outcomes.Statuses(), report.Fallback)
			entry := tool.ResultEntry
			if isTerminal(p.stdout) {
				entry = screenEntry
			}
			return p.printMarkdown(tool.SearchText(report, merge, entry))
		},
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if _, unknown := errors.AsType[*pflag.NotExistError](err); unknown {
			return fmt.Errorf("%w. To search for such a word, put -- before the query", err)
		}
		return err
	})
	p.providersFlag(cmd, &request.Providers, engine.SearchMethod)
	flags := cmd.Flags()
	flags.IntVarP(&request.Count, "results", "n", 0, "results from each provider, 1 to 20 (default from the settings)")
	flags.StringVar(&request.Recency, "recency", "", "only results from the last day, week, month or year")
	flags.StringArrayVar(&request.Domains, "domain", nil, "only this site, or with a leading - not this site (repeatable)")
	flags.BoolVar(&merge, "merge", false, "rank all providers' results in one list")
	flags.BoolVar(&request.Fresh, "fresh", false, "ask again, even if the library has these results")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	_ = cmd.RegisterFlagCompletionFunc("recency", cobra.FixedCompletions([]string{"day", "week", "month", "year"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// screenEntry gives a result's title, address and snippet a line each, where Markdown would run them together.
func screenEntry(index int, hit providers.Result) string {
	lines := []string{fmt.Sprintf("%d. **%s**", index+1, clean.Inline(hit.Title)), "<" + hit.URL + ">"}
	if hit.PublishedAt != "" {
		lines[1] += " · " + clean.Inline(hit.PublishedAt)
	}
	if hit.Snippet != "" {
		lines = append(lines, clean.Inline(clean.Cut(hit.Snippet, 400)))
	}
	return strings.Join(lines, "  \n   ") + "  "
}
