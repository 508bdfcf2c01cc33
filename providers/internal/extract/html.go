package extract

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/clean"
	"forage/providers/wire"
)

func readHTML(ctx context.Context, markup string, address *url.URL) (Document, error) {
	// With scripting off, the parser reads noscript, where some forums put the whole thread.
	root, err := html.ParseWithOptions(strings.NewReader(markup), html.ParseOptionEnableScripting(false))
	if err != nil {
		return Document{}, wire.Fail(wire.Schema, "The page's HTML is nested over 512 deep, too deep to read. Try another provider.")
	}
	facts := survey(root, address)
	body := find(root, tag(atom.Body))
	if body == nil {
		body = frameLinks(root)
	}
	maker := generatorOf(root, facts)
	stripUnseen(body)
	if size := measure(body)[body]; size.text < thinPage {
		if facts.refresh != nil && size.prose < shortProse {
			return Document{Redirect: facts.refresh}, nil
		}
		if err := barrier(facts, body, size); err != nil {
			return Document{}, err
		}
	}
	title := cmp.Or(facts.title, textOf(find(body, isHeading)))
	content, notes := mainContent(root, body, maker, facts)
	if err := ctx.Err(); err != nil {
		return Document{}, err
	}
	text, anchors, err := toMarkdown(content, facts.base)
	return Document{Title: clean.Line(title), Text: text, Anchors: anchors, Notes: notes}, err
}

// mainContent picks the way to read a page. Only an article is trimmed to its prose: on any other
// kind of page, short and linked text is content too.
func mainContent(root, body *html.Node, maker *generator, facts facts) (content *html.Node, notes []string) {
	if content := maker.content(body); content != nil {
		normalize(content)
		return content, nil
	}
	normalize(body)
	stripChrome(body)
	sizes := measure(body)
	if facts.whole || facts.product && !facts.article || listsEntries(body, sizes, facts) || isPlainPage(body, sizes, facts) {
		return mainRegion(body), nil
	}
	hadComments := hasComments(body, sizes)
	if content = article(root, body, facts); hadComments && !hasComments(content, measure(content)) {
		notes = append(notes, "The comments under this article are left out. A hosted provider may return them.")
	}
	return content, notes
}

// isPlainPage reports one that marks its main content and claims to be no article, such as a product or an advisory.
func isPlainPage(body *html.Node, sizes amounts, f facts) bool {
	main := mainLandmark.first(body)
	return !f.article && main != nil && sizes[main].text*2 > sizes[body].text &&
		find(body, func(n *html.Node) bool { return n.DataAtom == atom.Article && sizes[n].prose*2 > sizes[main].prose }) == nil
}

// frameLinks is the body of a page that has none: a list of its frames.
func frameLinks(root *html.Node) *html.Node {
	list := element(atom.Ul)
	for _, frame := range findAll(root, tag(atom.Frame)) {
		link := element(atom.A, textNode(cmp.Or(attr(frame, "title"), attr(frame, "name"), attr(frame, "src"))))
		setAttr(link, "href", attr(frame, "src"))
		list.AppendChild(element(atom.Li, link))
	}
	return element(atom.Body, list)
}

// RenderHTML writes the whole of a page or fragment as Markdown, with its title and anchors.
// Nothing is selected, and nothing is taken for a barrier. Links are made absolute against address.
func RenderHTML(ctx context.Context, markup string, address *url.URL) (Document, error) {
	root, err := html.ParseWithOptions(strings.NewReader(markup), html.ParseOptionEnableScripting(false))
	if err != nil {
		return Document{}, wire.Fail(wire.Schema, "The page's HTML is nested over 512 deep, too deep to read. Try another provider.")
	}
	facts := survey(root, address)
	body := cmp.Or(find(root, tag(atom.Body)), frameLinks(root))
	stripUnseen(body)
	normalize(body)
	title := cmp.Or(facts.title, textOf(find(body, isHeading)))
	text, anchors, err := toMarkdown(body, facts.base)
	return Document{Title: clean.Line(title), Text: text, Anchors: anchors}, cmp.Or(err, ctx.Err())
}
