package render

import (
	"net/url"
	"strings"

	"forage/providers/internal/extract/dom"
	"forage/providers/markdown"
	"forage/providers/picture"
	"forage/providers/wire"
)

// Each link repeats its base, so this keeps a small page from becoming a huge text.
const maxLinkBytes = wire.MaxBody

// Links turns a page's references into targets for Markdown.
type Links struct {
	base *url.URL
	// page is the page's own address, without a fragment.
	page string
	// site and folder are what the plainest references are joined to. They are empty for a base that is not on the web.
	site, folder string
	spent        int
}

// NewLinks is for the page at address, whose references are relative to base.
func NewLinks(address, base *url.URL) *Links {
	page, _, _ := strings.Cut(address.String(), "#")
	l := &Links{base: base, page: page}
	if base.Scheme == "http" || base.Scheme == "https" {
		l.site = strings.TrimSuffix(base.ResolveReference(&url.URL{Path: "/"}).String(), "/")
		l.folder = base.ResolveReference(&url.URL{Path: "./"}).String()
	}
	return l
}

// Resolve gives an absolute target, a fragment of this page, or "" for a target that cannot be followed.
func (l *Links) Resolve(reference string) string {
	reference = strings.TrimSpace(reference)
	// Most references are absolute and plain, and need no parsing.
	if strings.HasPrefix(reference, "https://") && !strings.ContainsFunc(reference, isUnusual) {
		return reference
	}
	if page, _, isFigure := picture.FigureIn(reference); isFigure && page == "" { // whatever the base
		return markdown.Target(reference)
	}
	if reference == "" || reference == "#" || l.spent > maxLinkBytes || strings.HasPrefix(reference, "data:") {
		return ""
	}
	if l.site != "" && isPlainPath(reference) {
		address := l.folder + reference
		if reference[0] == '/' {
			address = l.site + reference
		}
		l.spent += len(address)
		return markdown.Target(address)
	}
	target, err := url.Parse(dom.CleanText(reference))
	if err != nil {
		return ""
	}
	// A piped document has no address to resolve against, so its references stay as written.
	if l.base.IsAbs() {
		target = l.base.ResolveReference(target)
	}
	address := target.String()
	page, fragment, _ := strings.Cut(address, "#")
	switch {
	// A fragment that starts with a slash or "!" names another view of an app, not a part of this one.
	case page == l.page && fragment != "" && fragment[0] != '/' && fragment[0] != '!':
		address = "#" + fragment
	case target.Scheme != "http" && target.Scheme != "https" && target.Scheme != "mailto" && target.Scheme != "ftp" &&
		target.Scheme != l.base.Scheme:
		return ""
	}
	l.spent += len(address)
	return markdown.Target(address)
}

func isUnusual(r rune) bool { return r <= '#' || r > '~' || strings.ContainsRune(`()<>\`+"`", r) }

// isPlainPath reports a reference that needs no parsing: it has no scheme, host, query, fragment,
// escape or dot segment.
func isPlainPath(reference string) bool {
	for _, c := range []byte(reference) {
		if isLetter := c|0x20 >= 'a' && c|0x20 <= 'z'; !isLetter && (c < '-' || c > '9') && c != '_' {
			return false
		}
	}
	return reference[0] != '.' && !strings.Contains(reference, "//") && !strings.Contains(reference, "/.")
}
