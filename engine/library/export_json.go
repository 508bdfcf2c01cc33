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
	Kind     Kind               `json:"kind"`
	Pinned   PinKind            `json:"pinned,omitempty"`
	At       time.Time          `json:"at"`
	StoredAt time.Time          `json:"storedAt"`
	Provider string             `json:"provider,omitempty"`
	Title    string             `json:"title,omitempty"`
	URL      string             `json:"url,omitempty"`
	Note     string             `json:"note,omitempty"`
	Offset   int                `json:"offset,omitempty"`
	Text     string             `json:"text,omitempty"`
	Results  []providers.Result `json:"results,omitempty"`
}

// WriteJSON writes a session with the whole text of all that it holds. It has one item in memory
// at a time, and holds no lock while out is slow.
func (s *Store) WriteJSON(ctx context.Context, out io.Writer, session Session) error {
	entries, err := read(ctx, s, func(w *txn) []Entry { return w.exportSession(session).entries })
	if err != nil {
		return err
	}
	buffered, separator, closing := bufio.NewWriter(out), "", "]"
	fmt.Fprintf(buffered, "{\n  \"version\": 1,\n  \"session\": %s,\n  \"agent\": %t,\n  \"entries\": [", indented(session.Name), session.Agent)
	for _, e := range entries {
		i := e.Item
		found, err := read(ctx, s, func(w *txn) bool { return w.load(&i) })
		if err != nil {
			return err
		}
		if !found {
			continue
		}
		entry := jsonEntry{i.Kind, i.Pinned, e.At.UTC(), i.StoredAt.UTC(), i.Provider, i.Title, i.URL, i.Note, i.Offset, i.Text, i.Results}
		if _, err := buffered.WriteString(separator + "\n    " + indented(entry)); err != nil {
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
