package adapter

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"forage/providers"
	"forage/providers/wire"
)

func write(t testing.TB, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// searching is an adapter whose search method has this body, on line 4.
func searching(name, body string) string {
	return `import { defineProvider, type Provider } from "@hyav/pi-search";
export default defineProvider({ name: "` + name + `", label: "Label", envVar: "A_KEY", searchHint: "tides",
  async search(query: string, maxResults: number, ctx: any) {
` + body + `
  } });
const say = (title: unknown) => ({ results: [{ title: String(title), url: "https://example.org/" }] });`
}

func only(t testing.TB, source string) providers.Provider {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, "mine.ts", source)
	loaded, warnings := new(Loader).Load(dir)
	if len(loaded) != 1 || len(warnings) != 0 {
		t.Fatalf("loaded %d, warnings %q", len(loaded), warnings)
	}
	return loaded[0]
}

// title searches, and returns what the adapter gave to say.
func title(ctx context.Context, p providers.Provider, query string) (string, error) {
	results, err := p.Searcher.Search(ctx, providers.Access{Key: "CANARY-key-1"}, providers.Query{Text: query, Count: 3})
	if err != nil {
		return "", err
	}
	return results.Hits[0].Title, nil
}

func wantTitle(t *testing.T, p providers.Provider, query, want string) {
	t.Helper()
	if got, err := title(t.Context(), p, query); got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

// service starts a server, which adapters find in process.env.SERVICE.
func service(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("X-Left", "7")
		fmt.Fprintf(w, "%s|%s|%s|%s|%s", r.Method, r.URL.RawQuery, r.Header.Get("Authorization"),
			r.Header.Get("Content-Type"), body)
	})
	mux.HandleFunc("/gzip", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		fmt.Fprint(packed, "\ufeff"+`{"word":"潮"}`)
		packed.Close()
	})
	mux.HandleFunc("/denied", func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "bad "+r.Header.Get("Authorization")+strings.Repeat(" padding", 500), http.StatusUnauthorized)
	})
	mux.HandleFunc("/huge", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, wire.MaxBody+1)) })
	mux.HandleFunc("/stall", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.Handle("/moved", http.RedirectHandler("/echo", http.StatusFound))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	t.Setenv("SERVICE", server.URL)
}

func TestAdapterBecomesAProvider(t *testing.T) {
	p := only(t, "\ufeff"+strings.ReplaceAll(`const prefix = await Promise.resolve("read ");
export default { name: "tide", label: "Tide", envVar: "TIDE_KEY", keyless: true, fetchHint: "tables",
  async fetch(url, ctx) { return { text: prefix + url + " " + ctx.apiKey + " " + this.label, title: "T", `+
		`contentType: "text/plain" } } }`, "\n", "\r\n"))
	if p.Name != "tide" || p.KeyVariable != "TIDE_KEY" || !p.Keyless || !p.Hosted || p.FetchHint != "tables" ||
		p.Searcher != nil || filepath.Base(p.Source) != "mine.ts" {
		t.Errorf("record: %+v", p)
	}
	page, err := p.Fetcher.Fetch(t.Context(), providers.Access{},
		providers.Target{URL: &url.URL{Scheme: "https", Host: "example.org", Path: "/t"}})
	if err != nil || page.Text != "read https://example.org/t undefined Tide" || page.Title != "T" ||
		page.ContentType != "text/plain" {
		t.Errorf("page: %+v, %v", page, err)
	}
}

func TestWhatAdaptersOrdinarilyUse(t *testing.T) {
	service(t)
	for _, c := range []struct{ expression, want string }{
		{`[query, maxResults, ctx.apiKey, ctx.signal.aborted]`, "a&b 潮,3,CANARY-key-1,false"},
		{`(await ctx.request(S + "/echo", { method: "post", headers: { authorization: "Bearer k", "Content-Type": ` +
			`"application/json" }, body: JSON.stringify({ query }), signal: ctx.signal })).text()`,
			`POST||Bearer k|application/json|{"query":"a&b 潮"}`},
		{
			`(u => (u.searchParams.set("q", query), fetch(u)))(new URL("/echo", S)).then(r => r.text())`,
			"GET|q=a%26b+%E6%BD%AE|||",
		},
		{`fetch(S + "/echo?q=" + encodeURIComponent("a/b c+d")).then(r => r.text())`, "GET|q=a%2Fb%20c%2Bd|||"},
		{`fetch(S + "/echo?q=a b").then(r => r.text())`, "GET|q=a%20b|||"},
		{
			`fetch(new Request(S + "/echo", { method: "PUT", body: new URLSearchParams({ a: "1 2", n: ` +
				`3 }) })).then(r => r.text())`, "PUT|||application/x-www-form-urlencoded;charset=UTF-8|a=1+2&n=3",
		},
		{
			`fetch(S + "/gzip", { headers: new Headers([["Accept-Encoding", "gzip"]]) }).then(r => r.json()).then(j => j.word)`,
			"潮",
		},
		{`fetch(S + "/moved").then(r => [r.ok, r.status, r.redirected, r.headers.get("X-LEFT")])`, "true,200,true,7"},
		{`fetch(S + "/moved", { redirect: "manual" }).then(r => r.status)`, "302"},
		{`fetch(S + "/denied").then(r => [r.ok, r.status, r.statusText])`, "false,401,Unauthorized"},
		{
			`fetch(S + "/stall", { signal: AbortSignal.any([ctx.signal, AbortSignal.timeout(5)]) }).catch(e => e.name)`,
			"TimeoutError",
		},
		{
			`(c => (setTimeout(() => c.abort(), 1), fetch(S + "/stall", c)))(new AbortController()).catch(e => e.name)`,
			"AbortError",
		},
		{
			`new Promise(done => { let n = 0; clearTimeout(setTimeout(done, 0, "early")); ` +
				`const i = setInterval(() => ++n == 3 && (clearInterval(i), done(n)), 1) })`, "3",
		},
		{`import("node:timers/promises").then(timers => timers.setTimeout(1, "slept"))`, "slept"},
		{
			`[btoa("u:é"), atob("dTrp"), Buffer.from("é").toString("base64"), Buffer.from("w6k=", "base64"), ` +
				`Buffer.byteLength("é")]`, "dTrp,u:é,w6k=,é,2",
		},
		{
			`[new TextDecoder().decode(new TextEncoder().encode("潮")), new TextDecoder("latin1").decode(new Uint8Array([233]))]`,
			"潮,é",
		},
		{
			`[console.warn("x", { a: 1 }), process.env.NOT_SET, crypto.randomUUID().length, ` +
				`crypto.getRandomValues(new Uint32Array(8)).some(Boolean), URL.canParse("x")]`, ",,36,true,false",
		},
		{
			`["a-b".replaceAll("-", "+"), [1, 2].at(-1), /(?<w>\p{L}+)/u.exec("1é").groups.w, ` +
				`[..."a1".matchAll(/\d/g)].length, 2n ** 3n]`, "a+b,2,é,1,8",
		},
	} {
		t.Run(c.expression, func(t *testing.T) {
			wantTitle(t, only(t, searching("a", "const S = process.env.SERVICE; return say(await ("+c.expression+"))")),
				"a&b 潮", c.want)
		})
	}
}

func TestAFailedCallNamesFileAndCauseAndSparesTheNext(t *testing.T) {
	service(t)
	for _, c := range []struct {
		name, code string
		kind       wire.Kind
		cause      string
	}{
		{"throw", `throw new Error("no \x1b[2Jtide")`, wire.Unknown, "no tide (mine.ts:4)"},
		{"thrown text", `throw "plain"`, wire.Unknown, "plain"},
		{"missing global", `new WebSocket("x")`, wire.Unknown, "WebSocket is not defined (mine.ts:4)"},
		{
			"throw in a timer", `await new Promise(() => setTimeout(() => { throw new Error("late") }))`, wire.Unknown,
			"late (mine.ts:4)",
		},
		{"loop", `for (;;) try { for (;;); } catch {}`, wire.Timeout, "endless loop"},
		{"microtask loop", `for (;;) await null`, wire.Timeout, "endless loop"},
		{"flood of timers", `for (;;) setTimeout(() => {}, 1e6)`, wire.Unknown, "over 1000 timers"},
		{"recursion", `const f = (): number => f() + 1; f()`, wire.Unknown, "endless recursion (mine.ts:4)"},
		{"cyclic flat", `const a: unknown[] = []; a.push(a); a.flat(Infinity)`, wire.Unknown, "320 MiB of memory"},
		{"endless growth", `for (const a = [];;) a.push(new ArrayBuffer(1 << 20))`, wire.Unknown, "320 MiB of memory"},
		{"never settles", `await new Promise(() => {})`, wire.Timeout, "never settles"},
		{"wrong result", `return []`, wire.Schema, "{ results:"},
		{
			"refused key", `throw new Error(await (await fetch(process.env.SERVICE + "/denied", { headers: { Authorization: ` +
				`ctx.apiKey } })).text())`, wire.Auth, "bad [redacted]",
		},
		{"huge body", `await fetch(process.env.SERVICE + "/huge")`, wire.Refused, "10 MiB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := only(t, searching("a", `if (query == "bad") { `+c.code+` } return say("fine")`))
			usual := callLimits.Busy
			callLimits.Busy = wire.Deadline
			if c.cause == "endless loop" {
				callLimits.Busy = 100 * time.Millisecond
			}
			_, err := title(t.Context(), p, "bad")
			callLimits.Busy = usual
			failure := wire.AsError(err)
			if failure == nil || failure.Kind != c.kind || len(failure.Message) > 600 {
				t.Fatalf("got %+v, want kind %s", failure, c.kind)
			}
			wantParts(t, failure.Message, "mine.ts failed to search", c.cause)
			wantTitle(t, p, "good", "fine")
		})
	}
}

func TestDeadlineAndCancellationEndACallThatIgnoresItsSignal(t *testing.T) {
	service(t)
	for _, code := range []string{
		`await new Promise(() => setInterval(() => {}, 5))`, `await fetch(process.env.SERVICE + "/stall")`, `for (;;);`,
	} {
		p := only(t, searching("a", code))
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
		_, err := title(ctx, p, "q")
		cancel()
		if failure := wire.AsError(err); failure.Kind != wire.Timeout || !strings.Contains(failure.Message, "mine.ts") {
			t.Errorf("%s: %v", code, err)
		}
		ctx, cancel = context.WithCancel(t.Context())
		time.AfterFunc(10*time.Millisecond, cancel)
		if _, err := title(ctx, p, "q"); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", code, err)
		}
	}
}

func TestTimeWithoutTheProcessorIsNotAnEndlessLoop(t *testing.T) {
	const limit = 200 * time.Millisecond
	starved := func() error { return wire.Sleep(t.Context(), 2*limit) }
	if err := newMachine().step(t.Context(), limit, starved); err != nil {
		t.Error(err)
	}
}

func TestModuleStateLastsUnlessWorkWasLeftBehind(t *testing.T) {
	p := only(t, "let calls = 0, pause: unknown;"+searching("a", `await pause; AbortSignal.timeout(1e6);
		if (query == "leave") pause = new Promise(done => setTimeout(done, 1e6)); return say(++calls)`))
	for _, step := range [][2]string{{"", "1"}, {"", "2"}, {"leave", "3"}, {"", "1"}} {
		wantTitle(t, p, step[0], step[1])
	}
}

func TestConcurrentCallsKeepApart(t *testing.T) {
	p := only(t, "let last;"+searching("a",
		`last = query; await new Promise(done => setTimeout(done, query == "hang" ? 1e6 : 2)); return say(last)`))
	go func() { _, _ = title(t.Context(), p, "hang") }()
	var calls sync.WaitGroup
	for i := range 16 {
		calls.Go(func() { wantTitle(t, p, fmt.Sprint(i), fmt.Sprint(i)) })
	}
	calls.Wait()
}

func TestProcessorTimeIsCountedForEachCallAlone(t *testing.T) {
	p := only(t, searching("a", `for (const end = Date.now() + 400; Date.now() < end;); return say("done")`))
	defer func(usual limits) { callLimits = usual }(callLimits)
	callLimits.Busy = 700 * time.Millisecond // less than the ten use together
	var calls sync.WaitGroup
	for range 10 {
		calls.Go(func() { wantTitle(t, p, "", "done") })
	}
	calls.Wait()
}

func TestAProcessIsKeptOnlyForAnAdapterInUse(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a.ts", searching("a", `return say("fine")`))
	var loader Loader
	loaded, _ := loader.Load(dir)
	workers := loaded[0].Searcher.(*adapter).workers
	if workers.idle != nil {
		t.Error("loading left a process behind")
	}
	wantTitle(t, loaded[0], "", "fine")
	killed := workers.idle
	_ = killed.process.Kill()
	<-killed.exited
	wantTitle(t, loaded[0], "", "fine")

	kept := workers.idle
	write(t, dir, "a.ts", searching("a", `return say("changed")`))
	loader.Load(dir)
	<-kept.exited
}

func TestABadFileIsSkippedByNameAndCause(t *testing.T) {
	const head = `export default { name: "n", label: "L", envVar: "K", `
	cases := map[string][2]string{
		"import.ts":    {`import fs from "node:fs"; export default fs`, `"node:fs" is not supported`},
		"package.ts":   {`import x from "left-pad"; export default x`, `"left-pad" is not supported`},
		"relative.ts":  {`import x from "./lib/gone"; export default x`, `"./lib/gone" was not found (relative.ts:1)`},
		"export.ts":    {`import { other } from "@hyav/pi-search"; export default other`, `"other"`},
		"syntax.ts":    {"\nexport default {,}", "(syntax.ts:2)"},
		"throw.js":     {"\n\nthrow new Error('at load')", "at load (throw.js:3)"},
		"loop.js":      {`for (;;);`, "endless loop"},
		"hang.js":      {`await new Promise(() => {})`, "never settles"},
		"wait.js":      {`await new Promise(done => setTimeout(done, 1e6))`, "timed out"},
		"empty.js":     {``, "export default"},
		"old.js":       {head + `capabilities: {}, create() {} }`, "0.1 shape"},
		"unnamed.js":   {`export default { name: " " }`, "`name`"},
		"auto.js":      {head + `name: "auto" }`, "reserved"},
		"keyless.js":   {head + `keyless: "yes" }`, "`keyless`"},
		"no-method.js": {head + `}`, "`search` or a `fetch`"},
		"no-hint.js":   {head + `search() {} }`, "`searchHint`"},
		"lone-hint.js": {head + `fetchHint: "x" }`, "no `fetch` method"},
		"not-code.js":  {head + `search: 1, searchHint: "x" }`, "must be a function"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			write(t, dir, name, c[0])
			write(t, dir, "z.ts", searching("good", `return say("fine")`))
			loaded, warnings := new(Loader).Load(dir)
			if len(loaded) != 1 || len(warnings) != 1 {
				t.Fatalf("loaded %d, warnings %q", len(loaded), warnings)
			}
			wantParts(t, warnings[0], name+" was skipped", c[1])
			wantTitle(t, loaded[0], "", "fine")
		})
	}
}

func TestDiscoveryOrderAndRepeatedNames(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{
		"index.ts", "types.js", "a.test.ts", "a.spec.js", "a.d.ts", "a.txt", "._a.ts", "sub/a.ts",
	} {
		write(t, dir, name, "not code at all")
	}
	if err := os.Symlink(filepath.Join(dir, "a.txt"), filepath.Join(dir, "link.ts")); err != nil {
		t.Fatal(err)
	}
	write(t, dir, "a.ts", searching("one", `return say("first")`))
	write(t, dir, "b (it's mine).js",
		`module.exports = { name: "two", label: "L", envVar: "K", searchHint: "h", search() {} }`)
	write(t, dir, "c.ts", searching("one", `return say("last")`))
	loaded, warnings := new(Loader).Load(dir)
	if len(loaded) != 2 || loaded[1].Name != "two" || len(warnings) != 1 {
		t.Fatalf("loaded %+v, warnings %q", loaded, warnings)
	}
	wantParts(t, warnings[0], "c.ts replaces a.ts")
	wantTitle(t, loaded[0], "", "last")
	if loaded, warnings := new(Loader).Load(filepath.Join(dir, "absent")); loaded != nil || warnings != nil {
		t.Errorf("a missing folder gave %v, %q", loaded, warnings)
	}
}

func TestChangesApplyFromTheNextLoad(t *testing.T) {
	dir := t.TempDir()
	var loader Loader
	load := func(wantLoaded, wantWarnings int) []providers.Provider {
		t.Helper()
		loaded, warnings := loader.Load(dir)
		if len(loaded) != wantLoaded || len(warnings) != wantWarnings {
			t.Fatalf("loaded %d, warnings %q", len(loaded), warnings)
		}
		return loaded
	}
	write(t, dir, "a.ts", `import { word } from "./lib/word.js";`+searching("a", "return say(word)"))
	load(0, 1)
	write(t, dir, "lib/word.ts", `export const word = "ebb"`)
	first := load(1, 0)[0]
	wantTitle(t, first, "", "ebb")
	if load(1, 0)[0].Searcher != first.Searcher {
		t.Error("an unchanged adapter was loaded again")
	}
	write(t, dir, "lib/word.ts", `export const word = "flood"`)
	wantTitle(t, load(1, 0)[0], "", "flood")
	write(t, dir, "a.ts", "{")
	load(0, 1)
	if err := os.Remove(filepath.Join(dir, "a.ts")); err != nil {
		t.Fatal(err)
	}
	load(0, 0)
}

func BenchmarkAdapter(b *testing.B) {
	p := only(b, searching("a", "return say(query)"))
	dir := filepath.Dir(p.Source)
	var loader Loader
	for name, work := range map[string]func(){
		"none":      func() { loader.Load(filepath.Join(dir, "absent")) },
		"load":      func() { new(Loader).Load(dir) },
		"unchanged": func() { loader.Load(dir) },
		"call":      func() { _, _ = title(b.Context(), p, "q") },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
		})
	}
}
