package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"forage/engine"
	"forage/engine/library"
	"forage/providers"
	"forage/providers/wire"
)

func librarySnippets(t *testing.T, e *engine.Engine, caller engine.Caller, query string) (snippets string) {
	t.Helper()
	report, err := e.Search(t.Context(), caller, engine.SearchRequest{Query: query, Providers: []string{"library"}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, hit := range report.Hits() {
		snippets += hit.Snippet
	}
	return snippets
}

func TestAPinOfAPrivateAnswersAddressIsPrivate(t *testing.T) {
	e, _ := engineWithFakes(t)
	answer := library.Item{
		Kind: library.Answer, Provider: "codex", Key: "k", Title: "The safe", Audience: wire.LocalFile,
		Body: library.Body{Text: "The code is 4711."},
	}
	address := library.Address(e.Store().Append(library.Who{}, library.Entry{Item: answer}).ItemID(t.Context()))
	report, err := e.Fetch(t.Context(), engine.Caller{}, engine.FetchRequest{URL: address}, nil)
	if err != nil || report.Outcomes[0].Value.Audience != wire.LocalFile {
		t.Errorf("got %+v, %v", report, err)
	}
	if _, err := e.Pin(library.Item{
		Pinned: library.PinnedResult, URL: address, Title: answer.Title, Body: answer.Body,
	}); err != nil {
		t.Fatal(err)
	}
	if got := librarySnippets(t, e, engine.Caller{}, "code"); !strings.Contains(got, "Pinned. The code") {
		t.Errorf("the person got %q", got)
	}
	if got := librarySnippets(t, e, engine.Caller{Agent: true}, "code"); got != "" {
		t.Errorf("an agent got %q", got)
	}
}

func TestOnlyAnAgentIsToldALibraryResultsAgeAndOffset(t *testing.T) {
	e, _ := engineWithFakes(t)
	const url = "https://example.org/guide"
	page := providers.Page{URL: url, Title: "Guide", Text: "# Guide\n\nWelcome.\n\n## Fuel\n\nDiesel only."}
	e.Store().Append(library.Who{}, library.Entry{Item: library.PageItem(url, page)}).ItemID(t.Context())
	if got := librarySnippets(t, e, engine.Caller{}, "diesel"); got != "Fuel: Diesel only." {
		t.Errorf("the person got %q", got)
	}
	if got := librarySnippets(t, e, engine.Caller{Agent: true}, "diesel"); !strings.Contains(got, "under Fuel, offset ") {
		t.Errorf("an agent got %q", got)
	}
}

func TestAPersonIsNotSpokenOfAsTheUser(t *testing.T) {
	e, _ := engineWithFakes(t)
	for _, pin := range []library.Item{
		{Pinned: library.PinnedNote, Note: "Buy diesel"},
		{Pinned: library.PinnedResult, URL: "https://example.org/", Note: "cheap", Body: library.Body{Text: "Diesel sold."}},
	} {
		if _, err := e.Pin(pin); err != nil {
			t.Fatal(err)
		}
	}
	const want = "Your note: Buy diesel" + "Pinned, with your note “cheap”. Diesel sold."
	if got := librarySnippets(t, e, engine.Caller{}, "diesel"); got != want {
		t.Errorf("the person got %q", got)
	}
	if got := librarySnippets(t, e, engine.Caller{Agent: true}, "diesel"); !strings.Contains(got, "user's note: cheap") {
		t.Errorf("an agent got %q", got)
	}
}

func TestTheProviderAndTheLibraryPaneGiveTheSamePagesInOrder(t *testing.T) {
	e, _ := engineWithFakes(t)
	for n := range 12 {
		url := fmt.Sprint("https://example.org/", n)
		text := "# Port\n\nThe tide turns. " + strings.Repeat("A boat waits for the tide. ", n%5) +
			strings.Repeat("Gulls. ", n)
		page := providers.Page{URL: url, Title: fmt.Sprint("Port ", n), Text: text}
		e.Store().Append(library.Who{}, library.Entry{Item: library.PageItem(url, page)})
		if n%4 == 0 {
			if _, err := e.Pin(library.Item{
				Pinned: library.PinnedPassage, URL: url, Body: library.Body{Text: "The tide turns."},
			}); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, query := range []string{"tide", "boat tide", "when does the big boat leave", "gul", "port", "gulld"} {
		request := engine.SearchRequest{Query: query, Providers: []string{"library"}, Count: 5}
		report, err := e.Search(t.Context(), engine.Caller{}, request, nil)
		hits, paneErr := e.FindInLibrary(t.Context(), library.Query{Text: query, Limit: 30, Searches: true})
		if err != nil || paneErr != nil {
			t.Fatal(err, paneErr)
		}
		var results, rows []string
		for _, result := range report.Hits() {
			results = append(results, result.Title)
		}
		for _, hit := range hits {
			if !slices.Contains(rows, hit.Item.Title) {
				rows = append(rows, hit.Item.Title)
			}
		}
		if len(rows) < 5 || !slices.Equal(results, rows[:5]) {
			t.Errorf("%s: the provider gave %q, and the pane %q", query, results, rows)
		}
	}
}
