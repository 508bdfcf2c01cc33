package wire

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestAKeyDoesNotFollowARedirectToAnotherHost(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	origin := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, elsewhere, http.StatusFound) })
	response, err := Exempt().Do(t.Context(), Request{URL: origin, Header: http.Header{"X-Api-Key": {"k"}}})
	if err != nil || response.Status != http.StatusFound {
		t.Fatalf("got %+v, %v", response, err)
	}
}

func TestEndlessRedirectsStop(t *testing.T) {
	origin := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/again", http.StatusFound) })
	_, err := Exempt().Do(t.Context(), Request{URL: origin, Redirects: AnyOrigin})
	if err == nil || !strings.Contains(err.Error(), "more than 10 times") {
		t.Fatal(err)
	}
}

func TestACompressionBombIsRefusedInLittleMemory(t *testing.T) {
	origin := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		zipped, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		zeros := make([]byte, 1<<20)
		for range 4096 {
			if _, err := zipped.Write(zeros); err != nil || zipped.Flush() != nil {
				return
			}
			w.(http.Flusher).Flush()
		}
	})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := Exempt().Do(t.Context(), Request{URL: origin})
	runtime.ReadMemStats(&after)
	if err == nil || !strings.Contains(err.Error(), "10 MiB limit") {
		t.Fatal(err)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 8*MaxBody {
		t.Errorf("allocated %d MiB", allocated>>20)
	}
}

func TestFailuresHaveKindsAndNoSecret(t *testing.T) {
	Secret("CANARY/77+x")
	cut := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		_, _ = io.WriteString(w, "half")
	})
	_, err := Exempt().Do(t.Context(), Request{URL: cut + "/?api_key=CANARY%2F77%2Bx"})
	failure := AsError(err)
	if failure == nil || failure.Kind != Transport || !failure.Retry || strings.Contains(failure.Message, "CANARY") {
		t.Errorf("a cut reply gave %+v", failure)
	}
	got := Fail(Auth, "%s and %s\x1b[2J", "CANARY/77+x", "CANARY%2F77%2Bx").Message
	if got != "[redacted] and [redacted]" {
		t.Errorf("got %q", got)
	}

	ctx, cancel := context.WithCancel(t.Context())
	stalled := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := Exempt().Do(ctx, Request{URL: stalled}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancel gave %v", err)
	}
	late, stop := context.WithTimeoutCause(t.Context(), time.Millisecond, TimeLimit(Deadline))
	defer stop()
	if _, err := Exempt().Do(late, Request{URL: stalled}); AsError(err).Kind != Timeout ||
		!strings.Contains(err.Error(), "30 s") {
		t.Errorf("a deadline gave %v", err)
	}
}

func TestRetry(t *testing.T) {
	backoff := Backoff{Retries: 2, RateLimitRetries: 4, Base: time.Second, MaxWait: time.Minute}
	for name, c := range map[string]struct {
		failure *Error
		tries   int
		waited  time.Duration
	}{
		"a bad key gets none":         {Fail(Auth, "no"), 1, 0},
		"a transient fault backs off": {Fail(Transport, "no").Retryable(0), 3, 3 * time.Second},
		"the service's wait is kept":  {Fail(RateLimit, "no").Retryable(5 * time.Second), 5, 20 * time.Second},
		"a wait past the deadline":    {Fail(RateLimit, "no").Retryable(40 * time.Second), 1, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), Deadline)
			defer cancel()
			tries, start := 0, time.Now()
			_, err := Retry(ctx, backoff, func() (int, error) { tries++; return 0, c.failure })
			if waited := time.Since(start); !errors.Is(err, c.failure) || tries != c.tries || waited < c.waited ||
				waited > c.waited*11/10 {
				t.Errorf("%s: %d tries in %v, then %v", name, tries, waited, err)
			}
		})
	}
}

func TestACancelEndsTheWaitAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		start := time.Now()
		_, err := Retry(ctx, Backoff{RateLimitRetries: 1, MaxWait: time.Hour}, func() (int, error) {
			return 0, Fail(RateLimit, "no").Retryable(time.Minute)
		})
		if !errors.Is(err, context.Canceled) || time.Since(start) != time.Second {
			t.Errorf("%v after %v", err, time.Since(start))
		}
	})
}

func TestRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		date := time.Now().Add(time.Minute).UTC().Format(http.TimeFormat)
		for value, want := range map[string]time.Duration{
			"2": 2 * time.Second, " 0.5": 500 * time.Millisecond, date: time.Minute, "soon": 0, "-1": 0, "NaN": 0,
		} {
			if got := RetryAfter(http.Header{"Retry-After": {value}}); got != want {
				t.Errorf("%q gave %v", value, got)
			}
		}
	})
}
