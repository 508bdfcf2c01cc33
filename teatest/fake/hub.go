package fake

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// hubFolder is where the hub has the model, at the one revision that forage may ask for.
const hubFolder = "/sentence-transformers/all-MiniLM-L6-v2/resolve/1110a243fdf4706b3f48f1d95db1a4f5529b4d41/"

var openRange = regexp.MustCompile(`^(bytes=[1-9][0-9]*-)?$`)

// Hub is the model's hub. Like the real one, it redirects to another host for a file's bytes.
// It has no file until a test gives it some.
type Hub struct {
	// URL is the value for HF_ENDPOINT.
	URL string

	t        T
	storeURL string

	mu       sync.Mutex
	files    map[string][]byte
	next     []HubReply
	requests []string
}

// HubReply is a way of sending a file.
type HubReply func(w http.ResponseWriter, r *http.Request, content []byte)

// StartHub runs a hub until the test ends.
func StartHub(t T) *Hub {
	h := &Hub{t: t, files: map[string][]byte{}}
	h.URL, h.storeURL = listen(t, http.HandlerFunc(h.resolve)), listen(t, http.HandlerFunc(h.send))
	return h
}

// Serve gives the hub a file.
func (h *Hub) Serve(name string, content []byte) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.files[name] = content
}

// ServeModel gives the hub the real model, from a folder.
func (h *Hub) ServeModel(dir string) {
	for _, name := range []string{"model.safetensors", "vocab.txt"} {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			h.t.Errorf("fake hub: %v", err)
		}
		h.Serve(name, content)
	}
}

// Next sends one file in each of these ways, and then goes back to SendWhole.
func (h *Hub) Next(replies ...HubReply) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.next = append(h.next, replies...)
}

// Requests lists what has been asked for: a file's name, and after it any Range.
func (h *Hub) Requests() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.requests)
}

// accepts gives the name of the file in a folder that a well-formed request is for.
func (h *Hub) accepts(w http.ResponseWriter, r *http.Request, folder string) (name string, ok bool) {
	name, ok = strings.CutPrefix(r.URL.RequestURI(), folder)
	if !ok || r.Method != http.MethodGet || !openRange.MatchString(r.Header.Get("Range")) ||
		r.Header.Get("Accept-Encoding") != "identity" || r.Header.Get("Authorization")+r.Header.Get("Cookie") != "" {
		h.t.Errorf("fake hub: %s %s with %v", r.Method, r.URL, r.Header)
		http.Error(w, RawText, http.StatusBadRequest)
		return "", false
	}
	return name, true
}

func (h *Hub) resolve(w http.ResponseWriter, r *http.Request) {
	name, ok := h.accepts(w, r, hubFolder)
	if !ok {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests = append(h.requests, strings.TrimSpace(name+" "+r.Header.Get("Range")))
	if h.files[name] == nil {
		http.Error(w, RawText, http.StatusNotFound)
		return
	}
	http.Redirect(w, r, h.storeURL+"/blobs/"+name, http.StatusFound)
}

func (h *Hub) send(w http.ResponseWriter, r *http.Request) {
	name, ok := h.accepts(w, r, "/blobs/")
	if !ok {
		return
	}
	h.mu.Lock()
	content, reply := h.files[name], HubReply(SendWhole)
	if len(h.next) > 0 {
		reply, h.next = h.next[0], h.next[1:]
	}
	h.mu.Unlock()
	reply(w, r, content)
}

// SendWhole sends the file, or the range that was asked for.
func SendWhole(w http.ResponseWriter, r *http.Request, content []byte) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

// SendHalf sends the first half of the file. The rest follows once release is closed, so with nil it stalls.
func SendHalf(release <-chan struct{}) HubReply {
	return func(w http.ResponseWriter, r *http.Request, content []byte) {
		_, _ = w.Write(content[:len(content)/2])
		_ = http.NewResponseController(w).Flush()
		select {
		case <-release:
			_, _ = w.Write(content[len(content)/2:])
		case <-r.Context().Done():
		}
	}
}
