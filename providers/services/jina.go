package services

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"forage/providers"
	"forage/providers/direct"
	"forage/providers/internal/extract"
	"forage/providers/wire"
)

type jinaAPI struct{ service }

func Jina() providers.Provider {
	api := jinaAPI{service{
		name: "jina", label: "Jina", origin: "https://r.jina.ai", keyHeader: "Authorization", classify: classifyJina,
	}}
	return api.provider(api, providers.Provider{
		KeyURL: "https://jina.ai/reader", Keyless: true, GivesFull: true, CheckIsBilled: true,
		FetchHint: "runs JavaScript, PDFs",
	})
}

func classifyJina(r errorReply) *wire.Error {
	switch {
	case r.status == http.StatusUnavailableForLegalReasons:
		return r.pageClosed()
	case r.status == http.StatusUnprocessableEntity, r.code == "ParamValidationError":
		return r.pageStatus(0)
	}
	return nil
}

// Fetch posts the URL: in a GET's path, Jina would decode its escapes once too often.
func (j jinaAPI) Fetch(ctx context.Context, access providers.Access, target providers.Target) (providers.Page, error) {
	j.extraHeader = http.Header{}
	if target.Fresh {
		j.extraHeader.Set("X-No-Cache", "true")
	}
	if target.Full {
		j.extraHeader.Set("X-Respond-With", "markdown") // the default is its choice of the main content
	}
	var answer struct {
		Data struct {
			URL, Title, Warning, HTTPStatus looseString
			Content                         string
		}
	}
	if err := j.post(ctx, access, "/", fields{"url": target.URL.String()}, &answer); err != nil {
		return providers.Page{}, err
	}
	data := answer.Data
	page := providers.Page{URL: string(data.URL), Title: string(data.Title), Text: data.Content}
	if status := number(data.HTTPStatus); status >= 400 {
		return providers.Page{}, j.pageStatus(status)
	}
	// Only the site's error is always reported. The other warnings come with pages of under 200 tokens alone.
	for line := range strings.Lines(strings.ToLower(string(data.Warning))) {
		switch rest, failed := strings.CutPrefix(strings.TrimSpace(line), "target url returned error "); {
		case failed:
			var status int
			_, _ = fmt.Sscanf(rest, "%d", &status)
			return providers.Page{}, j.pageStatus(status)
		case strings.Contains(line, "captcha"):
			page.Notes = append(page.Notes, "Jina found little text, and may have met a CAPTCHA in place of the page.")
		case strings.Contains(line, "cached"):
			page.Notes = append(page.Notes, "This is a copy that Jina stored earlier.")
		case strings.Contains(line, "loaded"):
			page.Notes = append(page.Notes, "The page may not have finished loading.")
		}
	}
	if isFlattened(target.URL, page.Text) {
		page.ContentType = "text/plain"
		page.Notes = append(page.Notes, flattenedNote(access))
	}
	return page, nil
}

// jinaMaxElements is the size of page above which keyless Jina sends plain text, with no warning.
// With a key the limit is higher.
const jinaMaxElements = 10_000

// jinaMarkup finds a link, a code fence, or a heading with a blank line after it, which a comment in code seldom has.
var jinaMarkup = regexp.MustCompile("\\]\\(https?://|(?m)^```|^#{1,6} .+\n\n|.\n(={3,}|-{3,})\n\n")

// isFlattened guesses that Jina gave up on converting a web page: there is a byte for each element, and no Markdown.
func isFlattened(address *url.URL, text string) bool {
	isPage := !direct.IsDocument(address.Path) || strings.Contains(extract.TypeOfName(address.Path), "html")
	return isPage && len(text) > jinaMaxElements && !jinaMarkup.MatchString(text)
}

func flattenedNote(access providers.Access) string {
	note := "Jina sent plain text, as it does for a very large page, so any headings and links are lost. " +
		"Try another provider"
	if access.Key == "" {
		return note + ", or run `forage keys set jina` to raise its limit."
	}
	return note + "."
}

func (j jinaAPI) Check(ctx context.Context, access providers.Access) (string, error) {
	_, err := j.Fetch(ctx, access, providers.Target{URL: &url.URL{Scheme: "https", Host: "example.com"}})
	return "", err
}
