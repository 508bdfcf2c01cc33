package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"forage/engine/export"
	"forage/engine/library"
	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
)

var libraryProvider = providers.Provider{
	Name:       "library",
	Label:      "Library",
	SearchHint: "offline; pins, notes, pages read",
	Searcher:   librarySearcher{},
}

// librarySearcher only marks the library as a search provider.
// What the library gives depends on who asks, so scopedLibrary.search does the work.
type librarySearcher struct{}

func (librarySearcher) Search(context.Context, providers.Access, providers.Query) (providers.Results, error) {
	return providers.Results{}, wire.Fail(wire.Schema, "The library is searched through the engine.")
}

func (s Service) isLibrary() bool { return s.Searcher == librarySearcher{} }

const (
	librarySnippetBytes = 300
	quotedLength        = 1500
	shortHeadingLength  = 30
)

// find is the one search of the library: by words and, if they are not sure, by meaning.
func (s scopedLibrary) find(ctx context.Context, query library.Query) ([]library.Hit, error) {
	query.Embed = embedOn(s.model, 1)
	return s.store.History.Find(ctx, query)
}

// FindInLibrary is the person's search of the library, with the hits in the order that the provider gives them.
func (e *Engine) FindInLibrary(ctx context.Context, query library.Query) ([]library.Hit, error) {
	return scopedLibrary{store: e.library, model: e.model}.find(ctx, query)
}

// RecordOpening puts on the person's timeline a page that they opened straight from the library,
// after the search that led to it, if any.
func (e *Engine) RecordOpening(ctx context.Context, query string, id int64) {
	config, err := e.env.Load()
	if err != nil {
		return
	}
	s := e.libraryFor(Caller{}, config)
	if query != "" {
		s.record(library.Entry{Item: library.Item{
			Kind: library.Search, Provider: libraryProvider.Name, Key: query, Title: query,
		}})
	}
	if page, err := e.library.History.Item(ctx, id); err == nil && page.Kind == library.Page {
		s.record(library.Entry{Item: page, Cached: true})
	}
}

// search is the library provider. A page's pins share one result.
func (s scopedLibrary) search(ctx context.Context, query providers.Query) (results providers.Results, _ error) {
	collections := s.collections(ctx)
	filter := newLibraryFilter(query, collections)
	hits, err := s.find(ctx, library.Query{
		Text: query.Text, Limit: query.Count, SnippetBytes: librarySnippetBytes,
		Filter: library.Filter{Collections: filter.only()},
		Accept: func(item library.Item) bool {
			return s.permits(item) && (query.Recency == "" || time.Since(item.StoredAt) <= query.Recency.Span()) &&
				filter.allows(item)
		}})
	var keys []string // of each result's page
	for _, hit := range hits {
		key := providers.URLKey(cmp.Or(hit.Item.URL, library.Address(hit.Item.ID)))
		description := wire.MaskCredentialsInProse(s.describe(ctx, hit, collections))
		if hit.Closest && !hits[0].Closest {
			description = "(By meaning) " + description
		}
		switch at := slices.Index(keys, key); {
		case at >= 0 && hit.Item.Kind == library.Pin:
			results.Hits[at].Snippet += "\n" + description
		case at < 0:
			keys = append(keys, key)
			results.Hits = append(results.Hits,
				providers.Result{Title: clean.Cut(hit.Item.Label(), 200), URL: addressOf(hit), Snippet: description})
		}
	}
	switch {
	case len(hits) == 0:
		results.Notes = filter.unknownName(collections)
	case hits[0].Respelled != "":
		results.Notes = []string{fmt.Sprintf("Nothing matches that spelling; these are for %q.", hits[0].Respelled)}
	case hits[0].Weak:
		results.Weak = true
		results.Notes = []string{"This is probably not in the library, so these are guesses. " +
			"Ask again in the terms that a page would use, or search the web."}
	case hits[0].Closest:
		results.Notes = []string{"These are the closest by meaning, and may not hold the answer."}
	case hits[0].Partial:
		results.Notes = []string{"Nothing in the library has all the words together; these have some."}
		if !s.who.Agent && s.model.Installed() && s.store.History.LacksVectors(ctx) {
			results.Notes = append(results.Notes, "Some pages cannot be found by meaning yet. Run: forage library index")
		}
	}
	return results, err
}

// addressOf is where a hit can be read. A URL with a credential is not given out: the library's address stands for it.
func addressOf(hit library.Hit) string {
	switch {
	case hit.Item.URL == "":
		return library.Address(hit.Item.ID)
	case wire.HasCredentials(hit.Item.URL):
		return library.Address(cmp.Or(hit.Item.Source, hit.Item.ID))
	}
	return hit.URL()
}

// describe is a hit's snippet. An agent is told whose words they are, their age and their offset.
func (s scopedLibrary) describe(ctx context.Context, hit library.Hit, collections []library.Collection) string {
	item, when := hit.Item, Ago(hit.Item.StoredAt)
	if item.Pinned == library.PinnedPassage {
		if whole, err := s.store.History.Item(ctx, item.ID); err == nil && clean.Cut(whole.Text, quotedLength) == whole.Text {
			hit.Snippet = clean.Line(whole.Text)
		}
	}
	switch {
	case !s.who.Agent:
		return describeToPerson(hit)
	case item.Kind == library.Page:
		origin := "Read " + when
		if item.Collection != 0 {
			origin = keptLabel(collections, item)
		}
		if item.Gone {
			origin += " and since found gone"
		}
		if hit.Fragment != "" && hit.Heading != "" {
			origin += ", under " + clean.Cut(hit.Section(), 100)
		}
		return fmt.Sprintf("%s, offset %d: %s", origin, hit.MatchOffset, hit.Snippet)
	case item.Kind == library.Answer:
		return fmt.Sprintf("Answered by Codex %s: %s", when, hit.Snippet)
	case item.Pinned.IsNote():
		return fmt.Sprintf("The user's %s, %s: %s", item.Pinned, when, item.Note)
	}
	text := strings.TrimSuffix(fmt.Sprintf("Pinned %s, %s: %s", item.Pinned, when, hit.Snippet), ": ")
	if item.Note != "" {
		text += "\nThe user's note: " + item.Note
	}
	return text
}

// describeToPerson is short: a list has a line or two for it, and the result opens at the match.
func describeToPerson(hit library.Hit) string {
	item, text := hit.Item, hit.Snippet
	if hit.Fragment != "" && hit.Heading != "" {
		text = clean.Cut(hit.Section(), shortHeadingLength) + ": " + text
	}
	switch {
	case item.Kind == library.Answer:
		return "Answered by Codex: " + hit.Snippet
	case item.Pinned.IsNote():
		return fmt.Sprintf("Your %s: %s", item.Pinned, item.Note)
	case item.Kind != library.Pin:
		return text
	case item.Note != "":
		return strings.TrimSpace(fmt.Sprintf("Pinned, with your note “%s”. %s", item.Note, text))
	}
	return strings.TrimSpace("Pinned. " + text)
}

// fetchItem reads an item by the library's own address.
// Only a person who opens it is given the credentials in its URLs.
func (s scopedLibrary) fetchItem(ctx context.Context, id int64, request FetchRequest) (FetchReport, error) {
	report := FetchReport{URL: library.Address(id), Fallback: true}
	if _, fragment, found := strings.Cut(request.URL, "#"); found {
		report.URL, report.Fragment = report.URL+"#"+fragment, fragment
	}
	item, err := s.store.History.Item(ctx, id)
	if err != nil {
		return report, err
	}
	if item.Kind == library.Search || !s.permits(item) {
		return report, wire.Fail(wire.NotFound,
			"The library has no page, note or answer at %s. Use an address from a library search.", report.URL)
	}
	if s.who.Agent || request.Origin == LibraryResult {
		if wire.HasCredentials(item.URL) {
			item.URL = library.Address(id) // the masked URL would lead nowhere
		}
		item = item.Masked()
	}
	page := item.Page()
	if item.Kind != library.Page {
		page = providers.Page{
			URL: cmp.Or(item.URL, library.Address(id)), Title: item.Label(), Text: export.Text(item), Audience: item.Audience,
		}
	}
	notes := slices.Concat([]string{"Kept " + Ago(item.StoredAt) + "."}, goneNote(item), item.Notes)
	report.Outcomes = Outcomes[providers.Page]{{
		Status{Provider: libraryProvider.Name, Done: true, StoredAt: item.StoredAt, Notes: notes}, page,
	}}
	return report, nil
}

// SessionLabel is an agent's session as its user knows it: "Fix the parser · ~/src/app". It is empty for the person's.
func (e *Engine) SessionLabel(session library.Session) string {
	if session.Folder == "" {
		return session.Title
	}
	return strings.TrimPrefix(session.Title+" · "+e.env.ShortPath(session.Folder), " · ")
}
