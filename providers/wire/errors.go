package wire

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"forage/providers/clean"
)

// Kind classifies a failure. The values are part of the tool protocol.
type Kind string

const (
	Auth      Kind = "auth"
	RateLimit Kind = "rate_limit"
	Transport Kind = "transport"
	Timeout   Kind = "timeout"
	Schema    Kind = "schema"
	Unknown   Kind = "unknown"
	Quota     Kind = "quota"
	NotFound  Kind = "not_found"
	Refused   Kind = "refused"
)

// Error is a failure that is safe to show: one clean line with no secret in it.
type Error struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	// Retry says that the same request may succeed later.
	Retry bool `json:"-"`
	// Wait is the retry delay that the service asked for; zero if it did not say.
	Wait time.Duration `json:"-"`
	// Unreachable says that no connection could be made at all.
	Unreachable bool `json:"-"`
	// Locked says that the document needs a password, or another than the one that was given.
	Locked bool `json:"-"`
	// NeedsScripts says that the page has nothing to read until its scripts have run.
	NeedsScripts bool `json:"-"`
	// Advice repeats the end of Message that is about the whole call,
	// for a screen that lists each provider's failure itself.
	Advice string `json:"-"`
	// Reply is a site's own account of the failure: web text, cleaned but not forage's voice. A provider's is never kept.
	Reply string `json:"-"`
}

func (e *Error) Error() string { return e.Message }

// Fail builds an Error whose message says what happened and what to do next.
func Fail(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: MaskCredentials(clean.Line(Redact(fmt.Sprintf(format, args...))))}
}

// NeedsPassword is the failure for a locked PDF, in words for a caller that cannot ask for its password.
func NeedsPassword() *Error {
	failure := Fail(Auth, "This PDF needs a password, which only a person can give. "+
		"They can open it with `forage open`, or with `forage fetch` in a terminal.")
	failure.Locked = true
	return failure
}

// Retryable marks e as worth another try, after wait if that is not zero.
func (e *Error) Retryable(wait time.Duration) *Error {
	e.Retry, e.Wait = true, wait
	return e
}

// WithAdvice is a copy of e whose message ends with this Advice, in place of any that it had.
func (e *Error) WithAdvice(advice string) *Error {
	advised := *e
	advised.Message = strings.TrimSpace(strings.TrimSpace(strings.TrimSuffix(e.Message, e.Advice)) + " " + advice)
	advised.Advice = advice
	return &advised
}

// TimeLimit is the cause to give a context's deadline, so that the failure can name the figure.
type TimeLimit time.Duration

func (l TimeLimit) Error() string { return "the limit of " + l.figure() + " has passed" }

// Unwrap makes it a context.DeadlineExceeded.
func (l TimeLimit) Unwrap() error { return context.DeadlineExceeded }

func (l TimeLimit) figure() string { return fmt.Sprintf("%g s", time.Duration(l).Seconds()) }

// AsError gives any error a kind and a safe message. Nil stays nil.
func AsError(err error) *Error {
	var (
		failure *Error
		limit   TimeLimit
	)
	switch {
	case err == nil:
		return nil
	case errors.As(err, &failure):
		return failure
	case errors.As(err, &limit):
		return Fail(Timeout, "No answer came within the limit of %s. Try again, or use another provider.", limit.figure())
	case errors.Is(err, context.Canceled):
		return Fail(Unknown, "Cancelled.")
	case errors.Is(err, context.DeadlineExceeded):
		return Fail(Timeout, "No answer came in time. Try again, or use another provider.")
	}
	return Fail(Unknown, "%v", err)
}

// Bug is the failure for a recovered panic.
func Bug(cause any) *Error {
	return Fail(Unknown, "forage hit a bug (%s). Please report this.", clean.Cut(Redact(fmt.Sprint(cause)), 160))
}
