package browser

import (
	"context"
	"hash/fnv"
	"strings"

	"forage/providers/markdown"
	"forage/ui/internal/reader"
)

// landmarkBytes is how much text at a place is enough to find it again in a page that has changed.
const landmarkBytes = 120

// Bookmark is where the user stopped reading a page.
type Bookmark struct {
	Offset int
	// Landmark is the text there.
	Landmark string
	// Query is a hash of the search that led to the page, or zero.
	Query int64
}

// BookmarkAt is the place at an offset of a text.
func BookmarkAt(text string, offset int, query int64) Bookmark {
	offset = markdown.RuneStart(text, offset)
	return Bookmark{
		Offset: offset, Landmark: strings.Clone(text[offset:markdown.RuneStart(text, offset+landmarkBytes)]), Query: query,
	}
}

func hashQuery(query string) int64 {
	if query == "" {
		return 0
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(strings.ToLower(strings.Join(strings.Fields(query), " "))))
	return int64(hash.Sum32()) + 1
}

// in finds the place in a text that may have changed: its landmark nearest to where it was,
// else a shorter part of that.
func (p Bookmark) in(text string) (offset int, found bool) {
	if p.Offset == 0 {
		return 0, true
	}
	from := min(p.Offset, len(text))
	for size := len(p.Landmark); size > 0; size /= 2 {
		if at := reader.Nearest(text, p.Landmark[:size], from); at >= 0 {
			return at, true
		}
		if size < landmarkBytes/3 {
			break
		}
	}
	return 0, false
}

// Place is where the page in view is being read. A text that is not a whole page has none.
func (b *Browser) Place() (place Bookmark, ok bool) {
	shown := b.Page()
	if shown.Content == nil || shown.Content.URL == "" || shown.Excerpt || b.Loading() {
		return Bookmark{}, false
	}
	return BookmarkAt(shown.Content.Text, b.reader.Offset(), hashQuery(b.visit().query)), true
}

// atLastPlace makes a job's page open where it was left, unless it is asked for at another place or for another search.
func (w *Web) atLastPlace(job Job) Job {
	return func(ctx context.Context, report func(Result)) (Result, error) {
		var place Bookmark
		var looked, known bool
		restore := func(p Result) Result {
			if p.Content == nil || p.Content.URL == "" || p.Excerpt || p.Marked || p.Offset > 0 || w.Places == nil {
				return p
			}
			if !looked {
				place, known = w.Places(ctx, p.Content.URL)
				looked = true
			}
			offset, found := place.in(p.Content.Text)
			if known && found && (p.Query == "" || hashQuery(p.Query) == place.Query) {
				p.Offset, p.Placed = offset, true
				if offset > 0 {
					p.Notice = sentences("Back where you left it.", p.Notice)
				}
			}
			return p
		}
		last, err := job(ctx, func(p Result) { report(restore(p)) })
		return restore(last), err
	}
}

// Seek highlights where the page matches a search, unless that is the search that led here.
func (b *Browser) Seek(query string) {
	switch v := b.visit(); {
	case query == "" || v == nil || v.query == query:
	case b.Loaded():
		v.query, b.unseen = query, &Result{Query: query}
	case b.deferred:
		v.query, b.load.to.Query = query, query
	}
}

// Defer is Load for a page that is not fetched until it is shown.
func (b *Browser) Defer(to Destination) {
	b.load, b.deferred = newLoad(to, firstEntry), true
}

// Release frees the layout of a page that is out of sight. Show rebuilds it.
func (b *Browser) Release() {
	b.reader.Release()
	b.text = [2]int{-1, -1}
}
