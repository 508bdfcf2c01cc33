package normalise

import (
	"strings"
	"sync"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// generator is a program that makes documentation. Its pages mark their content, so all of that is kept.
type generator struct {
	// A page is known by a word in its generator tag, or by an element with one of these ids or classes.
	word  string
	marks string
	// regions are tried in order; chrome is hidden in the one found.
	regions []dom.Test
	chrome  dom.Test
	adjust  func(content *html.Node)
}

var generators = []generator{
	{
		word: "rustdoc", marks: ".rustdoc",
		regions: []dom.Test{css(`#main-content, #main`)},
		chrome: css(`.src, .srclink, .rightside, .out-of-band, .sub-heading, .hideme, .tooltip, .notable-traits, ` +
			`.src-line-numbers, [data-nosnippet]`),
		adjust: adjustRustdoc,
	},
	{
		word: "docusaurus", marks: "#__docusaurus",
		regions: []dom.Test{css(`.theme-doc-markdown`)},
		chrome:  css(`[class*=codeLineNumber]`),
	},
	{
		word: "mkdocs", marks: ".md-content__inner #mkdocs_search_modal",
		regions: []dom.Test{css(`.md-content__inner`), css(`[role=main]`), css(`main`)},
		chrome:  css(`.md-content__button, .md-source-file, .md-feedback, .md-tags`),
	},
	{
		word:    "sphinx",
		marks:   "#documentation_options .sphinxsidebar .rst-content .bd-article #furo-main-content .headerlink",
		regions: []dom.Test{css(`[itemprop=articleBody], .bd-article`), css(`[role=main]`), css(`div.body`)},
		chrome:  css(`.viewcode-link, .rst-footer-buttons, .backrefs`),
	},
	{
		word: "mdbook", marks: "#mdbook-content .sidebar-scrollbox .nav-chapters",
		regions: []dom.Test{css(`main`)},
		chrome:  css(`.boring, .buttons`),
	},
	{
		word: "pkgsite", marks: ".UnitDetails .Documentation-content",
		regions: []dom.Test{css(`.UnitDetails`), css(`.Documentation-content`)},
		chrome: css(`.Documentation-exampleButtonsContainer, .Documentation-declarationLink, ` +
			`.UnitReadme-expandLink, .UnitReadme-collapseLink, .UnitBuildContext-titleContext, .Documentation-toc, ` +
			`img[src^="/static/"]`),
		adjust: adjustPkgsite,
	},
	{
		word: "docbook", marks: ".navheader",
		regions: []dom.Test{css(`#docContent`), css(`body`)},
		chrome:  css(`.navheader, .navfooter`),
	},
	{
		word: "doxygen", marks: ".memberdecls .memitem .headertitle",
		regions: []dom.Test{css(`#doc-content:has(.contents)`), css(`body:has(.contents)`)},
		chrome: css(`#top, #side-nav, #nav-path, .navpath, .summary, .ingroups, .permalink, .footer, .ttc, .tabs, ` +
			`.tabs2, .levels, .arrow, .icona, [id^=MSearch], tr[class^=separator]`),
		adjust: adjustDoxygen,
	},
	{
		word: "node.js", marks: "#apicontent",
		regions: []dom.Test{css(`#apicontent`)},
		chrome:  css(`.srclink, .code-toolbar`),
	},
	{
		word: "mediawiki", marks: "#mw-content-text",
		regions: []dom.Test{css(`#mw-content-text`)},
		chrome:  css(`.mw-editsection, .mw-cite-backlink, .navbox, .noprint, .printfooter, .sidebar, #toc`),
	},
}

// css tests for a selector, which is compiled on first use.
func css(text string) dom.Test {
	selector := sync.OnceValue(func() cascadia.Selector { return cascadia.MustCompile(text) })
	return func(n *html.Node) bool { return selector()(n) }
}

func (s *surveyed) noteGeneratorMark(kind byte, name string) {
	if mark, ok := generatorMarks()[name]; ok && mark.kind == kind {
		s.generatorMark = min(s.generatorMark, mark.generator)
	}
}

// generator recognises the maker of a page, or returns nil.
func (s *surveyed) generator() *generator {
	for i := range generators {
		if i == s.generatorMark || strings.Contains(s.generatorTag, generators[i].word) {
			return &generators[i]
		}
	}
	return nil
}

type generatorMark struct {
	// kind is '#' for an id, and '.' for a class.
	kind      byte
	generator int
}

var generatorMarks = sync.OnceValue(func() map[string]generatorMark {
	known := map[string]generatorMark{}
	for i, g := range generators {
		for mark := range strings.FieldsSeq(g.marks) {
			known[mark[1:]] = generatorMark{mark[0], i}
		}
	}
	return known
})

// furniture is the attribute that marks a generator's own controls and menus within its content.
const furniture = "data-furniture"

// IsFurniture reports such a control or menu.
func IsFurniture(n *html.Node) bool { return dom.HasAttr(n, furniture) && dom.HasAttr(n, "hidden") }

// content is the page without its navigation; nil if there is no generator, or its theme is unknown.
func (g *generator) content(root *html.Node) *html.Node {
	if g == nil {
		return nil
	}
	for _, region := range g.regions {
		content := dom.Find(root, region)
		if content == nil {
			continue
		}
		// Docutils marks a table of contents that the author asked for as nav too.
		isChrome := func(n *html.Node) bool {
			return g.chrome(n) || n.DataAtom == atom.Nav && !dom.HasClass(n, "contents")
		}
		for _, n := range dom.Outermost(content, isChrome) {
			dom.SetAttr(n, "hidden", "")
			dom.SetAttr(n, furniture, "")
		}
		if g.adjust != nil {
			g.adjust(content)
		}
		return content
	}
	return nil
}

var rustdocSignature, rustdocVersion = css(`.code-header, .structfield`), css(`.since`)

func adjustRustdoc(content *html.Node) {
	for _, signature := range dom.FindAll(content, rustdocSignature) {
		if !dom.IsHeading(signature) {
			dom.Recast(signature, atom.Dt)
		}
		asSignature(signature)
	}
	for _, version := range dom.FindAll(content, rustdocVersion) {
		noteVersion(version, "Since "+dom.Text(version))
	}
}

// noteVersion takes the version that added an item out of the controls by its heading, and sets it below.
func noteVersion(version *html.Node, text string) {
	block := dom.Closest(version, func(n *html.Node) bool { return dom.IsBlock(n) && !dom.HasAttr(n, furniture) })
	if block == nil || !dom.HasText(version) {
		return
	}
	dom.Detach(version)
	note := dom.Element(atom.P, dom.TextNode(text))
	if dom.IsHeading(block) {
		block.Parent.InsertBefore(note, block.NextSibling)
	} else {
		block.AppendChild(note)
	}
}

var (
	goCode    = css(`.Documentation-declaration pre, .Documentation-exampleCode`)
	goVersion = css(`.Documentation-sinceVersion`)
)

func adjustPkgsite(content *html.Node) {
	for _, code := range dom.FindAll(content, goCode) {
		dom.SetAttr(code, "data-lang", "go")
	}
	for _, version := range dom.FindAll(content, goVersion) {
		noteVersion(version, dom.Text(version))
	}
}

// adjustDoxygen undoes its tables: a signature is laid out as one, and so is each list of members.
func adjustDoxygen(content *html.Node) {
	dom.Walk(content, func(n *html.Node) bool {
		switch {
		case dom.HasClass(n, "title") && dom.HasClass(n.Parent, "headertitle"):
			dom.Recast(n, atom.H1)
		case dom.HasClass(n, "memtitle"):
			dom.Recast(n, atom.H3)
		case dom.HasClass(n, "memproto"), n.DataAtom == atom.Tr && strings.HasPrefix(dom.Attr(n, "class"), "memitem"):
			signature := dom.Element(atom.Code, dom.TextNode(doxygenSpacing().Replace(dom.Text(n))))
			if n.DataAtom == atom.Tr {
				signature = dom.Element(atom.Td, linkedLike(signature, n))
			} else {
				dom.Recast(n, atom.Dt)
			}
			dom.SetChildren(n, append(dom.FindAll(n, isEmptyAnchor), signature)...)
			return false
		case dom.HasClass(n, "memberdecls"):
			dom.SetAttr(n, "role", "presentation")
		}
		return true
	})
}

var doxygenSpacing = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(" ( ", "(", " )", ")", " ,", ",")
})

func isEmptyAnchor(n *html.Node) bool {
	return n.DataAtom == atom.A && n.FirstChild == nil && dom.HasID(n)
}

var doxygenMemberLink = css(`.memItemRight > a[href], .memTemplItemRight > a[href]`)

// linkedLike links a member's signature to where its name in row leads.
func linkedLike(signature, row *html.Node) *html.Node {
	if link := dom.Find(row, doxygenMemberLink); link != nil {
		signature = dom.Element(atom.A, signature)
		dom.SetAttr(signature, "href", dom.Attr(link, "href"))
	}
	return signature
}
