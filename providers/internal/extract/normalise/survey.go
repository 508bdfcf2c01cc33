package normalise

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// Facts is what a page says about itself, outside its text.
type Facts struct {
	Address, Base *url.URL
	// Canonical is the address that it calls its own, which differs from Address on a mirror.
	Canonical *url.URL
	// Refresh is where it forwards its reader at once, if it does.
	Refresh            *url.URL
	Title, Description string
	// Summaries is all the text of its metadata: descriptions, and the names and bodies in its JSON-LD.
	Summaries []string
	// Types holds its schema.org types, such as "QAPage", and its Open Graph type, such as "og:article".
	Types map[string]bool
	// Scripts lists its scripts and frames, each by its address or else its id.
	Scripts     []string
	HasPassword bool
}

// OnSite reports a reference to the page's own site.
func (f *Facts) OnSite(reference string) bool {
	before, rest, absolute := strings.Cut(reference, "//")
	if !absolute || strings.ContainsAny(before, "/?#") {
		return true
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	host := strings.TrimPrefix(rest, "www.")
	return host == strings.TrimPrefix(f.Address.Host, "www.") || host == strings.TrimPrefix(f.Canonical.Host, "www.")
}

// surveyed is all that one walk over a page finds out.
type surveyed struct {
	Facts
	byID map[string]*html.Node
	// generatorTag is in lower case, and generatorMark is the first of generators whose mark was seen.
	generatorTag  string
	generatorMark int
	sharedTitle   string
	// linkedData is the page's JSON-LD, and payloads are its other scripts and templates.
	linkedData []any
	payloads   []*html.Node
}

func survey(root *html.Node, address *url.URL) *surveyed {
	s := &surveyed{
		Facts: Facts{Address: address, Base: address, Canonical: address, Types: map[string]bool{}},
		byID:  map[string]*html.Node{}, generatorMark: len(generators),
	}
	dom.Walk(root, func(n *html.Node) bool {
		s.noteAttributes(n)
		s.noteElement(n)
		return true
	})
	// The title for sharing is usually the same one without the site's name.
	if s.Title == "" || len(s.sharedTitle) > len(s.Title)/2 && strings.Contains(s.Title, s.sharedTitle) {
		s.Title = s.sharedTitle
	}
	return s
}

func (s *surveyed) noteAttributes(n *html.Node) {
	for _, a := range n.Attr {
		switch a.Key {
		case "id":
			if s.byID[a.Val] == nil && a.Val != "" {
				s.byID[a.Val] = n
			}
			s.noteGeneratorMark('#', a.Val)
		case "class":
			for class := range strings.FieldsSeq(a.Val) {
				s.noteGeneratorMark('.', class)
			}
		case "itemtype":
			s.Types[a.Val[strings.LastIndexByte(a.Val, '/')+1:]] = true
		case "data-preloaded", "data-page":
			s.payloads = append(s.payloads, dom.Element(atom.Script, dom.TextNode(a.Val)))
		}
	}
}

func (s *surveyed) noteElement(n *html.Node) {
	switch n.DataAtom {
	case atom.Title:
		if n.Namespace == "" && s.Title == "" {
			s.Title = dom.Text(n)
		}
	case atom.Base:
		base, err := s.Address.Parse(strings.TrimSpace(dom.Attr(n, "href")))
		if err == nil && s.Base == s.Address && isWeb(base) {
			s.Base = base
		}
	case atom.Link:
		if dom.Attr(n, "rel") == "canonical" {
			s.noteCanonical(dom.Attr(n, "href"))
		}
	case atom.Meta:
		s.noteMeta(n)
	case atom.Script:
		if dom.Attr(n, "type") == "application/ld+json" {
			s.noteLinkedData(n)
			return
		}
		s.payloads = append(s.payloads, n)
		s.Scripts = append(s.Scripts, cmp.Or(dom.Attr(n, "src"), dom.Attr(n, "id")))
	case atom.Template:
		s.payloads = append(s.payloads, n)
	case atom.Iframe:
		s.Scripts = append(s.Scripts, dom.Attr(n, "src"))
	case atom.Input:
		// Some apps carry a hidden form, for password managers.
		if strings.EqualFold(dom.Attr(n, "type"), "password") &&
			!hiddenNames.Names(cmp.Or(dom.Closest(n, dom.Tag(atom.Form)), n)) {
			s.HasPassword = true
		}
	}
}

var hiddenNames = dom.Words(`hidden`)

func (s *surveyed) noteCanonical(reference string) {
	if canonical, err := s.Address.Parse(strings.TrimSpace(reference)); err == nil && s.Canonical == s.Address {
		s.Canonical = canonical
	}
}

func (s *surveyed) noteMeta(n *html.Node) {
	switch content := dom.Attr(n,
		"content"); strings.ToLower(cmp.Or(dom.Attr(n, "property"), dom.Attr(n, "name"), dom.Attr(n, "http-equiv"))) {
	case "generator":
		s.generatorTag += strings.ToLower(content) + " "
	case "description", "og:description":
		s.Description = cmp.Or(s.Description, content)
		s.Summaries = append(s.Summaries, content)
	case "og:title":
		s.sharedTitle = content
	case "og:url":
		s.noteCanonical(content)
	case "og:type":
		s.Types["og:"+strings.ToLower(content)] = true
	case "refresh":
		if dom.Closest(n, dom.Tag(atom.Noscript)) == nil {
			s.Refresh = refreshTarget(content, s.Base)
		}
	}
}

func (s *surveyed) noteLinkedData(script *html.Node) {
	var data any
	// Many sites leave raw line ends in their strings, which JSON forbids.
	if script.FirstChild == nil ||
		json.Unmarshal([]byte(strings.Map(controlToSpace, script.FirstChild.Data)), &data) != nil {
		return
	}
	s.linkedData = append(s.linkedData, data)
	eachThing(data, func(thing map[string]any) {
		for _, key := range []string{"name", "description", "articleBody", "text"} {
			s.Summaries = append(s.Summaries, nameOf(thing[key]))
		}
		for _, kind := range listOf(thing["@type"]) {
			if name, ok := kind.(string); ok {
				s.Types[name] = true
			}
		}
	})
}

func controlToSpace(r rune) rune { return max(r, ' ') }

// refreshTarget reads a value such as "0; url=next.html".
func refreshTarget(content string, base *url.URL) *url.URL {
	const longestWait = 5
	wait, target, _ := strings.Cut(content, ";")
	if seconds, err := strconv.ParseFloat(strings.TrimSpace(wait), 64); err != nil || seconds > longestWait {
		return nil
	}
	if key, value, ok := strings.Cut(target, "="); ok && strings.EqualFold(strings.TrimSpace(key), "url") {
		target = value
	}
	next, err := base.Parse(strings.Trim(target, ` '"`))
	if err != nil || !isWeb(next) || next.Host+next.RequestURI() == base.Host+base.RequestURI() {
		return nil
	}
	return next
}

func isWeb(u *url.URL) bool { return u.Scheme == "http" || u.Scheme == "https" }
