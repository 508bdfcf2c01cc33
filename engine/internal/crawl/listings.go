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

	"forage/providers/wire"
)

const maxSitemaps = 50

// list gives what the site's sitemaps and llms.txt name. A site need not have either.
func (w *Web) list(ctx context.Context, root *url.URL) (pages []*url.URL) {
	get := func(file *url.URL) []byte {
		if file.Scheme+"://"+file.Host == w.origin && w.robots.Test(file.RequestURI()) {
			if response, err := w.download(ctx, file.String()); err == nil {
				return response.Body
			}
		}
		return nil
	}
	queue := resolve(root, append([]string{"sitemap.xml", "/sitemap.xml"}, w.sitemaps...))
	for seen := map[url.URL]bool{}; len(queue) > 0 && len(seen) < maxSitemaps; queue = queue[1:] {
		if file := queue[0]; !seen[*file] {
			seen[*file] = true
			listed, nested := parseSitemap(get(file))
			pages, queue = append(pages, resolve(file, listed)...), append(queue, resolve(file, nested)...)
		}
	}
	for _, file := range slices.CompactFunc(resolve(root, []string{"llms.txt", "/llms.txt"}), func(a, b *url.URL) bool { return *a == *b }) {
		pages = append(pages, markdownLinks(string(get(file)), file)...)
	}
	return pages
}

func parseSitemap(body []byte) (pages, sitemaps []string) {
	var text io.Reader = bytes.NewReader(body)
	if unpacked, err := gzip.NewReader(bytes.NewReader(body)); err == nil {
		text = io.LimitReader(unpacked, wire.MaxDocument)
	}
	var file struct {
		Pages    []string `xml:"url>loc"`
		Sitemaps []string `xml:"sitemap>loc"`
	}
	decoder := xml.NewDecoder(text)
	decoder.Strict = false
	_ = decoder.Decode(&file) // what comes before a fault still counts
	return file.Pages, file.Sitemaps
}

var linkTarget = regexp.MustCompile(`\]\(<?([^\s)>]+)|(?m:^[-* ]*<?(https?://[^\s>]+))`)

func markdownLinks(text string, base *url.URL) []*url.URL {
	var targets []string
	for _, found := range linkTarget.FindAllStringSubmatch(text, -1) {
		targets = append(targets, found[1]+found[2])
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
