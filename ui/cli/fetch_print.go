package cli

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"forage/engine"
	"forage/engine/tool"
	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/providers/wire"
)

// pagePrinter prints the pages of one fetch command.
type pagePrinter struct {
	*program
	view            tool.View
	asJSON, several bool
	printed         int
}

// fetchAll goes on after a page that fails, and fails only if all do.
func (p *pagePrinter) fetchAll(ctx context.Context, request engine.FetchRequest, addresses []string) (err error) {
	failed := 0
	for _, request.URL = range addresses {
		err = p.fetchOne(ctx, request)
		if !p.several || ctx.Err() != nil || isClosedPipe(err, runtime.GOOS) {
			return err
		}
		if err != nil {
			failed++
			p.warn(wire.MaskCredentials(request.URL) + ": " + wire.AsError(err).Message)
		}
	}
	if failed == len(addresses) {
		return reported{err}
	}
	return nil
}

func (p *pagePrinter) fetchOne(ctx context.Context, request engine.FetchRequest) error {
	report, err := p.fetchWithProgress(ctx, request)
	printed := tool.Printed{Details: tool.FetchDetails(report)}
	if err == nil {
		printed, err = p.view.Show(ctx, p.engine, report)
	}
	if printed.Unsure {
		defer p.mentionModel()
	}
	if p.asJSON {
		if err == nil {
			printed.Details["text"] = printed.Text
		}
		return p.printDetails(printed.Details, err)
	}
	if said := tool.SiteReply(report); err != nil && said != "" {
		return wire.Fail(wire.AsError(err).Kind, "%v The site replied: %s", err, said)
	}
	if err != nil {
		return err
	}
	if p.several {
		p.printHeader(request.URL)
	}
	return p.printPage(report, printed.Text)
}

// printHeader names each of several pages as head and tail name files.
func (p *pagePrinter) printHeader(address string) {
	gap := strings.Repeat("\n", min(p.printed, 1))
	fmt.Fprintf(p.stdout, "%s==> %s <==\n\n", gap, clean.Line(wire.MaskCredentials(address)))
	p.printed++
}

func (p *pagePrinter) printPage(report engine.FetchReport, text string) error {
	view := p.view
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
}

func startsWithTitle(text string) bool {
	first := markdown.FirstBlock(text)
	if first.Kind != markdown.Header {
		return false
	}
	level, _ := first.Heading()
	return level == 1
}
