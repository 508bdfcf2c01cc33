package engine

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"forage/engine/crawl"
	"forage/engine/library"
	"forage/providers"
	"forage/providers/wire"
)

// collections lists the collections that the caller may use.
func (s scopedLibrary) collections(ctx context.Context) []library.Collection {
	all, _ := s.store.Collections.List(ctx) // the call's own use of the library reports a failure
	return slices.DeleteFunc(all, func(c library.Collection) bool {
		return !s.permits(library.Item{URL: c.Root, Audience: c.Audience})
	})
}

// maxHintNames bounds what the names add to every request of a model.
const maxHintNames = 150

// NameCollections gives the setup with the library's hint naming the collections that a caller may use.
func (e *Engine) NameCollections(ctx context.Context, caller Caller, setup Setup) Setup {
	var names []string
	all, size := e.libraryFor(caller, setup.Config).collections(ctx), 0
	for _, c := range all {
		size += len(c.Name) + len(", ")
		if size > maxHintNames {
			names = append(names, fmt.Sprint(len(all)-len(names), " more"))
			break
		}
		names = append(names, c.Name)
	}
	if at := slices.IndexFunc(setup.Services, Service.isLibrary); at >= 0 && len(names) > 0 {
		setup.Services = slices.Clone(setup.Services)
		setup.Services[at].SearchHint += "; try first for these whole manuals (names work as domains): " +
			strings.Join(names, ", ")
	}
	return setup
}

// keptCopy finds a collection's page, whether or not history is on.
func (s scopedLibrary) keptCopy(ctx context.Context, address *url.URL) (library.Item, bool) {
	return s.store.Collections.Kept(ctx, crawl.Key(address), s.permits)
}

// StoredCopy is the person's copy of a page, however old: a collection's, or else the one read last.
func (e *Engine) StoredCopy(ctx context.Context, address string) (library.Item, bool) {
	return scopedLibrary{store: e.library}.storedCopy(ctx, address)
}

func (s scopedLibrary) storedCopy(ctx context.Context, address string) (item library.Item, found bool) {
	u, err := url.Parse(address)
	if err != nil {
		return item, false
	}
	item, found = s.keptCopy(ctx, u)
	if found {
		return item, true
	}
	return s.store.History.Recall(ctx, library.Page, providers.URLKey(withoutPlace(u).String()), s.permits)
}

// fetchStored reads a result of the library's own search, which makes no request.
func (s scopedLibrary) fetchStored(ctx context.Context, request FetchRequest) (FetchReport, error) {
	report := FetchReport{URL: request.URL, Fallback: true}
	item, found := s.storedCopy(ctx, request.URL)
	if !found {
		return report, wire.Fail(wire.NotFound, "The library has no copy of this page. Fetch it by itself.")
	}
	copies := cache[providers.Page]{scopedLibrary: s, find: request.Find, unpack: library.Item.Page}
	outcome := copies.use(item)
	outcome.Notes = slices.Concat(goneNote(item), outcome.Notes)
	report.Outcomes = Outcomes[providers.Page]{outcome}
	return report, nil
}

// goneNote is for a copy that is read as history.
func goneNote(item library.Item) []string {
	if !item.Gone {
		return nil
	}
	return []string{"The site has since said that this page is gone."}
}

// keptLabel says which collection has a page, and how old its copy is.
func keptLabel(collections []library.Collection, item library.Item) string {
	for _, c := range collections {
		if c.ID == item.Collection {
			return "Kept in " + c.Name + " " + Ago(item.StoredAt)
		}
	}
	return "Kept " + Ago(item.StoredAt)
}

// libraryFilter is a search's domains, of which some may be the names of collections.
type libraryFilter struct {
	hosts            providers.Query
	include, exclude []int64
}

func newLibraryFilter(query providers.Query, collections []library.Collection) (f libraryFilter) {
	split := func(domains []string) (hosts []string, ids []int64) {
		for _, domain := range domains {
			if c, named := collectionNamed(collections, domain); named {
				ids = append(ids, c.ID)
			} else {
				hosts = append(hosts, domain)
			}
		}
		return hosts, ids
	}
	f.hosts.Include, f.include = split(query.Include)
	f.hosts.Exclude, f.exclude = split(query.Exclude)
	return f
}

// only lists the collections to search, or is nil if the search is not limited to collections.
func (f libraryFilter) only() []int64 {
	if len(f.hosts.Include) > 0 {
		return nil
	}
	return f.include
}

func (f libraryFilter) allows(item library.Item) bool {
	hosts := f.hosts
	if slices.Contains(f.include, item.Collection) {
		hosts.Include = nil
	}
	return !slices.Contains(f.exclude, item.Collection) && hosts.Allows(item.URL)
}

// unknownName explains an empty result where a domain looks meant as a collection's name.
func (f libraryFilter) unknownName(collections []library.Collection) []string {
	for _, host := range f.hosts.Include {
		if !strings.ContainsAny(host, ".:") && host != "localhost" {
			if len(collections) == 0 {
				return []string{fmt.Sprintf("There is no collection named %s, nor any other to search.", host)}
			}
			return []string{fmt.Sprintf("There is no collection named %s. There are: %s.", host,
				strings.Join(collectionNames(collections), ", "))}
		}
	}
	return nil
}
