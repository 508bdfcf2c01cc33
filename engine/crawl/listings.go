package crawl

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/xml"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"forage/providers/markdown"
	"forage/providers/wire"
)

const maxSitemaps = 50

// list gives what the site's sitemaps and llms.txt name. A site need not have either.
func (w *Web) list(ctx context.Context, root *url.URL) (pages []*url.URL) {
	get := func(file *url.URL) []byte {
		if file.Scheme+"://"+file.Host == w.origin && w.robots.allows(file) {
			if response, err := w.download(ctx, file.String()); err == nil {
				return response.Body
			}
		}
		return nil
	}
	queue := resolve(root, append([]string{"sitemap.xml", "/sitemap.xml"}, w.robots.sitemaps...))
	for seen := map[url.URL]bool{}; len(queue) > 0 && len(seen) < maxSitemaps; queue = queue[1:] {
		if file := queue[0]; !seen[*file] {
			seen[*file] = true
			listed, nested := parseSitemap(get(file))
			pages, queue = append(pages, resolve(file, listed)...), append(queue, resolve(file, nested)...)
		}
	}
	for _, file := range slices.CompactFunc(resolve(root, []string{"llms.txt", "/llms.txt"}),
		func(a, b *url.URL) bool { return *a == *b }) {
		const anyIndent = 80 // a listing has no code, however it is indented
		pages = append(pages, markdownLinks(markdown.Unindent(string(get(file)), anyIndent), file)...)
	}
	return pages
}

// parseSitemap reads XML, or plain text with a URL to a line. Either may be gzipped.
func parseSitemap(body []byte) (pages, sitemaps []string) {
	if unpacked, err := gzip.NewReader(bytes.NewReader(body)); err == nil {
		body, _ = io.ReadAll(io.LimitReader(unpacked, wire.MaxDocument)) // what comes before a fault still counts
	}
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff")))
	if bytes.HasPrefix(body, []byte("http")) {
		return strings.FieldsFunc(string(body), func(r rune) bool { return r == '\r' || r == '\n' }), nil
	}
	var file struct {
		Pages    []string `xml:"url>loc"`
		Sitemaps []string `xml:"sitemap>loc"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(body))
	decoder.Strict, decoder.CharsetReader = false, charset.NewReaderLabel
	_ = decoder.Decode(&file)
	return file.Pages, file.Sitemaps
}

var bareURL = regexp.MustCompile(`(?m)^[-* ]*(https?://\S+)`)

// markdownLinks also takes a URL that starts a line.
func markdownLinks(text string, base *url.URL) []*url.URL {
	var targets []string
	for _, span := range markdown.Parse(text).Spans() {
		if span.Target.Len() > 0 {
			targets = append(targets, span.Target.Of(text))
		}
	}
	for _, found := range bareURL.FindAllStringSubmatch(text, -1) {
		targets = append(targets, found[1])
	}
	return resolve(base, targets)
}

func resolve(base *url.URL, targets []string) (addresses []*url.URL) {
	for _, target := range targets {
		if address, err := base.Parse(strings.TrimSpace(target)); err == nil {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// htmlTwins lists the keys of the page that a key may be the Markdown form of, as llms.txt names them.
func htmlTwins(key string) []string {
	bare, isMarkdown := strings.CutSuffix(key, ".md")
	if !isMarkdown {
		return nil
	}
	folder := folderIndex.ReplaceAllString(strings.TrimSuffix(bare, ".html")+".html", "/")
	return []string{bare, bare + "/", bare + ".html", folder}
}
