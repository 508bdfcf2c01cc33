package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"forage/codex"
	"forage/engine"
	"forage/engine/tool"
	"forage/providers/clean"
	"forage/settings"
	"forage/ui/internal/reader"
	"forage/ui/internal/theme"
)

func (p *program) askCommand() *cobra.Command {
	var (
		request          engine.AskRequest
		asJSON, followUp bool
	)
	cmd := &cobra.Command{
		Use:   "ask QUESTION...",
		Short: "Stream a cited answer from Codex",
		Long: `Codex searches the web and answers with its sources, on your ChatGPT plan.
It uses Pi's sign-in (/login openai-codex), or else the Codex CLI's. Piped text is sent with the question.`,
		Example: `  forage ask what changed in Go 1.26
  forage ask --continue and in 1.25
  go build 2>&1 | forage ask what does this error mean
  forage ask --freshness cached --json how does TCP slow start work`,
		Args:              needs("a question"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if followUp {
				request.FollowUp, err = p.engine.LastTurn(cmd.Context())
				if err != nil {
					return err
				}
				p.warn("Following up on “" + clean.Cut(request.FollowUp.Query, 60) + "”.")
			}
			if request.About, err = p.pipedQuote(cmd.Context()); err != nil {
				return err
			}
			request.Queries = []string{strings.Join(args, " ")}
			return p.ask(cmd.Context(), request, asJSON)
		},
	}
	choice := func(value *string, name string, values []string) {
		cmd.Flags().StringVar(value, name, "", "one of "+strings.Join(values, ", ")+" (default from the settings)")
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	choice(&request.Freshness, "freshness", settings.CodexFreshnesses)
	choice(&request.ContextSize, "context-size", settings.CodexContextSizes)
	cmd.Flags().BoolVarP(&followUp, "continue", "c", false, "follow up on the session's last conversation")
	cmd.Flags().BoolVar(&request.Fresh, "fresh", false, "ask again, even if the library has the answer")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// ask streams only to a terminal. A pipe cannot be told that its text was cut short, so it gets a whole answer or none.
func (p *program) ask(ctx context.Context, request engine.AskRequest, asJSON bool) error {
	var live *liveAnswer
	if !asJSON {
		live = newLiveAnswer(p, request.FollowUp.Numbering(true))
	}
	p.showProgress("Asking Codex…")
	report, err := p.engine.Ask(ctx, p.caller(), request, func(event engine.AskEvent) {
		if live != nil {
			live.show(event.Progress)
		}
	})
	p.showProgress("")
	notes := append(tool.AskNotes(report), report.Warnings...)
	for _, outcome := range report.Outcomes {
		notes = append(notes, outcome.Caveats()...)
	}
	defer p.warn(notes...)
	switch {
	case asJSON:
		return p.printDetails(tool.AskDetails(report), err)
	case err != nil:
		return err
	case live != nil:
		return live.finish(report.Outcomes[0])
	}
	return p.printMarkdown(tool.AskText(report))
}

// liveAnswer prints each block of an answer once it is whole, and the block under way on the progress line.
type liveAnswer struct {
	*program
	width   int
	printer *reader.Printer
	// earlier has the sources of the turns before, and text goes on from it.
	earlier, text *codex.Numbered
	// printed says that some of text is on the screen for good.
	printed bool
}

// newLiveAnswer is nil unless stdout is a terminal.
func newLiveAnswer(p *program, earlier *codex.Numbered) *liveAnswer {
	width, ok := p.prepareToRender()
	if !ok {
		return nil
	}
	l := &liveAnswer{program: p, width: width, earlier: earlier}
	l.restart()
	return l
}

// Write passes the printer's output to the terminal, after clearing the progress line.
func (l *liveAnswer) Write(rows []byte) (int, error) {
	l.showProgress("")
	l.printed = l.printed || len(rows) > 0
	return l.stdout.Write(rows)
}

func (l *liveAnswer) restart() {
	if l.printed {
		fmt.Fprintf(l, "\n%s\n\n", theme.Warn.Render("The text above is unfinished, and is not the answer."))
	}
	l.printer, l.text, l.printed = reader.NewPrinter(l, l.width), l.earlier.Next(), false
}

func (l *liveAnswer) show(step codex.Progress) {
	switch {
	case step.Restart:
		l.restart()
		l.showProgress("Asking Codex…")
	case step.Call != nil:
		l.showProgress(step.Call.String() + "…")
	case step.Text != "":
		before := len(l.text.Markdown())
		l.text.Add(step.Text)
		text := l.text.Markdown()
		_, _ = io.WriteString(l.printer, text[before:]) // finish meets the same error, and reports it
		tail := text[max(len(text)-l.width+2, 0):]
		l.showProgress(
			clean.Line(strings.ToValidUTF8(strings.ReplaceAll(tail[strings.LastIndex(tail, "\n")+1:], `\`, ""), "")))
	}
}

func (l *liveAnswer) finish(outcome engine.CodexOutcome) error {
	whole := outcome.Number(true)
	rest, continues := strings.CutPrefix(cmp.Or(whole.Markdown(), "(no response text)")+"\n\n", l.text.Markdown())
	if !continues {
		l.restart()
	}
	_, err := io.WriteString(l.printer, rest)
	if err := cmp.Or(err, l.printer.Close()); err != nil {
		return err
	}
	var out strings.Builder
	for i, source := range whole.Sources() {
		if !whole.Cites(i) {
			continue
		}
		if out.Len() == 0 {
			out.WriteString("\n" + theme.Bold.Render("Sources") + "\n")
		}
		fmt.Fprintf(&out, "%s %s\n", theme.Accent.Render(fmt.Sprintf("[%d]", i+1)),
			strings.TrimSpace(source.Title+" "+theme.Link.Render(source.URL)))
	}
	cost := strings.TrimSuffix(outcome.Cost()+" · "+outcome.Allowance.String(), " · ")
	_, err = fmt.Fprintf(l, "%s\n%s\n", out.String(), theme.Muted.Render(clean.Line(cost)))
	return err
}
