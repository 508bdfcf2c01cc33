package direct

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"forage/providers"
	"forage/providers/wire"
)

func TestAGzippedDocumentIsRead(t *testing.T) {
	const notes = "# Tides\n\nHigh water at six."
	check := func(name string, page providers.Page, err error, media, text string) {
		t.Helper()
		if err != nil || page.ContentType != media || !strings.Contains(page.Text, text) {
			t.Errorf("%s: got %q as %s, %v", name, page.Text, page.ContentType, err)
		}
	}
	for _, c := range []struct{ name, content, media, text string }{
		{"notes.md.gz", notes, "text/markdown", notes},
		{"changelog.gz", "tides (1.0)", "text/plain", "tides (1.0)"},
		{"main.go.GZ", "package main", "text/plain", "```go\n"},
		{"page.html", tidePage, "text/html", "café is at six"},
	} {
		name := filepath.Join(t.TempDir(), c.name)
		if err := os.WriteFile(name, []byte(compress(gzip.NewWriter, c.content)), 0o600); err != nil {
			t.Fatal(err)
		}
		page, err := Files().Fetcher.Fetch(t.Context(), providers.Access{}, providers.Target{URL: providers.FileURL(name)})
		check(c.name, page, err, c.media, c.text)
	}
	for _, media := range []string{"application/gzip", "application/x-gzip", "application/octet-stream"} {
		page, err := fetchDirect(t, person(), func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", media)
			_, _ = io.WriteString(w, compress(gzip.NewWriter, tidePage))
		})
		check(media, page, err, "text/html", "café is at six")
	}
	page, err := readPiped(t, compress(gzip.NewWriter, notes)+strings.Repeat("\x00", 20))
	check("piped and padded", page, err, "text/markdown", notes)
}

func readPiped(t *testing.T, body string) (providers.Page, error) {
	target := providers.Target{URL: &url.URL{Path: "stdin"}}
	return Stream([]byte(body)).Fetcher.Fetch(t.Context(), providers.Access{}, target)
}

func TestAGzipFileThatIsNoDocumentIsRefused(t *testing.T) {
	mebibyte := compress(gzip.NewWriter, strings.Repeat("a", 1<<20))
	for says, body := range map[string]string{
		"an archive":            compress(gzip.NewWriter, strings.Repeat("\x00", 257)+"ustar"),
		"over the 64 MiB limit": strings.Repeat(mebibyte, 65),
		"damaged or incomplete": mebibyte[:100],
	} {
		if _, err := readPiped(t, body); err == nil || !strings.Contains(wire.AsError(err).Message, says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
