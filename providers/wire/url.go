package wire

import (
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"forage/providers/clean"
	"forage/providers/internal/lazy"
)

const maxURLBytes = 16 << 10

var (
	// A scheme, unless what follows the colon is a port.
	schemePrefix = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:(?:$|[^0-9]|[0-9]+[^0-9/?#])`)
	// The Unicode classes are slow to compile, and most starts never need them.
	bareAddress = lazy.Regexp(
		`^(?i)(?:localhost|[0-9]{1,3}(?:\.[0-9]{1,3}){3}|\[[0-9a-f:]+\]|(?:[\pL\pN-]+\.)+\pL{2,})(?::[0-9]+)?(?:[/?#]|$)`)
	// Endings that a searcher means as a file or a library (node.js, os.path), not as a site.
	commonSite = regexp.MustCompile(
		`^(?i)(?:www\.|localhost$|[0-9.]+$|.*:|.*\.(?:com|org|net|edu|gov|io|dev|app|ai|co|info|me|uk|de|fr|jp|cn|eu|ca|` +
			`au|nl|ch|se|it|es|ru|br)$)`)
	strayPercent = regexp.MustCompile(`%(?:[0-9a-fA-F]{2})?`)
)

// ParseURL reads a URL as people type or paste it, and refuses all but plain http and https.
func ParseURL(typed string) (*url.URL, error) {
	text := Unwrap(typed)
	if text == "" {
		return nil, Fail(Schema, "The URL is empty. Give one such as https://example.org/page.")
	}
	if len(text) > maxURLBytes {
		return nil, Fail(Schema, "The URL is over the %d KiB limit. Use a shorter one.", maxURLBytes>>10)
	}
	bare := !schemePrefix.MatchString(text)
	if bare {
		text = "https://" + strings.TrimPrefix(text, "//")
	}
	u, err := url.Parse(strayPercent.ReplaceAllStringFunc(text, escapeStrayPercent))
	if err != nil {
		return nil, Fail(Schema, "That is not a URL (%.80s). Give one such as https://example.org/page.", withoutURL(err))
	}
	if err := checkURL(u); err != nil {
		return nil, err
	}
	if err := normalizeHost(u); err != nil {
		return nil, err
	}
	if bare && PrivateHost(u.Hostname()) && u.Port() != "443" {
		u.Scheme = "http" // local servers seldom have a certificate
	}
	if u.Path == "" {
		u.Path = "/"
	}
	u.RawQuery = escapeQuery(u.RawQuery)
	return u, nil
}

// LooksLikeURL tells an address from search words.
func LooksLikeURL(typed string) bool {
	text := Unwrap(typed)
	if strings.ContainsAny(text, " \t\n") {
		return false
	}
	if lower := strings.ToLower(text); strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://") {
		return true
	}
	return bareAddress().MatchString(text) && (strings.Contains(text, "/") || commonSite.MatchString(text))
}

// Unwrap takes off the spaces, quotes and brackets that an address is typed or pasted in.
func Unwrap(typed string) string {
	text := strings.TrimSpace(clean.Text(typed))
	for _, pair := range []string{"<>", `""`, "''", "``", "()"} {
		if len(text) >= 2 && text[0] == pair[0] && text[len(text)-1] == pair[1] {
			text = strings.TrimSpace(text[1 : len(text)-1])
		}
	}
	return text
}

func escapeStrayPercent(match string) string {
	if match == "%" {
		return "%25"
	}
	return match
}

// escapeQuery encodes what net/url would send raw, and servers reject.
func escapeQuery(query string) string {
	var out strings.Builder
	for _, b := range []byte(query) {
		if b == ' ' || b == '"' || b == '<' || b == '>' || b >= utf8.RuneSelf {
			fmt.Fprintf(&out, "%%%02X", b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}

var hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))

// normalizeHost spells the host the one way that the address rules and the dialer both read alike.
func normalizeHost(u *url.URL) error {
	host, port := u.Hostname(), u.Port()
	if !strings.HasPrefix(u.Host, "[") {
		ascii, err := hostNames.ToASCII(host)
		if err == nil && ascii != host {
			ascii, err = hostNames.ToASCII(ascii) // it can write a name that it would refuse to read
		}
		if err != nil || !hostCharacters.MatchString(ascii) {
			return Fail(Schema, "%q is not a host name. Check the URL's spelling.", clean.Cut(host, 80))
		}
		host = ascii
	} else if _, zone, found := strings.Cut(host, "%"); found && !hostCharacters.MatchString(strings.ToLower(zone)) {
		return Fail(Schema, "%q is not a network interface's name. Check the URL's spelling.", clean.Cut(zone, 80))
	}
	if address, ok := hostAddress(canonicalHost(host)); ok {
		host = address.String()
	}
	u.Host = strings.TrimSuffix(net.JoinHostPort(host, port), ":")
	return nil
}

var hostCharacters = regexp.MustCompile(`^[a-z0-9_-][a-z0-9_.-]*$`)

func checkURL(u *url.URL) error {
	switch {
	case u.Scheme != "http" && u.Scheme != "https":
		return Fail(Refused, "Only http and https URLs can be read, not %.20s: ones.", u.Scheme)
	case u.User != nil:
		return Fail(Refused, "The URL holds a user name or password. Remove it and try again.")
	case u.Hostname() == "":
		return Fail(Schema, "The URL has no host. Give one such as https://example.org/page.")
	}
	return nil
}

// ServiceURL checks the configured address of a service: https, or http to a private host.
// It returns the address with no final slash.
func ServiceURL(text string) (string, error) {
	u, err := ParseURL(text)
	if err != nil {
		return "", err
	}
	if u.Scheme == "http" && !PrivateHost(u.Hostname()) {
		return "", Fail(Refused, "Plain http would expose keys and queries to the network. Use https, or a private address.")
	}
	u.RawQuery, u.Fragment, u.ForceQuery = "", "", false
	return strings.TrimRight(u.String(), "/"), nil
}
