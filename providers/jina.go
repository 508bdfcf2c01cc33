package providers

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"forage/providers/wire"
)

type jinaAPI struct{ service }

func jina() Provider {
	api := jinaAPI{service{name: "jina", label: "Jina", origin: "https://r.jina.ai", keyHeader: "Authorization", classify: classifyJina}}
	return api.provider(api, Provider{
		KeyURL: "https://jina.ai/reader", Keyless: true, CheckIsBilled: true,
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
func (j jinaAPI) Fetch(ctx context.Context, access Access, target Target) (Page, error) {
	if target.Fresh {
		j.extraHeader = http.Header{"X-No-Cache": {"true"}}
	}
	var answer struct {
		Data struct {
			URL, Title, Warning, HTTPStatus looseString
			Content                         string
		}
	}
	if err := j.post(ctx, access, "/", fields{"url": target.URL.String()}, &answer); err != nil {
		return Page{}, err
	}
	data := answer.Data
	page := Page{URL: string(data.URL), Title: string(data.Title), Text: data.Content}
	if status := number(data.HTTPStatus); status >= 400 {
		return Page{}, j.pageStatus(status)
	}
	for line := range strings.Lines(strings.ToLower(string(data.Warning))) {
		switch rest, failed := strings.CutPrefix(strings.TrimSpace(line), "target url returned error "); {
		case failed:
			var status int
			_, _ = fmt.Sscanf(rest, "%d", &status)
			return Page{}, j.pageStatus(status)
		case strings.Contains(line, "captcha"):
			page.Notes = append(page.Notes, "Jina may have met a CAPTCHA in place of the page.")
		case strings.Contains(line, "cached"):
			page.Notes = append(page.Notes, "This is a copy that Jina stored earlier.")
		case strings.Contains(line, "loaded"):
			page.Notes = append(page.Notes, "The page may not have finished loading.")
		}
	}
	return page, nil
}

func (j jinaAPI) Check(ctx context.Context, access Access) (string, error) {
	_, err := j.Fetch(ctx, access, Target{URL: &url.URL{Scheme: "https", Host: "example.com"}})
	return "", err
}
