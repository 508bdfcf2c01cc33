package engine

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/settings"
)

const (
	maxQueryLength = 4000
	maxDomains     = 100
)

func (r SearchRequest) query(config settings.Config) (providers.Query, error) {
	query := providers.Query{
		Text:    clean.Line(r.Query),
		Count:   cmp.Or(r.Count, config.MaxResults),
		Recency: providers.Recency(strings.ToLower(strings.TrimSpace(r.Recency))),
	}
	switch {
	case query.Text == "":
		return query, Invalidf("The query is empty. Give some words to search for.")
	case utf8.RuneCountInString(query.Text) > maxQueryLength:
		return query, Invalidf("The query is over the limit of %d characters. Shorten it to its key words.", maxQueryLength)
	case query.Count < 1 || query.Count > settings.MaxResults:
		return query, Invalidf("The number of results must be from 1 to %d, not %d.", settings.MaxResults, r.Count)
	case query.Recency != "" && !slices.Contains(providers.Recencies, query.Recency):
		return query, Invalidf("The recency must be day, week, month or year, not %q.", clean.Cut(r.Recency, 40))
	}
	var err error
	query.Include, query.Exclude, err = ParseDomains(r.Domains)
	return query, err
}

// ParseDomains reads domain filters as people write them: example.org, -example.org,
// site:example.org, *.example.org, a site's URL, or several of these in one string.
func ParseDomains(filters []string) (include, exclude []string, err error) {
	entries := settings.SplitList(strings.Join(filters, " "))
	if len(entries) > maxDomains {
		return nil, nil, Invalidf("There are more than %d domains. Give fewer.", maxDomains)
	}
	for _, entry := range entries {
		site, excluded := strings.CutPrefix(strings.ToLower(entry), "-")
		u, err := wire.ParseURL(strings.TrimLeft(strings.TrimPrefix(site, "site:"), "*."))
		if err != nil {
			return nil, nil, Invalidf("%q is not a domain. Give one such as example.org, or -example.org to exclude it.",
				clean.Cut(entry, 80))
		}
		host := strings.TrimSuffix(u.Hostname(), ".")
		if u.Path != "/" {
			return nil, nil, Invalidf("A domain filter covers a whole site, so %q cannot have a path. Use %s.",
				clean.Cut(entry, 80), host)
		}
		list := &include
		if excluded {
			list = &exclude
		}
		if !slices.Contains(*list, host) {
			*list = append(*list, host)
		}
	}
	return include, exclude, nil
}
