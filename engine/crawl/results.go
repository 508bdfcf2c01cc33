package crawl

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"

	"forage/engine/library"
	"forage/providers/browser"
	"forage/providers/direct"
	"forage/providers/wire"
)

// maxOutage is how many failures in a row mean that the site, not a page, is at fault.
const maxOutage = 12

// takeNext acts on the oldest request. An error ends the run.
func (c *crawler) takeNext() error {
	r := c.reading[0]
	c.reading = c.reading[1:]
	if !r.Kept {
		c.readingNew--
	}
	a, answer, failure := r.address, r.page, wire.AsError(r.err)
	if err := c.checkOutage(r); err != nil {
		return err
	}
	c.report.Checked++
	switch {
	case errors.Is(r.err, errDisallowed):
		c.report.Disallowed++
		c.settle(a, library.CrawlResult{})
	case r.err != nil && failure.Kind == wire.NotFound && a.Kept && !a.start:
		c.dismiss(a, "")
	case r.err != nil:
		c.follow(a, answer)
		c.fail(a, firstSentence(failure.Message))
	case answer.Unchanged:
		c.texts[a.Fingerprint] = a.Key
		c.report.Pages++
		c.settle(a, library.CrawlResult{Unchanged: true})
	case answer.MovedTo != nil:
		// A login page or a captive portal is no sign that the page is gone.
		if key := c.add(answer.MovedTo, a); key == "" && a.Kept {
			c.fail(a, "It now redirects out of the collection, to "+wire.MaskCredentials(answer.MovedTo.Redacted())+".")
		} else {
			c.dismiss(a, key)
		}
	case answer.NotText:
		c.dismiss(a, "")
	default:
		c.takePage(a, answer)
	}
	return nil
}

// checkOutage ends a run whose site has gone, or has shut it out.
func (c *crawler) checkOutage(r *request) error {
	failure := wire.AsError(r.err)
	if r.err == nil || !failure.Retry && !failure.Unreachable && failure.Kind != wire.Timeout ||
		r.page.Status == http.StatusInternalServerError {
		c.outage = 0
		return nil
	}
	c.outage++
	if failure.Wait > maxWait {
		return wire.Fail(wire.RateLimit, "%s asks for a pause of %.0f minutes.", r.url.Host, failure.Wait.Minutes())
	}
	if c.outage >= maxOutage {
		return wire.Fail(failure.Kind, "%d requests in a row failed. %s", maxOutage, firstSentence(failure.Message))
	}
	return nil
}

func (c *crawler) takePage(a *address, answer direct.SitePage) {
	sum := sha256.Sum256([]byte(answer.Title + "\n" + answer.Document().WithoutLinks()))
	fingerprint := base64.RawStdEncoding.EncodeToString(sum[:12])
	original, repeated := c.texts[fingerprint]
	// A parameter that changes nothing, such as a session's id, would make every link new.
	if !repeated || a.url.RawQuery == "" {
		c.follow(a, answer)
	}
	if !c.wanted(a.url) {
		c.dismiss(a, "")
		return
	}
	if repeated {
		c.dismiss(a, original)
		return
	}
	if !a.Kept {
		c.kept++
	}
	c.report.Pages++
	c.texts[fingerprint] = a.Key
	a.Kept = true
	a.SameAs = ""
	a.Fingerprint = fingerprint
	a.ETag = answer.Caching.ETag
	a.Modified = answer.Caching.Modified
	item := library.PageItem(a.URL, answer.Page)
	item.Provider, item.Extractor = "direct", direct.ExtractorVersion
	if a.url.Scheme == "file" {
		item.Provider = direct.Files().Name
	} else if answer.Rendered {
		item.Provider = browser.Name
	}
	c.unsavedBytes += len(item.Text)
	c.settle(a, library.CrawlResult{Page: &item})
}

func (c *crawler) follow(a *address, answer direct.SitePage) {
	a.limit = c.traps.limitAfter(a.url, answer.Page)
	links := answer.Links
	if len(links) == 0 && a.url.Scheme != "file" {
		links = markdownLinks(answer.Text, a.url)
	}
	for _, link := range links {
		c.add(link, a)
	}
}

// settle takes an address off the queue for good.
func (c *crawler) settle(a *address, result library.CrawlResult) {
	a.Pending, a.Problem = false, ""
	result.CrawlURL = a.CrawlURL
	c.unsaved = append(c.unsaved, result)
}

// fail leaves an address's page as it is.
func (c *crawler) fail(a *address, problem string) {
	a.Pending, a.Problem = false, problem
	c.report.Failures = append(c.report.Failures, Failure{wire.MaskCredentials(a.URL), a.Problem, a.Kept})
	c.unsaved = append(c.unsaved, library.CrawlResult{CrawlURL: a.CrawlURL})
}

// firstSentence drops the advice that follows a cause, which is about reading one page.
func firstSentence(message string) string {
	if cause, _, more := strings.Cut(message, ". "); more {
		return cause + "."
	}
	return message
}

// dismiss notes that an address has no page of its own.
func (c *crawler) dismiss(a *address, sameAs string) {
	if a.Kept {
		c.kept--
	}
	a.Kept, a.SameAs, a.ETag, a.Modified, a.Fingerprint = false, sameAs, "", "", ""
	c.settle(a, library.CrawlResult{})
}
