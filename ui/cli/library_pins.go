package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"forage/engine"
	"forage/engine/library"
	"forage/providers/clean"
	"forage/providers/wire"
)

func (p *program) pinCommand() *cobra.Command {
	var note string
	cmd := &cobra.Command{
		Use: "pin URL-or-FILE", Short: "Pin a page, or the section that its #fragment names, in the current session",
		Example: `  forage library pin go.dev/ref/mem --note "Explains happens-before"`,
		Args: cobra.MatchAll(needs("a URL or a file"), func(_ *cobra.Command, args []string) error {
			if len(args) > 1 || args[0] == "-" {
				return engine.Invalidf("pin takes one URL or file. Put a note after --note, in quotes")
			}
			return nil
		}),
		RunE: func(cmd *cobra.Command, args []string) error { return p.pinPage(cmd.Context(), args[0], note) },
	}
	cmd.Flags().StringVar(&note, "note", "", "a `text` of your own to go with it")
	return cmd
}

func (p *program) pinPage(ctx context.Context, address, note string) error {
	report, err := p.fetchWithProgress(ctx, engine.FetchRequest{URL: address})
	if err != nil {
		return err
	}
	read := report.Outcomes.Successes()[0]
	page := read.Value
	pin := library.Item{
		Pinned: library.PinnedPage, URL: page.URL, Title: page.Title, Note: note, Audience: page.Audience,
		SourceCopy: read.Receipt.Copy(),
	}
	pin.Text = page.Text
	if place := report.Place(); place != "" {
		document := page.Document()
		start, found := document.Resolve(place)
		if !found {
			return engine.Invalidf("This page has no #%s. `forage fetch --outline` lists its fragments.", clean.Line(place))
		}
		pin.Pinned, pin.Offset, pin.Place = library.PinnedPassage, start, library.PlaceOf(document, start)
		pin.Text = strings.TrimSpace(page.Text[start:document.SectionEnd(start)])
	}
	entry, err := p.engine.Pin(pin)
	return p.say(fmt.Sprintf("Pinned “%s” in %s.", entry.Item.Label(), entry.Session.Name), err)
}

func (p *program) noteCommand() *cobra.Command {
	return &cobra.Command{
		Use: "note TEXT...", Short: "Add a note to the current session; - reads it from a pipe",
		Example:           `  forage library note Use a task group, not gather`,
		Args:              needs("the note's text"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			note := strings.Join(words, " ")
			if note == "-" {
				piped, err := p.pipedQuote(cmd.Context())
				if err != nil {
					return err
				}
				if piped == nil {
					return engine.Invalidf("`forage library note -` reads the note from a pipe. Pipe one in, or type it.")
				}
				note = piped.Text
			}
			entry, err := p.engine.Pin(library.Item{Pinned: library.PinnedNote, Note: note})
			return p.say("Kept the note in "+entry.Session.Name+".", err)
		},
	}
}

func (p *program) pagesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "pages NAME", Short: "List a collection's pages: a line each, with its URL, a tab and its title",
		Args: cobra.MatchAll(needs("a collection's name"), cobra.MaximumNArgs(1)), ValidArgsFunction: p.completeCollections,
		RunE: func(cmd *cobra.Command, names []string) error {
			c, err := p.engine.Collection(cmd.Context(), names[0])
			if err != nil {
				return err
			}
			const all = -1
			pages, err := p.engine.Library().Collections.Pages(cmd.Context(), c.ID, all)
			for _, page := range pages {
				if err == nil {
					_, err = fmt.Fprintf(p.stdout, "%s\t%s\n", clean.Line(wire.MaskCredentials(page.URL)), clean.Line(page.Title))
				}
			}
			return err
		},
	}
}
