package export

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/clean"
)

type jsonEntry struct {
	ID       int64              `json:"id"`
	Kind     library.Kind       `json:"kind"`
	Pinned   library.PinKind    `json:"pinned,omitempty"`
	At       time.Time          `json:"at"`
	StoredAt time.Time          `json:"storedAt"`
	Provider string             `json:"provider,omitempty"`
	Title    string             `json:"title,omitempty"`
	URL      string             `json:"url,omitempty"`
	Note     string             `json:"note,omitempty"`
	Parent   int64              `json:"parent,omitempty"`
	Offset   int                `json:"offset,omitempty"`
	Place    library.Place      `json:"place,omitzero"`
	Find     string             `json:"find,omitempty"`
	Received library.Received   `json:"received,omitzero"`
	About    *library.Quote     `json:"about,omitempty"`
	NoSearch bool               `json:"noSearch,omitempty"`
	Text     string             `json:"text,omitempty"`
	Results  []providers.Result `json:"results,omitempty"`
}

// EntryJSON is an entry as an export has it, to be encoded. An entry of a list has no text.
func EntryJSON(e library.Entry) any {
	i := e.Item.Masked()
	return jsonEntry{
		ID: i.ID, Kind: i.Kind, Pinned: i.Pinned, At: e.At.UTC(), StoredAt: i.StoredAt.UTC(), Provider: i.Provider,
		Title: i.Title, URL: i.URL, Note: i.Note,
		Parent: i.Parent, Offset: i.Offset, Place: i.Place, Find: e.Find, Received: e.Received, About: i.About,
		NoSearch: i.NoSearch, Text: i.Text, Results: i.Results,
	}
}

// JSON writes a session with the whole text of all that it holds. It has one item in memory
// at a time, and holds no lock while out is slow.
func JSON(ctx context.Context, history library.History, out io.Writer, session library.Session) error {
	var entries []library.Entry
	err := history.Read(ctx, func(s library.Snapshot) { entries = s.Entries(session) })
	if err != nil {
		return err
	}
	buffered, separator, closing := bufio.NewWriter(out), "", "]"
	fmt.Fprintf(buffered, "{\n  \"version\": 1,\n  \"session\": %s,\n  \"agent\": %t,\n  \"entries\": [",
		indented(session.Name), session.Agent)
	for _, e := range entries {
		var found bool
		err := history.Read(ctx, func(s library.Snapshot) { e.Item, found = s.Whole(e.Item) })
		if err != nil {
			return err
		}
		if !found {
			continue
		}
		if _, err := buffered.WriteString(separator + "\n    " + indented(EntryJSON(e))); err != nil {
			return err
		}
		separator, closing = ",", "\n  ]"
	}
	fmt.Fprint(buffered, closing, "\n}\n")
	return buffered.Flush()
}

// indented is a value's JSON as it stands in the list of entries.
func indented(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("    ", "  ")
	_ = encoder.Encode(value)
	return clean.Text(strings.TrimSuffix(out.String(), "\n"))
}
