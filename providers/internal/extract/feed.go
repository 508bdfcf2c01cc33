package extract

import (
	"cmp"
	"context"
	"encoding/xml"
	"io"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/clean"
	"forage/providers/internal/extract/dom"
	"forage/providers/internal/extract/normalise"
	"forage/providers/internal/extract/render"
	"forage/providers/internal/lazy"
)

const summaryLength = 400

// feed reads RSS 2, whose items are in the channel, RSS 1, whose items are beside it, and Atom.
// gofeed would not do: it drops Atom's type, which alone tells a title about <br> from one that is HTML.
type feed struct {
	XMLName xml.Name
	Titles  []string    `xml:"title"`
	Channel *feed       `xml:"channel"`
	Items   []feedEntry `xml:"item"`
	Entries []feedEntry `xml:"entry"`
}

// feedEntry takes lists where extensions repeat a name, as media:title does.
type feedEntry struct {
	Titles []feedText `xml:"title"`
	Links  []struct {
		Href string `xml:"href,attr"`
		Rel  string `xml:"rel,attr"`
		Text string `xml:",chardata"`
	} `xml:"link"`
	PubDate     string     `xml:"pubDate"`
	Published   string     `xml:"published"`
	Updated     string     `xml:"updated"`
	Date        string     `xml:"date"`
	Description []feedText `xml:"description"`
	Summary     []feedText `xml:"summary"`
	Content     []feedText `xml:"content"`
}

type feedText struct {
	Type   string `xml:"type,attr"`
	Text   string `xml:",chardata"`
	Markup string `xml:",innerxml"`
}

var feedStart = lazy.Regexp(`\A\s*(?:<[?!][^>]*>\s*)*<(?:rss|feed|rdf:RDF)[\s>]`)

// readFeed lists the entries of a feed; ok is false for anything else. Unless full, long summaries are cut.
func readFeed(text string, address *url.URL, full bool) (document Result, ok bool) {
	if !feedStart().MatchString(text[:min(len(text), 2048)]) {
		return Result{}, false
	}
	decoder := xml.NewDecoder(strings.NewReader(clean.Text(text)))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var parsed feed
	if decoder.Decode(&parsed) != nil {
		return Result{}, false
	}
	channel, list := cmp.Or(parsed.Channel, &feed{}), dom.Element(atom.Ul)
	for _, entry := range slices.Concat(channel.Items, parsed.Items, parsed.Entries) {
		list.AppendChild(entry.item(full))
	}
	title := clean.Line(cmp.Or(append(channel.Titles, parsed.Titles...)...))
	page := dom.Element(atom.Div, dom.Element(atom.H1, dom.TextNode(dom.CleanText(title))), list)
	written, err := render.Markdown(context.Background(), page, address, address)
	return Result{Title: title, Text: written.Text}, err == nil && list.FirstChild != nil
}

func (e feedEntry) item(full bool) *html.Node {
	link := dom.Element(atom.A, dom.TextNode(cmp.Or(plainWords(e.Titles, false, full), "Untitled")))
	for _, candidate := range e.Links {
		if (candidate.Rel == "" || candidate.Rel == "alternate") && dom.Attr(link, "href") == "" {
			dom.SetAttr(link, "href", cmp.Or(candidate.Href, candidate.Text))
		}
	}
	item := dom.Element(atom.Li, link)
	if date := cmp.Or(e.PubDate, e.Published, e.Updated, e.Date); date != "" {
		item.AppendChild(dom.TextNode(" · " + dom.CleanText(date)))
	}
	if summary := plainWords(slices.Concat(e.Description, e.Summary, e.Content), true, full); summary != "" {
		item.AppendChild(dom.Element(atom.Br))
		if !full {
			summary = clean.Cut(summary, summaryLength)
		}
		item.AppendChild(dom.TextNode(summary))
	}
	return item
}

// plainWords gives the first of texts that has any. RSS does not say when its text is HTML.
func plainWords(texts []feedText, usuallyHTML, full bool) string {
	for _, t := range texts {
		text := t.Text
		if t.Type == "xhtml" {
			text = t.Markup
		}
		if strings.HasSuffix(t.Type, "html") || t.Type == "" && usuallyHTML {
			if root, err := html.Parse(strings.NewReader(strings.ReplaceAll(text, "</p>", " </p>"))); err == nil {
				normalise.TakeOutUnseen(root, full)
				dom.Prune(root, dom.Tag(atom.Script, atom.Style))
				text = dom.Text(root)
			}
		}
		text = clean.Line(dom.CleanText(text))
		if text != "" {
			return text
		}
	}
	return ""
}
