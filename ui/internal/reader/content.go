package reader

import (
	"net/url"
	"strings"
	"unicode"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/providers/wire"
	"forage/ui/internal/pane"
)

// Content is a text to read, with what the reader needs to pass it on.
type Content struct {
	*markdown.Document
	// URL resolves relative links. A text without an address is pinned as an answer.
	URL, Title string
	// Audience says who may see it.
	Audience wire.Audience
	// Stored is the library's copy of the page, if there is one. A pin keeps that very copy.
	Stored *library.Item
	// Answer is set for a conversation with Codex: it is what to pin, and what a question follows up on.
	Answer *pane.PinMsg
	// Quotes are the parts that come from other pages. A pin of one cites its page.
	Quotes []Quote
	// Portable, if set, rewrites text that is copied, saved or pinned.
	Portable func(text string) string
	// DescribeLink, if set, may name a target that would mean nothing to a user, for the status line.
	DescribeLink func(target string) (description string, ok bool)
	// Data is the host's own.
	Data any
}

// Quote is a part of a Content that comes from another page.
type Quote struct {
	Range
	Page Content
	// Text is the passage in the format of its page, and Offset about where it is there.
	Text   string
	Offset int
}

// export is the text, or a part of it, as it leaves the reader.
func (d Content) export(text string) string {
	if d.Portable != nil {
		text = d.Portable(text)
	}
	return clean.Text(text)
}

// standalone is exported text for use away from its page, where a bare #fragment leads nowhere.
// A pin is stored without this, so that it can be found in its page again.
func (d Content) standalone(exported string) string {
	if d.IsPlain() || !d.hasAddress() {
		return exported
	}
	return markdown.QualifyFragments(exported, clean.Line(d.URL))
}

// whole is all of the text, for use elsewhere.
func (d Content) whole() string { return d.standalone(d.export(d.Text)) }

// OffsetOf finds a URL's fragment among the anchors, else the headings. It returns 0 for an unknown one.
func (d Content) OffsetOf(fragment string) int {
	offset, _ := d.Resolve(fragment)
	return offset
}

// resolve makes a link's target absolute, if the document has an address to do that with.
func (d Content) resolve(target string) string {
	if link, err := url.Parse(target); err == nil && !link.IsAbs() && d.hasAddress() {
		base, _ := url.Parse(d.URL)
		return base.ResolveReference(link).String()
	}
	return target
}

// describe is how the status line shows a link's target.
func (d Content) describe(target string) string {
	target = d.resolve(target)
	if d.DescribeLink != nil {
		if description, ok := d.DescribeLink(target); ok {
			return description
		}
	}
	return target
}

// fragmentOf reports whether an address is a place in this document, and returns its fragment.
func (d Content) fragmentOf(address string) (fragment string, ok bool) {
	before, fragment, found := strings.Cut(address, "#")
	return fragment, found && (before == "" || providers.URLKey(address) == providers.URLKey(d.URL))
}

// hasAddress is true of a web page or a local file, and false of an answer.
func (d Content) hasAddress() bool { return isWeb(d.URL) || providers.IsFileURL(d.URL) }

func isWeb(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

// slug is a name for the document's file.
func (d Content) slug() string {
	const longest = 60
	for _, name := range []string{d.Title, d.URL} {
		words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})
		if slug := []rune(strings.Join(words, "-")); len(slug) > 0 {
			return strings.TrimSuffix(string(slug[:min(len(slug), longest)]), "-")
		}
	}
	return "page"
}
