package extract

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/wire"
)

const (
	// Only a page with less text than this can be a barrier: a longer one may just be about them.
	thinPage = 1500
	// shortProse is a few sentences: less than any article has.
	shortProse = 400
	// A page with scripts and less text than this has, at most, a name and a spinner.
	bareShell = 60
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	challengeTitle = pattern(`(?i)^(just a moment|one moment|attention required|access denied|access to this page has been denied|` +
		`are you (a )?(human|robot)|robot check|(security|human|bot) (check|verification)|client challenge|ddos-guard|captcha)\W*($|[|–-])`)
	challengeText = pattern(`(?i)checking (your browser|if the site connection)|(verify|verifying|confirm|prove|sure)( that)? you('re|’re| are) ` +
		`(a human|human|not a (ro)?bot)|enable javascript and cookies to continue|unusual traffic from your|pardon our interruption|` +
		`press (&|and) hold|complete the (security check|captcha)|incapsula incident`)
	challengeScript = pattern(`(?i)/challenge-platform/h/|captcha-delivery\.|/_incapsula_resource\?(cwu|swu)|awswaf\.com/.*/(challenge|captcha)`)
	loginTitle      = pattern(`(?i)\b(log|sign)[ -]?(in|on)\b`)
	loginText       = pattern(`(?i)\b(log|sign) ?in to (continue|view|see|read|access)|(must|need to) (be )?(log|sign)(ged|ed)? ?in`)
	scriptNotice    = pattern(`(?i)(enable|turn on|requires?|needs?|without|activate) javascript|javascript (is |must be )?(required|disabled|enabled|needed|not available)`)
	loadingNotice   = pattern(`(?i)^\W*$|\bloading\b|please wait`)
	emptyMount      = css(`#root:empty, #app:empty, #__next:empty, #__nuxt:empty, #___gatsby:empty, app-root:empty`)
)

// barrier tells when a thin page stands in for the real one, which another provider may still reach.
func barrier(f facts, body *html.Node, size amount) error {
	text, host := textOf(body), f.address.Host
	short := size.prose < shortProse && find(body, tag(atom.Pre)) == nil
	switch {
	case short && (challengeTitle().MatchString(f.title) || challengeText().MatchString(text)),
		size.text < shortProse && challengeScript().MatchString(strings.Join(f.scripts, " ")):
		return Challenge(host)
	case short && loginText().MatchString(text) && (f.hasPassword || size.prose < 2*proseRun),
		short && f.hasPassword && (size.text < 2*bareShell || loginTitle().MatchString(f.title+" "+textOf(find(body, isHeading)))):
		return wire.Fail(wire.Auth, "%s shows a login form instead of the page. Try another provider, or open it in a browser.", host)
	case len(f.scripts) > 0 && short && (scriptNotice().MatchString(text) && size.text < shortProse ||
		size.prose == 0 && emptyMount.first(body) != nil || size.text < bareShell && loadingNotice().MatchString(text)):
		return wire.Fail(wire.Schema, "%s builds this page with JavaScript, which direct does not run. Try a hosted provider such as jina, or open it in a browser.", host)
	}
	return nil
}

// Challenge is the failure for a site that answered with a test for humans.
func Challenge(host string) error {
	return wire.Fail(wire.Auth, "%s answered with a bot check instead of the page. Try another provider, or open it in a browser.", host)
}
