package cli

import (
	"context"

	"github.com/spf13/cobra"

	"forage/engine"
	"forage/engine/tool"
	"forage/providers/markdown"
	"forage/providers/wire"
)

func (p *program) fetchCommand() *cobra.Command {
	var (
		request engine.FetchRequest
		view    tool.View
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "fetch URL-or-FILE",
		Short: "Print a page or a document as Markdown",
		Example: `  forage fetch go.dev/doc/effective_go
  forage fetch https://docs.python.org/3/library/asyncio-task.html --find "cancel a task"
  forage fetch ./spec.pdf
  cat notes.md | forage fetch -`,
		Args: cobra.MatchAll(needs("a URL or a file"), func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return engine.Invalidf("fetch takes one URL or file. " +
					"Put one that has spaces in quotes, and words to look for after --find")
			}
			return nil
		}),
		RunE: func(cmd *cobra.Command, args []string) error {
			view.Find = p.questions(view.Find)
			if err := view.Check(); err != nil {
				return err
			}
			request.URL, request.Find, request.Offset = args[0], engine.JoinQuestions(view.Find), view.Offset
			request.Full = view.Full
			report, err := p.fetch(cmd.Context(), request, func(report engine.FetchReport) {
				p.showProgress("Fetching: " + tool.Standing(report.Outcomes.Statuses()))
			})
			p.showProgress("")
			p.warn(report.Warnings...)
			printed := tool.Printed{Details: tool.FetchDetails(report)}
			if err == nil {
				printed, err = view.Show(cmd.Context(), p.engine, report)
			}
			if printed.Unsure {
				defer p.mentionModel()
			}
			text, details := printed.Text, printed.Details
			if asJSON {
				if err == nil {
					details["text"] = text
				}
				return p.printDetails(details, err)
			}
			if said := tool.SiteReply(report); err != nil && said != "" {
				return wire.Fail(wire.AsError(err).Kind, "%v The site replied: %s", err, said)
			}
			if err != nil {
				return err
			}
			isText := len(view.Find) == 0 && !view.Outline
			defer p.warnAbout(report.Outcomes.Statuses(), report.Fallback)
			if report.Place() != "" && isText && !view.Section && view.Offset == 0 && view.MaxBytes == 0 {
				defer p.warn("That is the whole page. For only the part that its #fragment names, add --section.")
			}
			first := report.Outcomes.Successes()[0].Value
			if first.Format() == markdown.FormatPlain && isText && (report.Fallback || len(report.Outcomes) == 1) {
				return p.printPlain(text)
			}
			// A pipe gets the page alone. A user also wants the title, which many articles do not repeat.
			if isTerminal(p.stdout) && first.Title != "" && !startsWithTitle(text) {
				text = markdown.Join(markdown.Heading(1, markdown.Escape(first.Title)), text)
			}
			return p.printMarkdown(text)
		},
	}
	p.providersFlag(cmd, &request.Providers, engine.FetchMethod)
	cmd.Flags().StringArrayVar(&view.Find, "find", nil,
		"print only the passages that best match this `text` (repeatable)")
	cmd.Flags().BoolVar(&view.Outline, "outline", false,
		"print only the headings and defined terms, with their offsets, sizes and fragments")
	cmd.Flags().BoolVar(&view.Section, "section", false, "print only the section that the URL's #fragment names")
	cmd.Flags().IntVar(&view.Offset, "offset", 0,
		"start at this `byte` of the page's text; a negative one counts from the end")
	cmd.Flags().IntVar(&view.MaxBytes, "max-bytes", 0, "print at most this many `bytes` (500 or more)")
	cmd.Flags().BoolVar(&view.NoLinks, "no-links", false, "leave out images and the targets of links")
	cmd.Flags().BoolVar(&view.Full, "full", false, "the whole page, menus and comments included")
	cmd.Flags().BoolVar(&request.Fresh, "fresh", false, "load it again, even if the library has it")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// fetch reads what the user named: a URL, a local file, or with "-" standard input.
func (p *program) fetch(
	ctx context.Context, request engine.FetchRequest, observe func(engine.FetchReport),
) (engine.FetchReport, error) {
	if request.URL != "-" {
		if file, isFile := p.engine.FileURL(request.URL); isFile {
			request.URL, request.Origin = file, engine.Typed
		}
		return p.unlocking(ctx, func(password string) (engine.FetchReport, error) {
			request.Password = password
			return p.engine.Fetch(ctx, p.caller(), request, observe)
		})
	}
	if isTerminal(p.stdin) {
		return engine.FetchReport{},
			engine.Invalidf("`forage fetch -` reads a document from a pipe. Pipe one in, or name a file.")
	}
	body, err := readUntilDone(ctx, p.stdin, wire.MaxDocument+1)
	if err != nil {
		return engine.FetchReport{}, err
	}
	return p.unlocking(ctx, func(password string) (engine.FetchReport, error) {
		request.Password = password
		return p.engine.FetchPiped(ctx, body, request, observe)
	})
}

func startsWithTitle(text string) bool {
	first := markdown.FirstBlock(text)
	if first.Kind != markdown.Header {
		return false
	}
	level, _ := first.Heading()
	return level == 1
}
