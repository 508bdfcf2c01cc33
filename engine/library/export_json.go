package library

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"forage/providers"
	"forage/providers/clean"
)

type jsonEntry struct {
	ID       int64              `json:"id"`
	Kind     Kind               `json:"kind"`
	Pinned   PinKind            `json:"pinned,omitempty"`
	At       time.Time          `json:"at"`
	StoredAt time.Time          `json:"storedAt"`
	Provider string             `json:"provider,omitempty"`
	Title    string             `json:"title,omitempty"`
	URL      string             `json:"url,omitempty"`
	Note     string             `json:"note,omitempty"`
	Parent   int64              `json:"parent,omitempty"`
	Offset   int                `json:"offset,omitempty"`
	Place    Place              `json:"place,omitzero"`
	Find     string             `json:"find,omitempty"`
	Received Received           `json:"received,omitzero"`
	About    *Quote             `json:"about,omitempty"`
	NoSearch bool               `json:"noSearch,omitempty"`
	Text     string             `json:"text,omitempty"`
	Results  []providers.Result `json:"results,omitempty"`
}

func jsonOf(e Entry) jsonEntry {
	i := e.Item.Masked()
	return jsonEntry{
		ID: i.ID, Kind: i.Kind, Pinned: i.Pinned, At: e.At.UTC(), StoredAt: i.StoredAt.UTC(), Provider: i.Provider, Title: i.Title, URL: i.URL, Note: i.Note,
		Parent: i.Parent, Offset: i.Offset, Place: i.Place, Find: e.Find, Received: e.Received, About: i.About, NoSearch: i.NoSearch, Text: i.Text, Results: i.Results,
	}
}

// JSON is the entry as an export has it, to be encoded. An entry of a list has no text.
func (e Entry) JSON() any { return jsonOf(e) }

// Entry loads an item whole, with its latest use if it has one.
func (s *Store) Entry(ctx context.Context, id int64) (Entry, error) {
	return read(ctx, s, func(w *txn) Entry {
		entry := w.latestEntry(id)
		if entry.Item = w.item(id); entry.Session.ID == 0 {
			entry.At = entry.Item.StoredAt
		}
		w.locate(&entry.Item)
		return entry
	})
}

// WriteJSON writes a session with the whole text of all that it holds. It has one item in memory
// at a time, and holds no lock while out is slow.
func (s *Store) WriteJSON(ctx context.Context, out io.Writer, session Session) error {
	entries, err := read(ctx, s, func(w *txn) []Entry { return w.itemsOf(session) })
	if err != nil {
		return err
	}
	buffered, separator, closing := bufio.NewWriter(out), "", "]"
	fmt.Fprintf(buffered, "{\n  \"version\": 1,\n  \"session\": %s,\n  \"agent\": %t,\n  \"entries\": [", indented(session.Name), session.Agent)
	for _, e := range entries {
		found, err := read(ctx, s, func(w *txn) bool {
			defer w.locate(&e.Item)
			return w.load(&e.Item)
		})
		if err != nil {
			return err
		}
		if !found {
			continue
		}
		if _, err := buffered.WriteString(separator + "\n    " + indented(jsonOf(e))); err != nil {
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
