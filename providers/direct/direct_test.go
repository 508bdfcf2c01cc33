package direct

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"forage/providers"
	"forage/providers/wire"
)

func person() wire.Policy { return wire.PersonPolicy(nil) }

func fetchDirect(t *testing.T, policy wire.Policy, handler http.HandlerFunc) (providers.Page, error) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	address, _ := url.Parse(server.URL + "/start")
	return Provider().Fetch(t.Context(), providers.Access{}, providers.Target{URL: address, Policy: policy})
}

func TestDirectAsksForMarkdownAndFollowsRedirects(t *testing.T) {
	page, err := fetchDirect(t, person(), func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/start":
			http.Redirect(w, r, "/moved", http.StatusFound)
		case r.URL.Path == "/moved":
			_, _ = w.Write([]byte(`<html><meta http-equiv="Refresh" content="0; URL='end#top'"><p>Redirecting`))
		case strings.HasPrefix(r.Header.Get("Accept"), "text/markdown"):
			w.Header().Set("Content-Type", "text/markdown")
			_, _ = w.Write([]byte("# Tides\n"))
		}
	})
	if err != nil || page.Text != "# Tides" || page.Title != "Tides" || !strings.HasSuffix(page.URL, "/end") ||
		page.Audience != wire.Behind("127.0.0.1") {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestDirectExplainsFailures(t *testing.T) {
	for _, c := range []struct {
		status   int
		header   [2]string
		kind     wire.Kind
		says     string
		requests int32
	}{
		{404, [2]string{}, wire.NotFound, "no such page", 2},
		{410, [2]string{}, wire.NotFound, "no such page", 2},
		{401, [2]string{}, wire.Auth, "login", 2},
		{403, [2]string{}, wire.Auth, "denied", 2},
		{503, [2]string{"Cf-Mitigated", "challenge"}, wire.Auth, "bot check", 1},
		{429, [2]string{"Retry-After", "0.001"}, wire.RateLimit, "limiting", 3},
		{429, [2]string{"Retry-After", "600"}, wire.RateLimit, "limiting", 1},
		{502, [2]string{"Retry-After", "0.001"}, wire.Transport, "trouble", 2},
		{202, [2]string{"X-Amzn-Waf-Action", "challenge"}, wire.Auth, "bot check", 1},
		{500, [2]string{}, wire.Transport, "trouble", 2},
		{418, [2]string{}, wire.Unknown, "HTTP 418", 2},
	} {
		var requests atomic.Int32
		_, err := fetchDirect(t, person(), func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header().Set(c.header[0], c.header[1])
			w.WriteHeader(c.status)
		})
		failure := wire.AsError(err)
		if failure == nil || failure.Kind != c.kind || !strings.Contains(failure.Message, c.says) ||
			requests.Load() != c.requests {
			t.Errorf("HTTP %d: got %#v after %d requests", c.status, failure, requests.Load())
		}
	}
}

func TestDirectRefusesAVideoBeforeItsBody(t *testing.T) {
	_, err := fetchDirect(t, person(), func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "video/mp4")
		w.Header().Set("Content-Length", "3145728")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	failure := wire.AsError(err)
	if failure == nil || failure.Kind != wire.Refused || !strings.Contains(failure.Message, "video/mp4, 3.0 MiB") {
		t.Errorf("got %#v", failure)
	}
}

func TestDirectKeepsAgentsFromPrivateAddresses(t *testing.T) {
	for name, policy := range map[string]wire.Policy{"an agent's": wire.AgentPolicy(nil), "the zero": {}} {
		_, err := fetchDirect(t, policy, func(http.ResponseWriter, *http.Request) { t.Error("the server was reached") })
		if failure := wire.AsError(err); failure == nil || failure.Kind != wire.Refused {
			t.Errorf("%s policy gave %#v", name, failure)
		}
	}
}

func TestDirectEndsALoopOfForwardingPages(t *testing.T) {
	_, err := fetchDirect(t, person(), func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte(`<html><meta http-equiv="refresh" content="0;url=` + r.URL.Path + `x">`))
	})
	if err == nil || !strings.Contains(err.Error(), "keeps forwarding") {
		t.Errorf("got %v", err)
	}
}
