package wire

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
	"time"
)

const connectTimeout = 15 * time.Second

// An addressCheck vets each address that a dial is about to connect to.
type addressCheck func(ctx context.Context, address netip.Addr) error

// The network, replaced in tests.
var (
	lookUp   = net.DefaultResolver.LookupNetIP
	dial     = dialChecked
	proxyFor = http.ProxyFromEnvironment
)

// Connections to public and to private addresses are pooled apart, so that a name which
// resolves differently the second time (DNS rebinding) cannot reuse the other kind of connection.
var (
	exemptTransport  = newTransport(checkNothing)
	publicTransport  = newTransport(checkPublic)
	privateTransport = newTransport(checkVetted)
)

func newTransport(check addressCheck) *http.Transport {
	return &http.Transport{
		Proxy: func(r *http.Request) (*url.URL, error) { return proxyFor(r) },
		DialContext: func(ctx context.Context, network, hostPort string) (net.Conn, error) {
			return dial(ctx, network, hostPort, check)
		},
		DisableCompression:  true, // Response undoes more encodings than the transport would
		ForceAttemptHTTP2:   true,
		MaxIdleConns:        64,
		MaxIdleConnsPerHost: 32,
		IdleConnTimeout:     90 * time.Second,
		TLSHandshakeTimeout: connectTimeout,
	}
}

// dialChecked runs check on the very address that the socket connects to, so no DNS answer can get round it.
func dialChecked(ctx context.Context, network, hostPort string, check addressCheck) (net.Conn, error) {
	dialer := net.Dialer{
		Timeout: connectTimeout, KeepAlive: 30 * time.Second,
		ControlContext: func(ctx context.Context, _, address string, _ syscall.RawConn) error {
			resolved, err := netip.ParseAddrPort(address)
			if err != nil {
				return err
			}
			return check(ctx, resolved.Addr())
		},
	}
	return dialer.DialContext(ctx, network, hostPort)
}

var errAddressRefused = errors.New("the address rules refuse its address")

func checkNothing(context.Context, netip.Addr) error { return nil }

func checkPublic(_ context.Context, address netip.Addr) error {
	if privateAddress(address) {
		return errAddressRefused
	}
	return nil
}

// vettedKey holds, in a request's context, the private addresses that its policy permits.
type vettedKey struct{}

func checkVetted(ctx context.Context, address netip.Addr) error {
	vetted, _ := ctx.Value(vettedKey{}).([]netip.Addr)
	if !slices.ContainsFunc(vetted,
		func(a netip.Addr) bool { return a.Unmap().WithZone("") == address.Unmap().WithZone("") }) {
		return errAddressRefused
	}
	return nil
}

// route carries one request through its redirects.
type route struct {
	policy Policy
	// firstHost is the host that the caller asked for.
	firstHost  string
	beenPublic bool
	// audience is that of the latest hop.
	audience Audience
}

func (r *route) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := r.send(request)
	if err == nil {
		repairLocation(response.Header)
	}
	return response, err
}

func (r *route) send(request *http.Request) (*http.Response, error) {
	if r.policy.role == exempt {
		return exemptTransport.RoundTrip(request)
	}
	host := request.URL.Hostname()
	proxy, _ := proxyFor(request)
	// Nearly every page is public, and then the dialer's own look-up is the only one.
	if proxy == nil && !PrivateHost(host) {
		if response, err := publicTransport.RoundTrip(request); !errors.Is(err, errAddressRefused) {
			r.markPublic()
			return response, err
		}
	}
	private, err := r.vet(request.Context(), host, proxy != nil)
	switch {
	case err != nil:
		return nil, err
	case proxy != nil:
		return exemptTransport.RoundTrip(request)
	case private == nil:
		return publicTransport.RoundTrip(request)
	}
	return privateTransport.RoundTrip(request.WithContext(context.WithValue(request.Context(), vettedKey{}, private)))
}

func (r *route) markPublic() {
	r.policy, r.beenPublic, r.audience = r.policy.FromPublicPage(), true, Audience{}
}

// vet resolves host. It returns nil for a public one, and else the private addresses that may be dialled.
func (r *route) vet(ctx context.Context, host string, proxied bool) ([]netip.Addr, error) {
	addresses, err := resolve(ctx, host)
	if err != nil && !proxied {
		return nil, err
	}
	// Behind a proxy, often only the proxy can resolve names: the name alone must decide.
	if slices.ContainsFunc(addresses, func(a netip.Addr) bool { return !privateAddress(a) }) ||
		err != nil && !PrivateHost(host) {
		r.markPublic()
		return nil, nil
	}
	if len(addresses) == 0 {
		addresses = []netip.Addr{netip.IPv4Unspecified()}
	}
	first := addresses[0].Unmap()
	if !r.beenPublic {
		r.policy.Learn(r.firstHost, Behind(first.String()))
	}
	addresses = slices.DeleteFunc(addresses, func(a netip.Addr) bool {
		return !r.policy.MayRead(host, Behind(a.String()))
	})
	if len(addresses) == 0 {
		return nil, r.refusal(host, first)
	}
	r.audience = Behind(addresses[0].Unmap().String())
	return addresses, nil
}

// AllowHostsSetting names, for messages, where the user opens a private host to agents.
const AllowHostsSetting = "FORAGE_ALLOW_HOSTS, or to Allowed private hosts in Settings"

func (r *route) refusal(host string, address netip.Addr) error {
	switch {
	case fakeIPRange.Contains(address):
		return Fail(Refused, "%s resolves to %s, a private range that some proxies use for every site. "+
			"If yours does, add %s to %s.", host, address, fakeIPRange, AllowHostsSetting)
	case r.beenPublic:
		return Fail(Refused, "A public page redirected to the private address %s. To allow that, add it to %s.", host,
			AllowHostsSetting)
	}
	return Fail(Refused, "%s is a private address, closed to agents. To allow it, the user can add it to %s.", host,
		AllowHostsSetting)
}

func resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if address, ok := hostAddress(canonicalHost(host)); ok {
		return []netip.Addr{address}, nil
	}
	return lookUp(ctx, "ip", host)
}
