package providers

import (
	"cmp"
	"net/http"
	"time"

	"forage/providers/wire"
)

// Caching is what a site said about using a copy of its page again, read as a private cache of RFC 9111 reads it.
type Caching struct {
	// Lifetime is how long the copy is fresh once received. It is nil if the site gave no sign.
	Lifetime *time.Duration `json:"lifetime,omitempty"`
	Validators
	// Vary holds the request headers that the page depends on, as they were sent.
	Vary map[string]string `json:"vary,omitempty"`
}

// Validators say which version of a page a copy is of.
type Validators struct {
	ETag     string `json:"etag,omitempty"`
	Modified string `json:"modified,omitempty"`
}

// LifetimeUpTo is how long the copy is fresh, given the user's bound.
func (c Caching) LifetimeUpTo(bound time.Duration) time.Duration {
	if c.Lifetime == nil {
		return bound
	}
	return min(*c.Lifetime, bound)
}

// Suits reports whether the site would give the same page to this user's request.
func (c Caching) Suits(access Access) bool {
	for name, value := range c.Vary {
		if access.SiteHeader().Get(name) != value {
			return false
		}
	}
	return true
}

// SiteHeader is what every request of direct tells a site about this user.
func (a Access) SiteHeader() http.Header {
	return http.Header{
		"User-Agent":      {wire.UserAgent(a.Contact)},
		"Accept-Language": {a.AcceptLanguage()},
		"Accept-Encoding": {wire.AllEncodings},
	}
}

// AcceptLanguage is the Accept-Language header, English by default.
func (a Access) AcceptLanguage() string { return cmp.Or(a.Languages, "en") }
