package extract

import (
	"cmp"
	"encoding/xml"
	"io"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/clean"
)

const summaryLength = 400

// feed reads RSS 2, whose items are in the channel, RSS 1, whose items are beside it, and Atom.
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

var feedStart = pattern(`\A\s*(?:<[?!][^>]*>\s*)*<(?:rss|feed|rdf:RDF)[\s>]`)

// readFeed lists the entries of a feed; ok is false for anything else.
func readFeed(text string, address *url.URL) (document Document, ok bool) {
	if !feedStart().MatchString(text[:min(len(text), 2048)]) {
		return Document{}, false
	}
	decoder := xml.NewDecoder(strings.NewReader(clean.Text(text)))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var parsed feed
	if decoder.Decode(&parsed) != nil {
		return Document{}, false
	}
	channel, list := cmp.Or(parsed.Channel, &feed{}), element(atom.Ul)
	for _, entry := range slices.Concat(channel.Items, parsed.Items, parsed.Entries) {
		list.AppendChild(entry.item())
	}
	title := clean.Line(cmp.Or(append(channel.Titles, parsed.Titles...)...))
	markdown, _, err := toMarkdown(element(atom.Div, element(atom.H1, textNode(cleanText(title))), list), address)
	return Document{Title: title, Text: markdown}, err == nil && list.FirstChild != nil
}

func (e feedEntry) item() *html.Node {
	link := element(atom.A, textNode(cmp.Or(plainWords(e.Titles, false), "Untitled")))
	for _, candidate := range e.Links {
		if (candidate.Rel == "" || candidate.Rel == "alternate") && attr(link, "href") == "" {
			setAttr(link, "href", cmp.Or(candidate.Href, candidate.Text))
		}
	}
	item := element(atom.Li, link)
	if date := cmp.Or(e.PubDate, e.Published, e.Updated, e.Date); date != "" {
		item.AppendChild(textNode(" · " + cleanText(date)))
	}
	if summary := plainWords(slices.Concat(e.Description, e.Summary, e.Content), true); summary != "" {
		item.AppendChild(element(atom.Br))
		item.AppendChild(textNode(clean.Cut(summary, summaryLength)))
	}
	return item
}

// plainWords gives the first of texts that has any. RSS does not say when its text is HTML.
func plainWords(texts []feedText, usuallyHTML bool) string {
	for _, t := range texts {
		text := t.Text
		if t.Type == "xhtml" {
			text = t.Markup
		}
		if strings.HasSuffix(t.Type, "html") || t.Type == "" && usuallyHTML {
			if root, err := html.Parse(strings.NewReader(strings.ReplaceAll(text, "</p>", " </p>"))); err == nil {
				strip(root)
				text = textOf(root)
			}
		}
		if text = clean.Line(cleanText(text)); text != "" {
			return text
		}
	}
	return ""
}
