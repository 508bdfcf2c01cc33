package engine_test

import (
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
	if got := librarySnippets(t, e, engine.Caller{}, "code"); !strings.Contains(got, "Pinned result") {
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
