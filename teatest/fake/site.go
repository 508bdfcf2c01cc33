package fake

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Site is a web site for the direct provider. It starts with linked articles at /articles/1 to /articles/25.
type Site struct {
	URL string

	mu       sync.Mutex
	handlers map[string]http.HandlerFunc
	visits   []string
}

const siteArticles = 25

func startSite(t T) *Site {
	site := &Site{handlers: map[string]http.HandlerFunc{}}
	site.URL = listen(t, site)
	for n := 1; n <= siteArticles; n++ {
		site.Serve(fmt.Sprintf("/articles/%d", n), "text/html; charset=utf-8", siteArticle(n))
	}
	return site
}

func siteArticle(n int) string {
	var page strings.Builder
	fmt.Fprintf(&page, "<!doctype html><title>Tide tables %d</title><main><article><h1>Tide tables %[1]d</h1>", n)
	fmt.Fprintf(&page, `<p>High water at harbour %d is at six. See <a href="/articles/%d">the next harbour</a> too.</p>`,
		n, n%siteArticles+1)
	for _, topic := range []string{"Spring tides", "Neap tides", "Slack water"} {
		fmt.Fprintf(&page, "<h2>%s</h2>", topic)
		for part := 1; part <= 4; part++ {
			fmt.Fprintf(&page, "<p>%s, part %d. The range between high and low water follows the moon, "+
				"and the table gives both in metres above the chart's datum.</p>", topic, part)
		}
	}
	return page.String() + "</article></main>"
}

// Hits lists the articles as search results.
func (s *Site) Hits() (hits []Hit) {
	for n := 1; n <= siteArticles; n++ {
		hits = append(hits, Hit{
			Title: fmt.Sprintf("Tide tables %d", n), URL: fmt.Sprintf("%s/articles/%d", s.URL, n),
			Snippet: fmt.Sprintf("High water at harbour %d is at six.", n),
		})
	}
	return hits
}

// Serve puts a body at a path, and returns its URL.
func (s *Site) Serve(path, contentType, body string) (url string) {
	return s.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	})
}

// Handle puts a handler at a path, and returns its URL. Other paths give 404.
func (s *Site) Handle(path string, handler http.HandlerFunc) (url string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[path] = handler
	return s.URL + path
}

// Visits lists the paths asked for so far.
func (s *Site) Visits() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.visits)
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	handler, exists := s.handlers[r.URL.Path]
	s.visits = append(s.visits, r.URL.Path)
	s.mu.Unlock()
	if !exists {
		handler = http.NotFound
	}
	handler(w, r)
}
