package normalise

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/lazy"
)

var (
	voidTags = dom.Words(`area base br col embed hr img input link meta source track wbr`)
	// Other namespaces keep their prefixes: Word's <o:p> is no paragraph.
	prefixDeclaration = lazy.Regexp(
		`xmlns:([\w.-]+)\s*=\s*["']http://www\.w3\.org/(?:1999/xhtml|2000/svg|1998/Math/MathML)["']`)
)

// FromXHTML rewrites what XML reads differently from HTML: <script/> ends at once, CDATA is text,
// and <h:p> is a paragraph if its prefix is declared for XHTML. So it is with SVG and MathML.
func FromXHTML(markup string) string {
	prefixes := map[string]bool{}
	for _, declared := range prefixDeclaration().FindAllStringSubmatch(markup, -1) {
		prefixes[declared[1]] = true
	}
	var out strings.Builder
	out.Grow(len(markup))
	tokens := html.NewTokenizer(strings.NewReader(markup))
	tokens.AllowCDATA(true)
	for {
		kind := tokens.Next()
		switch raw := tokens.Raw(); {
		case kind == html.ErrorToken:
			return out.String()
		case kind == html.TextToken && bytes.HasPrefix(raw, []byte("<![CDATA[")):
			out.WriteString(html.EscapeString(strings.TrimSuffix(string(raw[len("<![CDATA["):]), "]]>")))
		case kind == html.StartTagToken:
			out.WriteString("<" + unprefixed(raw[len("<"):], prefixes))
		case kind == html.EndTagToken:
			out.WriteString("</" + unprefixed(raw[len("</"):], prefixes))
		case kind == html.SelfClosingTagToken:
			tokens.NextIsNotRawText()
			out.WriteString("<" + unprefixed(raw[len("<"):len(raw)-len("/>")], prefixes) + ">")
			tag, _ := tokens.TagName()
			if name := unprefixed(tag, prefixes); !voidTags()[name] {
				out.WriteString("</" + name + ">")
			}
		default:
			out.Write(raw)
		}
	}
}

func unprefixed(tag []byte, prefixes map[string]bool) string {
	prefix, rest, found := bytes.Cut(tag, []byte(":"))
	if found && prefixes[string(prefix)] {
		return string(rest)
	}
	return string(tag)
}

// isXHTML reports markup that can only be read as XML, whatever it was served as.
func isXHTML(markup string) bool {
	const mostDeclarations = 8
	if strings.HasPrefix(markup, "<?xml") {
		return true
	}
	// A drawing pasted into an HTML page often declares a prefix that it never uses.
	for _, declared := range prefixDeclaration().FindAllStringSubmatch(markup, mostDeclarations) {
		if strings.Contains(markup, "</"+declared[1]+":") {
			return true
		}
	}
	return false
}
