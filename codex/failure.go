package codex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"forage/codex/internal/marker"
	"forage/providers/clean"
	"forage/providers/wire"
)

// decode reads a JSON object leniently: a field of an unexpected type is left empty.
func decode(raw []byte, into any) bool {
	raw = bytes.TrimSpace(bytes.TrimPrefix(raw, []byte("\ufeff")))
	err := json.Unmarshal(raw, into)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return (err == nil || mistyped) && raw[0] == '{'
}

// apiError is the backend's error object, in a reply's body or in a stream.
type apiError struct {
	Type, Code, Message string
	Plan                string  `json:"plan_type"`
	ResetsAt            float64 `json:"resets_at"`
	ResetsIn            float64 `json:"resets_in_seconds"`
}

// is matches the code or the type, never the message.
func (f apiError) is(codes ...string) bool {
	return slices.Contains(codes, f.Code) || slices.Contains(codes, f.Type)
}

var errorPatterns = sync.OnceValues(func() (html, wait *regexp.Regexp) {
	return regexp.MustCompile(`(?i)<(?:!doctype|/?(?:html|head|body|title|script|div|span|h1|p|br)\b)`),
		regexp.MustCompile(`(?i)try again in\s*([0-9.]+)\s*(ms|s)`)
})

// quoteMessage formats the backend's message to append to an error. It drops HTML.
func quoteMessage(words string) string {
	words = clean.Line(wire.Redact(marker.Strip(words)))
	if html, _ := errorPatterns(); words == "" || html.MatchString(words) {
		return ""
	}
	return " It says: “" + clean.Cut(words, 240) + "”"
}

func (f apiError) wait(header http.Header) time.Duration {
	_, pattern := errorPatterns()
	var named time.Duration
	if match := pattern.FindStringSubmatch(f.Message); match != nil {
		named, _ = time.ParseDuration(match[1] + strings.ToLower(match[2]))
	}
	return cmp.Or(wire.RetryAfter(header), named)
}

func statusOf(reply *wire.Response) string {
	return fmt.Sprintf("HTTP %d", reply.Status) + requestID(reply)
}

func requestID(reply *wire.Response) string {
	if id := cmp.Or(reply.Header.Get("X-Request-Id"), reply.Header.Get("Cf-Ray")); id != "" {
		return ", request " + clean.Cut(id, 64)
	}
	return ""
}

func formatError(to endpoint, reply *wire.Response) error {
	return wire.Fail(wire.Schema, "The reply to %s is not in Codex's format (%s). "+
		"Check the baseUrl setting, and whether a proxy or a network's login page is in the way.", to.name, statusOf(reply))
}

// requestError is a refusal of the request itself, for which the model may be to blame.
type requestError struct {
	failure *wire.Error
	words   string
}

func (r requestError) Error() string { return r.failure.Message }
func (r requestError) Unwrap() error { return r.failure }

// contextFullError says that the input is more than the model takes.
type contextFullError struct{ failure *wire.Error }

func (e contextFullError) Error() string { return e.failure.Message }
func (e contextFullError) Unwrap() error { return e.failure }

func httpFailure(to endpoint, reply *wire.Response, cred credential) error {
	var body struct {
		Error  json.RawMessage
		Detail string
	}
	var f apiError
	decode(reply.Body, &body)
	if !decode(body.Error, &f) {
		_ = json.Unmarshal(body.Error, &f.Message)
	}
	f.Message = cmp.Or(f.Message, body.Detail)
	lead := fmt.Sprintf("Codex refused %s (%s).", to.name, statusOf(reply))
	if err := f.byCode(lead, reply, cred); err != nil {
		return err
	}
	switch status := reply.Status; {
	case status == http.StatusUnauthorized:
		return wire.Fail(wire.Auth, "%s %v", lead, cred.expiredError())
	case status == http.StatusForbidden:
		return wire.Fail(wire.Auth, "%s%s Check that this account may use Codex, or sign in with another. %s", lead,
			quoteMessage(f.Message), signInHint)
	case status == http.StatusTooManyRequests:
		return f.rateLimit(lead, reply)
	case status/100 == 3:
		return wire.Fail(wire.Schema, "Codex redirected %s (%s), and the token follows no redirect. "+
			"Set baseUrl to the final address.", to.name, statusOf(reply))
	case status/100 == 5:
		failure := wire.Fail(wire.Transport, "Codex failed on %s (%s).%s Try again shortly.", to.name, statusOf(reply),
			quoteMessage(f.Message))
		failure.Retry, failure.Wait = slices.Contains([]int{500, 502, 503, 504}, status), wire.RetryAfter(reply.Header)
		return failure
	case strings.Contains(f.Message, "indexed_web_access"):
		return wire.Fail(wire.Schema, "%s%s It does not take the freshness indexed; choose cached or live.", lead,
			quoteMessage(f.Message))
	case slices.Contains([]int{400, 404, 422}, status):
		return requestError{
			wire.Fail(wire.Schema, "%s%s Check the request, and the model and baseUrl settings.", lead, quoteMessage(f.Message)),
			f.Message,
		}
	}
	return wire.Fail(wire.Unknown, "%s%s Try again later.", lead, quoteMessage(f.Message))
}

func streamFailure(f apiError, reply *wire.Response, cred credential) error {
	lead := fmt.Sprintf("Codex gave up on %s (%s%s).", answerEndpoint.name,
		clean.Cut(cmp.Or(f.Code, f.Type, "no error code"), 64), requestID(reply))
	if err := f.byCode(lead, reply, cred); err != nil {
		return err
	}
	return wire.Fail(wire.Unknown, "%s%s Try again.", lead, quoteMessage(f.Message)).
		Retryable(wire.RetryAfter(reply.Header))
}

// byCode is nil for a code that we do not know.
func (f apiError) byCode(lead string, reply *wire.Response, cred credential) error {
	says := quoteMessage(f.Message)
	switch {
	case f.is("usage_not_included"):
		return wire.Fail(wire.Auth,
			"%s This ChatGPT plan does not include Codex. Upgrade it, or sign in with another account. %s", lead, signInHint)
	case f.is("usage_limit_reached"):
		return f.usageLimit(lead, reply, cred)
	case f.is("insufficient_quota", "credit_balance_exhausted"),
		strings.HasSuffix(cmp.Or(f.Code, f.Type), "_spend_limit_exceeded"):
		return wire.Fail(wire.RateLimit,
			"%s The account's credit or spending limit is used up.%s Raise it in ChatGPT, or use the search tool.", lead, says)
	case f.is("rate_limit_exceeded", "slow_down"):
		return f.rateLimit(lead, reply)
	case f.is("server_is_overloaded"):
		return wire.Fail(wire.Transport, "%s It is overloaded. Try again shortly.", lead).
			Retryable(wire.RetryAfter(reply.Header))
	case f.is("context_length_exceeded"), reply.Status == http.StatusRequestEntityTooLarge:
		return contextFullError{wire.Fail(wire.Schema,
			"%s%s Shorten or reword the query, or ask about less text.", lead, says)}
	case f.is("invalid_prompt"):
		return wire.Fail(wire.Schema, "%s%s Shorten or reword the query.", lead, says)
	case f.is("model_not_found"):
		return requestError{wire.Fail(wire.Schema, "%s%s Choose another model.", lead, says), "model " + f.Message}
	case f.is("cyber_policy", "bio_policy", "misalignment_policy_violation"):
		return wire.Fail(wire.Unknown,
			"%s The query is against OpenAI's usage policy.%s Asking it again will not help.", lead, says)
	}
	return nil
}

func (f apiError) rateLimit(lead string, reply *wire.Response) error {
	wait, when := f.wait(reply.Header), "shortly"
	if wait >= time.Second {
		when = "in " + formatDuration(wait)
	}
	return wire.Fail(wire.RateLimit, "%s Too many requests are being made. Try again %s, or with fewer queries at once.",
		lead, when).Retryable(wait)
}

func (f apiError) usageLimit(lead string, reply *wire.Response, cred credential) error {
	plan, next := "your plan", "Try again later"
	if name := cmp.Or(f.Plan, cred.Plan); name != "" {
		plan = "your " + clean.Cut(name, 40) + " plan"
	}
	resets := readAllowance(reply.Header).exhaustedUntil()
	if f.ResetsAt > 0 {
		resets = time.Unix(int64(f.ResetsAt), 0)
	} else if f.ResetsIn > 0 {
		resets = time.Now().Add(time.Duration(f.ResetsIn) * time.Second)
	}
	if !resets.IsZero() {
		next = "It resets " + formatResetTime(resets) + ". Wait until then"
	}
	return wire.Fail(wire.RateLimit, "%s The usage limit of %s is reached. %s, or use the search tool.", lead, plan, next)
}
