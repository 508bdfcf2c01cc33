package crawl

import (
	"net/url"
	"slices"

	"forage/engine/library"
	"forage/providers/wire"
)

// frontier is the addresses that a crawl has met, and those that it has yet to read.
type frontier struct {
	scope
	known map[string]*address
	queue []*address
	// maxKnown keeps a site of endless addresses from filling the memory.
	maxKnown int
	// shapes counts the addresses that came from generated pages, and traps holds the shapes that had too many.
	shapes map[string]int
	traps  map[string]bool
	// unsaved is the changes since the last commit, new addresses among them.
	unsaved []library.CrawlResult
}

type address struct {
	library.CrawlURL
	url *url.URL
	// start marks where the crawl begins, which is read for its links even if the patterns leave it out.
	start bool
}

func newFrontier(within scope, maxPages int) frontier {
	return frontier{scope: within, known: map[string]*address{}, shapes: map[string]int{}, traps: map[string]bool{}, maxKnown: 10*maxPages + 1000}
}

// restore takes in an address of an earlier run. The first of a site is where that began.
func (f *frontier) restore(stored library.CrawlURL) {
	u, err := url.Parse(stored.URL)
	if err != nil {
		return
	}
	a := &address{stored, u, len(f.known) == 0 && u.Scheme != "file"}
	if f.known[a.Key] = a; a.Pending {
		f.queue = append(f.queue, a)
	}
	if shape, _ := shapeOf(u); a.Repeats > 0 {
		f.shapes[shape]++
	}
}

func (f *frontier) begin(start *url.URL) {
	if f.known[Key(start)] == nil {
		f.enqueue(start, 0).start = true
	}
}

// add queues a link of the page from, which is nil for a listing. It gives the link's key, or "" if it leads out of the collection.
func (f *frontier) add(link *url.URL, from *address) (key string) {
	if link.Host != f.root.Host && link.Hostname() != f.root.Hostname() {
		return ""
	}
	u := link
	if f.root.Scheme != "file" {
		var err error
		if u, err = wire.ParseURL(link.String()); err != nil || isAsset(u) {
			return ""
		}
		if u.Fragment, u.RawFragment = "", ""; u.Host == f.root.Host {
			u.Scheme = f.root.Scheme
		}
	}
	if key = Key(u); !f.under(key) || !f.wanted(u) && f.known[key] == nil {
		return ""
	}
	isKept := func(key string) bool { return f.known[key] != nil && f.known[key].Kept }
	if f.known[key] != nil || len(f.known) >= f.maxKnown || u.Scheme != "file" && slices.ContainsFunc(htmlTwins(key), isKept) {
		return key
	}
	if repeats, trapped := f.checkTrap(u, from); !trapped {
		f.enqueue(u, repeats)
	}
	return key
}

// checkTrap counts a generated address that a generated page leads to.
func (f *frontier) checkTrap(u *url.URL, from *address) (repeats int, trapped bool) {
	if from == nil {
		return 0, false
	}
	if growsWithoutEnd(u) {
		f.traps[""] = true
		return 0, true
	}
	shape, limit := shapeOf(u)
	if fromShape, _ := shapeOf(from.url); shape == "" || fromShape == "" {
		return 0, false
	}
	if f.shapes[shape] >= limit {
		f.traps[shape] = true
		return 0, true
	}
	f.shapes[shape]++
	return from.Repeats + 1, false
}

func (f *frontier) enqueue(u *url.URL, repeats int) *address {
	a := &address{CrawlURL: library.CrawlURL{Key: Key(u), URL: u.String(), Pending: true, Repeats: repeats}, url: u}
	f.known[a.Key], f.queue = a, append(f.queue, a)
	f.unsaved = append(f.unsaved, library.CrawlResult{CrawlURL: a.CrawlURL})
	return a
}
