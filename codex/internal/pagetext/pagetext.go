// Package pagetext reads the text that Codex returns for a page: a title, a header and numbered lines.
package pagetext

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"forage/codex/internal/marker"
	"forage/providers/clean"
)

// Window is the part of a page that one reply holds.
type Window struct {
	// Ref is empty if the reply has no header, and so is no page.
	Ref        string
	Title, URL string
	// Published is free text, such as "last week".
	Published string
	// Total counts the lines of the whole page; zero if Codex did not say.
	Total int
	// Note is the unnumbered text after the header, or the whole of a reply that has none.
	Note  string
	Lines []Line
}

type Line struct {
	Number int
	// PDFPage is a page from 0, or a range such as 0-1; empty outside PDFs.
	PDFPage string
	Spans   []Span
}

// Span is plain text, or a link's label.
type Span struct {
	Text   string
	IsLink bool
	// Link is the number to click. Host is set for links to another site.
	Link int
	Host string
}

const (
	refName = `(turn\d+[a-zA-Z_]+\d+)`
	cite    = marker.Open + "cite" + marker.Next
)

type grammar struct{ ref, header, link, prefix *regexp.Regexp }

var patterns = sync.OnceValue(func() grammar {
	return grammar{
		ref:    regexp.MustCompile(`^` + refName + `$`),
		header: regexp.MustCompile(`(?m)^ *(?:` + cite + refName + marker.Close + `|【` + refName + `】)`),
		link: regexp.MustCompile(cite + `(\d{1,9})†([^` + marker.Open + marker.Close + `]*)` + marker.Close +
			`|【(\d{1,9})†([^【】]*)】`),
		// Codex turns the newline after a link into a space.
		prefix: regexp.MustCompile(`(?m)(?:^|(` + marker.Close + `)[ \t]*)L(\d{1,9})(?:@P([0-9-]+))?:(?: |$)`),
	}
})

// IsRef reports whether text is a ref such as turn0view0.
func IsRef(text string) bool { return patterns().ref.MatchString(text) }

// Plain is a reply that is not a page, such as a lookup's, without its markers.
func Plain(output string) string {
	var lines []string
	for line := range strings.SplitSeq(clean.Text(output), "\n") {
		if at := patterns().header.FindStringIndex(line); at != nil {
			line = strings.TrimLeft(line[at[1]:], " ")
		}
		lines = append(lines, Line{Spans: spans(line)}.Text())
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// Parse reads one reply. Nothing in the result holds a marker or a control character.
func Parse(output string) Window {
	output = clean.Text(output)
	at := patterns().header.FindStringSubmatchIndex(output)
	if at == nil {
		return Window{Note: Plain(output)}
	}
	window := Window{Ref: group(output, at, 1) + group(output, at, 2)}
	window.Title, window.URL = splitTitle(clean.Line(marker.Strip(output[:at[0]])))
	header, body, _ := strings.Cut(output[at[1]:], "\n")
	if !window.readHeader(marker.Strip(header)) {
		body = strings.TrimSpace(header) + "\n" + body
	}
	window.readBody(body)
	return window
}

func group(text string, at []int, n int) string {
	if at[2*n] < 0 {
		return ""
	}
	return text[at[2*n]:at[2*n+1]]
}

// splitTitle splits "Title (URL)". Both may hold brackets, but a URL holds no space.
func splitTitle(text string) (title, url string) {
	at := strings.LastIndex(" "+text, " (")
	if at < 0 || !strings.HasSuffix(text, ")") {
		return text, ""
	}
	url = text[at+1 : len(text)-1]
	if url != "" && !strings.Contains(url, "://") {
		return text, ""
	}
	return strings.TrimSpace(text[:at]), url
}

// readHeader reports whether the line held any of a header's fields.
func (w *Window) readHeader(header string) (known bool) {
	header = strings.TrimSpace(header)
	if strings.HasPrefix(header, "[wordlim:") {
		_, header, known = strings.Cut(header, "]")
	}
	// Source echoes the command as JSON, whose strings can look like further fields.
	if before, source, found := strings.Cut(header, "Source: "); found {
		_, arguments, _ := strings.Cut(source, "(")
		decoder := json.NewDecoder(strings.NewReader(arguments))
		known = true
		if decoder.Decode(new(json.RawMessage)) == nil {
			header = before + arguments[decoder.InputOffset():]
		}
	}
	for field := range strings.SplitSeq(header, "; ") {
		name, value, _ := strings.Cut(strings.TrimSpace(field), ": ")
		value = clean.Line(strings.TrimSuffix(value, ";"))
		switch name {
		case "Published":
			w.Published = value
		case "Redirected to URL":
			w.URL = cmp.Or(value, w.URL)
		case "Total lines":
			total, _ := strconv.ParseUint(value, 10, 31)
			w.Total = int(total)
		case "Content type", "Crawled", "Number of pages":
		default:
			continue
		}
		known = true
	}
	return known
}

func (w *Window) readBody(body string) {
	start := 0
	finish := func(end int) {
		if len(w.Lines) == 0 {
			w.Note = Plain(body[start:end])
		} else {
			w.Lines[len(w.Lines)-1].Spans = spans(strings.TrimRight(body[start:end], " \t\n"))
		}
	}
	for _, at := range patterns().prefix.FindAllStringSubmatchIndex(body, -1) {
		number, _ := strconv.Atoi(group(body, at, 2))
		afterLink := at[2] >= 0
		if afterLink && (len(w.Lines) == 0 || number <= w.Lines[len(w.Lines)-1].Number || w.Total > 0 && number >= w.Total) {
			continue // the page's own words, such as "L2: cache"
		}
		finish(max(at[0], at[3]))
		w.Lines = append(w.Lines, Line{Number: number, PDFPage: group(body, at, 3)})
		start = at[1]
	}
	finish(len(body))
}

func spans(text string) (parts []Span) {
	plain := func(text string) {
		text = marker.Strip(text)
		if text != "" {
			parts = append(parts, Span{Text: text})
		}
	}
	start := 0
	for _, at := range patterns().link.FindAllStringSubmatchIndex(text, -1) {
		plain(text[start:at[0]])
		id, _ := strconv.Atoi(group(text, at, 1) + group(text, at, 3))
		label, host, _ := strings.Cut(marker.Strip(group(text, at, 2)+group(text, at, 4)), "†")
		host = clean.Line(host)
		parts = append(parts, Span{Text: cmp.Or(clean.Line(label), host, "link"), IsLink: true, Link: id, Host: host})
		start = at[1]
	}
	plain(text[start:])
	return parts
}

// Text is the line with each link as its label.
func (l Line) Text() string { return l.Format(func(link Span) string { return link.Text }) }

// Format is the line with each link as spell writes it.
func (l Line) Format(spell func(link Span) string) string {
	var out strings.Builder
	for _, span := range l.Spans {
		if span.IsLink {
			out.WriteString(spell(span))
		} else {
			out.WriteString(span.Text)
		}
	}
	return out.String()
}
