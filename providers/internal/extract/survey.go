package extract

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// facts is what a page says about itself, outside its text.
type facts struct {
	address, base *url.URL
	// refresh is where the page forwards its reader at once, if it does.
	refresh *url.URL
	title   string
	// home is the host of its canonical address, which differs from its own on a mirror.
	home string
	// generator is in lower case.
	generator string
	// scripts lists the addresses of the page's scripts and frames; a script written inline has none.
	scripts []string
	// By its Open Graph or schema.org data, the page is an article, or a kind whose every part counts, such as a thread or a recipe.
	article, whole bool
	// product may also be said of an article, by the subscription that it is part of.
	product     bool
	hasPassword bool
}

func survey(root *html.Node, address *url.URL) facts {
	f := facts{address: address, base: address}
	var sharedTitle string
	find(root, func(n *html.Node) bool {
		switch n.DataAtom {
		case atom.Title:
			if n.Namespace == "" {
				f.title = cmp.Or(f.title, textOf(n))
			}
		case atom.Base:
			if base, err := address.Parse(strings.TrimSpace(attr(n, "href"))); err == nil && f.base == address && isWeb(base) {
				f.base = base
			}
		case atom.Link:
			if attr(n, "rel") == "canonical" {
				if canonical, err := url.Parse(attr(n, "href")); err == nil {
					f.home = canonical.Hostname()
				}
			}
		case atom.Meta:
			switch content := attr(n, "content"); strings.ToLower(cmp.Or(attr(n, "name"), attr(n, "property"), attr(n, "http-equiv"))) {
			case "generator":
				f.generator += strings.ToLower(content) + " "
			case "og:title":
				sharedTitle = content
			case "og:type":
				f.article, f.product = f.article || content == "article", f.product || content == "product"
			case "refresh":
				if closest(n, tag(atom.Noscript)) == nil {
					f.refresh = refreshTarget(content, f.base)
				}
			}
		case atom.Script, atom.Iframe:
			if attr(n, "type") == "application/ld+json" && n.FirstChild != nil {
				f.noteKinds(n.FirstChild.Data)
			} else {
				f.scripts = append(f.scripts, attr(n, "src"))
			}
		case atom.Input:
			f.hasPassword = f.hasPassword || strings.EqualFold(attr(n, "type"), "password")
		}
		f.noteKinds(attr(n, "itemtype"))
		return false
	})
	// The title for sharing is usually the same one without the site's name.
	if f.title == "" || len(sharedTitle) > len(f.title)/2 && strings.Contains(f.title, sharedTitle) {
		f.title = sharedTitle
	}
	return f
}

// onSite reports a link to the page's own site.
func (f facts) onSite(href string) bool {
	target, err := f.base.Parse(strings.TrimSpace(href))
	if err != nil {
		return true
	}
	host := strings.TrimPrefix(target.Hostname(), "www.")
	return host == strings.TrimPrefix(f.address.Hostname(), "www.") || host == strings.TrimPrefix(f.home, "www.")
}

// noteKinds reads the types in JSON-LD or an itemtype.
func (f *facts) noteKinds(schema string) {
	if schema == "" {
		return
	}
	names := func(kind string) bool { return strings.Contains(schema, kind+`"`) || strings.HasSuffix(schema, kind) }
	f.article = f.article || names("Article") || names("BlogPosting")
	f.product = f.product || names("Product")
	f.whole = f.whole || names("QAPage") || names("DiscussionForumPosting") || names("FAQPage") ||
		strings.Contains(schema, `"recipeIngredient"`) || strings.HasSuffix(schema, "/Recipe")
}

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
