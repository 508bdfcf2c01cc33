package normalise

import (
	"encoding/json"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// flight holds the rows of React's server component stream, which Next.js sends in scripts.
// Each row is JSON or a text, and refers to others as "$id" or "$Lid".
type flight struct {
	rows  map[string]any
	order []string
}

// flightText is the markup that React would build from that stream.
func (t *tidier) flightText() *html.Node {
	var stream strings.Builder
	for _, script := range t.payloads {
		if script.FirstChild == nil {
			continue
		}
		var chunk []any
		_, call, ok := strings.Cut(script.FirstChild.Data, "self.__next_f.push(")
		if ok && json.NewDecoder(strings.NewReader(call)).Decode(&chunk) == nil && len(chunk) == 2 {
			text, _ := chunk[1].(string)
			stream.WriteString(text)
		}
	}
	f, found := readFlight(stream.String()), dom.Element(atom.Article)
	for _, id := range f.order {
		if _, isText := f.rows[id].(string); !isText {
			holder := dom.Element(atom.Div)
			f.build(holder, "$"+id, 0)
			if dom.Find(holder, dom.IsBlock) != nil {
				found.AppendChild(holder)
			}
		}
	}
	return found
}

func readFlight(stream string) flight {
	f := flight{rows: map[string]any{}}
	for stream != "" {
		id, rest, _ := strings.Cut(stream, ":")
		var value any
		// A text row gives its length in hexadecimal, and has no line end.
		length, text, _ := strings.Cut(rest[:min(len(rest), 12)], ",")
		size, err := strconv.ParseUint(strings.TrimPrefix(length, "T"), 16, 31)
		if err == nil && length[0] == 'T' && text != "" {
			rest = rest[len(length)+1:]
			end := min(int(size), len(rest))
			value, stream = rest[:end], rest[end:]
		} else {
			text, stream, _ = strings.Cut(rest, "\n")
			if json.Unmarshal([]byte(text), &value) != nil {
				continue
			}
		}
		f.rows[id], f.order = value, append(f.order, id)
	}
	return f
}

// take follows a reference. Each row is used once, so references cannot loop or multiply.
func (f flight) take(value any) any {
	reference, _ := value.(string)
	switch {
	case strings.HasPrefix(reference, "$$"):
		return reference[1:]
	case !strings.HasPrefix(reference, "$"):
		return value
	}
	id := strings.TrimLeft(reference, "$L@")
	value = f.rows[id]
	delete(f.rows, id)
	return value
}

// build adds a value to parent. An element is ["$", tag, key, properties].
func (f flight) build(parent *html.Node, value any, depth int) {
	const deepest = 200
	switch value := f.take(value).(type) {
	case string:
		parent.AppendChild(dom.TextNode(value))
	case float64:
		parent.AppendChild(dom.TextNode(strconv.FormatFloat(value, 'f', -1, 64)))
	case []any:
		if depth > deepest {
			return
		}
		if len(value) >= 4 && value[0] == "$" {
			name, _ := value[1].(string)
			properties, _ := value[3].(map[string]any)
			f.buildElement(parent, name, properties, depth+1)
			return
		}
		for _, item := range value {
			f.build(parent, item, depth+1)
		}
	}
}

func (f flight) buildElement(parent *html.Node, name string, properties map[string]any, depth int) {
	n := dom.Element(atom.Span)
	switch tag := atom.Lookup([]byte(name)); {
	case tag == atom.Nav, tag == atom.Footer, tag == atom.Head:
		return
	case properties["href"] != nil && tag != atom.Link:
		n = dom.Element(atom.A)
	case tag != 0 && tag != atom.Body:
		n = dom.Element(tag)
	}
	for _, names := range [][2]string{
		{"className", "class"}, {"id", "id"}, {"href", "href"}, {"src", "src"}, {"alt", "alt"},
	} {
		if value, ok := properties[names[0]].(string); ok && !strings.HasPrefix(value, "$") {
			dom.SetAttr(n, names[1], value)
		}
	}
	parent.AppendChild(n)
	if inner, ok := properties["dangerouslySetInnerHTML"].(map[string]any); ok {
		markup, _ := f.take(inner["__html"]).(string)
		n.AppendChild(fragment(markup))
	}
	f.build(n, properties["children"], depth)
}
