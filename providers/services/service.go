// Package services has a file for each search or fetch service on the web, and what their APIs share.
package services

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"forage/providers"
	"forage/providers/internal/paced"
	"forage/providers/wire"
)

// Calls that start together against a limit of one a second must queue, hence so many retries.
var backoff = wire.Backoff{Retries: 2, RateLimitRetries: 8, Base: 400 * time.Millisecond, MaxWait: 15 * time.Second}

// pageTimeoutMS lets a service give up on a page, and say so, before our own deadline.
const pageTimeoutMS = 25_000

// service is what the requests to one JSON API share.
type service struct {
	name, label string
	origin      string
	// keyHeader carries the key, as a bearer token if it is Authorization. Empty for none.
	keyHeader string
	// keylessHeader is sent when there is no key.
	keylessHeader http.Header
	extraHeader   http.Header
	// onReply, if set, sees the headers of each reply.
	onReply func(http.Header)
	// classify maps the service's own error codes. It returns nil to let the status decide.
	classify func(errorReply) *wire.Error
}

// provider starts the catalog record of a hosted service, with the methods that api has.
func (s service) provider(api any, p providers.Provider) providers.Provider {
	p.Name, p.Label = s.name, s.label
	p.Hosted, p.Address, p.KeyVariable = true, providers.OptionalAddress, strings.ToUpper(s.name)+"_API_KEY"
	p.Searcher, _ = api.(providers.Searcher)
	p.Fetcher, _ = api.(providers.Fetcher)
	p.Checker, _ = api.(providers.Checker)
	return p
}

// fields is a JSON body or a query string under construction.
type fields map[string]any

// optional adds a field unless it is unset.
func (f fields) optional(name string, value any) fields {
	list, isList := value.([]string)
	if len(list) > 0 || !isList && value != "" {
		f[name] = value
	}
	return f
}

// get sends parameters, whose values are strings, and decodes the JSON reply into answer.
func (s service) get(ctx context.Context, access providers.Access, path string, parameters fields, answer any) error {
	query := url.Values{}
	for name, value := range parameters {
		query.Set(name, value.(string))
	}
	if len(query) > 0 {
		path += "?" + query.Encode()
	}
	return s.post(ctx, access, path, nil, answer)
}

// post sends body as JSON, with retries, and decodes the JSON reply into answer.
func (s service) post(ctx context.Context, access providers.Access, path string, body, answer any) error {
	request := wire.Request{
		Service: s.label, URL: cmp.Or(access.BaseURL, s.origin) + path, Header: s.header(access.Key), JSON: body,
	}
	_, err := s.api(access).Do(ctx, request, func(reply *wire.Response) *wire.Error {
		if s.onReply != nil {
			s.onReply(reply.Header)
		}
		return s.read(reply, access, answer)
	})
	return err
}

// api is exempt from the address rules: a service's URL is ours or the user's own.
func (s service) api(access providers.Access) paced.API {
	return paced.API{Policy: wire.Exempt(), Backoff: backoff, Pacer: access.Pacer, Held: s.rateLimited}
}

func (s service) header(key string) http.Header {
	header := http.Header{"Accept": {"application/json"}}
	maps.Copy(header, s.extraHeader)
	switch {
	case key == "":
		maps.Copy(header, s.keylessHeader)
	case s.keyHeader == "Authorization":
		header.Set(s.keyHeader, "Bearer "+key)
	case s.keyHeader != "":
		header.Set(s.keyHeader, key)
	}
	return header
}

// read decodes a 2xx reply into answer, even one that goes on to report a failure.
func (s service) read(reply *wire.Response, access providers.Access, answer any) *wire.Error {
	var unreadable error
	if reply.OK() {
		unreadable = json.Unmarshal(reply.Body, answer)
	}
	if errorReply, failed := parseErrorReply(s, access, reply); failed {
		return errorReply.failure()
	}
	var syntax *json.SyntaxError
	switch {
	case errors.As(unreadable, &syntax) && strings.Contains(syntax.Error(), "exceeded max depth"):
		return wire.Fail(wire.Schema, "%s sent JSON nested deeper than the limit of 10,000. Use another provider.", s.label)
	case errors.As(unreadable, &syntax):
		return wire.Fail(wire.Schema, "%s sent a reply that is not JSON; a proxy or a sign-in page may be in the way. "+
			"Check your network, or use another provider.", s.label)
	case unreadable != nil:
		return paced.UnknownForm(s.label)
	}
	return nil
}

// looseString is a JSON field that services send as a string, a list of strings, a number or null.
type looseString string

func (t *looseString) UnmarshalJSON(raw []byte) error {
	switch raw[0] {
	case '"':
		return json.Unmarshal(raw, (*string)(t))
	case '[':
		var list []looseString
		if json.Unmarshal(raw, &list) == nil && len(list) > 0 {
			*t = list[0]
		}
	case '{', 'n', 't', 'f':
	default:
		*t = looseString(raw)
	}
	return nil
}
