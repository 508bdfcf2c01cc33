package wire

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/proxy"
)

// Tunnel connects to a host and port for a client that speaks TLS or WebSocket itself.
// The address rules and the proxy settings are those of a request.
func (p Policy) Tunnel(ctx context.Context, hostPort string) (net.Conn, Audience, error) {
	target := &url.URL{Scheme: "https", Host: hostPort}
	if target.Port() == "80" {
		target.Scheme = "http"
	}
	ctx, cancel := context.WithTimeout(ctx, 2*connectTimeout)
	defer cancel()
	route := &route{policy: p, firstHost: target.Hostname()}
	conn, err := route.connect(ctx, target)
	if err != nil {
		return nil, Audience{}, networkError(ctx, target.Hostname(), err)
	}
	return conn, route.audience, nil
}

func (r *route) connect(ctx context.Context, target *url.URL) (net.Conn, error) {
	via, err := proxyFor(&http.Request{URL: target})
	if err != nil {
		return nil, err
	}
	private, err := r.vet(ctx, target.Hostname(), via != nil)
	switch {
	case err != nil:
		return nil, err
	case via != nil:
		return connectThrough(ctx, via, target.Host)
	case private == nil:
		return dial(ctx, "tcp", target.Host, checkPublic)
	}
	return dial(context.WithValue(ctx, vettedKey{}, private), "tcp", target.Host, checkVetted)
}

// connectThrough asks the user's proxy for a tunnel. net/http does that only for its own requests.
func connectThrough(ctx context.Context, via *url.URL, hostPort string) (net.Conn, error) {
	if strings.HasPrefix(via.Scheme, "socks5") {
		socks, err := proxy.FromURL(via, proxy.Direct)
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", hostPort)
	}
	conn, err := dial(ctx, "tcp", net.JoinHostPort(via.Hostname(), cmp.Or(via.Port(), via.Scheme)), checkNothing)
	if err != nil {
		return nil, &net.OpError{Op: "proxyconnect", Err: err}
	}
	if via.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{ServerName: via.Hostname()})
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := requestTunnel(conn, via.User, hostPort); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func requestTunnel(conn net.Conn, user *url.Userinfo, hostPort string) error {
	request := &http.Request{
		Method: http.MethodConnect, URL: &url.URL{Opaque: hostPort}, Host: hostPort,
		Header: http.Header{"User-Agent": {UserAgent("")}},
	}
	if user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization",
			"Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	// The client speaks first, so the buffer holds nothing of the tunnel's.
	reply, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // its body is the tunnel
	if err == nil && reply.StatusCode != http.StatusOK {
		return unreachable("The proxy refused a connection to %s (HTTP %d). Check HTTPS_PROXY.", hostPort, reply.StatusCode)
	}
	return err
}
