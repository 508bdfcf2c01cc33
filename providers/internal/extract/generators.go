package extract

import (
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// generator is a program that makes documentation. Its pages mark their content, so all of that is kept.
type generator struct {
	// A page is known by a word in its generator tag, or by an element with one of these ids or classes.
	word  string
	marks string
	// regions are tried in order; chrome is dropped from the one found.
	regions []selector
	chrome  selector
	adjust  func(content *html.Node)
}

var generators = []generator{
	{
		word: "rustdoc", marks: ".rustdoc",
		regions: []selector{css(`#main-content, #main`)},
		chrome:  css(`.src, .srclink, .rightside, .out-of-band, .sub-heading, .hideme, .tooltip, .notable-traits, .src-line-numbers, [data-nosnippet]`),
		adjust:  adjustRustdoc,
	},
	{
		word: "docusaurus", marks: "#__docusaurus",
		regions: []selector{css(`.theme-doc-markdown`)},
		chrome:  css(`[class*=codeLineNumber]`),
	},
	{
		word: "mkdocs", marks: ".md-content__inner #mkdocs_search_modal",
		regions: []selector{css(`.md-content__inner`), css(`[role=main]`), css(`main`)},
		chrome:  css(`.md-content__button, .md-source-file, .md-feedback, .md-tags`),
	},
	{
		word: "sphinx", marks: "#documentation_options .sphinxsidebar .rst-content .bd-article #furo-main-content .headerlink",
		regions: []selector{css(`[itemprop=articleBody], .bd-article`), css(`[role=main]`), css(`div.body`)},
		chrome:  css(`.viewcode-link, .rst-footer-buttons, .backrefs`),
	},
	{
		word: "mdbook", marks: "#mdbook-content .sidebar-scrollbox .nav-chapters",
		regions: []selector{css(`main`)},
		chrome:  css(`.boring, .buttons`),
	},
	{
		word: "pkgsite", marks: ".UnitDetails .Documentation-content",
		regions: []selector{css(`.UnitDetails`), css(`.Documentation-content`)},
		chrome: css(`.Documentation-sinceVersion, .Documentation-exampleButtonsContainer, .Documentation-declarationLink, ` +
			`.UnitReadme-expandLink, .UnitReadme-collapseLink, .UnitBuildContext-titleContext, .Documentation-toc, img[src^="/static/"]`),
		adjust: adjustPkgsite,
	},
	{
		word: "docbook", marks: ".navheader",
		regions: []selector{css(`#docContent`), css(`body`)},
		chrome:  css(`.navheader, .navfooter`),
	},
	{
		word: "node.js", marks: "#apicontent",
		regions: []selector{css(`#apicontent`)},
		chrome:  css(`.srclink, .code-toolbar`),
	},
	{
		word: "mediawiki", marks: "#mw-content-text",
		regions: []selector{css(`#mw-content-text`)},
		chrome:  css(`.mw-editsection, .mw-cite-backlink, .navbox, .noprint, .printfooter, .sidebar, #toc`),
	},
}

// generatorOf recognises the maker of a page, or returns nil.
func generatorOf(root *html.Node, f facts) *generator {
	known := generatorMarks()
	best := len(generators)
	note := func(kind, name string) {
		if i, ok := known[[2]string{kind, name}]; ok {
			best = min(best, i)
		}
	}
	find(root, func(n *html.Node) bool {
		note("#", attr(n, "id"))
		for class := range strings.FieldsSeq(attr(n, "class")) {
			note(".", class)
		}
		return false
	})
	for i := range generators {
		if i == best || strings.Contains(f.generator, generators[i].word) {
			return &generators[i]
		}
	}
	return nil
}

var generatorMarks = sync.OnceValue(func() map[[2]string]int {
	known := map[[2]string]int{}
	for i, g := range generators {
		for mark := range strings.FieldsSeq(g.marks) {
			known[[2]string{mark[:1], mark[1:]}] = i
		}
	}
	return known
})

// content is the page without its navigation; nil if there is no generator, or its theme is unknown.
func (g *generator) content(body *html.Node) *html.Node {
	if g == nil || body.Parent == nil {
		return nil
	}
	for _, region := range g.regions {
		if content := region.first(body.Parent); content != nil {
			prune(content, func(n *html.Node) bool {
				// Docutils marks a table of contents that the author asked for as nav too.
				return g.chrome.matches(n) || n.DataAtom == atom.Nav && !hasClass(n, "contents")
			})
			if g.adjust != nil {
				g.adjust(content)
			}
			return content
		}
	}
	return nil
}

var rustdocSignature = css(`.code-header, .structfield`)

func adjustRustdoc(content *html.Node) {
	for _, signature := range rustdocSignature.all(content) {
		if !isHeading(signature) {
			rename(signature, atom.Dt)
		}
		asSignature(signature)
	}
}

var goCode = css(`.Documentation-declaration pre, .Documentation-exampleCode`)

func adjustPkgsite(content *html.Node) {
	for _, code := range goCode.all(content) {
		setAttr(code, "data-lang", "go")
	}
}
