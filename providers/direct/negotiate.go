package direct

import (
	"context"
	"net/http"
	"path"
	"slices"
	"strings"

	"forage/providers"
	"forage/providers/internal/extract"
	"forage/providers/internal/lazy"
	"forage/providers/wire"
)

// In bytes of text: Markdown under maxStub may be a stub, and no error notice is over maxNotice.
const maxStub, maxNotice = 300, 2000

// negotiate prefers the site's own Markdown, and reads the HTML when what comes is not the page.
func (v *visit) negotiate(ctx context.Context, target providers.Target) attempt {
	// A link with a credential may work only once.
	if v.htmlOnly || target.Full || wire.HasCredentials(target.URL.String()) {
		return v.attempt(ctx, target, acceptHTML)
	}
	policy := v.policy
	first := v.attempt(ctx, target, acceptMarkdown)
	if first.response == nil || first.forwardsTo != nil {
		return first
	}
	empty := first.err != nil && len(first.response.Body) < maxNotice
	wrong := empty || ReadsAsNotice(first.page) || first.isMarkdown() && first.isHeadedAsNotice() ||
		first.wasDiverted(target)
	short := first.isMarkdown() && len(first.page.Text) < maxStub && extract.TypeOfName(target.URL.Path) != markdownType
	if !wrong && !short {
		return first
	}
	v.policy = policy
	second := v.attempt(ctx, target, acceptHTML)
	if wrong || second.err == nil && len(second.page.Text) > 2*len(first.page.Text)+maxStub/3 {
		return second
	}
	return first
}

const markdownType = "text/markdown"

func (a attempt) isMarkdown() bool { return a.page.ContentType == markdownType }

// isHeadedAsNotice finds a "Page not found" that goes on to list the site's pages, and so is not short.
func (a attempt) isHeadedAsNotice() bool {
	heading, _, _ := strings.Cut(a.page.Text, "\n")
	return ReadsAsNotice(providers.Page{Text: heading})
}

// wasDiverted reports a redirect to another page that asking for Markdown may have caused: one that
// leads to Markdown, or up to an index, or that says so itself.
func (a attempt) wasDiverted(target providers.Target) bool {
	asked, found := pageOfPath(target.URL.Path), pageOfPath(a.response.URL.Path)
	if asked == found {
		return false
	}
	toIndex := a.response.URL.Host == target.URL.Host && strings.HasPrefix(asked, found+"/")
	return a.isMarkdown() || toIndex || slices.ContainsFunc(a.response.Redirects, func(header http.Header) bool {
		_, byAccept := listIn(header, "Vary")["accept"]
		return byAccept
	})
}

// pageOfPath is the same for /a, /a/, /a.html, /a.md and /a/index.html.md.
func pageOfPath(name string) string {
	for extract.TypeOfName(name) != "" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.TrimSuffix(strings.TrimSuffix(name, "/index"), "/")
}

var noticeWords = lazy.Regexp(`(?i)\b(?:not (?:be )?found|404|no such page|(?:does not|doesn.t) exist|` +
	`(?:for|under|scheduled|undergoing|site) maintenance|maintenance mode|be (?:right )?back (?:soon|shortly)|` +
	`unavailable|not (?:available|supported|acceptable)|(?:server|internal) error|something went wrong|` +
	`access denied|unauthori[sz]ed|(?:sign|log) ?in (?:to|required)|please (?:sign|log) ?in)\b`)

// ReadsAsNotice reports a short page that starts like a notice that the real one is missing, restricted or down.
// A real page may too, so this is a reason to look again, never to refuse it.
func ReadsAsNotice(p providers.Page) bool {
	return len(p.Text) < maxNotice && noticeWords().MatchString(p.Title+"\n"+p.Text[:min(len(p.Text), maxStub)])
}
