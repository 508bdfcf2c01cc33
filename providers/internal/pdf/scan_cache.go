package pdf

import (
	"crypto/sha256"
	"sync"

	"forage/providers/internal/pdf/ocr"
)

// maxRecognisedWords is about two thousand pages, in 64 MB.
const maxRecognisedWords = 1 << 20

// recognised keeps what OCR has read in this process, so that a call that ran out of time or was cancelled
// loses none of its work. Only a caller who has the same file can name a page of it.
var recognised scanCache

type scanKey struct {
	file      [sha256.Size]byte
	page      int
	languages string
}

// scanCache forgets its oldest pages first.
type scanCache struct {
	mu    sync.Mutex
	pages map[scanKey]ocr.Page
	order []scanKey
	words int
}

func (c *scanCache) get(key scanKey) (page ocr.Page, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	page, found = c.pages[key]
	return page, found
}

func (c *scanCache) put(key scanKey, page ocr.Page) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, found := c.pages[key]; found {
		return
	}
	if c.pages == nil {
		c.pages = map[scanKey]ocr.Page{}
	}
	c.pages[key], c.order, c.words = page, append(c.order, key), c.words+len(page.Spans)+1
	for c.words > maxRecognisedWords {
		c.words -= len(c.pages[c.order[0]].Spans) + 1
		delete(c.pages, c.order[0])
		c.order = c.order[1:]
	}
}
