package fake

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"sync"
)

// API is the fake of a site's read-only API. It fails the test on a method, path, parameter or header
// that the site does not publish, and serves what the test has Set. It starts with the samples.
type API struct {
	// URL is the value for FORAGE_<SITE>_URL.
	URL string

	t      T
	format apiFormat

	mu        sync.Mutex
	resources map[string]any
	requests  []*http.Request
}

// apiFormat is one site's published format.
type apiFormat struct {
	name    string
	headers map[string]rule
	// paths maps a pattern for a whole path to the parameters that it takes.
	paths map[string]map[string]rule
	// send answers with a resource, which is nil if none was set.
	send func(w http.ResponseWriter, r *http.Request, resource any)
}

func newAPI(t T, format apiFormat, samples map[string]any) *API {
	return &API{t: t, format: format, resources: samples}
}

func (a *API) start() *API {
	a.URL = listen(a.t, a)
	return a
}

// Set puts a resource at a path: a string to send as it is, an http.HandlerFunc, or a value to send as JSON,
// which the site pages if it is a []map[string]any. Nil removes it.
func (a *API) Set(path string, resource any) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.resources[path] = resource
}

// Requests lists the requests so far.
func (a *API) Requests() []*http.Request {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.requests)
}

// Status is a resource that answers with this status and body, and headers given as name, value, name, value.
func Status(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func (f apiFormat) check(r *http.Request) error {
	if r.Method != http.MethodGet {
		return fmt.Errorf("the method is %s", r.Method)
	}
	for pattern, fields := range f.paths {
		if regexp.MustCompile("^(?:" + pattern + ")$").MatchString(r.URL.Path) {
			return cmp.Or(checkHeaders(f.headers, r.Header), endpoint{fields: fields}.check(formFields(r.URL.Query())))
		}
	}
	return errors.New("no such endpoint")
}

func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := a.format.check(r); err != nil {
		a.t.Errorf("fake %s: %s: %v", a.format.name, r.URL, err)
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	a.mu.Lock()
	resource := a.resources[r.URL.Path]
	a.requests = append(a.requests, r.Clone(r.Context()))
	a.mu.Unlock()
	if handler, isHandler := resource.(http.HandlerFunc); isHandler {
		handler(w, r)
	} else {
		a.format.send(w, r, resource)
	}
}

// sendPlain sends a resource whole, or 404.
func sendPlain(w http.ResponseWriter, r *http.Request, resource any) {
	switch resource := resource.(type) {
	case nil:
		Status(http.StatusNotFound, `{"message":"Not Found `+RawText+`"}`)(w, r)
	case string:
		_, _ = io.WriteString(w, resource)
	default:
		Status(http.StatusOK, mustJSON(resource), "Content-Type", "application/json")(w, r)
	}
}

// pageOf cuts a list by the request's page and the parameter that gives its size.
func pageOf(list []obj, r *http.Request, sizeParameter string) (page []obj, more bool) {
	number, _ := strconv.Atoi(r.URL.Query().Get("page"))
	size, _ := strconv.Atoi(r.URL.Query().Get(sizeParameter))
	size = cmp.Or(size, 30)
	start := (max(number, 1) - 1) * size
	return append([]obj{}, list[min(start, len(list)):min(start+size, len(list))]...), start+size < len(list)
}
