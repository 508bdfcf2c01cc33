package providers

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"forage/providers/wire"
)

// PageSize is about how many hits the services that page put on one.
const PageSize = 10

// Cursor is where a provider's results for one query continue. It never changes, so a page that failed
// can be asked for again.
type Cursor struct {
	// seen holds the URLKey of every hit that the service has sent.
	seen map[string]bool
	// spare are the hits that it sent beyond the count. They are paid for, so they come first.
	spare          []Result
	recencyApplied bool
	// at is the next page of a service that pages. Any other is asked again, with a count above asked.
	at        *Position
	asked     int
	exhausted bool
}

// CursorAfter continues from hits that came with no Cursor, such as stored ones.
func CursorAfter(hits []Result) *Cursor {
	cursor := &Cursor{seen: map[string]bool{}, asked: len(hits)}
	for _, hit := range hits {
		cursor.seen[URLKey(hit.URL)] = true
	}
	return cursor
}

// Len is how many hits the service has sent before c. A nil Cursor is the start.
func (c *Cursor) Len() int {
	if c == nil {
		return 0
	}
	return len(c.seen)
}

// Position names a page of a service's results, in whichever of these terms the service uses.
type Position struct {
	// Page counts from 0, and Size is the count that the first page was asked for.
	Page, Size int
	Offset     int
	Token      string
	// Later pages must be of the query that gave the first, which may have been a looser one.
	WithoutOperators, WithoutRecency bool
}

// nextResults gets the query's count of hits from its cursor on, each cleaned and none given before.
func (q Query) nextResults(ctx context.Context, p Provider, access Access) (Results, error) {
	cursor := *cmp.Or(q.After, &Cursor{})
	results := Results{Hits: cursor.spare, RecencyApplied: cursor.recencyApplied}
	ready, _ := q.filter(results)
	if q.After == nil || len(ready.Hits) < q.Count && !cursor.exhausted {
		request := cursor.request(q, q.Count-len(ready.Hits), p.MostResults)
		reply, err := p.Searcher.Search(ctx, access, request)
		switch {
		case err == nil:
			reply.Hits = slices.Concat(cursor.spare, cursor.advance(request, reply, p.MostResults))
			results = reply
		case len(ready.Hits) == 0 || errors.Is(err, context.Canceled):
			return Results{}, err
		default:
			results.Notes = []string{missingResults(err)}
		}
	}
	results, cursor.spare = q.filter(results)
	cursor.recencyApplied = results.RecencyApplied
	if len(cursor.spare) > 0 || !cursor.exhausted {
		results.More = &cursor
	}
	return results, nil
}

// request is the query that asks the service for count hits more.
func (c *Cursor) request(q Query, count, most int) Query {
	q.After = nil
	if c.at != nil {
		q.From, q.seen, q.Count = *c.at, c.seen, count
		return q
	}
	q.Count = c.asked + count
	if most > 0 {
		q.Count = min(q.Count, most)
	}
	return q
}

// advance moves c past a reply, and returns the hits in it that are new.
func (c *Cursor) advance(request Query, reply Results, most int) []Result {
	seen := map[string]bool{}
	maps.Copy(seen, c.seen)
	fresh := unseen(reply.Hits, seen)
	c.seen, c.at, c.asked = seen, reply.next, max(request.Count, len(reply.Hits))
	c.exhausted = reply.next == nil
	if !reply.paged {
		c.exhausted = len(fresh) == 0 || len(reply.Hits) < request.Count || most > 0 && c.asked >= most
	}
	return fresh
}

// unseen keeps the hits that are not in seen, and adds them to it.
func unseen(hits []Result, seen map[string]bool) (fresh []Result) {
	for _, hit := range hits {
		if key := URLKey(webURL(hit.URL)); key == "" {
			fresh = append(fresh, hit) // for filter to count
		} else if !seen[key] {
			fresh, seen[key] = append(fresh, hit), true
		}
	}
	return fresh
}

// A pageReader asks a service for one page. next is nil after the last.
type pageReader func(at Position) (hits []Result, next *Position, err error)

// ReadPages reads from the query's position until it has its count, a page runs short or adds
// nothing, or limit pages are read.
func (q Query) ReadPages(limit int, read pageReader) (Results, error) {
	results, seen := Results{RecencyApplied: true, paged: true, next: &q.From}, map[string]bool{}
	maps.Copy(seen, q.seen)
	for page := range max(limit, 1) {
		hits, next, err := read(*results.next)
		if err != nil && page > 0 && !errors.Is(err, context.Canceled) {
			results.Notes = append(results.Notes, missingResults(err))
			break
		}
		if err != nil {
			return Results{}, err
		}
		fresh := unseen(hits, seen)
		results.Hits, results.next = append(results.Hits, fresh...), next
		if len(fresh) == 0 {
			results.next = nil
		}
		if kept, _ := q.filter(results); results.next == nil || len(hits) < PageSize/2 || len(kept.Hits) >= q.Count {
			break
		}
	}
	return results, nil
}

func missingResults(err error) string {
	return "Further results are missing: " + wire.AsError(err).Message
}
