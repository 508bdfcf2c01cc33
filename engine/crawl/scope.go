package crawl

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"forage/engine/library"
	"forage/providers"
)

var folderIndex = regexp.MustCompile(`/(?i:index|default)\.(?i:html?|php|aspx?)$`)

// Key is the same for an address whatever its session id, tracking parameters, order of parameters,
// index.html, or a fragment that is no route.
func Key(address *url.URL) string {
	u := *address
	u.Fragment, u.RawFragment = "", ""
	if u.Scheme == "file" {
		return u.String()
	}
	page, query, _ := strings.Cut(providers.URLKey(withoutSession(&u).String()), "?")
	page = folderIndex.ReplaceAllString(page, "/")
	if query != "" {
		page += "?" + strings.Join(slices.Sorted(strings.SplitSeq(query, "&")), "&")
	}
	return page + routeOf(address)
}

// routeOf is an address's fragment, with its #, if that picks a page. Otherwise it is empty.
func routeOf(u *url.URL) string {
	if !providers.IsRoute(u.Fragment) {
		return ""
	}
	return "#" + u.Fragment
}

// Servers put these in every link for a visitor that has no cookie yet.
var (
	sessionInPath  = regexp.MustCompile(`(?i);(?:\w*sess(?:ion)?_?id|sid)=[^/;]*|/\((?:[a-z]\([\w-]+\))+\)`)
	sessionInQuery = regexp.MustCompile(`(?i)^(?:\w*sess(?:ion)?_?id=.*|sid=[0-9a-z]{26,})$`)
)

func withoutSession(address *url.URL) *url.URL {
	u := *address
	if strings.ContainsAny(u.Path, ";(") {
		u.Path, u.RawPath = sessionInPath.ReplaceAllString(u.Path, ""), sessionInPath.ReplaceAllString(u.RawPath, "")
	}
	if u.RawQuery != "" {
		u.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), sessionInQuery.MatchString), "&")
	}
	return &u
}

// FolderOf is the folder that an address lies in, or is.
func FolderOf(address *url.URL) *url.URL { return address.ResolveReference(&url.URL{Path: "./"}) }

// scope says which addresses belong to a collection.
type scope struct {
	root             *url.URL
	rootKey          string
	include, exclude []*glob.Pattern
}

func newScope(root *url.URL, rules library.Rules) scope {
	return scope{root, Key(root), compile(rules.Include, root), compile(rules.Exclude, root)}
}

// compile reads patterns in which * stands for anything. One matches whole segments anywhere below the root, and what
// lies below those. With a slash before it, it starts at the root or at the top of the site.
func compile(patterns []string, root *url.URL) (compiled []*glob.Pattern) {
	for _, pattern := range patterns {
		pattern = strings.TrimPrefix(strings.TrimSpace(pattern), root.Scheme+"://"+root.Host)
		folder := literal(root.Path)
		start := "{/," + folder + "," + folder + "*/}"
		if strings.HasPrefix(pattern, "/") || strings.HasPrefix(pattern, "./") {
			start = "{/," + folder + "}"
		}
		body := literal(strings.Trim(strings.TrimPrefix(pattern, "./"), "/"))
		body = strings.NewReplacer(`\*\*/`, "{,*/}", `\*`, "*").Replace(body)
		compiled = append(compiled, glob.MustCompile(start+body+`{,/*,\?*}`))
	}
	return compiled
}

func literal(text string) string {
	return strings.ReplaceAll(glob.QuoteMeta(strings.ToValidUTF8(text, "")), ",", `\,`)
}

// under reports a key at or below the root.
func (s scope) under(key string) bool { return strings.HasPrefix(key+"/", s.rootKey) }

// wanted applies the patterns.
func (s scope) wanted(u *url.URL) bool {
	subject := u.Path
	if u.RawQuery != "" {
		subject += "?" + u.RawQuery
	}
	subject += routeOf(u)
	matches := func(pattern *glob.Pattern) bool { return pattern.Match(subject) }
	return (len(s.include) == 0 || slices.ContainsFunc(s.include, matches)) && !slices.ContainsFunc(s.exclude, matches)
}

const assetEndings = " .png .jpg .jpeg .gif .svg .webp .avif .ico .css .js .mjs .map .wasm .woff .woff2 .ttf .eot " +
	".mp3 .mp4 .webm .mov " +
	".zip .gz .tgz .bz2 .xz .zst .tar .7z .jar .whl .deb .rpm .exe .msi .dmg .iso .inv .xml .rss .atom "

// isAsset spares the request for what could not be a page.
func isAsset(u *url.URL) bool {
	ending := strings.ToLower(path.Ext(u.Path))
	return ending != "" && strings.Contains(assetEndings, " "+ending+" ") ||
		strings.HasPrefix(path.Base(u.Path), "llms") && ending == ".txt"
}
