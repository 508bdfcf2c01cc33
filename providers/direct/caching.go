package direct

import (
	"cmp"
	"maps"
	"net/http"
	"strings"
	"time"

	"forage/providers"
	"forage/providers/wire"
)

// siteReaderLifetime is how long a page from a site's API is cached. Threads change, but requests are rate-limited.
const siteReaderLifetime = 10 * time.Minute

// cachingOf reads the cache headers of a reply and of the redirects that led to it.
func cachingOf(response *wire.Response, access providers.Access) providers.Caching {
	caching := readCaching(response.Header, access)
	for _, redirect := range response.Redirects {
		caching = limitedBy(caching, readCaching(redirect, access))
	}
	return caching
}

func neverReused() providers.Caching { return providers.Caching{Lifetime: new(time.Duration(0))} }

func readCaching(header http.Header, access providers.Access) providers.Caching {
	directives := listIn(header, "Cache-Control")
	if _, noStore := directives["no-store"]; noStore {
		return neverReused()
	}
	date, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		date = time.Now()
	}
	caching := providers.Caching{Validators: validatorsOf(header, date), Vary: map[string]string{}}
	for name := range listIn(header, "Vary") {
		if name == "*" {
			return neverReused()
		}
		if value := access.SiteHeader().Get(name); value != "" {
			caching.Vary[name] = value
		}
	}
	if lifetime, given := lifetimeOf(header, directives, date); given {
		age := max(wire.Seconds(header.Get("Age")), time.Since(date).Truncate(time.Second))
		caching.Lifetime = new(max(lifetime-age, 0))
	}
	return caching
}

// lifetimeOf treats an invalid value as already expired, as the RFC does.
func lifetimeOf(header http.Header, directives map[string]string, date time.Time) (_ time.Duration, given bool) {
	_, noCache := directives["no-cache"]
	_, pragma := listIn(header, "Pragma")["no-cache"]
	maxAge, hasMaxAge := directives["max-age"]
	switch {
	case noCache, pragma && len(directives) == 0:
		return 0, true
	case hasMaxAge:
		return wire.Seconds(maxAge), true
	case header.Get("Expires") != "":
		expires, _ := http.ParseTime(header.Get("Expires"))
		return max(expires.Sub(date), 0), true
	}
	return 0, false
}

func validatorsOf(header http.Header, date time.Time) providers.Validators {
	validators := providers.Validators{ETag: header.Get("ETag")}
	// The time is in whole seconds, so it would not show a second change within the one that it names.
	if modified, err := http.ParseTime(header.Get("Last-Modified")); err == nil && date.Sub(modified) >= time.Second {
		validators.Modified = header.Get("Last-Modified")
	}
	return validators
}

// addValidators makes a request conditional.
func addValidators(v providers.Validators, header http.Header) {
	if v.ETag != "" {
		header.Set("If-None-Match", v.ETag)
	}
	if v.Modified != "" {
		header.Set("If-Modified-Since", v.Modified)
	}
}

// listIn reads a header's comma-separated names, in lower case, with their values. The first of a name counts.
func listIn(header http.Header, name string) map[string]string {
	list := map[string]string{}
	for entry := range strings.SplitSeq(strings.Join(header.Values(name), ","), ",") {
		name, value, _ := strings.Cut(strings.ToLower(entry), "=")
		name = strings.TrimSpace(name)
		if _, repeated := list[name]; name != "" && !repeated {
			list[name] = strings.Trim(value, `" `)
		}
	}
	return list
}

// limitedBy adds the cache rules of a redirect, which may lead elsewhere next time.
func limitedBy(c, step providers.Caching) providers.Caching {
	if step.Lifetime != nil {
		c.Lifetime = new(c.LifetimeUpTo(*step.Lifetime))
	}
	if len(step.Vary) > 0 {
		vary := maps.Clone(step.Vary)
		maps.Copy(vary, c.Vary)
		c.Vary = vary
	}
	return c
}

// renewedBy applies the headers of a 304, which need not repeat what has not changed.
func renewedBy(c, latest providers.Caching) providers.Caching {
	c.Lifetime = cmp.Or(latest.Lifetime, c.Lifetime)
	c.ETag, c.Modified = cmp.Or(latest.ETag, c.ETag), cmp.Or(latest.Modified, c.Modified)
	return limitedBy(c, latest)
}
