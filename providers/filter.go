package providers

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"forage/providers/wire"
)

// filter cleans the hits and keeps those that the query asked for. It returns those past the count as they came.
func (q Query) filter(results Results) (_ Results, spare []Result) {
	var (
		kept                       []Result
		offSite, undated, unlinked int
		filterDates                = q.Recency != "" && !results.RecencyApplied
	)
	for i, hit := range results.Hits {
		if q.Count > 0 && len(kept) == q.Count {
			spare = results.Hits[i:]
			break
		}
		if hit.URL = webURL(hit.URL); hit.URL == "" {
			unlinked++
			continue
		}
		if !q.Allows(hit.URL) {
			offSite++
			continue
		}
		hit.Title = cmp.Or(safeLine(hit.Title), hit.URL)
		hit.Snippet, hit.PublishedAt = strings.TrimSpace(safeText(hit.Snippet)), safeLine(hit.PublishedAt)
		if filterDates {
			if age, known := ageOf(hit.PublishedAt); !known {
				undated++
			} else if age > q.Recency.Span() {
				continue
			}
		}
		kept = append(kept, hit)
	}
	results.Hits, results.Notes = kept, slices.Clip(results.Notes)
	if undated > 0 && undated == len(kept) {
		results.Notes = append(results.Notes, "The recency filter was not applied: this provider has none, and gave no dates.")
	} else if undated > 0 {
		results.Notes = append(results.Notes, fmt.Sprintf("The recency filter was not applied to the results that have no date (%d).", undated))
	}
	if unlinked > 0 && len(kept) == 0 {
		results.Notes = append(results.Notes, fmt.Sprintf("The results with no http or https url were dropped (%d).", unlinked))
	}
	if offSite > 0 && len(kept) < q.Count {
		results.Notes = append(results.Notes, fmt.Sprintf("The domain filter removed %d of this provider's results.", offSite))
	}
	return results, spare
}

// Allows applies the domain filters. What is not a URL is on no site.
func (q Query) Allows(address string) bool {
	if !q.hasDomains() {
		return true
	}
	u, err := wire.ParseURL(address)
	if err != nil {
		return len(q.Include) == 0
	}
	host := strings.TrimSuffix(u.Hostname(), ".")
	covers := func(domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) }
	return !slices.ContainsFunc(q.Exclude, covers) && (len(q.Include) == 0 || slices.ContainsFunc(q.Include, covers))
}

func (q Query) hasDomains() bool { return len(q.Include)+len(q.Exclude) > 0 }

// webURL returns a service's URL made safe to show, or "" if it is not one that forage could open.
func webURL(given string) string {
	address := strings.ReplaceAll(safeLine(given), " ", "%20")
	scheme, _, _ := strings.Cut(strings.ToLower(address), "://")
	if scheme != "http" && scheme != "https" {
		return ""
	}
	if _, err := wire.ParseURL(address); err != nil {
		return ""
	}
	return address
}

// URLKey is equal for URLs that are one page. It ignores the host's case, a default port, the spelling
// of escapes, tracking parameters, and a fragment unless that is a route. Paths keep their case.
func URLKey(rawURL string) string {
	if file, err := url.Parse(rawURL); err == nil && file.Scheme == "file" {
		return FileURL(file.Path).String()
	}
	u, err := wire.ParseURL(rawURL)
	if err != nil {
		return rawURL
	}
	host := strings.TrimSuffix(u.Host, map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	segments := strings.Split(u.EscapedPath(), "/")
	for i, segment := range segments {
		if plain, err := url.PathUnescape(segment); err == nil {
			segments[i] = url.PathEscape(plain)
		}
	}
	key := u.Scheme + "://" + host + strings.Join(segments, "/")
	if parameters := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), isTrackingParam); len(parameters) > 0 {
		key += "?" + strings.Join(parameters, "&")
	}
	if IsRoute(u.Fragment) {
		key += "#" + u.EscapedFragment()
	}
	return key
}

// IsRoute tells a fragment by which a scripted site picks its page (#/a, #!a) from a place in a page.
func IsRoute(fragment string) bool {
	return len(fragment) > 1 && strings.ContainsAny(fragment[:1], "/!")
}

// isTrackingParam is also true of an empty parameter.
func isTrackingParam(parameter string) bool {
	name, _, _ := strings.Cut(strings.ToLower(parameter), "=")
	switch name {
	case "gclid", "gbraid", "wbraid", "dclid", "fbclid", "msclkid", "yclid", "igshid", "srsltid", "mc_cid", "mc_eid":
		return true
	}
	return parameter == "" || strings.HasPrefix(name, "utm_")
}
