package providers

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"forage/providers/wire"
)

// webURL returns a service's URL made safe to show, or "" if it is not one that forage could open.
func webURL(given string) string {
	address := strings.ReplaceAll(safeLine(given), " ", "%20")
	scheme, _, _ := strings.Cut(strings.ToLower(address), "://")
	if scheme != "http" && scheme != "https" {
		return ""
	}
	if _, err := wire.ParseURL(address); err != nil {
		return ""
	}
	return address
}

// URLKey is equal for URLs that are one page. It ignores the host's case, a default port, the spelling
// of escapes, tracking parameters, and a fragment unless that is a route. Paths keep their case.
func URLKey(rawURL string) string {
	if file, err := url.Parse(rawURL); err == nil && file.Scheme == "file" {
		return FileURL(file.Path).String()
	}
	u, err := wire.ParseURL(rawURL)
	if err != nil {
		return rawURL
	}
	defaultPort := ":443"
	if u.Scheme == "http" {
		defaultPort = ":80"
	}
	host := strings.TrimSuffix(u.Host, defaultPort)
	segments := strings.Split(u.EscapedPath(), "/")
	for i, segment := range segments {
		if plain, err := url.PathUnescape(segment); err == nil {
			segments[i] = url.PathEscape(plain)
		}
	}
	key := u.Scheme + "://" + host + strings.Join(segments, "/")
	if parameters := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), isTrackingParam); len(parameters) > 0 {
		key += "?" + strings.Join(parameters, "&")
	}
	DropPlace(u)
	if u.Fragment != "" {
		key += "#" + u.EscapedFragment()
	}
	return key
}

// IsRoute tells a fragment by which a scripted site picks its page (#/a, #!a) from a place in a page.
func IsRoute(fragment string) bool {
	return len(fragment) > 1 && strings.ContainsAny(fragment[:1], "/!")
}

// WithoutPlace is an address less what only names a place in its page: its fragment, or a second one after a route.
func WithoutPlace(address string) string {
	page, fragment, _ := strings.Cut(address, "#")
	if route, _, _ := strings.Cut(fragment, "#"); IsRoute(route) {
		return page + "#" + route
	}
	return page
}

// DropPlace is WithoutPlace for a parsed address.
func DropPlace(u *url.URL) {
	_, u.RawFragment, _ = strings.Cut(WithoutPlace(AsTyped(u)), "#")
	u.Fragment, _ = url.PathUnescape(u.RawFragment)
}

// AsTyped is u.String, except that a route keeps its spelling, which the page's scripts go by.
func AsTyped(u *url.URL) string {
	page, _, _ := strings.Cut(u.String(), "#")
	if plain, _ := url.PathUnescape(u.RawFragment); IsRoute(plain) && plain == u.Fragment {
		return page + "#" + u.RawFragment
	}
	return u.String()
}

// isTrackingParam is also true of an empty parameter.
func isTrackingParam(parameter string) bool {
	name, _, _ := strings.Cut(strings.ToLower(parameter), "=")
	switch name {
	case "gclid", "gbraid", "wbraid", "dclid", "fbclid", "msclkid", "yclid", "igshid", "srsltid", "mc_cid", "mc_eid":
		return true
	}
	return parameter == "" || strings.HasPrefix(name, "utm_")
}

// FileURL is the address of an absolute path.
func FileURL(absolute string) *url.URL {
	return &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}
}

// IsFileURL reports whether an address has the file: scheme.
func IsFileURL(address string) bool {
	scheme, _, found := strings.Cut(strings.TrimSpace(address), ":")
	return found && strings.EqualFold(scheme, "file")
}

// FilePath is the path that a file: URL names.
func FilePath(address *url.URL) string {
	if rest := strings.TrimPrefix(address.Path, "/"); filepath.VolumeName(rest) != "" {
		return filepath.FromSlash(rest)
	}
	return filepath.FromSlash(address.Path)
}
