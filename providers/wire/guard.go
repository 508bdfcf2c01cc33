package wire

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"
)

// Guard keeps a request for a page away from private addresses, on every redirect.
type Guard struct {
	// Person lets the request start at a private address, though no public page may lead to one.
	Person  bool
	Allowed Allowed
	// OnPrivate, if set, is called on learning that the host is on a private network.
	OnPrivate func()
}

// The network, replaced in tests.
var (
	lookUp   = net.DefaultResolver.LookupNetIP
	dial     = (&net.Dialer{KeepAlive: 30 * time.Second}).DialContext
	proxyFor = http.ProxyFromEnvironment
)

// Guarded connections to public and to private addresses are pooled apart, so that a name which
// changes sides between two look-ups cannot be answered over the other side's connection.
var serviceTransport, publicTransport, privateTransport = newTransport(), newTransport(), newTransport()

func newTransport() *http.Transport {
	return &http.Transport{
		Proxy:               func(r *http.Request) (*url.URL, error) { return proxyFor(r) },
		DialContext:         dialVetted,
		ForceAttemptHTTP2:   true,
		MaxIdleConns:        64,
		MaxIdleConnsPerHost: 32,
		IdleConnTimeout:     90 * time.Second,
		TLSHandshakeTimeout: 15 * time.Second,
	}
}

// route carries one request through its redirects.
type route struct {
	guard      *Guard
	beenPublic bool
	private    string
}

func newRoute(guard *Guard) *route { return &route{guard: guard} }

type vettedKey struct{}

func (r *route) RoundTrip(request *http.Request) (*http.Response, error) {
	if r.guard == nil {
		return serviceTransport.RoundTrip(request)
	}
	proxy, _ := proxyFor(request)
	addresses, err := r.vet(request.Context(), request.URL.Hostname(), proxy != nil)
	if err != nil {
		return nil, err
	}
	if proxy != nil {
		return serviceTransport.RoundTrip(request)
	}
	request = request.WithContext(context.WithValue(request.Context(), vettedKey{}, addresses))
	if r.private != "" {
		return privateTransport.RoundTrip(request)
	}
	return publicTransport.RoundTrip(request)
}

// vet resolves host and returns the addresses that may be dialled.
func (r *route) vet(ctx context.Context, host string, proxied bool) ([]netip.Addr, error) {
	addresses, err := resolve(ctx, host)
	if err != nil && !proxied {
		return nil, err
	}
	public := slices.DeleteFunc(slices.Clone(addresses), privateAddress)
	// Behind a proxy, often only the proxy can resolve names: the name alone must decide.
	if len(public) > 0 || err != nil && !PrivateHost(host) {
		r.beenPublic, r.private = true, ""
		return public, nil
	}
	if len(addresses) == 0 {
		addresses = []netip.Addr{netip.IPv4Unspecified()}
	}
	first := addresses[0].Unmap()
	if r.guard.OnPrivate != nil && !r.beenPublic && PrivateNetwork(first.String()) {
		r.guard.OnPrivate()
	}
	if !r.guard.Person || r.beenPublic {
		addresses = slices.DeleteFunc(addresses, func(a netip.Addr) bool { return !r.guard.Allowed.Permits(host, a.String()) })
	}
	if len(addresses) == 0 {
		return nil, r.refusal(host, first)
	}
	r.private = addresses[0].Unmap().String()
	return addresses, nil
}

func (r *route) refusal(host string, address netip.Addr) error {
	const where = "FORAGE_ALLOW_HOSTS, or to Allowed private hosts in Settings"
	switch {
	case fakeIPRange.Contains(address):
		return Fail(Refused, "%s resolves to %s, a private range that some proxies use for every site. If yours does, add %s to %s.", host, address, fakeIPRange, where)
	case r.beenPublic:
		return Fail(Refused, "A public page redirected to the private address %s. To allow that, add it to %s.", host, where)
	}
	return Fail(Refused, "%s is a private address, closed to agents. To allow it, the user can add it to %s.", host, where)
}

func resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if address, ok := hostAddress(canonicalHost(host)); ok {
		return []netip.Addr{address}, nil
	}
	return lookUp(ctx, "ip", host)
}

// dialVetted connects to an address that vet passed, never to a second look-up's answer.
// Addresses start a moment apart, so that a dead IPv6 route costs little.
func dialVetted(ctx context.Context, network, hostPort string) (net.Conn, error) {
	addresses, _ := ctx.Value(vettedKey{}).([]netip.Addr)
	if addresses == nil {
		return dial(ctx, network, hostPort)
	}
	_, port, _ := net.SplitHostPort(hostPort)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	type attempt struct {
		conn net.Conn
		err  error
	}
	attempts, over := make(chan attempt), make(chan struct{})
	defer close(over)
	for i, address := range addresses {
		go func() {
			result := attempt{err: Sleep(ctx, time.Duration(i)*200*time.Millisecond)}
			if result.err == nil {
				result.conn, result.err = dial(ctx, network, net.JoinHostPort(address.Unmap().String(), port))
			}
			select {
			case attempts <- result:
			case <-over:
				if result.conn != nil {
					_ = result.conn.Close()
				}
			}
		}()
	}
	var last attempt
	for range addresses {
		if last = <-attempts; last.err == nil {
			break
		}
	}
	return last.conn, last.err
}
