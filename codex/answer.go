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

// Usage counts tokens.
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

type answerGrammar struct{ tracking, citation, link, markup, sentenceEnd *regexp.Regexp }

var answerPatterns = sync.OnceValue(func() answerGrammar {
	const link = `\[([^\[\]]*)\]\((?:[^()\s]|\([^()\s]*\))*\)`
	return answerGrammar{
		tracking:    regexp.MustCompile(`([?&])utm_source=openai&|[?&]utm_source=openai([^\w.%+-]|\.\s|\.?$)`),
		citation:    regexp.MustCompile(`\s*\((?:` + link + `[,; ]*)+\)`),
		link:        regexp.MustCompile(link),
		markup:      regexp.MustCompile("(?m)\\*\\*|`+|^ *(?:[-*>]|#+) "),
		sentenceEnd: regexp.MustCompile(`[.!?]["”')*_]*\s+|[。！？]`),
	}
})

// Tidy makes the backend's text ours: no marker, tracking parameter, control character or token.
func Tidy(text string) string {
	text = wire.Redact(marker.Strip(clean.Text(text)))
	if strings.Contains(text, "utm_source=openai") {
		text = answerPatterns().tracking.ReplaceAllString(text, "$1$2")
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
		if a.Text += text; text != "" {
			separator = ""
		}
		for _, note := range p.Annotations {
			url := webURL(note.URL)
			if note.Type != "url_citation" || url == "" || slices.ContainsFunc(a.Citations, func(c Citation) bool { return c.URL == url }) {
				continue
			}
			at := findLink(text, url)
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
func findLink(text, url string) *Span {
	target := "](" + url + ")"
	middle := strings.Index(text, target)
	start, end := strings.LastIndex(text[:max(middle, 0)], "["), middle+len(target)
	if start < 0 {
		return nil
	}
	if strings.HasSuffix(text[:start], "(") && strings.HasPrefix(text[end:], ")") {
		start, end = start-1, end+1
	}
	return &Span{Start: utf8.RuneCountInString(text[:start]), End: utf8.RuneCountInString(text[:end])}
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

// withoutLinks drops bracketed citations, and keeps the labels of other links.
func withoutLinks(text string) string {
	return answerPatterns().link.ReplaceAllString(answerPatterns().citation.ReplaceAllString(text, ""), "$1")
}

func plainText(markdown string) string {
	return clean.Line(answerPatterns().markup.ReplaceAllString(withoutLinks(markdown), ""))
}

// claimAt is the sentence supported by the link that starts at a byte offset of an answer.
// A bracketed citation follows its sentence; any other link is part of it.
func claimAt(text string, offset int) string {
	const here = "\x00"
	patterns := answerPatterns()
	start := strings.LastIndex(text[:offset], "\n") + 1
	rest, _, _ := strings.Cut(text[offset:], "\n")
	line := text[start:offset] + rest
	offset -= start
	for _, at := range patterns.citation.FindAllStringIndex(line, -1) {
		if at[0] <= offset && offset < at[1] {
			line, offset = line[:at[0]], at[0]
			break
		}
	}
	line = withoutLinks(line[:offset] + here + line[offset:])
	before, after, _ := strings.Cut(line, here)
	if strings.TrimSpace(after) == "" {
		before = strings.TrimRight(before, " 。！？")
	}
	if ends := patterns.sentenceEnd.FindAllStringIndex(before, -1); ends != nil {
		before = before[ends[len(ends)-1][1]:]
	}
	if end := patterns.sentenceEnd.FindStringIndex(after); end != nil {
		after = after[:end[1]]
	}
	claim := plainText(before + after)
	if earlier := strings.TrimSpace(text[:start]); claim == "" && earlier != "" {
		// The citation has a line to itself, under what it supports.
		return claimAt(earlier, len(earlier))
	}
	return claim
}
