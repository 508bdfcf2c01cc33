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

// These count bytes of text, white space aside.
const (
	// Only a page with less text than this can be a bot check, login wall or script shell:
	// a longer one may just mention them.
	thinPage = 2500
	// shortProse is a few sentences: less than any article has.
	shortProse = 400
	// A page with scripts and less text than this has, at most, a name and a spinner.
	bareShell = 60
)

var (
	challengeTitle = lazy.Regexp(
		`(?i)^(just a moment|one moment|attention required|access denied|access to this page has been denied|` +
			`are you (a )?(human|robot)|robot check|(security|human|bot) (check|verification)|client ` +
			`challenge|ddos-guard|captcha)\W*($|[|–-])`)
	challengeText = lazy.Regexp(`(?i)checking (your browser|if the site connection)|(verify|verifying|confirm|prove|` +
		`sure)( that)? you('re|’re| are) ` +
		`(a human|human|not a (ro)?bot)|enable javascript and cookies to continue|unusual traffic from your|pardon ` +
		`our interruption|` +
		`press (&|and) hold|complete the (security check|captcha)|incapsula incident`)
	challengeScript = lazy.Regexp(
		`(?i)/challenge-platform/h/|captcha-delivery\.|/_incapsula_resource\?(cwu|swu)|awswaf\.com/.*/(challenge|captcha)`)
	// Anubis explains itself at length, and in the visitor's language.
	anubisScript = lazy.Regexp(`\banubis_challenge\b|/\.within\.website/x/cmd/anubis/`)
	anubisTitle  = lazy.Regexp(`(?i)^making sure you('|’)re not a bot!?$`)
	loginTitle   = lazy.Regexp(`(?i)\b(log|sign)[ -]?(in|on)\b`)
	loginText    = lazy.Regexp(
		`(?i)\b(log|sign) ?in to (continue|view|see|read|access)|(must|need to) (be )?(log|sign)(ged|ed)? ?in`)
	scriptNotice = lazy.Regexp(`(?i)(enable|turn on|requires?|needs?|without|activate) javascript|javascript (is ` +
		`|must be )?(required|disabled|enabled|needed|not available)`)
	loadingNotice = lazy.Regexp(`(?i)^\W*$|\bloading\b|please wait`)
	mountNames    = dom.Words(`root app __next __nuxt ___gatsby swagger-ui redoc redoc-container`)
)

// forwards reports a page that is only a meta refresh.
func forwards(page *normalise.Parsed) bool {
	return page.Refresh != nil && dom.Size(page.Body, thinPage) < thinPage &&
		normalise.ProseIn(page.Body) < shortProse && !isAnubis(page)
}

func isAnubis(page *normalise.Parsed) bool {
	return anubisScript().MatchString(strings.Join(page.Scripts, " ")) ||
		anubisTitle().MatchString(page.Title) && len(page.Scripts) > 0 && len(page.Types) == 0
}

// barrier fails for a bot check, a login wall or a script shell. Another provider may still reach the real page.
func barrier(page *normalise.Parsed) error {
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
		short && page.HasPassword &&
			(size < 2*bareShell || loginTitle().MatchString(page.Title+" "+dom.Text(dom.Find(body, dom.IsHeading)))):
		return wire.Fail(wire.Auth,
			"%s shows a login form instead of the page. Try another provider, or open it in a browser.", host)
	case len(page.Scripts) > 0 && short && (scriptNotice().MatchString(text) && size < shortProse ||
		prose == 0 && dom.Find(body, isEmptyMount) != nil || size < bareShell && loadingNotice().MatchString(text)):
		return needsScripts(host)
	}
	return nil
}

// isEmptyMount reports the element that a framework would fill.
func isEmptyMount(n *html.Node) bool {
	return (mountNames()[dom.Attr(n, "id")] || n.Data == "app-root" || n.Data == "redoc") && !dom.HasText(n)
}

func needsScripts(host string) error {
	failure := wire.Fail(wire.Unknown, "%s builds this page with JavaScript, which direct does not run. "+
		"Try another provider, or open it in a browser.", host)
	failure.NeedsScripts = true
	return failure
}

// explainScripts fits the failure for a page with no content to whether its scripts have run.
func explainScripts(err error, source Source, document Result) error {
	failure := wire.AsError(err)
	switch {
	case source.isLocal():
	case err == nil && document.HasScripts && dom.Blank(document.Text):
		return explainScripts(needsScripts(source.URL.Host), source, document)
	case err == nil || failure.Kind != wire.Unknown:
	case source.Rendered && failure.NeedsScripts:
		failure.Message = "The scripts of this page ran, but did not show its content. " +
			"It may need a login, or an address that is closed to it."
	case document.Partial, document.HasScripts && !source.Rendered:
		failure.NeedsScripts = true
	}
	return err
}

// Challenge is the failure for a site that answered with a bot check.
func Challenge(host string) *wire.Error {
	return wire.Fail(wire.Auth,
		"%s answered with a bot check instead of the page. Try another provider, or open it in a browser.", host)
}
