package providers

import (
	"cmp"
	"fmt"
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
		hit.URL = webURL(hit.URL)
		if hit.URL == "" {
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
		results.Notes = append(results.Notes,
			"The recency filter was not applied: this provider has none, and gave no dates.")
	} else if undated > 0 {
		results.Notes = append(results.Notes,
			fmt.Sprintf("The recency filter was not applied to the results that have no date (%d).", undated))
	}
	if unlinked > 0 && len(kept) == 0 {
		results.Notes = append(results.Notes,
			fmt.Sprintf("The results with no http or https url were dropped (%d).", unlinked))
	}
	if offSite > 0 && len(kept) < q.Count {
		results.Notes = append(results.Notes,
			fmt.Sprintf("The domain filter removed %d of this provider's results.", offSite))
	}
	return results, spare
}

// Allows applies the domain filters. What is not a URL is on no site.
func (q Query) Allows(address string) bool {
	if !q.HasDomains() {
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

func (q Query) HasDomains() bool { return len(q.Include)+len(q.Exclude) > 0 }
