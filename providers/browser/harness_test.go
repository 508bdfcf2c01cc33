package browser

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"forage/providers"
	"forage/providers/programs"
	"forage/providers/wire"
	"forage/settings"
)

const prose = "The tide turns twice a day in this harbour, and the table below gives the hour of each turn."

// newBrowser is the real one, told to take the certificates of the tests' servers.
func newBrowser(t testing.TB, variables ...string) *Browser {
	t.Helper()
	real, err := programs.Chromium.Find(settings.Env{})
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	home := t.TempDir()
	launcher := filepath.Join(home, "chromium")
	script := fmt.Sprintf("#!/bin/sh\nexec %q --ignore-certificate-errors \"$@\"\n", real)
	if err := os.WriteFile(launcher, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	env := settings.NewEnv(append([]string{
		"HOME=" + home, "PATH=" + os.Getenv("PATH"), programs.ChromeVariable + "=" + launcher,
	}, variables...))
	if err := env.Set(settings.KeyNoSandbox, true); err != nil {
		t.Fatal(err)
	}
	b := New(env)
	t.Cleanup(b.Close)
	return b
}

// site is a loopback server that notes who came.
type site struct {
	*httptest.Server
	*http.ServeMux
	connections atomic.Int32
	asked       sync.Map
}

func newSite(t testing.TB, host string, start func(*httptest.Server)) *site {
	t.Helper()
	s := &site{ServeMux: http.NewServeMux()}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.asked.Store(r.URL.Path, r.Header)
		s.ServeHTTP(w, r)
	}))
	s.Listener.Close()
	listener, err := net.Listen("tcp", host+":0")
	if err != nil {
		t.Skip(err) // not every system has a second loopback address
	}
	s.Listener, s.Config.ErrorLog = listener, log.New(io.Discard, "", 0)
	s.Config.ConnState = func(net.Conn, http.ConnState) { s.connections.Add(1) }
	start(s.Server)
	t.Cleanup(s.Close)
	return s
}

func plainSite(t testing.TB) *site { return newSite(t, "127.0.0.1", (*httptest.Server).Start) }

func (s *site) serve(path, kind, body string) string {
	s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind)
		fmt.Fprint(w, body)
	})
	return s.URL + path
}

func (s *site) page(path, body string) string {
	return s.serve(path, "text/html; charset=utf-8", "<!doctype html><title>Tides</title><body>"+body)
}

func agent() providers.Target {
	return providers.Target{Policy: wire.AgentPolicy(wire.Allowed{"127.0.0.1"})}
}

func fetchAs(t testing.TB, b *Browser, target providers.Target, address string) (providers.Page, error) {
	target.URL, _ = wire.ParseURL(address)
	return b.Provider().Fetch(t.Context(), providers.Access{}, target)
}

func mustFetch(t testing.TB, b *Browser, target providers.Target, address string, wants ...string) providers.Page {
	t.Helper()
	page, err := fetchAs(t, b, target, address)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range wants {
		if !strings.Contains(page.Text, want) {
			t.Errorf("no %q in:\n%s", want, page.Text)
		}
	}
	return page
}

func wantFailure(t testing.TB, b *Browser, address, want string) {
	t.Helper()
	if page, err := fetchAs(t, b, agent(), address); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: want a failure with %q, got %v and %.200q", address, want, err, page.Text)
	}
}
