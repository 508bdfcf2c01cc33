package wire

import (
	"cmp"
	"context"
	"errors"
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
	// It tries a name's addresses in turn under the check, as net.Dialer does.
	dial = func(ctx context.Context, _, hostPort string, check addressCheck) (net.Conn, error) {
		host, port, _ := net.SplitHostPort(hostPort)
		addresses, first := resolve(ctx, host)
		mu.Lock()
		defer mu.Unlock()
		for _, address := range addresses {
			err := check(ctx, address)
			if err == nil {
				dials = append(dials, net.JoinHostPort(address.String(), port))
				if address.Is4() {
					return net.Dial("tcp", server.Listener.Addr().String())
				}
				err = net.UnknownNetworkError("no IPv6 route")
			}
			first = cmp.Or(first, error(&net.OpError{Op: "dial", Err: err}))
		}
		return nil, first
	}
	t.Cleanup(func() {
		lookUp, dial, proxyFor = realLookUp, realDial, realProxy
		for _, transport := range []*http.Transport{exemptTransport, publicTransport, privateTransport} {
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

func get(t *testing.T, address string, policy Policy) (*Response, *Error) {
	response, err := policy.Do(t.Context(), Request{URL: address, Redirects: AnyOrigin})
	return response, AsError(err)
}

func TestPolicy(t *testing.T) {
	names := map[string]string{
		"pub.org": "93.184.216.34", "wiki.org": "10.0.0.7", "mixed.org": "10.0.0.7 93.184.216.34",
		"dual.org": "2606:4700::1 93.184.216.34",
	}
	const public, private = "93.184.216.34:80", "10.0.0.7:80"
	for name, c := range map[string]struct {
		url     string
		policy  Policy
		refused bool
		dials   []string
		private string
	}{
		"agent reads a public page":          {url: "http://pub.org/", dials: []string{public}},
		"agent is refused an address":        {url: "http://10.0.0.7/", refused: true},
		"agent is refused by what resolves":  {url: "http://wiki.org/", refused: true},
		"agent dials only the public answer": {url: "http://mixed.org/", dials: []string{public}},
		"agent is refused a redirect": {
			url: "http://pub.org/?to=http://wiki.org/", refused: true, dials: []string{public},
		},
		"a hex address is no way round": {
			url: "http://pub.org/?to=http://0xa.7/", refused: true, dials: []string{public},
		},
		"a redirect to a file is refused": {
			url: "http://pub.org/?to=file:///etc/passwd", refused: true, dials: []string{public},
		},
		"an allowed name": {
			url: "http://wiki.org/", policy: AgentPolicy(Allowed{"wiki.org"}), dials: []string{private}, private: "10.0.0.7",
		},
		"an allowed name covers no other": {
			url: "http://wiki.org/?to=http://10.0.0.8/", policy: AgentPolicy(Allowed{"wiki.org"}), refused: true,
			dials: []string{private},
		},
		"person opens a private page": {
			url: "http://wiki.org/", policy: PersonPolicy(nil), dials: []string{private}, private: "10.0.0.7",
		},
		"person is not redirected inward": {
			url: "http://pub.org/?to=http://wiki.org/", policy: PersonPolicy(nil), refused: true, dials: []string{public},
		},
		"person is redirected outward": {
			url: "http://wiki.org/?to=http://pub.org/", policy: PersonPolicy(nil), dials: []string{private, public},
		},
		"a dead route gives way to the next": {url: "http://dual.org/", dials: []string{"[2606:4700::1]:80", public}},
	} {
		t.Run(name, func(t *testing.T) {
			dialled := stubNetwork(t, names)
			response, failure := get(t, c.url, c.policy)
			if (failure != nil) != c.refused || c.refused && failure.Kind != Refused {
				t.Fatalf("failure = %v", failure)
			}
			if got := dialled(); !slices.Equal(got, c.dials) {
				t.Errorf("dialled %v, want %v", got, c.dials)
			}
			if !c.refused && response.Audience.String() != c.private {
				t.Errorf("Private = %q, want %q", response.Audience, c.private)
			}
		})
	}
}

func TestAProxysFakeIPRangeIsRefusedUntilAllowed(t *testing.T) {
	dialled := stubNetwork(t, map[string]string{"example.org": "198.18.0.9"})
	policy := AgentPolicy(nil)
	_, failure := get(t, "http://example.org/", policy)
	if !policy.MayShare("example.org") {
		t.Error("a fake IP says nothing of the site")
	}
	if failure == nil || !strings.Contains(failure.Message, "add 198.18.0.0/15 to FORAGE_ALLOW_HOSTS") ||
		len(dialled()) > 0 {
		t.Fatalf("failure = %v, dialled %v", failure, dialled())
	}
	if _, failure := get(t, "http://example.org/", AgentPolicy(Allowed{"198.18.0.0/15"})); failure != nil ||
		!slices.Equal(dialled(), []string{"198.18.0.9:80"}) {
		t.Fatalf("failure = %v, dialled %v", failure, dialled())
	}
}

func TestAPrivateConnectionIsNotReusedWhenTheNameTurnsPublic(t *testing.T) {
	names := map[string]string{"flip.org": "10.0.0.7"}
	dialled, policy := stubNetwork(t, names), PersonPolicy(nil)
	if _, failure := get(t, "http://flip.org/", policy); failure != nil || policy.MayShare("flip.org") {
		t.Fatalf("failure = %v, may share: %v", failure, policy.MayShare("flip.org"))
	}
	names["flip.org"] = "93.184.216.34"
	if _, failure := get(t, "http://flip.org/", AgentPolicy(nil)); failure != nil ||
		!slices.Equal(dialled(), []string{"10.0.0.7:80", "93.184.216.34:80"}) {
		t.Fatalf("failure = %v, dialled %v", failure, dialled())
	}
}

func TestTheRulesHoldBehindAProxy(t *testing.T) {
	dialled := stubNetwork(t, map[string]string{"wiki.org": "10.0.0.7"})
	proxyFor = http.ProxyURL(&url.URL{Scheme: "http", Host: "10.9.9.9:3128"})
	for _, address := range []string{"http://wiki.org/", "http://intranet/"} {
		if _, failure := get(t, address, AgentPolicy(nil)); failure == nil || failure.Kind != Refused {
			t.Errorf("%s: failure = %v", address, failure)
		}
	}
	response, failure := get(t, "http://only-the-proxy-knows.org/", AgentPolicy(nil))
	if failure != nil || string(response.Body) != "page of only-the-proxy-knows.org" ||
		!slices.Equal(dialled(), []string{"10.9.9.9:3128"}) {
		t.Fatalf("failure = %v, dialled %v", failure, dialled())
	}
}

func TestAnUnknownNameSaysToCheckTheNetwork(t *testing.T) {
	stubNetwork(t, nil)
	_, failure := get(t, "http://nowhere.org/", AgentPolicy(nil))
	if failure == nil || !failure.Unreachable || !strings.Contains(failure.Message, "Check your network") {
		t.Fatalf("failure = %+v", failure)
	}
}

func TestANameThatChangesBetweenLookUpsIsNotDialled(t *testing.T) {
	dialled := stubNetwork(t, map[string]string{"wiki.org": "10.0.0.8"})
	answers := []string{"10.0.0.7", "10.0.0.7", "10.0.0.8"}
	lookUp = func(context.Context, string, string) ([]netip.Addr, error) {
		answer := netip.MustParseAddr(answers[0])
		answers = answers[1:]
		return []netip.Addr{answer}, nil
	}
	if _, failure := get(t, "http://wiki.org/", AgentPolicy(Allowed{"10.0.0.7"})); failure == nil || len(dialled()) > 0 {
		t.Fatalf("failure = %v, dialled %v", failure, dialled())
	}
}

func TestTheRealDialerAsksBeforeItConnects(t *testing.T) {
	server := strings.TrimPrefix(serve(t, func(http.ResponseWriter, *http.Request) {}), "http://")
	if _, err := dialChecked(t.Context(), "tcp", server, checkPublic); !errors.Is(err, errAddressRefused) {
		t.Errorf("the public side gave %v", err)
	}
	vetted := context.WithValue(t.Context(), vettedKey{}, []netip.Addr{netip.MustParseAddrPort(server).Addr()})
	conn, err := dialChecked(vetted, "tcp", server, checkVetted)
	if err != nil {
		t.Fatal(err)
	}
	_ = conn.Close()
}

func TestWhatAPolicyMayRead(t *testing.T) {
	agent := AgentPolicy(Allowed{"wiki.org", "10.1.0.0/16"})
	for _, c := range []struct {
		host, servedBy string
		want           bool
	}{
		{"pub.org", "", true}, {"wiki.org", "10.0.0.7", true}, {"other.org", "10.1.0.7", true},
		{"wiki.org", "signed-in", true},
		{"other.org", "10.0.0.7", false}, {"nas.local", "", false}, {"pub.org", "signed-in", false},
	} {
		got := agent.MayRead(c.host, stored(c.servedBy))
		if got != c.want || !PersonPolicy(nil).MayRead(c.host, stored(c.servedBy)) {
			t.Errorf("MayRead(%q, %q) = %v", c.host, c.servedBy, got)
		}
	}
	if PersonPolicy(nil).FromPublicPage().MayRead("nas.local", Audience{}) {
		t.Error("a public page has a person's privilege")
	}
}

func stored(text string) (audience Audience) {
	_ = audience.Scan(text)
	return audience
}

func TestAnAudienceIsStoredAsItWasAndTheNarrowerWins(t *testing.T) {
	widestFirst := []string{"", "10.0.0.1", "signed-in", "file"}
	for i, a := range widestFirst {
		for j, b := range widestFirst {
			if got := stored(a).And(stored(b)).String(); got != widestFirst[max(i, j)] {
				t.Errorf("%q and %q gave %q", a, b, got)
			}
		}
	}
}
