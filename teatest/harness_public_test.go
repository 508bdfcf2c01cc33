package teatest

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
)

// publicHost is public by forage's rules. Nothing dials it or looks it up:
// it is reached only through a proxy on loopback.
const publicHost = "93.184.215.14"

// public gives a loopback URL the look of a public one. Call it before any forage starts.
func (w *world) public(url string) string {
	if !w.proxied {
		if w.started {
			w.t.Fatal("a forage that has started already has no proxy, and would dial a public URL itself")
		}
		proxy := startProxy()
		w.t.Cleanup(proxy.Close)
		w.proxied = true
		w.setenv("HTTP_PROXY="+proxy.URL, "NO_PROXY=127.0.0.1")
	}
	return strings.Replace(url, "127.0.0.1", publicHost, 1)
}

// startProxy passes each public URL to its loopback server.
// It drops any other request, and one whose server has stopped.
func startProxy() *httptest.Server {
	forward := &httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.Out.URL.Host = net.JoinHostPort("127.0.0.1", r.In.URL.Port()) },
		Transport:    &http.Transport{DisableCompression: true},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Hostname() != publicHost {
			panic(http.ErrAbortHandler)
		}
		forward.ServeHTTP(w, r)
	}))
}
