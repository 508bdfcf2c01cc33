package services

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"forage/providers"
	"forage/providers/internal/paced"
	"forage/providers/wire"
)

// errorReply is a reply that reports a failure, whatever its HTTP status. Its code and message are only
// ever matched, never shown: bodies may echo keys, contain passwords or carry instructions for the agent.
type errorReply struct {
	service
	access providers.Access
	header http.Header
	// status is the HTTP status or, inside a 2xx, the one that the body gives.
	status        int
	code, message string
	// wait is the retry delay that the service asks for.
	wait time.Duration
}

// parseErrorReply reads the error envelopes of all the services, which differ little.
func parseErrorReply(s service, access providers.Access, reply *wire.Response) (r errorReply, failed bool) {
	var (
		body struct {
			Code, StatusCode, Name, Tag, Message looseString
			ErrorCode                            looseString `json:"error_code"`
			RetryAfter                           looseString `json:"retry_after_seconds"`
			Error, Detail                        json.RawMessage
			Success                              *bool
		}
		inner struct {
			Code, Message looseString
			RetryAfter    looseString `json:"retry_after_seconds"`
		}
		sentence looseString
	)
	_ = json.Unmarshal(reply.Body, &body) // it may be a proxy's HTML; then the status decides
	_ = json.Unmarshal(body.Error, &inner)
	_ = json.Unmarshal(body.Error, &sentence)
	r = errorReply{
		service: s, access: access, header: reply.Header, status: reply.Status,
		code:    string(cmp.Or(inner.Code, body.ErrorCode, body.Tag, body.Name, body.Code)),
		message: strings.ToLower(string(cmp.Or(sentence, inner.Message, body.Message))),
		wait:    cmp.Or(wire.Seconds(string(cmp.Or(inner.RetryAfter, body.RetryAfter))), wire.RetryAfter(reply.Header)),
	}
	if !reply.OK() {
		return r, true
	}
	stated := number(cmp.Or(body.Code, body.StatusCode))
	if stated >= 10000 {
		stated /= 100 // a status followed by two digits of detail
	}
	if stated >= 400 && stated < 600 {
		r.status = stated
	}
	isObject := func(raw json.RawMessage) bool { return len(raw) > len("{}") && raw[0] == '{' }
	return r, stated != 0 && stated/100 != 2 || body.Success != nil && !*body.Success ||
		sentence != "" || isObject(body.Error) || isObject(body.Detail)
}

func number(digits looseString) int {
	value, _ := strconv.Atoi(string(digits))
	return value
}

func (r errorReply) failure() *wire.Error {
	if r.classify != nil {
		if failure := r.classify(r); failure != nil {
			return failure
		}
	}
	switch status := r.status; {
	case status == http.StatusUnauthorized:
		return r.badKey()
	case status == http.StatusPaymentRequired:
		return r.outOfQuota()
	case status == http.StatusTooManyRequests:
		return r.rateLimited(r.wait)
	case status == http.StatusForbidden:
		// Not a bad key, except where a service's own classify says so.
		return wire.Fail(wire.Unknown,
			"%s does not allow this request or site (HTTP 403). Check what your plan covers, or use another provider.", r.label)
	case status == http.StatusRequestTimeout, status == http.StatusGatewayTimeout:
		return wire.Fail(wire.Timeout, "%s ran out of time (HTTP %d). Try again, or use another provider.", r.label, status).
			Retryable(r.wait)
	case status >= 500:
		return wire.Fail(wire.Transport, "%s is having trouble (HTTP %d). Try again later, or use another provider.", r.label,
			status).Retryable(r.wait)
	case status/100 == 3, status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		if r.access.BaseURL != "" {
			return wire.Fail(wire.Transport, "%s is not at %s (HTTP %d). Correct its base URL in `forage settings`, or in %s.",
				r.label, r.access.BaseURL, status, providers.Provider{Name: r.name}.URLVariable())
		}
		return wire.Fail(wire.Transport, "%s is unavailable (HTTP %d). Try again later, or use another provider.",
			r.label, status)
	case status >= 400:
		return wire.Fail(wire.Schema, "%s rejected the request (HTTP %d). "+
			"Check the query or URL and its filters, or use another provider.", r.label, status)
	}
	return wire.Fail(wire.Unknown, "%s reported that the request failed. Try again, or use another provider.", r.label)
}

func (r errorReply) badKey() *wire.Error {
	if r.access.Key == "" {
		return wire.Fail(wire.Auth, "%s refuses use without a key from this network. "+
			"Run `forage keys set %s`, or use another provider.", r.label, r.name)
	}
	return wire.Fail(wire.Auth, "%s refused the key. Run `forage keys set %s` to replace it, or use another provider.",
		r.label, r.name)
}

func (r errorReply) outOfQuota() *wire.Error {
	var resets string
	if r.wait > 0 {
		resets = "; it resets in " + paced.Humanize(r.wait)
	}
	failure := wire.Fail(wire.Quota, "%s is out of quota%s. Add credit to the account, or use another provider.",
		r.label, resets)
	if r.access.Key == "" {
		failure = wire.Fail(wire.Quota, "The keyless allowance of %s is used up%s. "+
			"Run `forage keys set %s`, or use another provider.", r.label, resets, r.name)
	}
	failure.Wait = r.wait
	return failure
}

func (s service) rateLimited(wait time.Duration) *wire.Error { return paced.RateLimited(s.label, wait) }

// The failures below are the page's, not the service's, so none is retried or blamed on the key.

// pageStatus explains the HTTP status that the page's own site gave the service; zero if unknown.
func (s service) pageStatus(status int) *wire.Error {
	switch {
	case status == http.StatusNotFound, status == http.StatusGone:
		return wire.Fail(wire.NotFound,
			"The page does not exist: its site gave %s HTTP %d. Check the URL, or search for the page.", s.label, status)
	case status >= 400:
		return wire.Fail(wire.Transport, "The page's site gave %s HTTP %d. Try another provider, or open it in a browser.",
			s.label, status)
	}
	return wire.Fail(wire.Transport, "%s could not load the page. Check the URL, or try another provider.", s.label)
}

// pageProblem explains a service's code or phrase for why it could not read a page.
func (s service) pageProblem(reason string, status int) *wire.Error {
	reason = strings.ReplaceAll(strings.ToLower(reason), "_", " ")
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(reason, word) })
	}
	switch {
	case status >= 400:
		return s.pageStatus(status)
	case mentions("not found"):
		return s.pageStatus(http.StatusNotFound)
	case mentions("timeout", "timed out"):
		return wire.Fail(wire.Timeout, "The page did not load in time for %s. Try again, or use another provider.", s.label)
	case mentions("blocked", "login", "not available"):
		return s.pageClosed()
	case mentions("too large"):
		return wire.Fail(wire.Unknown, "The page is too large for %s. Try another provider.", s.label)
	case mentions("unsupported"):
		return wire.Fail(wire.Unknown, "%s cannot read this kind of page. Try another provider, such as direct.", s.label)
	}
	return s.pageStatus(0)
}

func (s service) pageClosed() *wire.Error {
	return wire.Fail(wire.Unknown, "This page is closed to %s. Try another provider, or open it in a browser.", s.label)
}
