package browser

import (
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/passages"
	"forage/providers"
	"forage/providers/markdown"
	"forage/ui/internal/keymap"
	"forage/ui/internal/reader"
)

// Destination is a page to load, and where in it to start.
type Destination struct {
	URL string
	// Title, if known, is shown while the page loads.
	Title string
	// Providers fetch the page and those that its links lead to; empty means auto.
	Providers []string
	// Passage, if set, is a sentence: the page opens at the passage that best matches it.
	Passage string
	// Offset, if set, is where the page opens. Otherwise the URL's fragment decides.
	Offset int
	// Marked has the place that the fragment names marked, as a passage is.
	Marked bool
	// Query, if set, is the search that led here. Unless something else decides, the page opens where it matches.
	Query string
	// Full asks for the whole page, with no selection of its main content.
	Full bool
	// Doing says what the load is, in place of "Loading" and the site.
	Doing string
	// Job, if set, gets this one page in place of the browser's loader.
	Job Job
	// Quiet hides the spinner, for a load that is quick or was not asked for.
	Quiet bool
}

// Request is a Destination as a Loader is asked for it.
type Request struct {
	Destination
	// From is the page whose link this is, or that is being reloaded.
	From Result
	// Fresh skips stored copies.
	Fresh bool
	// password opens a locked PDF.
	password string
}

// Job gets a page, off the update loop. It may report what it has so far, a part of the text included.
type Job func(ctx context.Context, report func(Result)) (Result, error)

// Loader is where a browser's pages come from: the web, the library or Codex.
type Loader interface {
	// Job runs in the update loop, and so may read a pane's state.
	Job(Request) Job
}

// Extension is a Loader with keys of its own, in place of those that choose among providers.
type Extension interface {
	Loader
	Keys(*Browser) []keymap.Binding
	// Handle sees each key before the browser does, and each reader.Event.
	Handle(b *Browser, event any) (cmd tea.Cmd, handled bool)
	// FindHint is a key to offer while the reader shows a find.
	FindHint(*Browser) keymap.Binding
}

// Result is what a Job gives.
type Result struct {
	// Content is nil while there is no text, and for a job that only has a Notice.
	Content *reader.Content
	// Offset is where to open, and Marked highlights the block there.
	Offset int
	Marked bool
	// Query, if set, opens the page where it matches, and Find at the first place that has this very text.
	Query, Find string
	// Placed says that the page opens at Offset whatever the Query, whose words are only highlighted.
	Placed bool
	// WordsFailed says that the text is a question's passages, which its words alone were not sure of.
	WordsFailed bool
	// Step says how a job that has no text yet is doing.
	Step string

	// Received is the parts of the text that an agent was given, to be marked.
	Received []markdown.Range

	// Heading replaces the document's title in the frame, and Extent the percentage.
	Heading, Extent string
	// Caption says where the text is from. Note is what must not be missed about it.
	Caption, Note string
	// Notice goes to the footer when the page is first seen.
	Notice string

	// Item is the library's copy that this is, if it is known to be one.
	Item int64
	// Excerpt says that the text is not the page at its URL as the library has it, so no place in it is remembered.
	Excerpt bool
	// Data is the loader's own.
	Data any

	// address is the URL asked for, tidied; outcomes says how each provider is doing,
	// and provider which of them gave the text.
	address  string
	outcomes engine.Outcomes[providers.Page]
	provider string
	// preview is set if the text is only a few pages of a long document.
	preview *providers.Preview
	// full says that the whole page was asked for.
	full bool
}

// Locate sets where the page opens.
func (p *Result) Locate(to Destination) {
	p.Offset = to.Offset
	if to.Offset > 0 {
		p.Marked, p.Query = true, to.Query
		return
	}
	if to.Passage != "" {
		p.Offset, p.Marked = passages.Locate(p.Content.Document, to.Passage)
		if p.Marked {
			return
		}
		p.Notice = sentences(p.Notice,
			"No passage of this page matches the sentence that cites it. Press "+reader.FindKey.Label()+" to look for it.")
	}
	_, fragment, _ := strings.Cut(to.URL, "#")
	p.Offset = p.Content.OffsetOf(fragment)
	p.Marked = to.Marked && p.Offset > 0
	if p.Offset == 0 {
		p.Query = to.Query
	}
}
