package normalise

import (
	"encoding/json"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/lazy"
)

var (
	stateAssignment = lazy.Regexp(`^\s*(?:(?:window\.|self\.|var |let |const )[\w$.]+\s*=\s*)?[{\[]`)
	// contentKeys name the strings of an app's state that are its page's text, and asideKeys the parts that never are.
	contentKeys = dom.Words(`body content text html markdown cooked rendered selftext paragraphs description answer value`)
	asideKeys   = dom.Words(
		`messages translations translation locale locales dictionary strings labels consent cookie cookies footer header nav
		navigation menu menus seo meta metadata related recommended settings config errors legal modal banner`)
	inlineKinds = dom.Words(`text span link hyperlink strong emphasis`)
)

// stateText is the prose in the JSON from which an app would build the page, as in __NEXT_DATA__.
func (t *tidier) stateText() *html.Node {
	s := stateReader{found: dom.Element(atom.Article), seen: map[string]bool{}}
	for _, script := range t.payloads {
		if script.DataAtom != atom.Script || script.FirstChild == nil || t.ctx.Err() != nil {
			continue
		}
		source := script.FirstChild.Data
		if start := stateAssignment().FindString(source[:min(len(source), 200)]); start != "" {
			s.read(json.NewDecoder(strings.NewReader(source[len(start)-1:])), "", 0)
		}
	}
	return s.found
}

// stateReader reads JSON token by token, because the order of an object's members is the order of the text.
type stateReader struct {
	found *html.Node
	seen  map[string]bool
}

// read takes the value of key. If that is a span of rich text, it returns its words for the paragraph to gather.
func (s stateReader) read(decoder *json.Decoder, key string, depth int) (span string) {
	const deepest = 100
	token, _ := decoder.Token()
	if depth > deepest {
		return ""
	}
	switch token {
	case json.Delim('['):
		var spans strings.Builder
		for decoder.More() {
			before := decoder.InputOffset()
			spans.WriteString(s.read(decoder, key, depth+1))
			if decoder.InputOffset() <= before {
				break // the decoder does not advance after a syntax error
			}
		}
		_, _ = decoder.Token()
		return spans.String()
	case json.Delim('{'):
		return s.readObject(decoder, depth)
	}
	if text, ok := token.(string); ok {
		s.take(key, text, depth)
	}
	return ""
}

func (s stateReader) readObject(decoder *json.Decoder, depth int) string {
	var kind, text, spans string
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return ""
		}
		switch key, _ := token.(string); {
		case key == "type", key == "_type", key == "nodeType":
			_ = decoder.Decode(&kind)
		case key == "text", key == "value":
			var value any
			_ = decoder.Decode(&value)
			text, _ = value.(string)
		case hasKey(asideKeys, key):
			_ = decoder.Decode(new(json.RawMessage))
		default:
			spans += s.read(decoder, key, depth+1)
		}
	}
	_, _ = decoder.Token()
	switch {
	case inlineKinds()[kind] && !looksLikeHTML().MatchString(text):
		return text + spans
	case spans == "":
		s.take("text", text, depth)
	case strings.HasPrefix(kind, "heading"):
		s.found.AppendChild(dom.Element(atom.H2, dom.TextNode(spans)))
	default:
		s.found.AppendChild(dom.Element(atom.P, dom.TextNode(spans)))
	}
	return ""
}

func (s stateReader) take(key, text string, depth int) {
	switch {
	case len(text) < proseRun || s.seen[text]:
	case strings.HasPrefix(text, `{"`):
		s.read(json.NewDecoder(strings.NewReader(text)), key, depth+1)
	case hasKey(contentKeys, key) && strings.Count(text, " ")*20 > len(text) && !unfilled().MatchString(text):
		s.seen[text] = true
		appendText(s.found, text)
	}
}

// hasKey looks at the last word of a key, which is its noun in "articleBody" and "body_html".
func hasKey(keys dom.Vocabulary, key string) bool {
	var last string
	for word := range dom.NameWords(key) {
		last = word
	}
	return keys()[strings.ToLower(last)]
}
