// Package fake holds strict loopback stand-ins for the services that forage calls. Each checks the
// method, path, credentials and fields of a request against the service's published format, and
// fails the test on anything else.
//
//	web := fake.Start(t)
//	command.Env = append(command.Env, web.Env()...)
//	web.Service("brave").SetHits(fake.Hit{Title: "Tides", URL: web.Site.URL + "/tides"})
//	web.Service("tavily").Behave(fake.OutOfQuota)
//	requests := web.Service("brave").Requests()
//
// Until a test sets hits, every search finds articles on [Site], so following one stays on loopback.
// Hosted providers are never sent a loopback URL: give them pages under public URLs with SetPage,
// and name them in the call, so that direct does not look for that URL on the network.
package fake

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// T is the part of testing.TB that the fakes need, so that a command can run them too.
type T interface {
	Errorf(format string, args ...any)
	Cleanup(func())
}

// Services is all the search and fetch services, a web site and the model's hub.
type Services struct {
	Site *Site
	Hub  *Hub
	// These are the APIs of direct's site readers. Discourse has none apart from its site: see Site.Topic.
	GitHub, StackExchange, HackerNews, Arxiv *API

	all []*Service
}

// Start runs the fakes until the test ends.
func Start(t T) *Services {
	services := &Services{
		Site: startSite(t), Hub: StartHub(t), GitHub: newAPI(t, githubFormat(), githubSamples()).start(),
		StackExchange: newAPI(t, stackExchangeFormat(), stackExchangeSamples()),
		HackerNews:    newAPI(t, plainFormat("hackernews", `/api/v1/items/\d+`, "json"), hackerNewsSamples()).start(),
		Arxiv:         newAPI(t, plainFormat("arxiv", `/(abs|html|pdf)/.+`, "html"), arxivSamples()).start(),
	}
	for _, dialect := range dialects() {
		service := &Service{
			Name: dialect.name, t: t, dialect: dialect, site: services.Site, pages: map[string]HostedPage{}, behaviour: Normal,
		}
		if dialect.key != nil {
			service.key = "fake-" + dialect.name + "-key"
		}
		handler := http.Handler(service)
		if dialect.name == "stackexchange" { // one API serves the search provider and the site reader
			both := http.NewServeMux()
			both.Handle("/2.3/search/", service)
			both.Handle("/", services.StackExchange)
			handler = both
		}
		service.URL = listen(t, handler)
		services.all = append(services.all, service)
	}
	services.StackExchange.URL = services.Service("stackexchange").URL
	return services
}

func listen(t T, handler http.Handler) (url string) {
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		_ = server.Config.Close() // ends stalled replies, which Close would wait for
		server.Close()
	})
	return server.URL
}

// All lists the services.
func (s *Services) All() []*Service { return s.all }

// Service returns the fake of a provider, by its name in the catalog.
func (s *Services) Service(name string) *Service {
	return s.all[slices.IndexFunc(s.all, func(service *Service) bool { return service.Name == name })]
}

// Env points every provider at its fake, with a key that it accepts.
func (s *Services) Env() []string { return s.env((*Service).Key) }

// KeylessEnv points every provider at its fake, and blanks the key variables.
func (s *Services) KeylessEnv() []string { return s.env(func(*Service) string { return "" }) }

func (s *Services) env(key func(*Service) string) (variables []string) {
	for _, service := range s.all {
		name := strings.ToUpper(service.Name)
		variables = append(variables, "FORAGE_"+name+"_URL="+service.URL)
		if service.dialect.key != nil {
			variables = append(variables, name+"_API_KEY="+key(service))
		}
	}
	for _, api := range []*API{s.GitHub, s.HackerNews, s.Arxiv} {
		variables = append(variables, "FORAGE_"+strings.ToUpper(api.format.name)+"_URL="+api.URL)
	}
	return append(variables, "HF_ENDPOINT="+s.Hub.URL, "FORAGE_MODEL_DIR=")
}

// SetHits sets what every service finds.
func (s *Services) SetHits(hits ...Hit) {
	for _, service := range s.all {
		service.SetHits(hits...)
	}
}

// SetPage gives every service a page.
func (s *Services) SetPage(url string, page HostedPage) {
	for _, service := range s.all {
		service.SetPage(url, page)
	}
}

// Behave sets how every service answers.
func (s *Services) Behave(behaviour Behaviour) {
	for _, service := range s.all {
		service.Behave(behaviour)
	}
}

// Hit is one search result. A service that has no dates leaves Date out.
type Hit struct{ Title, URL, Snippet, Date string }

// HostedPage is what a service extracts from a URL.
type HostedPage struct {
	Title, Text string
	// Menu is outside the main content. It leads the text if the request is for the whole page.
	Menu string
	// Plain, if set, marks a page of over 10,000 elements, and is what keyless Jina sends for it.
	Plain string
	// Warning is Jina's, which it sends only with a short page.
	Warning string
}

// Request is a request that a service received.
type Request struct {
	Path   string
	Header http.Header
	// Key is empty for keyless use.
	Key string
	// Fields is the JSON body, or else the query string.
	Fields map[string]any
	// Query is set for a search, and URL for a fetch.
	Query, URL string
}

// Service is the fake of one provider. Its methods are safe while requests are under way.
type Service struct {
	Name string
	// URL is the value for FORAGE_<NAME>_URL.
	URL string

	t       T
	dialect dialect
	site    *Site

	mu        sync.Mutex
	key       string
	hits      []Hit
	pages     map[string]HostedPage
	behaviour Behaviour
	next      []Behaviour
	requests  []Request
}

func (s *Service) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// Key is the one key that the service accepts; any other is answered as a bad key.
func (s *Service) Key() (key string) {
	s.locked(func() { key = s.key })
	return key
}

// SetKey changes the key that the service accepts.
func (s *Service) SetKey(key string) { s.locked(func() { s.key = key }) }

// SetHits sets what any search finds, before paging and the count. The fake applies no filter.
func (s *Service) SetHits(hits ...Hit) { s.locked(func() { s.hits = append([]Hit{}, hits...) }) }

// SetPage makes a URL readable. Any other is reported, in the service's way, as a 404.
func (s *Service) SetPage(url string, page HostedPage) { s.locked(func() { s.pages[url] = page }) }

// Behave sets how the service answers from now on.
func (s *Service) Behave(behaviour Behaviour) { s.locked(func() { s.behaviour = behaviour }) }

// Next answers one request with each of these, and then goes back to the standing behaviour.
func (s *Service) Next(behaviours ...Behaviour) {
	s.locked(func() { s.next = append(s.next, behaviours...) })
}

// Requests lists the requests so far.
func (s *Service) Requests() (requests []Request) {
	s.locked(func() { requests = slices.Clone(s.requests) })
	return requests
}

func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	call, endpoint, err := s.dialect.parse(r)
	if r.Context().Err() != nil {
		return // cancelled before it had all arrived
	}
	if err != nil {
		s.t.Errorf("fake %s: %s %s: %v", s.Name, r.Method, r.URL.Path, err)
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	x := &exchange{Request: call, w: w, ctx: r.Context(), dialect: s.dialect, endpoint: endpoint}
	var behaviour Behaviour
	s.locked(func() {
		s.requests = append(s.requests, call)
		behaviour, x.hits = s.behaviour, s.hits
		x.page, x.pageExists = s.pages[call.URL]
		if len(s.next) > 0 {
			behaviour, s.next = s.next[0], s.next[1:]
		} else if cmp.Or(call.Key, s.key) != s.key {
			behaviour = BadKey
		}
	})
	if x.hits == nil {
		x.hits = s.site.Hits()
	}
	if call.URL == "https://example.com" && !x.pageExists { // what a key check reads
		x.page, x.pageExists = HostedPage{Title: "Example Domain", Text: "This domain is for use in examples."}, true
	}
	behaviour(x)
}
