package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
)

var libraryProvider = providers.Provider{
	Name:       "library",
	Label:      "Library",
	SearchHint: "offline; pinned passages, notes and pages read before",
	Searcher:   librarySearcher{},
}

// librarySearcher marks the record. What the library gives depends on who asks, so scopedLibrary.search does the work.
type librarySearcher struct{}

func (librarySearcher) Search(context.Context, providers.Access, providers.Query) (providers.Results, error) {
	return providers.Results{}, wire.Fail(wire.Schema, "The library is searched through the engine.")
}

func (s Service) isLibrary() bool { return s.Searcher == librarySearcher{} }

const (
	librarySnippetBytes = 300
	quotedLength        = 1500
)

// search is the library provider. A page's pins share one result.
func (s scopedLibrary) search(query providers.Query) (results providers.Results, _ error) {
	hits, err := s.store.Find(library.Query{Text: query.Text, Limit: 3 * query.Count, SnippetBytes: librarySnippetBytes, Loose: true,
		Accept: func(item library.Item) bool {
			return s.permits(item) && (query.Recency == "" || time.Since(item.StoredAt) <= query.Recency.Span()) && query.Allows(item.URL)
		}})
	for _, hit := range hits {
		url := cmp.Or(hit.Item.URL, library.Address(hit.Item.ID))
		at := slices.IndexFunc(results.Hits, func(r providers.Result) bool { return providers.URLKey(r.URL) == providers.URLKey(url) })
		switch {
		case at >= 0 && hit.Item.Kind == library.Pin:
			results.Hits[at].Snippet += "\n" + s.describe(hit)
		case at < 0 && len(results.Hits) < query.Count:
			results.Hits = append(results.Hits, providers.Result{Title: clean.Cut(hit.Item.Label(), 200), URL: url, Snippet: s.describe(hit)})
		}
	}
	if len(hits) > 0 && hits[0].Partial {
		results.Notes = []string{"Nothing in the library has all the words; these have some."}
	}
	return results, err
}

func (s scopedLibrary) describe(hit library.Hit) string {
	item, when := hit.Item, Ago(hit.Item.StoredAt)
	switch {
	case item.Kind == library.Page:
		return fmt.Sprintf("Read %s, offset %d: %s", when, hit.MatchOffset, hit.Snippet)
	case item.Kind == library.Answer:
		return fmt.Sprintf("Answered by Codex %s: %s", when, hit.Snippet)
	case item.Pinned == library.PinnedNote:
		return fmt.Sprintf("The user's note, %s: %s", when, item.Note)
	case item.Pinned == library.PinnedPassage:
		if whole, err := s.store.Item(item.ID); err == nil && clean.Cut(whole.Text, quotedLength) == whole.Text {
			hit.Snippet = clean.Line(whole.Text)
		}
	}
	text := strings.TrimSuffix(fmt.Sprintf("Pinned %s, %s: %s", item.Pinned, when, hit.Snippet), ": ")
	if item.Note != "" {
		text += "\nThe user's note: " + item.Note
	}
	return text
}

// fetch reads a note or an answer by the address that search gave it.
func (s scopedLibrary) fetch(id int64) (FetchReport, error) {
	report := FetchReport{URL: library.Address(id), Fallback: true}
	item, err := s.store.Item(id)
	if err != nil {
		return report, err
	}
	if item.URL != "" || item.Kind == library.Search || !s.permits(item) {
		return report, wire.Fail(wire.NotFound, "The library has no note or answer at %s. Use an address from a library search.", report.URL)
	}
	status := Status{Provider: libraryProvider.Name, Done: true, StoredAt: item.StoredAt, Notes: []string{"Kept " + Ago(item.StoredAt) + "."}}
	report.Outcomes = Outcomes[providers.Page]{{status, providers.Page{URL: report.URL, Title: item.Label(), Text: item.Markdown()}}}
	return report, nil
}

// SessionLabel is an agent's session as its user knows it: "Fix the parser · ~/src/app". It is empty for the person's.
func (e *Engine) SessionLabel(session library.Session) string {
	if session.Folder == "" {
		return session.Title
	}
	return strings.TrimPrefix(session.Title+" · "+e.env.ShortPath(session.Folder), " · ")
}
