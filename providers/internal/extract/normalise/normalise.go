// Package normalise is the first stage of extraction: it turns markup into the tree that a visitor
// would see, with one canonical form for each construct.
//
// In that tree all text is clean, no inline element holds a block, a table holds data, a pre holds
// one text with its language in data-lang, and a block that no visitor sees has the attribute hidden.
package normalise

import (
	"context"
	"io"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/picture"
	"forage/providers/wire"
)

// Parsed is a normalised page.
type Parsed struct {
	Facts
	Body *html.Node
	// Documentation is the part of Body that a known documentation generator marks as content, or nil.
	Documentation *html.Node
	// Recovered is the part of Body that was only in the page's data, or nil.
	Recovered *html.Node
}

// Options say how a page is to be read.
type Options struct {
	// XHTML says that it was served as XML.
	XHTML bool
	// Full keeps hidden text, with a label.
	Full bool
	// Rendered says that its scripts have run, so that what it does not show by now is not its text.
	Rendered bool
	// Figures, if set, is given the pictures that are part of the page. Without it they have no place.
	Figures picture.Embedded
}

// Parse normalises the page at address.
func Parse(ctx context.Context, markup string, address *url.URL, options Options) (*Parsed, error) {
	if options.XHTML || isXHTML(markup) {
		markup = FromXHTML(markup)
	}
	// With scripting off, the parser reads noscript, where some forums put the whole thread.
	root, err := html.ParseWithOptions(untilDone{ctx, strings.NewReader(markup)}, html.ParseOptionEnableScripting(false))
	if err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		// The parser fails for no other reason.
		return nil, wire.Fail(wire.Refused,
			"The page's HTML is nested over 512 deep, too deep to read. Try another provider.")
	}
	found := survey(root, address)
	page := &Parsed{Facts: found.Facts, Body: dom.Find(root, dom.Tag(atom.Body, atom.Frameset))}
	dom.Recast(page.Body, atom.Body)
	placeStreamedParts(found.byID)
	t := tidier{ctx: ctx, surveyed: found, sight: newSight(options.Full), figures: options.Figures}
	t.applyStyles(root)
	page.Documentation = found.generator().content(root)
	t.tidy(page.Body)
	t.settleFallbacks(page.Body)
	if !options.Rendered {
		page.Recovered = t.recoverText(page.Body)
	}
	if page.Recovered != nil {
		page.Documentation = nil
	}
	if t.full {
		t.takeOutHidden(page.Body)
	}
	if page.Title == "" {
		page.Title = dom.Text(dom.Find(page.Body, func(n *html.Node) bool {
			return dom.IsHeading(n) && !isHidden(n) && dom.Closest(n, isHidden) == nil
		}))
	}
	return page, ctx.Err()
}

// tidier rewrites a tree, with what the survey of its page found.
type tidier struct {
	ctx context.Context
	*surveyed
	*sight
	// fallbacks are the noscript elements.
	fallbacks []*html.Node
	figures   picture.Embedded
	// figureBytes bounds the drawings, since each may repeat the same definitions.
	figureBytes int
}

func (t *tidier) tidy(root *html.Node) {
	t.keepVisible(root)
	dom.Walk(root, func(n *html.Node) bool { return t.ctx.Err() == nil && t.respell(n) })
	if t.ctx.Err() == nil {
		t.settle(root)
	}
}

// respell rewrites an element into its canonical form, and reports whether to go on with its children.
func (t *tidier) respell(n *html.Node) bool {
	if isCodeBlock(n) {
		if before := dom.PreviousElement(n); before != nil && dom.HasText(before) && isGutter(before) {
			dom.Detach(before)
		}
		t.takeOutHiddenCode(n)
		flattenCode(n)
		return false
	}
	switch n.DataAtom {
	case atom.A:
		dropPermalink(n)
	case atom.Table:
		untangleTable(n)
	case atom.Dl:
		listTerms(n)
	case atom.Dt:
		flattenTerm(n)
	case atom.Ul, atom.Ol, atom.Menu:
		repairList(n)
	case atom.Summary:
		if strings.HasSuffix(dom.Text(n), "?") && dom.Find(n, dom.IsBlock) == nil {
			embolden(n)
		}
	}
	if len(n.Attr) > 0 || n.DataAtom == atom.Button {
		t.respellWidget(n)
	}
	return n.Parent != nil
}

// untilDone ends with its context, which stops the parser.
type untilDone struct {
	ctx context.Context
	io.Reader
}

func (u untilDone) Read(buffer []byte) (int, error) {
	if err := u.ctx.Err(); err != nil {
		return 0, err
	}
	return u.Reader.Read(buffer)
}

// fragment parses markup that a page holds as text.
func fragment(markup string) *html.Node {
	holder := dom.Element(atom.Div)
	nodes, _ := html.ParseFragment(strings.NewReader(markup), holder)
	dom.SetChildren(holder, nodes...)
	return holder
}
