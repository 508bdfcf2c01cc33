// Package paced sends requests to an API within its rate limit, which calls and processes share.
package paced

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"forage/providers"
	"forage/providers/wire"
)

// API is how the requests to one service are sent.
type API struct {
	Policy  wire.Policy
	Backoff wire.Backoff
	// Pacer may be nil.
	Pacer providers.Pacer
	// Held builds the error for a request that would have to wait past its deadline.
	Held func(wait time.Duration) *wire.Error
}

// Do waits for a slot and sends request, with retries. check gives the failure that a reply reports, or nil.
func (a API) Do(
	ctx context.Context, request wire.Request, check func(*wire.Response) *wire.Error,
) (*wire.Response, error) {
	tries := 0
	return wire.Retry(ctx, a.Backoff, func() (*wire.Response, error) {
		tries++
		if err := a.waitForSlot(ctx); err != nil {
			return nil, err
		}
		reply, err := a.Policy.Do(ctx, request)
		if err != nil {
			return nil, err
		}
		failure := check(reply)
		if failure == nil {
			return reply, nil
		}
		if failure.Kind == wire.RateLimit {
			if a.Pacer != nil {
				a.Pacer.Limited(ctx, cmp.Or(failure.Wait, a.Backoff.Base))
			}
			// A service that names no wait is not offering a slot.
			failure.Retry = failure.Wait > 0 || tries <= a.Backoff.Retries
		}
		return nil, failure
	})
}

func (a API) waitForSlot(ctx context.Context) error {
	if a.Pacer == nil {
		return nil
	}
	wait := a.Pacer.Reserve(ctx)
	if wait <= 0 {
		return nil
	}
	if deadline, limited := ctx.Deadline(); wait >= wire.Deadline || limited && time.Until(deadline) <= wait {
		failure := a.Held(wait)
		failure.Retry = false
		return failure
	}
	return wire.Sleep(ctx, wait)
}

// Humanize writes a wait as "40 minutes".
func Humanize(wait time.Duration) string {
	var start time.Time
	return strings.TrimSpace(humanize.RelTime(start, start.Add(max(wait, time.Second)), "", ""))
}

// InAbout writes a wait as "in 40 minutes", or as "shortly" if it is unknown.
func InAbout(wait time.Duration) string {
	if wait <= 0 {
		return "shortly"
	}
	return "in " + Humanize(wait)
}

// RateLimited is the failure for a service that asks for a pause.
func RateLimited(service string, wait time.Duration) *wire.Error {
	return wire.Fail(wire.RateLimit, "%s is limiting requests. Try again %s, or use another provider.", service,
		InAbout(wait)).Retryable(wait)
}

// UnknownForm is the failure for a reply that does not match the service's known schema.
func UnknownForm(service string) *wire.Error {
	return wire.Fail(wire.Schema,
		"%s sent a reply in a form that forage does not know. Use another provider, or update forage.", service)
}
