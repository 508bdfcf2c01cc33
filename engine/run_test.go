package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"forage/providers"
	"forage/providers/wire"
)

// script runs a plan on a virtual clock. Each provider's name says what it does: "ok:2" succeeds
// after two seconds, "fail:1" fails after one, "busy:9" reports a step and succeeds after nine.
// The answer is each outcome as name@start=state, and the time that the call took.
func script(t *testing.T, p schedule, names ...string) (got string, err error) {
	synctest.Test(t, func(t *testing.T) {
		p.names, p.limit = names, maxConcurrentProviders
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		time.AfterFunc(time.Minute, cancel)
		begun, starts := time.Now(), make(chan string, len(names))
		var outcomes Outcomes[int]
		outcomes, err = fanOut(ctx, p, func(ctx context.Context, i int, step func(string)) (outcome Outcome[int]) {
			starts <- fmt.Sprint(names[i], "@", time.Since(begun))
			does, seconds, _ := strings.Cut(names[i], ":")
			if does == "busy" {
				step("Reading the PDF")
			}
			if wire.Sleep(ctx, wire.Seconds(seconds)) != nil || does == "fail" {
				outcome.Err = wire.Fail(wire.Quota, "no")
			}
			if does == "panic" {
				panic("oops")
			}
			return outcome
		}, nil)
		took := time.Since(begun)
		synctest.Wait()
		close(starts)
		started := map[string]string{}
		for start := range starts {
			started[strings.Split(start, "@")[0]] = start
		}
		for _, outcome := range outcomes {
			state := "ok"
			if outcome.Err != nil {
				state = string(outcome.Err.Kind)
			}
			got += started[outcome.Provider] + "=" + state + " "
		}
		got += fmt.Sprintf("(%d in %v)", len(started), took)
	})
	return got, err
}

func TestNamedProvidersRunThreeAtATimeAndKeepTheirOrder(t *testing.T) {
	got, err := script(t, schedule{}, "ok:9", "fail:2", "ok:4", "ok:1", "panic:1")
	if want := "ok:9@0s=ok fail:2@0s=quota ok:4@0s=ok ok:1@2s=ok panic:1@3s=unknown (5 in 9s)"; got != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestFallback(t *testing.T) {
	for names, want := range map[string]string{
		"ok:2 ok:1":                "ok:2@0s=ok (1 in 2s)",
		"fail:1 ok:1 ok:2":         "fail:1@0s=quota ok:1@1s=ok (2 in 2s)",
		"ok:20 ok:1":               "ok:20@0s=timeout ok:1@3s=ok (2 in 4s)",
		"ok:5 ok:20":               "ok:5@0s=ok ok:20@3s=timeout (2 in 5s)",
		"ok:10 fail:1":             "ok:10@0s=ok fail:1@3s=quota (2 in 10s)",
		"busy:9 ok:1":              "busy:9@0s=ok (1 in 9s)",
		"fail:20 ok:30 ok:31 ok:1": "fail:20@0s=quota ok:30@3s=timeout ok:31@6s=timeout ok:1@20s=ok (4 in 21s)",
	} {
		if got, err := script(t, schedule{fallback: true}, strings.Fields(names)...); got != want || err != nil {
			t.Errorf("%s: got %s, %v", names, got, err)
		}
	}
}

func TestFallbackNeverTriesWhatItSkips(t *testing.T) {
	p := schedule{fallback: true, skip: func(i int, _ bool) bool { return i != 1 }}
	if got, _ := script(t, p, "ok:1", "fail:9", "ok:2"); got != "fail:9@0s=quota (1 in 9s)" {
		t.Errorf("got %s", got)
	}
	if got, err := script(t, p, "ok:1"); got != "(0 in 0s)" || !errors.Is(err, errAllSkipped) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestWhenAllFailTheErrorListsThem(t *testing.T) {
	_, err := script(t, schedule{}, "fail:2", "fail:1")
	failure := wire.AsError(err)
	if failure.Kind != wire.Quota || failure.Message != "All providers failed: fail:2: no; fail:1: no" {
		t.Errorf("got %+v", failure)
	}
}

func TestACancelFailsTheWholeCall(t *testing.T) {
	if got, err := script(t, schedule{}, "ok:1", "ok:999"); !errors.Is(err, context.Canceled) || got != "(2 in 1m0s)" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestMergedRanksAgreementFirst(t *testing.T) {
	answer := func(name string, paths ...string) (outcome Outcome[providers.Results]) {
		outcome.Provider, outcome.Done = name, true
		for _, path := range paths {
			outcome.Value.Hits = append(outcome.Value.Hits, providers.Result{URL: "https://example.org" + path})
		}
		return outcome
	}
	report := SearchReport{Outcomes: Outcomes[providers.Results]{
		answer("x", "/Guide", "/z", "/a?utm_source=x#top"), answer("y", "/guide", "/a"),
	}}
	var got []string
	for _, hit := range report.Merged() {
		got = append(got, fmt.Sprint(strings.TrimPrefix(hit.URL, "https://example.org"), hit.Providers))
	}
	if want := "/a?utm_source=x#top[x y] /Guide[x] /guide[y] /z[x]"; strings.Join(got, " ") != want {
		t.Errorf("got %v", got)
	}
}

func TestParseDomains(t *testing.T) {
	include, exclude, err := ParseDomains([]string{
		" Go.dev, *.python.org", "https://docs.rs/", "-site:Reddit.com", "go.dev", "",
	})
	if got := fmt.Sprint(include, exclude, err); got != "[go.dev python.org docs.rs] [reddit.com] <nil>" {
		t.Errorf("got %s", got)
	}
	for _, bad := range []string{"-", "a.org/docs", `a.org")OR(`, "ftp://a.org"} {
		if _, _, err := ParseDomains([]string{bad}); !IsInvalid(err) {
			t.Errorf("%q gave %v", bad, err)
		}
	}
}
