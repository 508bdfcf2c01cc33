package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"forage/engine"
	"forage/engine/tool"
	"forage/providers/clean"
)

func (p *program) fetchCommand() *cobra.Command {
	var (
		request engine.FetchRequest
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "fetch URL",
		Short: "Print a page as Markdown",
		Example: `  forage fetch go.dev/doc/effective_go
  forage fetch https://docs.python.org/3/library/asyncio-task.html --find "cancel a task"`,
		Args: cobra.MatchAll(needs("a URL"), func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return engine.Invalidf("fetch takes one URL. Put one that has spaces in quotes, and words to look for after --find")
			}
			return nil
		}),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			request.URL, request.Find = args[0], clean.Line(request.Find)
			report, err := p.engine.Fetch(cmd.Context(), p.caller(), request, func(report engine.FetchReport) {
				p.showProgress("Fetching: " + tool.Standing(report.Outcomes.Statuses()))
			})
			p.showProgress("")
			p.warn(report.Warnings...)
			if asJSON {
				details := tool.FetchDetails(report)
				if err == nil {
					details["text"] = tool.PageText(report, request.Find)
				}
				return p.printDetails(details, err)
			}
			if err != nil {
				return err
			}
			defer p.warnAbout(report.Outcomes.Statuses(), report.Fallback)
			text := tool.PageText(report, request.Find)
			first := report.Outcomes.Successes()[0].Value
			if first.Verbatim() && text == first.Text {
				return p.printPlain(text)
			}
			// A pipe gets the page alone. A person also wants the title, which many articles do not repeat.
			if isTerminal(p.stdout) && first.Title != "" && !strings.HasPrefix(text, "# ") {
				text = "# " + clean.Inline(first.Title) + "\n\n" + text
			}
			return p.printMarkdown(text)
		},
	}
	p.providersFlag(cmd, &request.Providers, engine.FetchMethod)
	cmd.Flags().StringVar(&request.Find, "find", "", "print only the sections that best match this `text`")
	cmd.Flags().BoolVar(&request.Fresh, "fresh", false, "load it again, even if the library has it")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
