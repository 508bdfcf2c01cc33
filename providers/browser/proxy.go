package browser

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"sync/atomic"

	"forage/providers/wire"
)

const (
	// bypassNothing takes away Chromium's rule that loopback needs no proxy.
	bypassNothing = "<-loopback>"
	proxyUser     = "forage"
	// maxTraffic is for all that one page loads.
	maxTraffic = wire.MaxDocument
)

// proxy is all the network that one tab has. It lives for one call, and its password keeps out other processes.
type proxy struct {
	password string
	gate     *gate
	// fail ends the call.
	fail     context.CancelCauseFunc
	received atomic.Int64
}

// newProxy serves a port until ctx ends.
func newProxy(ctx context.Context, port net.Listener, gate *gate, fail context.CancelCauseFunc) *proxy {
	p := &proxy{password: rand.Text(), gate: gate, fail: fail}
	server := &http.Server{
		Handler: p, BaseContext: func(net.Listener) context.Context { return ctx }, ErrorLog: log.New(io.Discard, "", 0),
	}
	go server.Serve(port) //nolint:errcheck // it ends by Close
	context.AfterFunc(ctx, func() { server.Close() })
	return p
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	expected := "Basic " + base64.StdEncoding.EncodeToString([]byte(proxyUser+":"+p.password))
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(expected)) != 1 {
		w.Header().Set("Proxy-Authenticate", `Basic realm="forage"`)
		w.WriteHeader(http.StatusProxyAuthRequired)
		return
	}
	serve := p.forward
	if r.Method == http.MethodConnect {
		serve = p.tunnel
	}
	if err := serve(w, r); err != nil {
		p.gate.failed(r.URL.Hostname(), err)
		// Any status would pass for the site's own.
		panic(http.ErrAbortHandler)
	}
}

// forward passes on a request in plain HTTP.
func (p *proxy) forward(w http.ResponseWriter, r *http.Request) error {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, wire.MaxBody))
	if err != nil {
		return err
	}
	dropHopHeaders(r.Header)
	response, err := p.gate.policy().Open(r.Context(), wire.Request{
		Method: r.Method, URL: r.URL.String(), Header: r.Header, Body: body, Redirects: wire.NoRedirects,
	})
	if err != nil {
		return err
	}
	defer response.Close()
	if err := p.gate.admit(r.URL.Hostname(), response.Audience); err != nil {
		return err
	}
	dropHopHeaders(response.Header)
	w.Header()["Content-Type"] = nil // or net/http would guess one
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.Status)
	size, err := io.Copy(flushing{w}, metered{io.LimitReader(response, wire.MaxBody+1), p})
	if size > wire.MaxBody {
		err = wire.TooLarge(r.URL.Host, wire.MaxBody)
		p.fail(err)
	}
	return err
}

func dropHopHeaders(header http.Header) {
	for _, name := range []string{
		"Connection", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization", "Proxy-Connection", "Upgrade",
	} {
		header.Del(name)
	}
}

// tunnel carries HTTPS or a WebSocket.
func (p *proxy) tunnel(w http.ResponseWriter, r *http.Request) error {
	site, audience, err := p.gate.policy().Tunnel(r.Context(), r.URL.Host)
	if err != nil {
		return err
	}
	defer site.Close()
	if err := p.gate.admit(r.URL.Hostname(), audience); err != nil {
		return err
	}
	defer p.gate.watch(r.URL.Hostname(), audience, site)()
	defer context.AfterFunc(r.Context(), func() { site.Close() })()
	tab, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return err
	}
	defer tab.Close()
	_, _ = io.WriteString(tab, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(site, tab)
		site.Close()
	}()
	_, _ = io.Copy(tab, metered{site, p})
	return nil
}

// metered counts what is read against the page's limit.
type metered struct {
	source io.Reader
	proxy  *proxy
}

func (m metered) Read(buffer []byte) (int, error) {
	n, err := m.source.Read(buffer)
	if m.proxy.received.Add(int64(n)) > maxTraffic {
		err = tooMuchTraffic()
		m.proxy.fail(err)
	}
	return n, err
}

func tooMuchTraffic() error {
	return wire.Fail(wire.Refused, "What this page loads is over the %d MiB limit. Try another provider.", maxTraffic>>20)
}

// flushing passes on each part of a stream as it comes.
type flushing struct{ http.ResponseWriter }

func (f flushing) Write(part []byte) (int, error) {
	n, err := f.ResponseWriter.Write(part)
	if err == nil {
		err = http.NewResponseController(f.ResponseWriter).Flush()
	}
	return n, err
}
