package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/extract/normalise"
	"forage/providers/internal/lazy"
	"forage/providers/wire"
)

var (
	placeholder = lazy.Regexp(`(?i)^\W*(loading|please wait|one moment|redirecting|initiali[sz]ing|chargement|cargando|` +
		`wird geladen|lädt|загрузка|加载中|読み込み中)(\W*$|[\pL ,]{0,40}(\.\.|…)\W*$)`)
	consentText = lazy.Regexp(`(?i)\b(we|(web)?site|partners?) (and our [\w ]{0,20})?(uses?|stores?|would like to use) ` +
		`[\w ]{0,30}cookies|(accept|allow|reject|manage) (all |our |the use of )?cookies|` +
		`we (value|respect|care about) your privacy|before you continue to|(verwenden|nutzen|utilisons|utilizamos|usamos|` +
		`utilizziamo|gebruiken) (des |i )?cookie`)
	policyTitle = lazy.Regexp(`(?i)policy|notice|statement|how to`)
)

// hollow fails for content that is only a title, a placeholder or a request for consent.
func hollow(page *normalise.Parsed, content *html.Node, full bool) error {
	if dom.Size(content, thinPage) >= thinPage || dom.Holds(content, atom.Pre, atom.Table) ||
		normalise.ProseIn(content) >= shortProse && !strings.Contains(strings.ToLower(dom.Text(content)), "cookie") {
		return nil
	}
	var (
		host, title                = page.Address.Host, strings.ToLower(page.Title)
		said, aboutConsent, titles int
		waits, asksConsent         bool
	)
	for _, line := range linesOf(content) {
		switch text := dom.Text(line); {
		case placeholder().MatchString(text), scriptNotice().MatchString(text) && len(text) < shortProse/2:
			waits = true
		case titles < 2 && !dom.Holds(line, atom.A) &&
			(dom.IsHeading(line) || strings.Contains(title, strings.ToLower(text)) && titles == 0):
			titles++
		default:
			said, asksConsent = said+len(text), asksConsent || consentText().MatchString(text)
			if consentWord().MatchString(text) {
				aboutConsent += len(text)
			}
		}
	}
	switch {
	case asksConsent && aboutConsent*3 > said*2 && !policyTitle().MatchString(title):
		return wire.Fail(wire.Auth,
			"%s asks for consent to cookies instead of showing the page. Try another provider, or open it in a browser.", host)
	case waits &&
		(said == 0 || !full && normalise.ProseIn(content) < shortProse/2 && said < shortProse && len(page.Scripts) > 0):
		return needsScripts(host)
	case said == 0 && dom.Find(content, isPicture) == nil && page.Documentation == nil:
		return wire.Fail(wire.Unknown,
			"The page at %s has no content, only a title or menus. Try another provider, or open it in a browser.", host)
	}
	return nil
}

var consentWord = lazy.Regexp(`(?i)cookie|consent|privacy|personal(i[sz]ed| data)|partners`)

func isPicture(n *html.Node) bool {
	return n.DataAtom == atom.Img && !dom.Blank(dom.Attr(n, "alt")) && dom.Closest(n, dom.Tag(atom.A)) == nil
}

// linesOf lists the innermost blocks that have text, and any text that stands between blocks.
func linesOf(parent *html.Node) (lines []*html.Node) {
	if dom.Find(parent, dom.IsBlock) == nil {
		if dom.HasText(parent) {
			lines = append(lines, parent)
		}
		return lines
	}
	for n := range parent.ChildNodes() {
		lines = append(lines, linesOf(n)...)
	}
	return lines
}
