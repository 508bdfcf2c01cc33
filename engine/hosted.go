package engine

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"forage/providers"
	"forage/providers/wire"
)

// This file decides which URLs a hosted reader sees. A secret URL looks like a public one,
// so the default order goes by where it came from: only one that a search provider returned is passed on.

// maxFoundURLs bounds what a long-lived process remembers of its searches.
const maxFoundURLs = 5000

// foundURLs are the latest that search providers gave this process. With history off, the library has none of them.
type foundURLs struct {
	mu   sync.Mutex
	urls []string
}

func (f *foundURLs) add(results []providers.Result) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, result := range results {
		f.urls = append(f.urls, result.URL)
	}
	f.urls = f.urls[max(len(f.urls)-maxFoundURLs, 0):]
}

func (f *foundURLs) any(match func(string) bool) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.ContainsFunc(f.urls, match)
}

// wasSearchResult reports whether a search provider returned this URL, to any session.
func (e *Engine) wasSearchResult(ctx context.Context, scoped scopedLibrary, address *url.URL) bool {
	match := matchesResult(address)
	return e.found.any(match) ||
		scoped.config.History && slices.ContainsFunc(scoped.store.SearchResultsOn(ctx, address.Hostname()), match)
}

// matchesResult matches the results for an address's page, unless the address adds a tracking parameter,
// which may identify the user.
func matchesResult(address *url.URL) func(result string) bool {
	hasSameQuery := func(other string) bool {
		u, err := wire.ParseURL(other)
		return err == nil && u.RawQuery == address.RawQuery
	}
	key := providers.URLKey(address.String())
	untracked := hasSameQuery(key)
	return func(result string) bool {
		return providers.URLKey(result) == key && (untracked || hasSameQuery(result))
	}
}

// withheld matches the services of a fallback order that must not be sent the URL.
func (f *pageFetch) withheld(ctx context.Context) func(Service) bool {
	wasSearchResult := sync.OnceValue(func() bool { return f.engine.wasSearchResult(ctx, f.library, f.url) })
	return func(service Service) bool {
		// A name that looks public can prove private when it is resolved, so the policy is asked each time.
		return service.Hosted && (!f.share.policy.MayShare(f.url.Hostname()) || f.plan.resultsOnly && !wasSearchResult())
	}
}

// untriedReader is a usable provider that has not been asked for a page: from the auto order first, then from the rest.
func (s Setup) untriedReader(tried Outcomes[providers.Page], mayShare bool) (Service, bool) {
	for _, name := range slices.Concat(s.Order(FetchMethod), Names(s.Services)) {
		service, problem := s.pick(FetchMethod, name)
		asked := slices.ContainsFunc(tried, func(o Outcome[providers.Page]) bool { return o.Provider == service.Name })
		if service.isBrowser() && browserCannotHelp(tried) {
			continue
		}
		if problem == nil && !asked && (!service.Hosted || mayShare) {
			return service, true
		}
	}
	return Service{}, false
}

// HostedOffer is the advice that ends a fetch's failure. how is the way to ask the reader, in the front end's terms.
func HostedOffer(reader, how string) string {
	return fmt.Sprintf("The hosted reader %s was not asked, and would see the URL. To ask it, %s.", reader, how)
}

func (s scopedLibrary) hostedOffer(reader string) string {
	if s.who.Agent {
		return HostedOffer(reader, fmt.Sprintf("set providers to [%q]", reader))
	}
	return HostedOffer(reader, "add -p "+reader)
}

// NextFetcher names a usable provider that has not been tried on a page.
func (e *Engine) NextFetcher(address string, tried Outcomes[providers.Page]) (string, error) {
	setup, err := e.Setup()
	if err != nil {
		return "", err
	}
	if providers.IsFileURL(address) {
		return "", wire.Fail(wire.Refused, "This is a local file, so no hosted provider may be sent it.")
	}
	u, err := wire.ParseURL(address)
	if err != nil {
		return "", Invalid(err)
	}
	policy := Caller{}.policy(setup.Config)
	for _, outcome := range tried {
		policy.Learn(u.Hostname(), outcome.Value.Audience)
	}
	mayShare := policy.MayShare(u.Hostname())
	if service, found := setup.untriedReader(tried, mayShare); found {
		return service.Name, nil
	}
	if !mayShare {
		return "", wire.Fail(wire.Refused, "This address is private, so no hosted provider may be sent it.")
	}
	return "", wire.Fail(wire.Unknown, "Every provider that is set up has been tried. Add a key for another in Settings.")
}

// DescribeOrder joins the names of a fallback order, and says which of them get search results only.
func (s Setup) DescribeOrder(method Method, names []string, separator string) string {
	at := slices.IndexFunc(names, func(name string) bool {
		service, _ := s.Service(name)
		return service.Hosted
	})
	if !s.ResultsOnly(method) || at < 0 {
		return strings.Join(names, separator)
	}
	return strings.TrimPrefix(strings.Join(names[:at], separator)+"; for search results also "+
		strings.Join(names[at:], separator), "; ")
}

// ResultsOnly reports the default fetch order, whose hosted readers get only the URLs that a search returned.
func (s Setup) ResultsOnly(method Method) bool {
	return method == FetchMethod && len(s.Config.FetchOrder) == 0
}
