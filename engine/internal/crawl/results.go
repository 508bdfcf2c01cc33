package crawl

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"

	"forage/engine/library"
	"forage/engine/page"
	"forage/providers"
	"forage/providers/wire"
)

// maxOutage is how many failures in a row mean that the site, not a page, is at fault.
const maxOutage = 12

// takeNext acts on the oldest request. An error ends the run.
func (c *crawler) takeNext() error {
	r := c.reading[0]
	if c.reading = c.reading[1:]; !r.Kept {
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
		c.fail(a, failure.Message)
	case answer.Unchanged:
		c.texts[a.Fingerprint] = a.Key
		c.report.Unchanged++
		c.settle(a, library.CrawlResult{Unchanged: true})
	case answer.MovedTo != nil:
		// A login page or a captive portal is no sign that the page is gone.
		if key := c.add(answer.MovedTo, a); key == "" && a.Kept {
			c.fail(a, "It now redirects out of the collection, to "+answer.MovedTo.Redacted()+".")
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
	if r.err == nil || !failure.Retry && !failure.Unreachable && failure.Kind != wire.Timeout || r.page.Status == http.StatusInternalServerError {
		c.outage = 0
		return nil
	}
	if c.outage++; failure.Wait > maxWait {
		return wire.Fail(wire.RateLimit, "%s asks for a pause of %.0f minutes.", r.url.Host, failure.Wait.Minutes())
	} else if c.outage >= maxOutage {
		return wire.Fail(failure.Kind, "%d requests in a row failed. %s", maxOutage, firstSentence(failure.Message))
	}
	return nil
}

func (c *crawler) takePage(a *address, answer providers.SitePage) {
	sum := sha256.Sum256([]byte(answer.Title + "\n" + page.WithoutLinks(answer.Text)))
	fingerprint := base64.RawStdEncoding.EncodeToString(sum[:12])
	original, repeated := c.texts[fingerprint]
	// A parameter that changes nothing, such as a session's id, would make every link new.
	if !repeated || a.url.RawQuery == "" {
		c.follow(a, answer)
	}
	if !c.wanted(a.url) {
		c.exclude(a)
		return
	}
	if repeated {
		c.dismiss(a, original)
		return
	}
	c.texts[fingerprint] = a.Key
	// A site that is down may answer every address with one notice, which only the rest of the run can show.
	if r := c.report; a.Kept && a.Fingerprint != fingerprint && c.firstChange == nil && r.Unchanged+len(r.Added) == 0 {
		c.firstChange = &change{a, answer, fingerprint}
		return
	}
	c.keep(change{a, answer, fingerprint})
}

// change is the text that an address now gives.
type change struct {
	address     *address
	answer      providers.SitePage
	fingerprint string
}

func (c *crawler) keep(latest change) {
	a, answer, fingerprint := latest.address, latest.answer, latest.fingerprint
	switch {
	case !a.Kept:
		c.kept++
		c.report.Added = append(c.report.Added, a.URL)
	case a.Fingerprint != fingerprint:
		c.report.Changed = append(c.report.Changed, a.URL)
	default:
		c.report.Unchanged++
	}
	a.Kept, a.SameAs, a.Fingerprint, a.ETag, a.Modified = true, "", fingerprint, answer.Caching.ETag, answer.Caching.Modified
	item := library.PageItem(a.URL, answer.Page)
	if item.Provider, item.Extractor = "direct", providers.ExtractorVersion; a.url.Scheme == "file" {
		item.Provider = providers.Files().Name
	}
	c.unsavedBytes += len(item.Text)
	c.settle(a, library.CrawlResult{Page: &item})
}

func (c *crawler) follow(a *address, answer providers.SitePage) {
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
func (c *crawler) fail(a *address, message string) {
	a.Pending, a.Problem = false, firstSentence(message)
	c.report.Failures = append(c.report.Failures, Failure{a.URL, a.Problem, a.Kept})
	c.unsaved = append(c.unsaved, library.CrawlResult{CrawlURL: a.CrawlURL})
}

// firstSentence drops the advice that follows a cause, which is about reading one page.
func firstSentence(message string) string {
	if cause, _, more := strings.Cut(message, ". "); more {
		return cause + "."
	}
	return message
}

// dismiss notes that an address has no page of its own. One that had is removed only at the end of the run.
func (c *crawler) dismiss(a *address, sameAs string) {
	if a.SameAs = sameAs; a.Kept {
		c.leaving = append(c.leaving, a)
	} else {
		c.settle(a, library.CrawlResult{})
	}
}

// exclude removes an address's page, if it has one.
func (c *crawler) exclude(a *address) {
	if a.Kept {
		c.kept--
		c.report.Removed = append(c.report.Removed, a.URL)
	}
	a.Kept, a.ETag, a.Modified, a.Fingerprint = false, "", "", ""
	c.settle(a, library.CrawlResult{})
}

// removeLeaving trusts a site that has dropped some pages, but not one that seems to have dropped nearly all.
func (c *crawler) removeLeaving() {
	broken := c.root.Scheme != "file" && len(c.leaving) > 1 && len(c.leaving) > 3*(c.kept-len(c.leaving)-1)
	if first := c.firstChange; first != nil && broken {
		c.fail(first.address, "It has changed, but nearly all of the site seems to be gone.")
	} else if first != nil {
		c.keep(*first)
	}
	for _, a := range c.leaving {
		if broken {
			a.SameAs = ""
			c.fail(a, "It seems to be gone, but so does nearly all of the site.")
		} else {
			c.exclude(a)
		}
	}
}
