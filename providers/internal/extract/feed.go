package extract

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/mmcdole/gofeed"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/clean"
	"forage/providers/internal/extract/dom"
	"forage/providers/internal/extract/render"
	"forage/providers/internal/lazy"
)

const summaryLength = 400

var feedStart = lazy.Regexp(`\A\s*(?:<[?!][^>]*>\s*)*<(?:rss|feed|rdf:RDF)[\s>]`)

var xmlDeclaration = lazy.Regexp(`\A\s*<\?xml[^>]*>`)

// readFeed lists the entries of a feed; ok is false for anything else. Unless full, long summaries are cut.
func readFeed(text string, address *url.URL, full bool) (document Result, ok bool) {
	if !feedStart().MatchString(text[:min(len(text), 2048)]) {
		return Result{}, false
	}
	// The text is decoded already, so the encoding that it declares no longer holds.
	text = xmlDeclaration().ReplaceAllString(clean.Text(text), "")
	feed, err := gofeed.NewParser().ParseString(text)
	if err != nil || len(feed.Items) == 0 {
		return Result{}, false
	}
	title, list := clean.Line(dom.CleanText(feed.Title)), dom.Element(atom.Ul)
	for _, entry := range feed.Items {
		list.AppendChild(feedItem(entry, full))
	}
	page := dom.Element(atom.Div, dom.Element(atom.H1, dom.TextNode(title)), list)
	written, err := render.Markdown(context.Background(), page, address, address)
	return Result{Title: title, Text: written.Text}, err == nil
}

func feedItem(entry *gofeed.Item, full bool) *html.Node {
	item := dom.Element(atom.Li, dom.Link(cmp.Or(plainWords(entry.Title), "Untitled"), entry.Link))
	if date := cmp.Or(entry.Published, entry.Updated); date != "" {
		item.AppendChild(dom.TextNode(" · " + dom.CleanText(date)))
	}
	if summary := cmp.Or(plainWords(entry.Description), plainWords(entry.Content)); summary != "" {
		if !full {
			summary = clean.Cut(summary, summaryLength)
		}
		item.AppendChild(dom.Element(atom.Br))
		item.AppendChild(dom.TextNode(summary))
	}
	return item
}

var surelyHTML = lazy.Regexp(`(?i)</|/>|<(?:br|p|img|li)[\s>]`)

// plainWords reads a title or a summary. RSS does not say which are HTML, and Vec<T> in any other must stay.
func plainWords(markup string) string {
	if !surelyHTML().MatchString(markup) {
		return clean.Line(dom.CleanText(html.UnescapeString(markup)))
	}
	root, err := html.Parse(strings.NewReader(strings.ReplaceAll(markup, "</p>", " </p>")))
	if err != nil {
		return ""
	}
	dom.Prune(root, dom.Tag(atom.Script, atom.Style))
	return clean.Line(dom.CleanText(dom.Text(root)))
}
