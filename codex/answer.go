package codex

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"forage/codex/internal/marker"
	"forage/providers/clean"
	"forage/providers/wire"
)

// Answer is Codex's reply to one query or action. Its JSON is part of the tool protocol.
type Answer struct {
	Query string `json:"query"`
	// Text is Markdown, with citations as links.
	Text        string            `json:"text"`
	Citations   []Citation        `json:"citations"`
	SearchCalls []SearchCall      `json:"searchCalls"`
	ResponseID  string            `json:"responseId,omitempty"`
	Usage       *Usage            `json:"usage,omitempty"`
	RefIDs      map[string]string `json:"refIds,omitzero"`
	Allowance   Allowance         `json:"-"`
	// Phase is the backend's label for the message, if it gave one. A follow-up sends it back.
	Phase string `json:"-"`
	// Remark repeats the end of an action's Text that forage wrote, such as how to read on.
	Remark string `json:"-"`
	// DroppedTurns counts the conversation's oldest turns that did not fit the model's context.
	DroppedTurns int `json:"droppedTurns,omitempty"`
}

// NoSearchNote labels an answer for which Searched is false.
const NoSearchNote = "Codex made no search for this answer."

// Searched reports whether Codex went to the web for the answer, rather than to its memory or to earlier turns.
func (a Answer) Searched() bool { return len(a.SearchCalls) > 0 }

// Citation is one source, listed once however often it is cited.
type Citation struct {
	Title string `json:"title,omitempty"`
	URL   string `json:"url"`
	// Span is nil if the text does not show where it is cited.
	*Span
}

// Span is where a source is first cited, in characters of the answer's Text. End is exclusive.
type Span struct {
	Start int `json:"startIndex"`
	End   int `json:"endIndex"`
}

// SearchCall is one thing that Codex did on the web.
type SearchCall struct {
	ID         string `json:"id,omitempty"`
	Status     string `json:"status,omitempty"`
	Query      string `json:"query,omitempty"`
	URL        string `json:"url,omitempty"`
	Pattern    string `json:"pattern,omitempty"`
	RefID      string `json:"refId,omitempty"`
	ActionType string `json:"actionType,omitempty"`
	// Sources are the pages consulted, cited or not.
	Sources []string `json:"sources,omitempty"`
}

type Usage struct {
	Input  int `json:"inputTokens"`
	Output int `json:"outputTokens"`
	Total  int `json:"totalTokens"`
}

// String says what Codex is doing or did, for a person watching.
func (c SearchCall) String() string {
	switch {
	case c.Pattern != "":
		return strings.TrimSuffix("Looking for “"+c.Pattern+"” in "+c.URL, " in ")
	case c.URL != "":
		return "Opening " + c.URL
	case c.Query != "":
		return "Searching for “" + c.Query + "”"
	}
	return "Searching the web"
}

var trackingParameter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([?&])utm_source=openai&|[?&]utm_source=openai([^\w.%+-]|\.\s|\.?$)`)
})

// Tidy strips markers, tracking parameters, control characters and secrets from the backend's text.
func Tidy(text string) string {
	text = wire.Redact(marker.Strip(clean.Text(text)))
	if strings.Contains(text, "utm_source=openai") {
		text = trackingParameter().ReplaceAllString(text, "$1$2")
	}
	return text
}

// webURL is empty for anything but an http or https URL.
func webURL(text string) string {
	url := tidyLine(text)
	if scheme, _, found := strings.Cut(strings.ToLower(url), "://"); !found || scheme != "http" && scheme != "https" {
		return ""
	}
	return strings.ReplaceAll(url, " ", "%20")
}

func (a *Answer) addMessage(parts []part) {
	separator := "\n\n"
	for _, p := range parts {
		raw := cmp.Or(p.Text, p.Refusal)
		text := Tidy(raw)
		if a.Text == "" {
			text = strings.TrimLeft(text, "\n")
		} else if text != "" {
			a.Text += separator
		}
		before := utf8.RuneCountInString(a.Text)
		a.Text += text
		if text != "" {
			separator = ""
		}
		citations := citationsIn(text)
		for _, note := range p.Annotations {
			url := webURL(note.URL)
			if note.Type != "url_citation" || url == "" ||
				slices.ContainsFunc(a.Citations, func(c Citation) bool { return c.URL == url }) {
				continue
			}
			at := findLink(text, citations, url)
			if at == nil {
				at = givenSpan(raw, note.Start, note.End, utf8.RuneCountInString(text))
			}
			if at != nil {
				at.Start, at.End = at.Start+before, at.End+before
			}
			a.Citations = append(a.Citations, Citation{Title: tidyLine(note.Title), URL: url, Span: at})
		}
	}
	a.Text = strings.TrimRightFunc(a.Text, unicode.IsSpace)
	length := utf8.RuneCountInString(a.Text)
	for _, citation := range a.Citations {
		if citation.Span != nil {
			citation.Start, citation.End = min(citation.Start, length), min(citation.End, length)
		}
	}
}

// findLink goes by the URL, because the backend's offsets are sometimes off and cleaning moves the text.
func findLink(text string, citations []citation, url string) *Span {
	for _, c := range citations {
		for _, link := range c.links {
			if link.Target.Of(text) != url {
				continue
			}
			at := link.Range
			if len(c.links) == 1 {
				at = c.Range
			}
			return &Span{Start: utf8.RuneCountInString(text[:at.Start]), End: utf8.RuneCountInString(text[:at.End])}
		}
	}
	return nil
}

// givenSpan carries the backend's offsets over to the tidied text, if they are in bounds.
func givenSpan(raw string, start, end, length int) *Span {
	runes := []rune(raw)
	if start < 0 || end <= start || end > len(runes) {
		return nil
	}
	moved := func(at int) int { return min(utf8.RuneCountInString(Tidy(string(runes[:at]))), length) }
	return &Span{Start: min(moved(start), moved(end)), End: moved(end)}
}

// offsetOf turns a count of characters into one of bytes.
func (a Answer) offsetOf(characters int) int {
	runes := []rune(a.Text)
	return len(string(runes[:max(min(characters, len(runes)), 0)]))
}
