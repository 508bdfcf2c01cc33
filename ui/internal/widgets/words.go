package widgets

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"forage/providers/clean"
	"forage/providers/wire"
)

// Site is a URL's host as a list or a title shows it.
func Site(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return clean.Line(strings.TrimPrefix(u.Hostname(), "www."))
}

// Address is a URL as a list shows it: its host and what follows, readable and with no credential.
func Address(address string) string {
	u, err := url.Parse(wire.MaskCredentials(address))
	if err != nil {
		return ""
	}
	rest := strings.TrimSuffix(u.Path, "/")
	if u.RawQuery != "" {
		rest += "?" + u.RawQuery
	}
	if u.Fragment != "" {
		rest += "#" + u.Fragment
	}
	return Site(address) + clean.Line(rest)
}

// ClipPath cuts what follows a host to width cells from the left, since the end of a path says the most.
func ClipPath(path string, width int) string {
	switch over := ansi.StringWidth(path) - width; {
	case over <= 0:
		return path
	case width < len("/…page"):
		return ""
	default:
		return "/" + ansi.TruncateLeft(path, over+2, "…")
	}
}

// WithoutSiteName cuts from a page's title what sites add to every one, after a dash or a bar.
func WithoutSiteName(title string) string {
	for _, separator := range []string{" | ", " — ", " - ", " · "} {
		if at := strings.LastIndex(title, separator); at > 0 {
			return title[:at]
		}
	}
	return title
}

// Joined joins the non-empty parts with dots.
func Joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// Age says briefly how long ago t was.
func Age(t time.Time) string {
	switch age := time.Since(t); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%dm ago", int(age.Minutes()))
	case age < 48*time.Hour:
		return fmt.Sprintf("%dh ago", int(age.Hours()))
	default:
		return fmt.Sprintf("%dd ago", int(age.Hours()/24))
	}
}
