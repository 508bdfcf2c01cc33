package engine

import (
	"net/url"
	"slices"
	"sync"
	"time"

	"forage/providers"
	"forage/providers/wire"
	"forage/settings"
)

// heldFor is how long a PDF stays in memory after its last use.
const heldFor = 10 * time.Minute

// heldPDFs keeps the latest downloads in memory, up to wire.MaxDocument in all, so that
// drawing a page does not download its file again. The library has only their text.
type heldPDFs struct {
	mu    sync.Mutex
	files []*heldPDF
}

type heldPDF struct {
	key        string
	page       providers.Page
	downloaded time.Time
	expiry     *time.Timer
}

// hold ignores any page but that of a downloaded PDF.
func (h *heldPDFs) hold(asked *url.URL, page providers.Page) {
	if page.ContentType != pdfType || page.Original == nil || asked.Host == "" || page.Audience == wire.Unlocked {
		return
	}
	file := &heldPDF{key: providers.URLKey(asked.String()), downloaded: time.Now(), page: providers.Page{
		URL: page.URL, Audience: page.Audience, Caching: page.Caching, Original: page.Original,
	}}
	h.mu.Lock()
	defer h.mu.Unlock()
	file.expiry = time.AfterFunc(heldFor, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.files = slices.DeleteFunc(h.files, func(other *heldPDF) bool { return other == file })
	})
	kept, size := []*heldPDF{file}, len(page.Original)
	for _, older := range h.files {
		if older.key == file.key || size+len(older.page.Original) > wire.MaxDocument {
			older.expiry.Stop()
			continue
		}
		kept, size = append(kept, older), size+len(older.page.Original)
	}
	h.files = kept
}

// get gives a person the file that they are reading. An agent gets it only while a cached page would serve.
func (h *heldPDFs) get(target providers.Target, caller Caller, config settings.Config) (_ []byte, found bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	key := providers.URLKey(target.URL.String())
	at := slices.IndexFunc(h.files, func(file *heldPDF) bool {
		return file.key == key || providers.URLKey(file.page.URL) == key
	})
	if at < 0 || target.Fresh {
		return nil, false
	}
	file, page := h.files[at], h.files[at].page
	lifetime := page.Caching.LifetimeUpTo(time.Duration(config.PageMinutes) * time.Minute)
	if caller.Agent && (isAtPrivateAddress(page.URL, page.Audience) || time.Since(file.downloaded) >= lifetime) ||
		!target.Policy.MayRead(hostOf(page.URL), page.Audience) ||
		!target.Policy.MayRead(target.URL.Hostname(), wire.Audience{}) {
		return nil, false
	}
	file.expiry.Reset(heldFor)
	return page.Original, true
}
