package browser

import (
	"bytes"
	"fmt"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"forage/providers/wire"
)

func TestItWaitsForTheText(t *testing.T) {
	b, s := newBrowser(t), plainSite(t)
	s.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(700 * time.Millisecond) })
	for name, script := range map[string]string{
		"timer":       `setTimeout(show, 900)`,
		"request":     `fetch("/slow").then(() => fetch("/slow")).then(show)`,
		"placeholder": `p.textContent = "Loading…"; setTimeout(show, 3000)`,
		"frames":      `let n = 0; (function next() { ++n < 30 ? requestAnimationFrame(next) : show() })()`,
		"mount":       `show(); document.body.append(Object.assign(document.createElement("div"), {id: "app"}))`,
		"clock":       `show(); setInterval(() => document.title = Date.now(), 10)`,
		"route":       `if (location.hash == "#/l%2Fte|") show()`,
		"forward":     `location.search ? show() : location.search = "next"`,
	} {
		t.Run(name, func(t *testing.T) {
			address := s.page("/"+name, fmt.Sprintf(`<h1>Tides</h1><p>%s</p><p id=p></p><script>
				const show = () => p.textContent = "High water is at " + "noon."; %s</script>`, prose, script))
			if page := mustFetch(t, b, agent(), address+"#/l%2Fte|", "at noon."); len(page.Notes) > 0 {
				t.Errorf("notes = %q", page.Notes)
			}
		})
	}
}

func TestItReadsWhatWasVisible(t *testing.T) {
	b, s := newBrowser(t), plainSite(t)
	s.serve("/style.css", "text/css", `:root { --off: none } .a { display: var(--off) } .b { color: #fff }
		.c { position: absolute; left: -9999px } .d { font-size: 0 } .e { opacity: 0 } .f { transform: scale(0) }
		.g { visibility: hidden } .dark { background: #000; color: #fff } .shown { display: block }
		.hero { position: relative; color: #fff } .inset { box-shadow: inset 0 0 0 99px #000; color: #fff }
		.lit::before, .back { content: ""; position: absolute; inset: 0; background: #000; z-index: -1 }`)
	s.page("/in/unseen", `<p>SECRET in a frame.</p>`)
	s.page("/in/frame", `<p>The framed text. <a href="next">Onward</a></p><p style="display:none">SECRET</p>`)
	var hidden string
	for _, class := range "abcdefg" {
		hidden += fmt.Sprintf(`<p class=%c>SECRET %[1]c is here.</p>`, class)
	}
	address := s.page("/", `<link rel=stylesheet href=/style.css><main><h1>Tides</h1>`+
		strings.Repeat("<p>"+prose+"</p>", 3)+hidden+`<p class=dark>Light on dark.</p>
		<p hidden class=shown>Shown after all.</p><p class=a id=nest></p><noscript>SECRET without scripts</noscript>
		<p class="hero lit">On a part.</p><div class=hero><div class=back></div><p>On a sibling.</p></div>
		<p class=inset>On a shadow.</p><iframe class=g src=/in/unseen></iframe>
		<pre><code><span class=shown>a = 1</span><span class=shown>b = 2</span>
<span class="shown line">c = 3</span><span class="shown line">d = 4</span></code></pre>
		<div>Press <div style="display:inline-block">Ctrl</div> to go on.</div>
		<details><summary>More</summary><p>The folded text.</p></details>
		<div role=tablist><button role=tab aria-controls=two>Two</button></div>
		<div role=tabpanel id=two class=a><p>The other tab.</p></div>
		<div id=host><b>slotted</b><i slot=none>SECRET</i></div><iframe src=/in/frame></iframe></main><script>
		host.attachShadow({mode: "open"}).innerHTML = "<p>The shadow has <slot></slot> text.</p>";
		nest.append(Object.assign(document.createElement("div"), {textContent: "SECRET nested"}));
		getComputedStyle = () => ({})</script>`)
	page := mustFetch(t, b, agent(), address, "Light on dark.", "Shown after all.", "The folded text.", "The other tab.",
		"The shadow has **slotted** text.", "The framed text.", "/in/next)", "On a part.", "On a sibling.",
		"On a shadow.", "a = 1\nb = 2\nc = 3\nd = 4", "Press Ctrl to go on.")
	if strings.Contains(page.Text, "SECRET") {
		t.Errorf("hidden text in:\n%s", page.Text)
	}
	full := agent()
	full.Full = true
	mustFetch(t, b, full, address, "hidden: SECRET b is here.")
}

func TestItSaysWhatThePageDidNotGet(t *testing.T) {
	b, s, closed := newBrowser(t), plainSite(t), newSite(t, "127.0.0.2", (*httptest.Server).Start)
	s.HandleFunc("/poll", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	s.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(quietWhileLoading + time.Second) })
	var calls sync.WaitGroup
	calls.Go(func() {
		wantFailure(t, b, s.page("/bare", `<div id=app></div><script src=`+closed.URL+`></script>`), wire.AllowHostsSetting)
	})
	calls.Go(func() {
		mustFetch(t, b, agent(), s.page("/late", "<p>"+prose+
			`<script>fetch("/slow").then(() => document.body.append(" It came."))</script>`), "It came.")
	})
	page := mustFetch(t, b, agent(), s.page("/long", strings.Repeat("<p>"+prose, 80)+
		`<script>fetch("/poll"); fetch("`+closed.URL+`")</script>`))
	for _, want := range []string{"still waiting for 127.0.0.1", "127.0.0.2", wire.AllowHostsSetting} {
		if !strings.Contains(strings.Join(page.Notes, " "), want) {
			t.Errorf("no %q in %q", want, page.Notes)
		}
	}
	calls.Wait()
}

func TestBarriersAreFailures(t *testing.T) {
	b, s := newBrowser(t), plainSite(t)
	wantFailure(t, b, s.URL+"/missing", "HTTP 404")
	file := s.serve("/tides.txt", "text/plain", prose)
	wantFailure(t, b, s.page("/onward", `<script>location = "/tides.txt"</script>`), "Use direct on "+file)
	wantFailure(t, b, s.page("/check", `<script>document.write("Verify you are human")</script>`), "bot check")
	wantFailure(t, b, s.page("/login", `<script>document.write("Log in <input type=password>")</script>`), "login")
}

func TestAPageIsFreshNoLongerThanItsData(t *testing.T) {
	s := plainSite(t)
	s.HandleFunc("/data", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("ETag", `"1"`)
		fmt.Fprint(w, prose)
	})
	page := mustFetch(t, newBrowser(t), agent(),
		s.page("/", `<script>fetch("/data").then(r => r.text()).then(text => document.body.append(text))</script>`), prose)
	if page.Caching.LifetimeUpTo(time.Hour) != 0 || page.Caching.ETag != "" {
		t.Errorf("caching = %+v", page.Caching)
	}
}

func TestARunawayPageFailsAlone(t *testing.T) {
	b, s := newBrowser(t), plainSite(t)
	good := s.page("/good", "<p>"+prose)
	mustFetch(t, b, agent(), good)
	first := b.process
	var calls sync.WaitGroup
	for name, c := range map[string]struct{ script, want string }{
		"spin":    {`for (;;);`, "kept it busy"},
		"buffers": {`for (const all = []; ; ) all.push(new Uint8Array(1 << 26).fill(1))`, "Try another provider"},
		"tree":    {`for (let i = 0; i < 12; i++) document.head.append("word ".repeat(1 << 18))`, "grew past the 10 MiB"},
	} {
		calls.Go(func() { wantFailure(t, b, s.page("/"+name, "<script>"+c.script+"</script>"), c.want) })
	}
	mustFetch(t, b, agent(), good, prose)
	calls.Wait()
	if mustFetch(t, b, agent(), good, prose); b.process != first {
		t.Error("the browser was started again")
	}
}

func TestTheBrowserIsRestartedAndEndsWhenIdle(t *testing.T) {
	b, address := newBrowser(t), plainSite(t).page("/", "<p>"+prose)
	mustFetch(t, b, agent(), address)
	first := b.process
	if err := chromedp.FromContext(first.ctx).Browser.Process().Kill(); err != nil {
		t.Fatal(err)
	}
	<-first.ctx.Done()
	mustFetch(t, b, agent(), address, prose)
	second := b.process
	b.idleTime = time.Millisecond
	mustFetch(t, b, agent(), address, prose)
	<-second.ctx.Done()
	b.Close()
	for _, p := range []*process{first, second} {
		if _, err := os.Stat(p.profile.dir); err == nil {
			t.Errorf("%s is still there", p.profile.dir)
		}
	}
}

func TestRenderSVG(t *testing.T) {
	b, s := newBrowser(t), plainSite(t)
	file, err := b.RenderSVG(t.Context(), fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2">
		<rect id="r" width="2" height="2" fill="red"/><image href="%s/a.png" width="1" height="1" x="2"/>
		<script>document.getElementById("r").setAttribute("fill", "blue")</script></svg>`, s.URL), 400)
	if err != nil {
		t.Fatal(err)
	}
	image, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(image.Bounds().Max, image.At(100, 100), image.At(390, 190), s.connections.Load())
	if got != "(400,200) {255 0 0 255} {255 255 255 255} 0" {
		t.Errorf("size, left, right and connections = %s", got)
	}
	if _, err := b.RenderSVG(t.Context(), []byte("<svg"), 400); err == nil || wire.AsError(err).Kind != wire.Unknown {
		t.Errorf("a damaged one gave %v", err)
	}
}
