package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"forage/engine"
	"forage/engine/passages"
	"forage/engine/tool"
	"forage/providers"
	"forage/providers/clean"
	"forage/providers/markdown"
)

func (p *program) searchCommand() *cobra.Command {
	var (
		request       engine.SearchRequest
		merge, asJSON bool
		maxBytes      int
	)
	cmd := &cobra.Command{
		Use:   "search WORDS...",
		Short: "Search the web and print the results",
		Example: `  forage search asyncio timeout
  forage search python pathlib --find "mkdir parents mode"
  forage search -p tavily,brave --merge -n 10 --domain go.dev range over func`,
		Args:              needs("some words to search for"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			if cmd.Flags().Changed("results") && request.Count == 0 {
				return engine.Invalidf("The number of results must be at least 1.")
			}
			if err := (tool.View{MaxBytes: maxBytes}).Check(); err != nil {
				return err
			}
			request.Find = p.questions(request.Find)
			if maxBytes != 0 && len(request.Find) == 0 {
				return engine.Invalidf("--max-bytes bounds the passages of --find. For fewer results, use -n.")
			}
			request.Query = strings.Join(words, " ")
			report, err := p.engine.Search(cmd.Context(), p.caller(), request, func(report engine.SearchReport) {
				p.showProgress(tool.SearchProgress(report))
			})
			p.showProgress("")
			p.warn(report.Warnings...)
			passages, details := "", tool.SearchDetails(report, merge)
			if err == nil && report.Reading != nil {
				passages, details = tool.SearchPassages(report, maxBytes)
				details["text"] = passages
			}
			if err == nil && wordsFailed(report) {
				defer p.mentionModel()
			}
			if asJSON {
				details["query"] = report.Query
				return p.printDetails(details, err)
			}
			if err != nil {
				return err
			}
			if passages != "" {
				return p.printMarkdown(passages)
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
	flags.StringArrayVar(&request.Find, "find", nil,
		"read the top results, and print the passages that best match this `text` (repeatable)")
	flags.IntVar(&maxBytes, "max-bytes", 0, "with --find, print at most this many `bytes` (default 4000)")
	flags.BoolVar(&merge, "merge", false, "rank all providers' results in one list")
	flags.BoolVar(&request.Fresh, "fresh", false, "ask again, even if the library has these results")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	_ = cmd.RegisterFlagCompletionFunc("recency",
		cobra.FixedCompletions([]string{"day", "week", "month", "year"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// wordsFailed reports whether the model might have found better passages, or better pages of the library.
func wordsFailed(report engine.SearchReport) bool {
	if report.Reading != nil {
		return slices.ContainsFunc(report.Reading.Rankings, func(r *passages.Ranking) bool { return r.Unsure })
	}
	for _, outcome := range report.Outcomes.Successes() {
		if outcome.Provider == "library" { // it has a note when it has no whole match
			return len(outcome.Value.Hits) == 0 || len(outcome.Value.Notes) > 0
		}
	}
	return false
}

// screenEntry gives a result's title, address and snippet a line each, where Markdown would run them together.
func screenEntry(index int, hit providers.Result) string {
	lines := []string{fmt.Sprintf("%d. **%s**", index+1, markdown.Escape(hit.Title)), "<" + hit.URL + ">"}
	if hit.PublishedAt != "" {
		lines[1] += " · " + markdown.Escape(hit.PublishedAt)
	}
	if hit.Snippet != "" {
		lines = append(lines, markdown.Escape(clean.Cut(hit.Snippet, 400)))
	}
	return strings.Join(lines, "  \n   ") + "  "
}
