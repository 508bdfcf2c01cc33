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
	body := cmp.Or(find(root, tag(atom.Body)), element(atom.Body))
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
	content := mainContent(root, body, maker, facts)
	if err := ctx.Err(); err != nil {
		return Document{}, err
	}
	text, anchors, err := toMarkdown(content, facts.base)
	return Document{Title: clean.Line(title), Text: text, Anchors: anchors}, err
}

// mainContent picks the way to read a page. Only an article is trimmed to its prose: on any other
// kind of page, short and linked text is content too.
func mainContent(root, body *html.Node, maker *generator, facts facts) *html.Node {
	if content := maker.content(body); content != nil {
		normalize(content)
		return content
	}
	normalize(body)
	stripChrome(body)
	if listsEntries(body, facts) {
		return mainRegion(body)
	}
	return article(root, body, facts)
}
