package reader

import (
	"net/url"
	"strings"
	"unicode"

	"forage/engine/library"
	"forage/engine/page"
	"forage/providers"
	"forage/providers/clean"
	"forage/ui/internal/pane"
)

// Document is a text to read. Offsets are bytes into its Markdown.
type Document struct {
	// URL resolves relative links. A document without an address is pinned as an answer.
	URL, Title, Markdown string
	// Verbatim says that the text is in fact plain, and is shown line for line.
	Verbatim bool
	// Anchors gives the offset of each fragment that the page defines.
	Anchors map[string]int
	// Definitions has the offset of each defined term and that of its description's end. Without any they are inferred.
	Definitions [][2]int
	// Private is the private address or local file that the text is from, if any.
	Private string
	// Stored is the library's copy of the page, if there is one. A pin keeps that very copy.
	Stored *library.Item
	// Answer is set for a conversation with Codex: it is what to pin, and what a question follows up on.
	Answer *pane.PinMsg
	// Portable, if set, rewrites text that is copied, saved or pinned.
	Portable func(markdown string) string
	// DescribeLink, if set, may name a target that would mean nothing to a person, for the status line.
	DescribeLink func(target string) (description string, ok bool)
	// Data is the host's own.
	Data any
}

// export is the text, or a part of it, as it leaves the reader.
func (d Document) export(markdown string) string {
	if d.Portable != nil {
		markdown = d.Portable(markdown)
	}
	return clean.Text(markdown)
}

// standalone is exported text for use away from its page, where a bare #fragment leads nowhere.
// A pin is stored without this, so that it can be found in its page again.
func (d Document) standalone(exported string) string {
	if d.Verbatim || !d.hasAddress() {
		return exported
	}
	return page.QualifyFragments(exported, clean.Line(d.URL))
}

// whole is all of the text, for use elsewhere.
func (d Document) whole() string { return d.standalone(d.export(d.Markdown)) }

// OffsetOf finds a URL's fragment among the anchors, else the headings. It gives 0 for an unknown one.
func (d Document) OffsetOf(fragment string) int {
	offset, _ := d.locate(fragment)
	return offset
}

func (d Document) locate(fragment string) (offset int, found bool) {
	return page.Resolve(d.Markdown, d.Anchors, fragment)
}

// resolve makes a link's target absolute, if the document has an address to do that with.
func (d Document) resolve(target string) string {
	if link, err := url.Parse(target); err == nil && !link.IsAbs() && d.hasAddress() {
		base, _ := url.Parse(d.URL)
		return base.ResolveReference(link).String()
	}
	return target
}

// describe is how the status line shows a link's target.
func (d Document) describe(target string) string {
	target = d.resolve(target)
	if d.DescribeLink != nil {
		if description, ok := d.DescribeLink(target); ok {
			return description
		}
	}
	return target
}

// fragmentOf reports whether an address is a place in this document, and gives its fragment.
func (d Document) fragmentOf(address string) (fragment string, ok bool) {
	before, fragment, found := strings.Cut(address, "#")
	return fragment, found && (before == "" || providers.URLKey(address) == providers.URLKey(d.URL))
}

// hasAddress reports a web page or a local file, and not an answer.
func (d Document) hasAddress() bool { return isWeb(d.URL) || providers.IsFileURL(d.URL) }

func isWeb(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

// slug is a name for the document's file.
func (d Document) slug() string {
	const longest = 60
	for _, name := range []string{d.Title, d.URL} {
		words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if slug := []rune(strings.Join(words, "-")); len(slug) > 0 {
			return strings.TrimSuffix(string(slug[:min(len(slug), longest)]), "-")
		}
	}
	return "page"
}
