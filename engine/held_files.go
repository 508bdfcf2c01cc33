package engine

import (
	"net/url"
	"slices"
	"sync"
	"time"

	"forage/providers"
	"forage/providers/picture"
	"forage/providers/wire"
	"forage/settings"
)

// heldFor is how long a download stays in memory after its last use.
const heldFor = 10 * time.Minute

// heldFiles keeps the latest downloads in memory, up to wire.MaxDocument in all, so that
// drawing a page of a PDF, or a figure that is part of a page, does not download it again.
// The library has only their text.
type heldFiles struct {
	mu    sync.Mutex
	files []*heldFile
}

type heldFile struct {
	key        string
	page       providers.Page
	downloaded time.Time
	expiry     *time.Timer
}

func (f *heldFile) size() int { return len(f.page.Original) + picture.Embedded(f.page.Figures).Size() }

// hold ignores any page but a downloaded one that is a PDF or has figures in it.
func (h *heldFiles) hold(asked *url.URL, page providers.Page) {
	isPDF := page.ContentType == pdfType && page.Original != nil
	if !isPDF && page.Figures == nil || asked.Host == "" || page.Audience == wire.Unlocked {
		return
	}
	file := &heldFile{key: providers.URLKey(asked.String()), downloaded: time.Now(), page: providers.Page{
		URL: page.URL, Audience: page.Audience, Caching: page.Caching, Original: page.Original, Figures: page.Figures,
	}}
	h.mu.Lock()
	defer h.mu.Unlock()
	file.expiry = time.AfterFunc(heldFor, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.files = slices.DeleteFunc(h.files, func(other *heldFile) bool { return other == file })
	})
	kept, size := []*heldFile{file}, file.size()
	for _, older := range h.files {
		if older.key == file.key || size+older.size() > wire.MaxDocument {
			older.expiry.Stop()
			continue
		}
		kept, size = append(kept, older), size+older.size()
	}
	h.files = kept
}

// get gives a person the page that they are reading, or an empty one.
// An agent gets it only while a cached page would serve.
func (h *heldFiles) get(target providers.Target, caller Caller, config settings.Config) providers.Page {
	h.mu.Lock()
	defer h.mu.Unlock()
	key := providers.URLKey(target.URL.String())
	at := slices.IndexFunc(h.files, func(file *heldFile) bool {
		return file.key == key || providers.URLKey(file.page.URL) == key
	})
	if at < 0 || target.Fresh {
		return providers.Page{}
	}
	file, page := h.files[at], h.files[at].page
	lifetime := page.Caching.LifetimeUpTo(time.Duration(config.PageMinutes) * time.Minute)
	if caller.Agent && (isAtPrivateAddress(page.URL, page.Audience) || time.Since(file.downloaded) >= lifetime) ||
		!target.Policy.MayRead(hostOf(page.URL), page.Audience) ||
		!target.Policy.MayRead(target.URL.Hostname(), wire.Audience{}) {
		return providers.Page{}
	}
	file.expiry.Reset(heldFor)
	return page
}
