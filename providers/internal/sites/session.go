package sites

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"forage/providers"
	"forage/providers/internal/paced"
	"forage/providers/wire"
)

// requestBudget is for all of a reader's requests. It leaves the ordinary fetch a third of the call.
const requestBudget = 20 * time.Second

// maxReceived bounds the replies for one page together, since a forum can be anyone's.
const maxReceived = 3 * wire.MaxBody

// There is a page to fall back on, so an API is not worth a long wait.
var backoff = wire.Backoff{Retries: 1, RateLimitRetries: 1, Base: 300 * time.Millisecond, MaxWait: 3 * time.Second}

// session is the state of one reader for one URL.
type session struct {
	Visit
	reader   *Reader
	url      *url.URL
	deadline time.Time
	notes    []string
	received int
}

func newSession(reader *Reader, visit Visit, address *url.URL) *session {
	return &session{Visit: visit, reader: reader, url: address, deadline: time.Now().Add(requestBudget)}
}

// endpoint gives the origin to ask and the rules for reaching it.
func (s *session) endpoint() (origin string, policy wire.Policy) {
	if s.Account.BaseURL != "" {
		return s.Account.BaseURL, wire.Exempt()
	}
	return cmp.Or(s.reader.origin, s.url.Scheme+"://"+s.url.Host), s.Policy
}

// request is a GET of the site's API.
type request struct {
	// path is escaped already.
	path  string
	query url.Values
	// accept replaces the reader's usual Accept.
	accept string
	// pacer, if set, replaces the one for the whole API.
	pacer providers.Pacer
}

func (s *session) pacer(method string) providers.Pacer {
	if s.Account.Pacer == nil {
		return nil
	}
	return s.Account.Pacer(method)
}

// get returns a reply that reports no failure. It follows no redirect to another host.
func (s *session) get(ctx context.Context, r request) (*wire.Response, error) {
	ctx, cancel := context.WithDeadlineCause(ctx, s.deadline, wire.TimeLimit(requestBudget))
	defer cancel()
	if s.received > maxReceived {
		return nil, wire.TooLarge(s.url.Host, maxReceived)
	}
	origin, policy := s.endpoint()
	outgoing := wire.Request{
		Service: s.reader.Label, URL: origin + r.path, Header: http.Header{"Accept": {"application/json"}}, Jar: s.Jar,
	}
	if len(r.query) > 0 {
		outgoing.URL += "?" + r.query.Encode()
	}
	maps.Copy(outgoing.Header, s.Header)
	maps.Copy(outgoing.Header, s.reader.header)
	if r.accept != "" {
		outgoing.Header.Set("Accept", r.accept)
	}
	if s.Account.Key != "" && s.reader.authorize != nil {
		s.reader.authorize(&outgoing, s.Account.Key)
	}
	api := paced.API{Policy: policy, Backoff: backoff, Pacer: r.pacer, Held: s.limited}
	if api.Pacer == nil {
		api.Pacer = s.pacer("")
	}
	reply, err := api.Do(ctx, outgoing, s.failureOf)
	if err != nil {
		return nil, err
	}
	// Reporting progress keeps auto from starting the next provider.
	if s.received == 0 && s.Progress != nil {
		s.Progress("Reading from " + s.url.Host)
	}
	s.received += len(reply.Body)
	return reply, nil
}

// getJSON is get, with the reply decoded into answer.
func (s *session) getJSON(ctx context.Context, r request, answer any) (*wire.Response, error) {
	reply, err := s.get(ctx, r)
	if err == nil && json.Unmarshal(reply.Body, answer) != nil {
		return nil, s.unreadable()
	}
	return reply, err
}

func (s *session) failureOf(reply *wire.Response) *wire.Error {
	if s.reader.classify != nil {
		if failure := s.reader.classify(s, reply); failure != nil {
			return failure
		}
	}
	label, status, wait := s.reader.Label, reply.Status, wire.RetryAfter(reply.Header)
	switch {
	case reply.OK():
		return nil
	case status == http.StatusNotFound, status == http.StatusGone:
		return wire.Fail(wire.NotFound,
			"%s has no such page (HTTP %d). Check the URL, or search for the page's title.", label, status)
	case status == http.StatusTooManyRequests:
		return s.limited(wait)
	case status == http.StatusUnauthorized, status == http.StatusForbidden,
		status == http.StatusUnavailableForLegalReasons:
		return wire.Fail(wire.Auth, "%s denied access (HTTP %d). Try another provider, or open the page in a browser.", label,
			status)
	case status/100 == 3 && s.Account.BaseURL != "":
		return wire.Fail(wire.Transport,
			"%s is not at %s (HTTP %d). Correct its base URL in the settings, or in FORAGE_%s_URL.", label, s.Account.BaseURL,
			status, strings.ToUpper(s.reader.Name))
	case status >= 500:
		return wire.Fail(wire.Transport, "%s is having trouble (HTTP %d). Try again later, or use another provider.", label,
			status).Retryable(wait)
	}
	return wire.Fail(wire.Unknown,
		"%s did not answer as expected (HTTP %d). Check the URL, or try another provider.", label, status)
}

func (s *session) limited(wait time.Duration) *wire.Error {
	if s.reader.limited != nil {
		return s.reader.limited(s, wait)
	}
	return paced.RateLimited(s.reader.Label, wait)
}

func (s *session) unreadable() *wire.Error { return paced.UnknownForm(s.reader.Label) }
