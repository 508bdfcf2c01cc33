package cli

import (
	"context"

	"github.com/spf13/cobra"

	"forage/engine"
	"forage/engine/tool"
	"forage/providers/wire"
	"forage/ui/internal/intent"
)

func (p *program) fetchCommand() *cobra.Command {
	var (
		request engine.FetchRequest
		view    tool.View
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "fetch URL-or-FILE...",
		Short: "Print pages or documents as Markdown",
		Example: `  forage fetch go.dev/doc/effective_go
  forage fetch https://docs.python.org/3/library/asyncio-task.html --find "cancel a task"
  forage fetch ./spec.pdf go.dev/ref/mem
  cat notes.md | forage fetch -`,
		Args: cobra.MatchAll(needs("a URL or a file"), p.allAddresses),
		RunE: func(cmd *cobra.Command, args []string) error {
			view.Find = p.questions(view.Find)
			if err := view.Check(); err != nil {
				return err
			}
			request.Find, request.Offset, request.Full = engine.JoinQuestions(view.Find), view.Offset, view.Full
			printer := pagePrinter{program: p, view: view, asJSON: asJSON, several: len(args) > 1}
			return printer.fetchAll(cmd.Context(), request, args)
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

// allAddresses keeps words, or the halves of a path with a space in it, from being looked up as hosts.
func (p *program) allAddresses(_ *cobra.Command, args []string) error {
	for _, arg := range args {
		if len(args) > 1 && arg != "-" && !intent.OfAddress(p.engine, arg).Opens() {
			return engine.Invalidf("%q is not a URL or a file. "+
				"Put a path that has spaces in quotes, and words to look for after --find", arg)
		}
	}
	return nil
}

func (p *program) fetchWithProgress(ctx context.Context, request engine.FetchRequest) (engine.FetchReport, error) {
	report, err := p.fetch(ctx, request, func(report engine.FetchReport) {
		p.showProgress("Fetching: " + tool.Standing(report.Outcomes.Statuses()))
	})
	p.showProgress("")
	p.warn(report.Warnings...)
	return report, err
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
