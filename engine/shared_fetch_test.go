package engine_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"forage/engine"
)

// heldPage serves a page only once release is closed, and tells of each request that is dropped.
func heldPage(t *testing.T) (url string, requests *atomic.Int32, arrived, release, dropped chan struct{}) {
	requests = new(atomic.Int32)
	arrived = make(chan struct{}, 9)
	release = make(chan struct{})
	dropped = make(chan struct{}, 9)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		arrived <- struct{}{}
		select {
		case <-release:
			fmt.Fprint(w, "<h1>Tides</h1><p>They ebb.")
		case <-r.Context().Done():
			dropped <- struct{}{}
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, requests, arrived, release, dropped
}

func TestCallsForOneURLShareADownloadAndOutliveTheCallThatStartedIt(t *testing.T) {
	t.Parallel()
	e, _ := engineWithFakes(t)
	url, requests, arrived, release, dropped := heldPage(t)
	started := make(chan struct{}, 99)
	fetch := func(ctx context.Context, find string) <-chan error {
		done := make(chan error, 1)
		go func() {
			_, err := e.Fetch(ctx, engine.Caller{}, engine.FetchRequest{URL: url + "#" + find, Find: find},
				func(engine.FetchReport) { started <- struct{}{} })
			done <- err
		}()
		<-started
		return done
	}

	alone, cancel := context.WithCancel(t.Context())
	done := fetch(alone, "alone")
	<-arrived
	cancel()
	<-done
	<-dropped // nobody else wanted it

	first, cancel := context.WithCancel(t.Context())
	done = fetch(first, "first")
	<-arrived
	var others []<-chan error
	for i := range 5 {
		others = append(others, fetch(t.Context(), fmt.Sprint(i)))
	}
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("the cancelled call gave %v", err)
	}
	close(release)
	for _, done := range others {
		if err := <-done; err != nil {
			t.Error(err)
		}
	}
	if requests.Load() != 2 {
		t.Errorf("%d downloads, want the dropped one and one more", requests.Load())
	}
}
