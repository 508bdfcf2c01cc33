package library

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
)

type Kind string

const (
	Search Kind = "search"
	Page   Kind = "page"
	Answer Kind = "answer"
	Pin    Kind = "pin"
)

type PinKind string

// The kinds of pin. A session has at most one question and one conclusion, which open its brief.
const (
	PinnedResult     PinKind = "result"
	PinnedPage       PinKind = "page"
	PinnedPassage    PinKind = "passage"
	PinnedAnswer     PinKind = "answer"
	PinnedNote       PinKind = "note"
	PinnedQuestion   PinKind = "question"
	PinnedConclusion PinKind = "conclusion"
)

// IsNote reports a pin that is only the person's own words, about no page.
func (k PinKind) IsNote() bool {
	return k == PinnedNote || k == PinnedQuestion || k == PinnedConclusion
}

// Item is one thing kept. Its text never changes: a page that does is kept again as another item.
type Item struct {
	ID       int64
	Kind     Kind
	Pinned   PinKind
	Provider string
	// Origin tells apart what one provider's name has stood for: another instance, an edited adapter.
	Origin string
	// Key is its cache key. For a page it is the providers.URLKey of the URL asked for.
	Key string
	URL string
	// Title is the page's title, the query or the question.
	Title string
	// Note is what the person wrote on a pin.
	Note string
	// Audience says who may see it.
	Audience wire.Audience
	// Source is the stored page that a pin came from, and Offset the pin's place in it.
	Source int64
	Offset int
	// SourceCopy, in a pin that is being made, is that page itself. It is stored again if it has been trimmed.
	SourceCopy *Item
	// Parent is the answer that an answer follows up on, or that a pinned answer was made from.
	Parent int64
	// Extractor is the providers.ExtractorVersion that read a page, or zero if a service or an earlier forage did.
	Extractor int
	// Collection is the one that keeps the page, if any.
	Collection int64
	// StoredAt is when it last came from its provider, or when it was pinned.
	StoredAt time.Time
	// Caching is what the site said about using a page again, and Gone that it has since had no such page.
	Caching providers.Caching
	Gone    bool
	// Body is left empty in lists; History.Item loads it.
	Body

	digest []byte
	bytes  int
	// restoring has the item stored under the ID that it had.
	restoring bool
}

// Body is the large part of an Item, which is stored apart.
type Body struct {
	Text string `json:"-"`
	// Results are a search's hits or an answer's sources.
	Results     []providers.Result `json:"results,omitempty"`
	ContentType string             `json:"contentType,omitempty"`
	Anchors     map[string]int     `json:"anchors,omitempty"`
	Definitions [][2]int           `json:"definitions,omitempty"`
	Notes       []string           `json:"notes,omitempty"`
	// Place is where a pinned passage stands in its page.
	Place Place `json:"place,omitzero"`
	// About is what a question was about, and NoSearch says that Codex answered it without a search.
	About    *Quote `json:"about,omitempty"`
	NoSearch bool   `json:"noSearch,omitempty"`
	// Payload is opaque to the library.
	Payload json.RawMessage `json:"payload,omitempty"`
}

// PageItem is the Item for the page that was given for askedURL.
func PageItem(askedURL string, page providers.Page) Item {
	return Item{Kind: Page, Key: providers.URLKey(askedURL), URL: page.URL, Title: page.Title, Audience: page.Audience,
		Caching: page.Caching,
		Body: Body{
			Text: page.Text, ContentType: page.ContentType, Anchors: page.Anchors, Definitions: page.Definitions,
			Notes: page.Notes,
		}}
}

// Page is the reverse of PageItem.
func (i Item) Page() providers.Page {
	return providers.Page{
		URL: i.URL, Title: i.Title, ContentType: i.ContentType, Text: i.Text, Anchors: i.Anchors,
		Definitions: i.Definitions, Audience: i.Audience, Notes: i.Notes, Caching: i.Caching,
	}
}

const addressPrefix = "forage://library/"

// Address stands in for the URL of an item that has none, such as a note or an answer.
func Address(id int64) string { return addressPrefix + strconv.FormatInt(id, 10) }

// ParseAddress is the reverse of Address. It ignores a fragment.
func ParseAddress(address string) (id int64, ok bool) {
	address, _, _ = strings.Cut(address, "#")
	number, ok := strings.CutPrefix(strings.TrimSpace(address), addressPrefix)
	id, err := strconv.ParseInt(number, 10, 64)
	return id, ok && err == nil
}

// Label is what to call an item in a list.
func (i Item) Label() string {
	firstLine, _, _ := strings.Cut(i.Note, "\n")
	return wire.MaskCredentials(clean.Line(cmp.Or(i.Title, i.URL, firstLine)))
}

// Masked is the item with no credential in its URLs, for a list, an export or another session.
func (i Item) Masked() Item {
	i.Key, i.URL, i.Title = wire.MaskCredentials(i.Key), wire.MaskCredentials(i.URL), wire.MaskCredentials(i.Title)
	i.Note, i.Text = wire.MaskCredentialsInProse(i.Note), wire.MaskCredentialsInProse(i.Text)
	if i.About != nil {
		i.About = new(i.About.Masked())
	}
	i.Results = slices.Clone(i.Results)
	for n := range i.Results {
		r := &i.Results[n]
		r.URL, r.Title, r.Snippet = wire.MaskCredentials(r.URL), wire.MaskCredentials(r.Title),
			wire.MaskCredentialsInProse(r.Snippet)
	}
	return i
}

// Masked is the quote with no credential in its URLs.
func (q Quote) Masked() Quote {
	q.URL, q.Title, q.Text = wire.MaskCredentials(q.URL), wire.MaskCredentials(q.Title),
		wire.MaskCredentialsInProse(q.Text)
	return q
}

func (i Item) urlKey() string {
	if i.URL == "" {
		return ""
	}
	return providers.URLKey(i.URL)
}

// Who is the person or an agent.
type Who struct {
	Agent bool
	// Session is the host's id for an agent's session. The person is always in their current one.
	Session string
	// Folder is where an agent works, and Title the host's name for its session. An empty one changes nothing.
	Folder, Title string
}

// Entry is one line of a session's timeline: a use of an item.
type Entry struct {
	Item    Item
	Session Session
	At      time.Time
	// Call is shared by the entries of one call, such as a search of several providers. Zero gets a new one.
	Call int64
	// Cached says that the library, not the provider, gave the item.
	Cached bool
	// Extends says that the item is a page read further, which takes the place of its shorter copies.
	Extends bool
	// Find and Offset say which part of a page was asked for.
	Find   string
	Offset int
	// Received is what an agent was given of a page.
	Received Received
}

// NewCall gives an Entry.Call that no other process will.
func NewCall() int64 { return rand.Int64() | 1<<62 }

const itemColumns = `i.id, i.kind, i.pinned, i.provider, i.origin, i.key, i.url, i.title, i.note, i.private,
	coalesce(i.source, 0), i.position, i.stored_at, i.digest,
	i.bytes, coalesce(i.parent, 0), i.extractor, coalesce(i.collection, 0), i.caching, i.gone`

func (i *Item) fields() []any {
	return []any{&i.ID, (*string)(&i.Kind), (*string)(&i.Pinned), &i.Provider, &i.Origin, &i.Key, &i.URL, &i.Title,
		&i.Note, &i.Audience, &i.Source, &i.Offset, (*unixMicro)(&i.StoredAt), &i.digest,
		&i.bytes, &i.Parent, &i.Extractor, &i.Collection, jsonColumn{&i.Caching}, &i.Gone}
}

// unixMicro reads a time as it is stored: microseconds since 1970. NULL is the zero time.
type unixMicro time.Time

func (m *unixMicro) Scan(value any) error {
	var micros sql.NullInt64
	err := micros.Scan(value)
	if micros.Valid {
		*m = unixMicro(time.UnixMicro(micros.Int64))
	}
	return err
}

// jsonColumn reads a column of JSON, which may be empty, into a value.
type jsonColumn struct{ into any }

func (c jsonColumn) Scan(value any) error {
	if text, _ := value.(string); text != "" {
		return json.Unmarshal([]byte(text), c.into)
	}
	return nil
}
