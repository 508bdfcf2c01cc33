package crawl

import (
	"net/url"
	"slices"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/wire"
)

// frontier is the addresses that a crawl has met, and those that it has yet to read.
type frontier struct {
	scope
	known map[string]*address
	// met has them in the order that they were found.
	met, queue []*address
	// maxKnown keeps a site of endless addresses from filling the memory.
	maxKnown int
	traps    *traps
	// followAll says that no link is taken for a trap.
	followAll bool
	// unsaved is the changes since the last commit, new addresses among them.
	unsaved []library.CrawlResult
}

type address struct {
	library.CrawlURL
	url *url.URL
	// start marks where the crawl begins, which is read for its links even if the patterns leave it out.
	start bool
	// limit is what traps.limitAfter gave for its page.
	limit int
}

func newFrontier(root *url.URL, rules library.Rules) frontier {
	return frontier{
		scope: newScope(root, rules), known: map[string]*address{}, maxKnown: 10*rules.MaxPages + 1000,
		traps: &traps{found: map[string]int{}, cut: map[string]bool{}}, followAll: rules.FollowAll,
	}
}

// restore takes in an address of an earlier run. The first of a site is where that began.
func (f *frontier) restore(stored library.CrawlURL) {
	u, err := url.Parse(stored.URL)
	if err != nil {
		return
	}
	a := &address{CrawlURL: stored, url: u, start: len(f.known) == 0 && u.Scheme != "file"}
	f.known[a.Key], f.met = a, append(f.met, a)
	if a.Pending {
		f.queue = append(f.queue, a)
	}
	if a.FromRepeat {
		f.traps.found[shapeOf(u)]++
	}
}

// add queues a link of the page from, which is nil for a listing.
// It gives the link's key, or "" if it leads out of the collection.
func (f *frontier) add(link *url.URL, from *address) (key string) {
	if link.Host != f.root.Host && link.Hostname() != f.root.Hostname() {
		return ""
	}
	u := link
	if f.root.Scheme != "file" {
		var err error
		u, err = wire.ParseURL(link.String())
		if err != nil || isAsset(u) {
			return ""
		}
		u = withoutSession(u)
		providers.DropPlace(u)
		if u.Host == f.root.Host {
			u.Scheme = f.root.Scheme
		}
	}
	key = Key(u)
	if !f.under(key) || !f.wanted(u) && f.known[key] == nil {
		return ""
	}
	isKept := func(key string) bool { return f.known[key] != nil && f.known[key].Kept }
	if f.known[key] != nil || len(f.known) >= f.maxKnown ||
		u.Scheme != "file" && slices.ContainsFunc(htmlTwins(key), isKept) {
		return key
	}
	if from == nil || f.followAll {
		f.enqueue(u, false)
	} else if fromRepeat, admitted := f.traps.admit(u, from); admitted {
		f.enqueue(u, fromRepeat)
	}
	return key
}

func (f *frontier) enqueue(u *url.URL, fromRepeat bool) *address {
	a := &address{CrawlURL: library.CrawlURL{Key: Key(u), URL: u.String(), Pending: true, FromRepeat: fromRepeat}, url: u}
	f.known[a.Key], f.met, f.queue = a, append(f.met, a), append(f.queue, a)
	f.unsaved = append(f.unsaved, library.CrawlResult{CrawlURL: a.CrawlURL})
	return a
}
