package extract

import (
	"context"
	"fmt"
	"net/url"

	"golang.org/x/net/html"

	"forage/providers/clean"
	"forage/providers/internal/decode"
	"forage/providers/internal/extract/blocks"
	"forage/providers/internal/extract/dom"
	"forage/providers/internal/extract/normalise"
	"forage/providers/internal/extract/render"
	"forage/providers/internal/extract/selection"
)

// readWebPage takes a page through the four stages: normalise, blocks, selection and render.
func readWebPage(ctx context.Context, source Source) (Result, error) {
	markup := string(decode.HTML(source.Body, source.ContentType))
	options := normalise.Options{XHTML: mediaType(source.ContentType) == xhtmlType, Full: source.Full}
	options.Rendered, options.Figures = source.Rendered, source.figures
	page, err := normalise.Parse(ctx, markup, source.URL, options)
	if err != nil {
		return Result{}, err
	}
	if forwards(page) {
		return Result{Redirect: page.Refresh}, nil
	}
	if err := barrier(page); err != nil && !source.isLocal() {
		return Result{}, explainScripts(err, source, Result{})
	}
	partial := !source.isLocal() && page.Recovered == nil && awaitsScripts(page, source.Rendered)
	content, notes, hadText := page.Body, []string(nil), dom.HasText(page.Body)
	switch {
	case source.Full:
	case page.Documentation != nil:
		content = page.Documentation
		page.DropHidden()
		dom.Prune(content, normalise.IsFurniture)
	default:
		notes, err = selectContent(ctx, page, source)
		if err != nil {
			return Result{}, err
		}
	}
	if page.Recovered != nil {
		notes = append(notes, "Some of this text was taken from the page's data, as the page needs scripts to show it.")
	}
	document, err := write(ctx, page, content)
	document.Notes, document.HasScripts, document.Partial = notes, len(page.Scripts) > 0, partial
	if err == nil && hadText && !source.isLocal() {
		err = hollow(page, content, source.Full)
	}
	return document, explainScripts(err, source, document)
}

// RenderHTML writes the whole of a page or fragment as Markdown, with its title and anchors.
// Nothing is selected, and nothing is taken for a barrier. Links are made absolute against address.
func RenderHTML(ctx context.Context, markup string, address *url.URL) (Result, error) {
	return renderWhole(ctx, markup, address, false)
}

// renderWhole is RenderHTML. If full, it keeps hidden text, with a label.
func renderWhole(ctx context.Context, markup string, address *url.URL, full bool) (Result, error) {
	page, err := normalise.Parse(ctx, markup, address, normalise.Options{Full: full})
	if err != nil {
		return Result{}, err
	}
	page.DropHidden()
	return write(ctx, page, page.Body)
}

// selectContent removes all but the content from the page's body, and returns what the reader should know of that.
func selectContent(ctx context.Context, page *normalise.Parsed, source Source) (notes []string, err error) {
	split, err := blocks.Split(ctx, page)
	if err != nil {
		return nil, err
	}
	model := source.Model
	if model == nil {
		model = selection.Trained()
	}
	choice, err := selection.Choose(ctx, split, model, page.Recovered)
	if err != nil {
		return nil, err
	}
	notes = notesOn(choice.Account())
	choice.Apply()
	if !choice.ShowsHidden {
		page.DropHidden()
	}
	return notes, nil
}

// FullHint tells how to get what a selection left out.
const FullHint = "For the whole page, use full=true (or --full)."

// notesOn tells the reader when a selection may have lost what they came for.
func notesOn(a selection.Account) []string {
	const fewComments, muchProse = 12, 100
	switch {
	case a.LeftOut-a.Comments >= max(muchProse, a.Kept/2), a.LeftOut-a.Comments > a.Kept:
		return []string{fmt.Sprintf("About %d words of other prose were left out. %s", a.LeftOut, FullHint)}
	case a.Comments >= fewComments:
		return []string{"The comments were left out. " + FullHint}
	case a.Unsure:
		return []string{"The main content was unclear, so some may have been left out. " + FullHint}
	}
	return nil
}

func write(ctx context.Context, page *normalise.Parsed, content *html.Node) (Result, error) {
	written, err := render.Markdown(ctx, content, page.Address, page.Base)
	return Result{
		Title: clean.Line(dom.CleanText(page.Title)), Text: written.Text, Anchors: written.Anchors,
		Definitions: written.Definitions,
	}, err
}
