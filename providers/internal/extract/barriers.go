package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/extract/normalise"
	"forage/providers/wire"
)

// These count bytes of text, white space aside.
const (
	// Only a page with less text than this can be a barrier: a longer one may just be about them.
	thinPage = 2500
	// shortProse is a few sentences: less than any article has.
	shortProse = 400
	// A page with scripts and less text than this has, at most, a name and a spinner.
	bareShell = 60
)

var (
	challengeTitle = dom.Pattern(`(?i)^(just a moment|one moment|attention required|access denied|access to this page has been denied|` +
		`are you (a )?(human|robot)|robot check|(security|human|bot) (check|verification)|client challenge|ddos-guard|captcha)\W*($|[|–-])`)
	challengeText = dom.Pattern(`(?i)checking (your browser|if the site connection)|(verify|verifying|confirm|prove|sure)( that)? you('re|’re| are) ` +
		`(a human|human|not a (ro)?bot)|enable javascript and cookies to continue|unusual traffic from your|pardon our interruption|` +
		`press (&|and) hold|complete the (security check|captcha)|incapsula incident`)
	challengeScript = dom.Pattern(`(?i)/challenge-platform/h/|captcha-delivery\.|/_incapsula_resource\?(cwu|swu)|awswaf\.com/.*/(challenge|captcha)`)
	// Anubis explains itself at length, and in the visitor's language.
	anubisScript  = dom.Pattern(`\banubis_challenge\b|/\.within\.website/x/cmd/anubis/`)
	anubisTitle   = dom.Pattern(`(?i)^making sure you('|’)re not a bot!?$`)
	loginTitle    = dom.Pattern(`(?i)\b(log|sign)[ -]?(in|on)\b`)
	loginText     = dom.Pattern(`(?i)\b(log|sign) ?in to (continue|view|see|read|access)|(must|need to) (be )?(log|sign)(ged|ed)? ?in`)
	scriptNotice  = dom.Pattern(`(?i)(enable|turn on|requires?|needs?|without|activate) javascript|javascript (is |must be )?(required|disabled|enabled|needed|not available)`)
	loadingNotice = dom.Pattern(`(?i)^\W*$|\bloading\b|please wait`)
	mountNames    = dom.Words(`root app __next __nuxt ___gatsby`)
)

// forwards reports a page that only sends its reader on to another.
func forwards(page *normalise.Page) bool {
	return page.Refresh != nil && dom.Size(page.Body, thinPage) < thinPage && normalise.ProseIn(page.Body) < shortProse && !isAnubis(page)
}

func isAnubis(page *normalise.Page) bool {
	return anubisScript().MatchString(strings.Join(page.Scripts, " ")) || anubisTitle().MatchString(page.Title) && len(page.Scripts) > 0 && len(page.Types) == 0
}

// barrier tells when a thin page stands in for the real one, which another provider may still reach.
func barrier(page *normalise.Page) error {
	body, host := page.Body, page.Address.Host
	size := dom.Size(body, thinPage)
	if size >= thinPage {
		return nil
	}
	text, prose := dom.Text(body), normalise.ProseIn(body)
	short := prose < shortProse && size < 4*shortProse && !dom.Holds(body, atom.Pre)
	switch {
	case isAnubis(page), short && (challengeTitle().MatchString(page.Title) || challengeText().MatchString(text)),
		size < shortProse && challengeScript().MatchString(strings.Join(page.Scripts, " ")):
		return Challenge(host)
	case short && loginText().MatchString(text) && (page.HasPassword || prose < shortProse/3),
		short && page.HasPassword && (size < 2*bareShell || loginTitle().MatchString(page.Title+" "+dom.Text(dom.Find(body, dom.IsHeading)))):
		return wire.Fail(wire.Auth, "%s shows a login form instead of the page. Try another provider, or open it in a browser.", host)
	case len(page.Scripts) > 0 && short && (scriptNotice().MatchString(text) && size < shortProse ||
		prose == 0 && dom.Find(body, isEmptyMount) != nil || size < bareShell && loadingNotice().MatchString(text)):
		return needsScripts(host)
	}
	return nil
}

var (
	placeholder = dom.Pattern(`(?i)^\W*(loading|please wait|one moment|redirecting|initiali[sz]ing|chargement|cargando|wird geladen|lädt|загрузка|加载中|読み込み中)(\W*$|[\pL ,]{0,40}(\.\.|…)\W*$)`)
	consentText = dom.Pattern(`(?i)\b(we|(web)?site|partners?) (and our [\w ]{0,20})?(uses?|stores?|would like to use) [\w ]{0,30}cookies|(accept|allow|reject|manage) (all |our |the use of )?cookies|` +
		`we (value|respect|care about) your privacy|before you continue to|(verwenden|nutzen|utilisons|utilizamos|usamos|utilizziamo|gebruiken) (des |i )?cookie`)
	policyTitle = dom.Pattern(`(?i)policy|notice|statement|how to`)
)

// hollow fails for content that is only a title, a placeholder or a request for consent.
func hollow(page *normalise.Page, content *html.Node, full bool) error {
	if dom.Size(content, thinPage) >= thinPage || dom.Holds(content, atom.Pre, atom.Table) {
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
		case titles < 2 && !dom.Holds(line, atom.A) && (dom.IsHeading(line) || strings.Contains(title, strings.ToLower(text)) && titles == 0):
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
		return wire.Fail(wire.Auth, "%s asks for consent to cookies instead of showing the page. Try another provider, or open it in a browser.", host)
	case waits && (said == 0 || !full && normalise.ProseIn(content) < shortProse/2 && said < shortProse && len(page.Scripts) > 0):
		return needsScripts(host)
	case said == 0 && titles > 0 && dom.Find(content, isPicture) == nil && page.Documentation == nil:
		return wire.Fail(wire.Schema, "The page at %s has a title but no content. Try another provider, or open it in a browser.", host)
	}
	return nil
}

var consentWord = dom.Pattern(`(?i)cookie|consent|privacy|personal(i[sz]ed| data)|partners`)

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

// isEmptyMount reports the element that a framework would fill.
func isEmptyMount(n *html.Node) bool {
	return (mountNames()[dom.Attr(n, "id")] || n.Data == "app-root") && !dom.HasText(n)
}

func needsScripts(host string) error {
	return wire.Fail(wire.Schema, "%s builds this page with JavaScript, which direct does not run. Try a hosted provider such as jina, or open it in a browser.", host)
}

// Challenge is the failure for a site that answered with a test for humans.
func Challenge(host string) error {
	return wire.Fail(wire.Auth, "%s answered with a bot check instead of the page. Try another provider, or open it in a browser.", host)
}
