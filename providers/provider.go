// Package providers is the contract of every searcher and fetcher, and the rules that apply to them all.
package providers

import (
	"context"
	"net/url"
	"strings"
	"time"

	"forage/providers/markdown"
	"forage/providers/wire"
	"forage/settings"
)

// Provider is one record of the catalog. Its settings row, status and schema entry follow from it.
type Provider struct {
	Name  string
	Label string
	// KeyVariable names the environment variable that holds its key; empty if it takes none.
	KeyVariable string
	// KeyURL is where a user gets a key.
	KeyURL string
	// Keyless providers work without a key.
	Keyless bool
	// Hosted providers are third parties: they never see a private URL.
	Hosted bool
	// Address says what a base URL means to it.
	Address Address
	// SearchHint and FetchHint tell a model, in a few words, when to choose it.
	SearchHint, FetchHint string
	// Source is the file of a custom adapter; empty for a built-in.
	Source string

	// Each of these is nil when the service lacks the method.
	Searcher Searcher
	Fetcher  Fetcher
	Checker  Checker
	// GivesFull says that it heeds Target.Full.
	GivesFull bool
	// CheckIsBilled says that checking the key spends a request of the user's plan.
	CheckIsBilled bool
	// MostResults is the most that a service with no pages gives for one query; zero if it has no such limit.
	MostResults int
}

// Address says whether a provider takes a base URL.
type Address int

const (
	// NoAddress providers have no service URL to replace.
	NoAddress Address = iota
	// OptionalAddress providers have a public origin that a base URL replaces.
	OptionalAddress
	// RequiredAddress providers work only once the user names an instance.
	RequiredAddress
)

// URLVariable names the environment variable that holds the provider's base URL.
func (p Provider) URLVariable() string { return "FORAGE_" + strings.ToUpper(p.Name) + "_URL" }

// Searcher finds pages. Callers use Provider.Search, which applies the common rules.
type Searcher interface {
	Search(ctx context.Context, access Access, query Query) (Results, error)
}

// Fetcher reads one page as Markdown. Callers use Provider.Fetch, which applies the common rules.
type Fetcher interface {
	Fetch(ctx context.Context, access Access, target Target) (Page, error)
}

// Checker tries a key, and describes the remaining quota if the service tells it.
type Checker interface {
	Check(ctx context.Context, access Access) (quota string, err error)
}

// Access is how this user reaches a provider.
type Access struct {
	// Key is empty for keyless use.
	Key string
	// BaseURL, if set, replaces the service's origin. It has no final slash.
	BaseURL string
	// Pacer, if set, spaces out requests to the service.
	Pacer Pacer
	// Contact is the user's own URL or e-mail address for the agent string, if they gave one.
	Contact string
	// Languages is the user's Accept-Language; empty means English.
	Languages string
	// Sites, if set, is for direct's site readers.
	Sites Sites
}

// Sites tells direct how this user reaches the APIs of its site readers.
type Sites interface {
	// Access gives the base URL and the key for a site in direct.SiteNames. Either may be empty.
	Access(ctx context.Context, site string) (Access, error)
	// Pacer gives the pacer of one limit, such as a site's whole API or one of its methods.
	Pacer(ctx context.Context, limit string, access Access) Pacer
}

// Pacer shares one provider's rate limit between calls and processes.
type Pacer interface {
	// Reserve takes the next free slot and says how long it is until then.
	Reserve(ctx context.Context) time.Duration
	// Limited records that the service refused a request, asking for this wait.
	Limited(ctx context.Context, wait time.Duration)
}

// Recency limits results to the last day, week, month or year. Empty means any time.
type Recency string

// Recencies lists the values of Recency, shortest first.
var Recencies = []Recency{"day", "week", "month", "year"}

// Span is how far back r reaches, or zero.
func (r Recency) Span() time.Duration {
	switch r {
	case "day":
		return day
	case "week":
		return 7 * day
	case "month":
		return 31 * day
	case "year":
		return 366 * day
	}
	return 0
}

// Query is one search.
type Query struct {
	Text    string
	Count   int
	Recency Recency
	// Include and Exclude hold lower-case host names, each covering its subdomains.
	Include, Exclude []string
	// After, if set, is the More of this query's previous Results. A Searcher is never given one.
	After *Cursor

	// From is the first page to read of a service that pages, and seen what its earlier pages held.
	From Position
	seen map[string]bool
}

// Result is one hit.
type Result struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet"`
	// PublishedAt is the service's own text: a date, or a phrase such as "3 days ago".
	PublishedAt string `json:"publishedAt,omitempty"`
}

// Results is a provider's answer to a Query.
type Results struct {
	Hits []Result
	// RecencyApplied says that the service filtered by date itself.
	RecencyApplied bool
	// Notes are caveats for the reader, such as a filter that could not be applied.
	Notes []string
	// Weak says that the hits are guesses, and that what was asked for is probably not there.
	Weak bool
	// More is where the results continue, or nil at their end.
	More *Cursor

	// paged says that the service has pages, and next is the one to follow.
	paged bool
	next  *Position
}

// Target is a page to read.
type Target struct {
	// URL comes from wire.ParseURL, with no fragment but a route.
	URL *url.URL
	// Fresh asks the service not to answer from its own cache.
	Fresh bool
	// Stored, if set, is direct's earlier reading of the page, which it gives again if the site says that
	// nothing has changed.
	Stored *Page
	// Full asks for the whole page, with no selection of its main content. Most hosted providers cannot do that.
	Full bool
	// Password opens a locked PDF. No hosted provider is given it.
	Password string
	// Policy holds the address rules of whoever asks. If it is left out, only public addresses are reached.
	Policy wire.Policy
	// Progress, if set, is told about slow steps.
	Progress func(step string)
	// Preview, if set, is given a few pages of a long document, from FirstPage on, before each
	// step of reading the whole.
	Preview   func(Preview)
	FirstPage int
	// Env is where the programs that read a scan are looked for. OCRTime, if set, shortens the time that they
	// are given. They too begin at FirstPage.
	Env     settings.Env
	OCRTime time.Duration
}

// Preview is a part of a document that is still being read. It is for showing, never for keeping.
type Preview struct {
	Page Page
	// Done is how many of the document's Total pages have been read.
	Done, Total int
}

// Page is a page as Markdown.
type Page struct {
	// URL is where the page was found, after redirects.
	URL         string
	Title       string
	ContentType string
	Text        string
	// Anchors maps the page's fragment ids to byte offsets in Text.
	Anchors map[string]int
	// Definitions has the offset of each defined term and that of its description's end, which Markdown cannot show.
	Definitions [][2]int
	// Audience says who may see it.
	Audience wire.Audience
	// Partial says that scripts would add to it. It is not stored.
	Partial bool
	// Notes are caveats for the reader.
	Notes   []string
	Caching Caching
	// Unfinished says that another try may read more of it, so this copy never stands in for one.
	Unfinished bool `json:"-"`
	// Original is the file itself, for a picture or a PDF that direct has just read. It is never stored.
	Original []byte `json:"-"`
	// Figures are the pictures that are part of a page that has just been read. They are never stored.
	Figures map[string][]byte `json:"-"`
}

// Format tells plain text from Markdown. Source code is the latter, since it comes fenced.
func (p Page) Format() markdown.Format {
	if strings.HasPrefix(p.ContentType, "text/plain") && markdown.KindOf(p.Text[:min(len(p.Text), 3)]) != markdown.Fenced {
		return markdown.FormatPlain
	}
	return markdown.FormatMarkdown
}

// Document is the page's text, ready to be asked about. Keep it, so that nothing is derived twice.
func (p Page) Document() *markdown.Document {
	return &markdown.Document{Text: p.Text, Format: p.Format(), Anchors: p.Anchors, Definitions: p.Definitions}
}
