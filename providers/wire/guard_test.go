package wire

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
)

// stubNetwork resolves names from a table and leads every dial to one loopback server, which
// redirects to its "to" parameter. It returns the addresses dialled so far.
func stubNetwork(t *testing.T, names map[string]string) (dialled func() []string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
		}
		fmt.Fprint(w, "page of ", r.Host)
	}))
	var (
		mu    sync.Mutex
		dials []string
	)
	realLookUp, realDial, realProxy := lookUp, dial, proxyFor
	proxyFor = func(*http.Request) (*url.URL, error) { return nil, nil }
	lookUp = func(_ context.Context, _, host string) (addresses []netip.Addr, _ error) {
		for address := range strings.FieldsSeq(names[host]) {
			addresses = append(addresses, netip.MustParseAddr(address))
		}
		if addresses == nil {
			return nil, &net.DNSError{Name: host, IsNotFound: true}
		}
		return addresses, nil
	}
	dial = func(_ context.Context, _, address string) (net.Conn, error) {
		mu.Lock()
		defer mu.Unlock()
		if dials = append(dials, address); strings.HasPrefix(address, "[2606:") {
			return nil, &net.OpError{Op: "dial", Err: net.UnknownNetworkError("no IPv6 route")}
		}
		return net.Dial("tcp", server.Listener.Addr().String())
	}
	t.Cleanup(func() {
		lookUp, dial, proxyFor = realLookUp, realDial, realProxy
		for _, transport := range []*http.Transport{serviceTransport, publicTransport, privateTransport} {
			transport.CloseIdleConnections()
		}
		server.Close()
	})
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(dials)
	}
}

func get(t *testing.T, address string, guard Guard) (*Response, *Error) {
	response, err := Do(t.Context(), Request{URL: address, Guard: &guard, Redirects: AnyOrigin})
	return response, AsError(err)
}

func TestGuard(t *testing.T) {
	names := map[string]string{"pub.org": "93.184.216.34", "wiki.org": "10.0.0.7", "mixed.org": "10.0.0.7 93.184.216.34", "dual.org": "2606:4700::1 93.184.216.34"}
	const public, private = "93.184.216.34:80", "10.0.0.7:80"
	for name, c := range map[string]struct {
		url     string
		guard   Guard
		refused bool
		dials   []string
		private string
	}{
		"agent reads a public page":          {url: "http://pub.org/", dials: []string{public}},
		"agent is refused an address":        {url: "http://10.0.0.7/", refused: true},
		"agent is refused by what resolves":  {url: "http://wiki.org/", refused: true},
		"agent dials only the public answer": {url: "http://mixed.org/", dials: []string{public}},
		"agent is refused a redirect":        {url: "http://pub.org/?to=http://wiki.org/", refused: true, dials: []string{public}},
		"a hex address is no way round":      {url: "http://pub.org/?to=http://0xa.7/", refused: true, dials: []string{public}},
		"a redirect to a file is refused":    {url: "http://pub.org/?to=file:///etc/passwd", refused: true, dials: []string{public}},
		"an allowed name":                    {url: "http://wiki.org/", guard: Guard{Allowed: Allowed{"wiki.org"}}, dials: []string{private}, private: "10.0.0.7"},
		"an allowed name covers no other":    {url: "http://wiki.org/?to=http://10.0.0.8/", guard: Guard{Allowed: Allowed{"wiki.org"}}, refused: true, dials: []string{private}},
		"person opens a private page":        {url: "http://wiki.org/", guard: Guard{Person: true}, dials: []string{private}, private: "10.0.0.7"},
		"person is not redirected inward":    {url: "http://pub.org/?to=http://wiki.org/", guard: Guard{Person: true}, refused: true, dials: []string{public}},
		"person is redirected outward":       {url: "http://wiki.org/?to=http://pub.org/", guard: Guard{Person: true}, dials: []string{private, public}},
		"a dead route gives way to the next": {url: "http://dual.org/", dials: []string{"[2606:4700::1]:80", public}},
	} {
		t.Run(name, func(t *testing.T) {
			dialled := stubNetwork(t, names)
			response, failure := get(t, c.url, c.guard)
			if (failure != nil) != c.refused || c.refused && failure.Kind != Refused {
				t.Fatalf("failure = %v", failure)
			}
			if got := dialled(); !slices.Equal(got, c.dials) {
				t.Errorf("dialled %v, want %v", got, c.dials)
			}
			if !c.refused && response.Private != c.private {
				t.Errorf("Private = %q, want %q", response.Private, c.private)
			}
		})
	}
}

func TestAProxysStandInRangeIsRefusedUntilAllowed(t *testing.T) {
	dialled := stubNetwork(t, map[string]string{"example.org": "198.18.0.9"})
	onPrivate := func() { t.Error("a stand-in address says nothing of the site") }
	_, failure := get(t, "http://example.org/", Guard{OnPrivate: onPrivate})
	if failure == nil || !strings.Contains(failure.Message, "add 198.18.0.0/15 to FORAGE_ALLOW_HOSTS") || len(dialled()) > 0 {
		t.Fatalf("failure = %v, dialled %v", failure, dialled())
	}
	if _, failure := get(t, "http://example.org/", Guard{Allowed: Allowed{"198.18.0.0/15"}}); failure != nil || !slices.Equal(dialled(), []string{"198.18.0.9:80"}) {
		t.Fatalf("failure = %v, dialled %v", failure, dialled())
	}
}

func TestAPrivateConnectionIsNotReusedWhenTheNameTurnsPublic(t *testing.T) {
	names := map[string]string{"flip.org": "10.0.0.7"}
	dialled, learned := stubNetwork(t, names), false
	if _, failure := get(t, "http://flip.org/", Guard{Person: true, OnPrivate: func() { learned = true }}); failure != nil || !learned {
		t.Fatalf("failure = %v, told of the private address: %v", failure, learned)
	}
	names["flip.org"] = "93.184.216.34"
	if _, failure := get(t, "http://flip.org/", Guard{}); failure != nil || !slices.Equal(dialled(), []string{"10.0.0.7:80", "93.184.216.34:80"}) {
		t.Fatalf("failure = %v, dialled %v", failure, dialled())
	}
}

func TestTheRulesHoldBehindAProxy(t *testing.T) {
	dialled := stubNetwork(t, map[string]string{"wiki.org": "10.0.0.7"})
	proxyFor = http.ProxyURL(&url.URL{Scheme: "http", Host: "10.9.9.9:3128"})
	for _, address := range []string{"http://wiki.org/", "http://intranet/"} {
		if _, failure := get(t, address, Guard{}); failure == nil || failure.Kind != Refused {
			t.Errorf("%s: failure = %v", address, failure)
		}
	}
	response, failure := get(t, "http://only-the-proxy-knows.org/", Guard{})
	if failure != nil || string(response.Body) != "page of only-the-proxy-knows.org" || !slices.Equal(dialled(), []string{"10.9.9.9:3128"}) {
		t.Fatalf("failure = %v, dialled %v", failure, dialled())
	}
}

func TestAnUnknownNameSaysToCheckTheNetwork(t *testing.T) {
	stubNetwork(t, nil)
	if _, failure := get(t, "http://nowhere.org/", Guard{}); failure == nil || !failure.Unreachable || !strings.Contains(failure.Message, "Check your network") {
		t.Fatalf("failure = %+v", failure)
	}
}
