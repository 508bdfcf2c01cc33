package direct

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"forage/providers"
	"forage/providers/internal/extract"
	"forage/providers/wire"
)

type fetchFunc func(context.Context, providers.Target) error

func (f fetchFunc) Fetch(ctx context.Context, _ providers.Access, target providers.Target) (providers.Page, error) {
	return providers.Page{Text: "text"}, f(ctx, target)
}

func fetchWith(ctx context.Context, fetch fetchFunc) error {
	_, err := providers.Provider{Fetcher: fetch}.Fetch(ctx, providers.Access{},
		providers.Target{URL: &url.URL{Scheme: "https", Host: "a.org"}})
	return err
}

// extractFor is a fetch whose extraction cannot be interrupted.
func extractFor(a *admission, body []byte, took time.Duration) fetchFunc {
	return func(ctx context.Context, target providers.Target) error {
		_, err := a.run(ctx, extract.Source{Body: body, Progress: target.Progress},
			func(context.Context, extract.Source) (extract.Result, error) {
				time.Sleep(took)
				return extract.Result{}, nil
			})
		return err
	}
}

func TestLargePagesTakeTurnsAndWaitingIsNotCounted(t *testing.T) {
	large := bytes.Repeat([]byte("<td>a"), 9<<20/5)
	synctest.Test(t, func(t *testing.T) {
		a, started := newAdmission(2), time.Now()
		var calls sync.WaitGroup
		finished := make([]string, 6)
		for i := range finished {
			body := large
			if i >= 3 {
				body = large[:1000]
			}
			calls.Go(func() {
				err := fetchWith(t.Context(), extractFor(a, body, 20*time.Second))
				finished[i] = fmt.Sprint(time.Since(started), " ", err)
			})
			synctest.Wait()
		}
		calls.Wait()
		if got := strings.Join(finished, ", "); got != "20s <nil>, 40s <nil>, 1m0s <nil>, 20s <nil>, 20s <nil>, 40s <nil>" {
			t.Errorf("got %s", got)
		}
	})
}

func TestACancelledExtractionReturnsAtOnceButKeepsItsTurnUntilItStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, started := newAdmission(1), time.Now()
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		if err := fetchWith(ctx, extractFor(a, []byte("a"), 5*time.Second)); !errors.Is(err, context.Canceled) ||
			time.Since(started) != time.Second {
			t.Errorf("got %v after %v", err, time.Since(started))
		}
		if err := fetchWith(t.Context(), extractFor(a, []byte("a"), 0)); err != nil || time.Since(started) != 5*time.Second {
			t.Errorf("the next got %v after %v", err, time.Since(started))
		}
	})
}

func TestAPanicInTheExtractorFailsOnlyItsCall(t *testing.T) {
	a := newAdmission(1)
	for range 2 {
		_, err := a.run(t.Context(), extract.Source{},
			func(context.Context, extract.Source) (extract.Result, error) { panic("oops") })
		if !strings.Contains(fmt.Sprint(err), "broke the extractor (oops)") {
			t.Errorf("got %v", err)
		}
	}
}

func TestProgressKeepsACallAliveAndSilenceEndsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		started := time.Now()
		err := wire.AsError(fetchWith(t.Context(), func(ctx context.Context, target providers.Target) error {
			for range 3 {
				time.Sleep(20 * time.Second)
				target.Progress("Reading")
			}
			<-ctx.Done()
			return ctx.Err()
		}))
		if err.Kind != wire.Timeout || !strings.Contains(err.Message, "30 s") || time.Since(started) != 90*time.Second {
			t.Errorf("got %+v after %v", err, time.Since(started))
		}
	})
}
