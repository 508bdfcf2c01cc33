package wire

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Backoff bounds the retries of one call.
type Backoff struct {
	// Retries is how many more tries a transient failure gets.
	Retries int
	// RateLimitRetries is the same for rate limits, where calls may be queueing for a slot.
	RateLimitRetries int
	// Base is the first pause when the service names none. It doubles.
	Base time.Duration
	// MaxWait is the longest pause worth taking.
	MaxWait time.Duration
}

// Retry runs attempt until it succeeds, fails for good or the backoff is spent.
// It never starts a pause that would outlast ctx.
func Retry[T any](ctx context.Context, backoff Backoff, attempt func() (T, error)) (T, error) {
	for tries := 0; ; tries++ {
		value, err := attempt()
		failure, ok := errors.AsType[*Error](err)
		if !ok || !failure.Retry {
			return value, err
		}
		retries, wait := backoff.Retries, failure.Wait
		if failure.Kind == RateLimit {
			retries = backoff.RateLimitRetries
		}
		if wait <= 0 {
			wait = backoff.Base << tries
		}
		deadline, limited := ctx.Deadline()
		if tries >= retries || wait > backoff.MaxWait || limited && time.Until(deadline) <= wait {
			return value, err
		}
		// The jitter keeps calls that failed together from returning together.
		if err := Sleep(ctx, wait+rand.N(wait/10+1)); err != nil {
			return value, err
		}
	}
}

// Sleep waits for d, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// RetryAfter reads the wait that a reply's headers ask for, or zero.
func RetryAfter(header http.Header) time.Duration {
	if wait := Seconds(header.Get("Retry-After-Ms")) / 1000; wait > 0 {
		return wait
	}
	value := header.Get("Retry-After")
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0)
	}
	return Seconds(value)
}

// Seconds reads a decimal count of seconds; anything else is zero.
func Seconds(text string) time.Duration {
	const year = 365 * 24 * 3600
	if seconds, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, year) * float64(time.Second))
	}
	return 0
}
