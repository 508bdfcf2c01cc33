package browser

import (
	"compress/gzip"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"forage/providers"
	"forage/providers/wire"
)

// ways holds, for each way to make a request, a script that asks for url and then calls done.
var ways = map[string]string{
	"fetch":  `fetch(url, {mode: "no-cors"}).finally(done)`,
	"xhr":    `const x = new XMLHttpRequest; x.open("GET", url); x.onloadend = done; x.send()`,
	"socket": `new WebSocket(url.replace("http", "ws")).onclose = done`,
	"script": `const s = document.createElement("script"); s.src = url; s.onload = s.onerror = done;
		document.body.append(s)`,
	"worker":  `new Worker("/worker.js?" + url).onmessage = done`,
	"shared":  `new SharedWorker("/worker.js?" + url).port.onmessage = done`,
	"service": `navigator.serviceWorker.register("/worker.js?" + url); new BroadcastChannel("c").onmessage = done`,
	"frame": `const f = document.createElement("iframe"); f.src = url; f.onload = done; setTimeout(done, 1500);
		document.body.append(f)`,
	"redirect": `fetch("/to?" + url, {mode: "no-cors"}).finally(done)`,
}

const workerScript = `const asked = fetch(location.search.slice(1), {mode: "no-cors"}).catch(() => {});
	asked.then(() => { self.postMessage?.(1); new BroadcastChannel("c").postMessage(1) });
	onconnect = (e) => asked.then(() => e.ports[0].postMessage(1))`

func redirectToQuery(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, r.URL.RawQuery, http.StatusFound)
}

func TestEveryRequestPassesTheAddressRules(t *testing.T) {
	b := newBrowser(t)
	for scheme, start := range map[string]func(*httptest.Server){
		"http": (*httptest.Server).Start, "https": (*httptest.Server).StartTLS,
	} {
		home, allowed := newSite(t, "127.0.0.1", start), newSite(t, "127.0.0.1", start)
		closed := newSite(t, "127.0.0.2", start)
		home.serve("/worker.js", "text/javascript", workerScript)
		home.HandleFunc("/to", redirectToQuery)
		for name, script := range ways {
			t.Run(scheme+" "+name, func(t *testing.T) {
				for i, other := range []*site{allowed, closed} {
					page := home.page(fmt.Sprint("/", name, i), fmt.Sprintf(`<p id=p>Loading…</p><script>
						const url = %q, done = () => p.textContent = %q; %s</script>`, other.URL+"/"+name, prose, script))
					mustFetch(t, b, agent(), page, prose)
				}
				if _, reached := allowed.asked.Load("/" + name); !reached || closed.connections.Load() > 0 {
					t.Errorf("reached the allowed site: %v; the closed one: %d", reached, closed.connections.Swap(0))
				}
			})
		}
		wantFailure(t, b, closed.URL, "private address")
		wantFailure(t, b, home.URL+"/to?"+closed.URL, "private address")
		wantFailure(t, b, home.page("/leave", fmt.Sprintf(`<script>location = %q</script>`, closed.URL)), "private address")
		if closed.connections.Load() > 0 {
			t.Error("the page itself was asked of the closed site")
		}
	}
}

func TestAPageSendsNoUDP(t *testing.T) {
	listener, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	page := plainSite(t).page("/", fmt.Sprintf(`<p id=p>Loading…</p><script>
		const c = new RTCPeerConnection({iceServers: [{urls: "stun:%[1]s"}]});
		c.createDataChannel("x"); c.setLocalDescription();
		new WebTransport("https://%[1]s/");
		setTimeout(() => p.textContent = %q, 1500)</script>`, listener.LocalAddr(), prose))
	mustFetch(t, newBrowser(t), agent(), page, prose)
	_ = listener.SetReadDeadline(time.Now().Add(50 * time.Millisecond))
	if _, _, err := listener.ReadFrom(make([]byte, 1)); err == nil {
		t.Error("a packet came")
	}
}

func TestAPageOpensNoFileWindowOrProgram(t *testing.T) {
	dir := t.TempDir()
	opened := filepath.Join(dir, "opened")
	for name, content := range map[string]string{
		"secret.js": `document.body.append("SECRET")`,
		"xdg-email": "#!/bin/sh\n: >" + opened, "xdg-open": "#!/bin/sh\n: >" + opened,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	b, s, file := newBrowser(t, "PATH="+dir+":"+os.Getenv("PATH")), plainSite(t), "file://"+dir+"/secret.js"
	s.HandleFunc("/to", redirectToQuery)
	s.serve("/file.zip", "application/zip", "PK")
	page := mustFetch(t, b, agent(), s.page("/", fmt.Sprintf(`<p>%s</p><script src=%[2]q></script>
		<iframe src=%[2]q></iframe>
		<script>fetch(%[2]q).then(r => r.text()).then(text => document.body.append(text));
		alert(1); open("/popup"); setTimeout(() => location = %[2]q, 100);
		setTimeout(() => location = "mailto:a@example.org", 200); setTimeout(() => {}, 1500)</script>`, prose, file)), prose)
	_, popup := s.asked.Load("/popup")
	if _, err := os.Stat(opened); err == nil || popup || strings.Contains(page.Text, "SECRET") {
		t.Errorf("ran a program: %v; opened a window: %v; text: %s", err == nil, popup, page.Text)
	}
	wantFailure(t, b, s.URL+"/to?"+file, "could not load")
	wantFailure(t, b, s.URL+"/file.zip", "Use direct")
	wantFailure(t, b, s.serve("/data", "application/json", "{}"), "Use direct")
}

func TestCallsShareNothing(t *testing.T) {
	b, s, other := newBrowser(t), plainSite(t), newSite(t, "127.0.0.2", (*httptest.Server).Start)
	other.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=600")
		fmt.Fprint(w, `p.append(" Private.")`)
	})
	address := s.page("/", fmt.Sprintf(`<p id=p>%s</p><script src=%q></script><script>
		p.append(" Had:" + document.cookie + localStorage.length); document.cookie = "a=1"; localStorage.a = 1</script>`,
		prose, other.URL))
	person := providers.Target{Policy: wire.PersonPolicy(wire.Allowed{"127.0.0.1"})}
	mine := mustFetch(t, b, person, address, "Private. Had:0")
	theirs := mustFetch(t, b, agent(), address, "turn. Had:0")
	if agent().Policy.MayRead("127.0.0.1", mine.Audience) || theirs.Audience != wire.Behind("127.0.0.1") {
		t.Errorf("audiences: %v and %v", mine.Audience, theirs.Audience)
	}
	header, _ := s.asked.Load("/")
	if name := header.(http.Header).Get("User-Agent"); !strings.Contains(name, "HeadlessChrome") ||
		!strings.Contains(name, "forage/") || header.(http.Header).Get("Proxy-Authorization") != "" {
		t.Errorf("header = %v", header)
	}
}

func TestTheProxyServesOnlyItsTab(t *testing.T) {
	s := plainSite(t)
	port, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p := newProxy(t.Context(), port, newGate(wire.PersonPolicy(nil), "127.0.0.1"), func(error) {})
	for _, password := range []string{"", "wrong", p.password} {
		via := &url.URL{Scheme: "http", Host: port.Addr().String(), User: url.UserPassword(proxyUser, password)}
		response, err := (&http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(via)}}).Get(s.URL)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if served := s.connections.Load() > 0; served != (password == p.password) {
			t.Errorf("with %q: served = %v", password, served)
		}
	}
}

func TestAGateClosesOnceItsTabShowsAPublicPage(t *testing.T) {
	g, private := newGate(wire.PersonPolicy(nil), "wiki.corp"), wire.Behind("10.0.0.7")
	if g.admit("wiki.corp", private) != nil || g.admit("cdn.org", wire.Audience{}) != nil ||
		g.admit("db.corp", private) != nil {
		t.Fatal("a private page could not draw on both kinds of host")
	}
	closed, cancel := context.WithCancel(t.Context())
	g.watch("db.corp", private, closerFunc(cancel))
	g.navigate("cdn.org")
	<-closed.Done()
	if g.admit("wiki.corp", private) == nil || g.readers() != private {
		t.Errorf("a public page reached a private host, or the audience is %v", g.readers())
	}
}

type closerFunc func()

func (f closerFunc) Close() error {
	f()
	return nil
}

func TestTheSizeLimitCountsWhatIsDecompressed(t *testing.T) {
	b := newBrowser(t)
	for _, start := range []func(*httptest.Server){(*httptest.Server).Start, (*httptest.Server).StartTLS} {
		s := newSite(t, "127.0.0.1", start)
		s.HandleFunc("/large", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packed := gzip.NewWriter(w)
			_, _ = packed.Write(make([]byte, wire.MaxBody+1<<20))
			packed.Close()
		})
		wantFailure(t, b, s.page("/", `<script>fetch("/large").then(r => r.text())</script>`), "over the 10 MiB limit")
	}
}
