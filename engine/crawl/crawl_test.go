package crawl

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/direct"
	"forage/providers/wire"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// site serves pages with ETags, and keeps them in a library of its own.
type site struct {
	*httptest.Server
	t          *testing.T
	store      *library.Store
	collection library.Collection
	accept     bool

	mu    sync.Mutex
	pages map[string]string
	// before may answer in a page's place.
	before   func(http.ResponseWriter, *http.Request) bool
	requests []string
	sent     []string
}

func html(title string, links ...string) string {
	text := "<!doctype html><title>" + title + "</title><nav>"
	for _, link := range links {
		text += `<a href="` + link + `">link</a>`
	}
	return text + "</nav><main><h1>" + title + "</h1><p>This is all that there is to say about " + title + ".</p></main>"
}

func newSite(t *testing.T, pages map[string]string) *site {
	t.Parallel()
	s := &site{t: t, pages: pages, store: library.New(t.TempDir())}
	s.Server = httptest.NewServer(s)
	s.collection = library.Collection{Name: "docs", Rules: library.Rules{MaxPages: 500}}
	t.Cleanup(func() { s.Close(); _ = s.store.Close(context.Background(), nil) })
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, r.URL.RequestURI())
	body, found := s.pages[r.URL.Path]
	before := s.before
	s.mu.Unlock()
	tag := fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(body)))
	switch target, moved := strings.CutPrefix(body, "-> "); {
	case before != nil && before(w, r):
	case !found:
		http.NotFound(w, r)
	case moved:
		http.Redirect(w, r, target, http.StatusFound)
	case r.Header.Get("If-None-Match") == tag:
		w.WriteHeader(http.StatusNotModified)
	default:
		s.change(func() { s.sent = append(s.sent, r.URL.Path) })
		w.Header().Set("ETag", tag)
		fmt.Fprint(w, strings.ReplaceAll(body, "SITE", "http://"+r.Host))
	}
}

func (s *site) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *site) asked(path string) (count int) {
	s.change(func() {
		count = len(slices.DeleteFunc(slices.Clone(s.requests), func(r string) bool { return !strings.HasPrefix(r, path) }))
	})
	return count
}

// crawl starts at a path, or with none updates.
func (s *site) crawl(ctx context.Context, path string, observe func(Report)) (Report, error) {
	web := NewWeb(direct.NewSiteClient(providers.Access{}, wire.PersonPolicy(nil)))
	web.firstWait = time.Millisecond
	job := Job{Store: s.store.Services, Source: web, Observe: observe, Accept: s.accept}
	if path != "" {
		root, start, err := web.Locate(ctx, must(url.Parse(s.URL+path)))
		if err != nil {
			return Report{}, err
		}
		s.collection.Root, job.Start = root.String(), start
	}
	if s.collection.ID == 0 {
		s.collection = must(s.store.Collections.Add(ctx, s.collection))
	}
	job.Collection = s.collection
	return job.Run(ctx)
}

func (s *site) run(path string) Report { return must(s.crawl(s.t.Context(), path, nil)) }

func (s *site) titles() string {
	var titles []string
	for _, page := range must(s.store.Collections.Pages(s.t.Context(), s.collection.ID, library.Everything)) {
		titles = append(titles, page.Title)
	}
	return strings.Join(titles, " ")
}

func (s *site) wantTitles(want string) {
	s.t.Helper()
	if got := s.titles(); got != want {
		s.t.Errorf("kept %q, want %q", got, want)
	}
}

func (s *site) keptAs(path string) string {
	page, _ := s.store.Collections.Kept(s.t.Context(), Key(must(url.Parse(s.URL+path))),
		func(library.Item) bool { return true })
	return page.Title
}

func TestEachPageUnderTheFolderIsKeptOnce(t *testing.T) {
	s := newSite(t, map[string]string{
		"/latest": "-> /docs/", "/docs/index.html": "-> ./", "/docs/old": "-> b/", "/blog": html("Blog"),
		"/docs-old/": html("Old"),
		"/docs/": html("Home", "a", "a#part", "a?utm_source=x", "a?session=7", "index.html", "old", "../blog", "/docs-old/",
			"logo.png", "broken", "mailto:a@example.org", "http://elsewhere.invalid/docs/"),
		"/docs/a":  html("A", "./") + `<a rel="nofollow" href="source.txt">source</a>`,
		"/docs/b/": html("B"),
	})
	report := s.run("/latest")
	s.wantTitles("Home A B")
	if len(report.Failures) != 1 || report.Failures[0].URL != s.URL+"/docs/broken" || report.Collection.Unfinished ||
		report.Collection.Pages != 3 {
		t.Errorf("got %+v", report)
	}
	for path, want := range map[string]string{
		"/docs/index.html#x": "Home", "/docs/old": "B", "/docs/a?session=7": "A", "/blog": "",
	} {
		if got := s.keptAs(path); got != want {
			t.Errorf("%s is kept as %q, want %q", path, got, want)
		}
	}
	if s.asked("/blog")+s.asked("/docs-old")+s.asked("/docs/logo")+s.asked("/docs/source")+s.asked("/docs/index") != 0 ||
		s.asked("/docs/a") != 2 {
		t.Errorf("asked for %q", s.requests)
	}
}

func TestSitemapsAndLLMsTxtNamePagesThatNoLinkDoes(t *testing.T) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	fmt.Fprint(writer, `<urlset><url><loc> /docs/mapped </loc></url><url><loc>/blog</loc></url></urlset>`)
	_ = writer.Close()
	s := newSite(t, map[string]string{
		"/robots.txt":       "Sitemap: SITE/maps.xml\n",
		"/maps.xml":         `<sitemapindex><sitemap><loc>SITE/one.xml.gz</loc></sitemap></sitemapindex>`,
		"/one.xml.gz":       packed.String(),
		"/docs/sitemap.xml": `<urlset><url><loc>SITE/docs/near</loc></url></urlset>`,
		"/llms.txt":         "# Docs\n- [A](/docs/a.md)\n- [Told](SITE/docs/told)\n",
		"/docs":             html("Home", "/docs/a"), "/docs/a": html("A"), "/docs/a.md": "# A again",
		"/docs/mapped": html("Mapped"),
		"/docs/near":   html("Near"), "/docs/told": html("Told"), "/blog": html("Blog"),
	})
	s.run("/docs")
	s.wantTitles("Home A Near Mapped Told")
}

func TestRobotsTxtIsObeyedEvenIfSloppy(t *testing.T) {
	s := newSite(t, map[string]string{
		"/robots.txt": "Disallow: /stray\r\nUser-agent: *\r\nDisallow: /\r\n\r\nUser-agent: forage\r\n" +
			"Crawl-delay: soon\r\nCrawl-delay: 0.05\r\nDisallow: /docs/private\r\n",
		"/docs/": html("Home", "a", "private/b", "sneak"), "/docs/a": html("A"), "/docs/private/b": html("B"),
		"/docs/sneak": "-> private/c", "/docs/private/c": html("C"),
	})
	start := time.Now()
	report := s.run("/docs/")
	s.wantTitles("Home A")
	least := time.Duration(s.asked("/")-2) * 50 * time.Millisecond
	if s.asked("/docs/private") != 0 || report.Disallowed != 2 || time.Since(start) < least {
		t.Errorf("asked for %q in %v: %+v", s.requests, time.Since(start), report)
	}
	if _, err := s.crawl(t.Context(), "/docs/private/b", nil); !strings.Contains(fmt.Sprint(err), "robots.txt asks") {
		t.Errorf("starting at a forbidden page gave %v", err)
	}
}

func numbered(count int) map[string]string {
	pages, links := map[string]string{}, []string{}
	for n := range count {
		links, pages[fmt.Sprint("/docs/", n)] = append(links, strconv.Itoa(n)), html(fmt.Sprint("P", n))
	}
	pages["/docs/"] = html("Home", links...)
	return pages
}

func TestFourRequestsAtMostAndARefusalIsWaitedOut(t *testing.T) {
	s := newSite(t, numbered(16))
	var open, most int
	refusals := map[string][]int{"/docs/5": {429}, "/docs/9": {503, 503}}
	var refusedAt time.Time
	s.before = func(w http.ResponseWriter, r *http.Request) bool {
		s.change(func() { open++; most = max(most, open) })
		time.Sleep(10 * time.Millisecond)
		s.mu.Lock()
		defer s.mu.Unlock()
		open--
		left := refusals[r.URL.Path]
		if len(left) == 0 {
			if r.URL.Path == "/docs/5" && time.Since(refusedAt) < 200*time.Millisecond {
				t.Error("asked again before Retry-After")
			}
			return false
		}
		refusals[r.URL.Path] = left[1:]
		if left[0] == 429 {
			refusedAt = time.Now()
			w.Header().Set("Retry-After", "0.2")
		}
		w.WriteHeader(left[0])
		return true
	}
	if report := s.run("/docs/"); report.Collection.Pages != 17 || len(report.Failures) != 0 || most > 4 {
		t.Errorf("%d at once: %+v", most, report)
	}
}

func TestPageLimitIsSaidAndCanBeRaised(t *testing.T) {
	s := newSite(t, numbered(5))
	for _, c := range []struct {
		path, titles string
		limit        int
		reached      bool
	}{{"/docs/", "Home P0 P1", 3, true}, {"", "Home P0 P1 P2 P3 P4", 6, false}} {
		s.collection.Rules.MaxPages = c.limit
		if report := s.run(c.path); report.LimitReached != c.reached {
			t.Errorf("limit %d: %+v", c.limit, report)
		}
		s.wantTitles(c.titles)
	}
}

func TestPatterns(t *testing.T) {
	root := must(url.Parse("https://example.org/docs/v2/"))
	for pattern, want := range map[string]string{
		"api": "api/x.html old/api/y.html", "/api/": "api/x.html", "/docs/v2/old/*": "old/api/y.html",
		"https://example.org/docs/v2/old": "old/api/y.html",
		"*.pdf":                           "a.pdf", "**/y.html": "old/api/y.html",
		"api*": "api/x.html old/api/y.html apis.html", "v2": "", "a.(": "",
	} {
		within := newScope(root, library.Rules{Include: []string{pattern}})
		matched := slices.DeleteFunc(strings.Fields("api/x.html old/api/y.html apis.html a.pdf"), func(path string) bool {
			return !within.wanted(root.JoinPath(path))
		})
		if got := strings.Join(matched, " "); got != want {
			t.Errorf("%s matches %q, want %q", pattern, got, want)
		}
	}
}

func TestStartPageIsReadForItsLinksThoughLeftOut(t *testing.T) {
	s := newSite(t, numbered(12))
	s.collection.Rules.Include, s.collection.Rules.Exclude = []string{"1*"}, []string{"10"}
	s.run("/docs/")
	s.change(func() { s.pages = numbered(13) })
	s.run("")
	s.wantTitles("P1 P11 P12")
	if s.asked("/docs/10") != 0 {
		t.Error("an excluded page was asked for")
	}
}

func TestUpdateAsksOnlyForChangesAndReportsThem(t *testing.T) {
	s := newSite(t, numbered(6))
	s.run("/docs/")
	s.change(func() {
		s.sent = nil
		s.pages["/docs/0"], s.pages["/docs/new"] = html("Rewritten", "new", "renamed"), html("New")
		s.pages["/docs/renamed"] = s.pages["/docs/1"]
		delete(s.pages, "/docs/1")
		s.pages["/docs/2"] = "-> /login"
		s.before = func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == "/docs/3" {
				w.WriteHeader(http.StatusInternalServerError)
			}
			return r.URL.Path == "/docs/3"
		}
	})
	report := s.run("")
	s.wantTitles("Home Rewritten P2 P3 P4 P5 New P1")
	got := strings.ReplaceAll(fmt.Sprint(report.Added, report.Changed, report.Removed, len(report.Failures), len(s.sent)),
		s.URL+"/docs/", "")
	if got != "[new renamed] [0] [1] 2 3" {
		t.Errorf("got %s", got)
	}
}

func TestStoppedRunResumesWithoutReadingAgain(t *testing.T) {
	s := newSite(t, numbered(8))
	s.before = func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/docs/4" {
			<-r.Context().Done()
		}
		return false
	}
	ctx, stop := context.WithCancel(t.Context())
	report, err := s.crawl(ctx, "/docs/", func(r Report) {
		if r.Collection.Pages == 5 {
			stop()
		}
	})
	if !errors.Is(err, context.Canceled) || !report.Collection.Unfinished {
		t.Fatalf("%v: %+v", err, report)
	}
	s.change(func() { s.before = nil })
	report = s.run("")
	if report.Collection.Pages != 9 || report.Collection.Unfinished || s.asked("/docs/3") != 1 {
		t.Errorf("asked for %q: %+v", s.requests, report)
	}
}

func TestFolderIsKeptAndUpdated(t *testing.T) {
	s, folder := newSite(t, nil), t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range map[string]string{
		"a b#.md": "# A\n\nText.", "deep/index.html": html("Deep"), "gone.md": "# Gone\n\nText.", ".git/x.md": "# Hidden",
		"main.go": "package main",
	} {
		write(name, text)
	}
	s.collection.Root = must(Folder{}.Locate(t.Context(), providers.FileURL(folder))).String()
	s.collection = must(s.store.Collections.Add(t.Context(), s.collection))
	job := Job{Store: s.store.Services, Collection: s.collection, Source: Folder{}}
	if report := must(job.Run(t.Context())); report.Collection.Audience != wire.LocalFile {
		t.Errorf("got %+v", report)
	}
	s.wantTitles("A Deep Gone")
	write("a b#.md", "# Again\n\nMore text.")
	write("new.md", "# New\n\nText.")
	_ = os.Remove(filepath.Join(folder, "gone.md"))
	if report := must(job.Run(t.Context())); len(report.Added) != 1 || len(report.Changed) != 1 ||
		len(report.Removed) != 1 {
		t.Errorf("got %+v", report)
	}
	_ = os.RemoveAll(folder)
	if _, err := job.Run(t.Context()); err == nil {
		t.Error("a folder that is gone was updated")
	}
	s.wantTitles("Again Deep New")
}
