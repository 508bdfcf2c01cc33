package direct

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"forage/providers"
	"forage/providers/wire"
)

const tidePage = "<html><title>Tides</title><p>High water at the café is at six."

func compress[W io.WriteCloser](open func(io.Writer) W, text string) string {
	var packed bytes.Buffer
	w := open(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func TestDirectReadsRepliesAsABrowserWould(t *testing.T) {
	zipped := compress(gzip.NewWriter, tidePage)
	bareDeflate := func(w io.Writer) *flate.Writer { f, _ := flate.NewWriter(w, 1); return f }
	zstandard := func(w io.Writer) *zstd.Encoder { z, _ := zstd.NewWriter(w); return z }
	for name, c := range map[string]struct{ encoding, contentType, body string }{
		"x-gzip":               {"x-gzip", "text/html", zipped},
		"a comment after gzip": {"gzip", "text/html", zipped + "\n<!-- cached -->"},
		"a line after gzip":    {"GZIP", "text/html", zipped + "\n"},
		"gzip in two members": {
			"gzip", "text/html", compress(gzip.NewWriter, tidePage[:30]) + compress(gzip.NewWriter, tidePage[30:]),
		},
		"deflate":             {"deflate", "text/html", compress(zlib.NewWriter, tidePage)},
		"bare deflate":        {"deflate", "text/html", compress(bareDeflate, tidePage)},
		"brotli":              {"br", "text/html", compress(brotli.NewWriter, tidePage)},
		"zstd":                {"zstd", "text/html", compress(zstandard, tidePage)},
		"two encodings":       {"gzip, br", "text/html", compress(brotli.NewWriter, zipped)},
		"a charset as coding": {"utf-8", "text/html", tidePage},
		"a type given twice":  {"", "text/html, text/html; charset=utf-8", tidePage},
		"the charset first":   {"", "text/html; charset=macintosh, text/html", strings.Replace(tidePage, "é", "\x8e", 1)},
	} {
		page, err := fetchDirect(t, person(), func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", c.encoding)
			w.Header().Set("Content-Type", c.contentType)
			_, _ = io.WriteString(w, c.body)
		})
		if err != nil || page.Title != "Tides" || !strings.Contains(page.Text, "High water at the café is at six.") {
			t.Errorf("%s: got %q, %v", name, page.Text, err)
		}
	}
}

func TestDirectRefusesGzipThatIsNotNamed(t *testing.T) {
	// With a time in its header, a short stream has too few NULs to look binary by them alone.
	zipped := "\x1f\x8b\x08\x00\x11\x22\x33\x44\x02\x03" +
		strings.ReplaceAll(compress(gzip.NewWriter, tidePage)[10:], "\x00", "\x01")
	_, err := fetchDirect(t, person(), func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, zipped)
	})
	if failure := wire.AsError(err); failure == nil || failure.Kind != wire.Refused {
		t.Errorf("got %#v", failure)
	}
}

func TestDirectFollowsARedirectThatIsNotEscaped(t *testing.T) {
	page, err := fetchDirect(t, person(), func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/100%" || r.URL.Query().Get("q") != "a é" {
			w.Header().Set("Location", "/100%?q=a é#50%")
			w.WriteHeader(http.StatusFound)
		}
		_, _ = io.WriteString(w, tidePage)
	})
	if err != nil || page.Title != "Tides" {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestDirectSaysWhenItGotOnlyAPart(t *testing.T) {
	for span, want := range map[string]string{
		"bytes 0-63/900": "bytes 0 to 63 of 900", "": "only a part", "bytes 0-63/64": "",
	} {
		page, err := fetchDirect(t, person(), func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Range", span)
			w.WriteHeader(http.StatusPartialContent)
			_, _ = io.WriteString(w, tidePage)
		})
		if notes := strings.Join(page.Notes, " "); err != nil || !strings.Contains(notes, want) || want == "" && notes != "" {
			t.Errorf("%q: notes %q, %v", span, notes, err)
		}
	}
}

func TestARedirectTellsNobodyWhereItCameFrom(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Referer() != "" {
			t.Errorf("Referer: %s", r.Referer())
		}
		_, _ = io.WriteString(w, tidePage)
	}))
	defer elsewhere.Close()
	_, err := fetchDirect(t, person(), func(w http.ResponseWriter, r *http.Request) {
		next := elsewhere.URL
		if r.URL.Path == "/start" {
			next = "/a?token=abc"
		}
		http.Redirect(w, r, next, http.StatusFound)
	})
	if err != nil {
		t.Error(err)
	}
}

func TestCookiesOpenAGateAndLastOneFetch(t *testing.T) {
	var gates int
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("seen"); err != nil {
			gates++
			http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
			return
		}
		_, _ = io.WriteString(w, tidePage)
	}))
	defer server.Close()
	address, _ := wire.ParseURL(server.URL)
	for want := 1; want <= 2; want++ {
		if _, err := Provider().Fetch(t.Context(), providers.Access{},
			providers.Target{URL: address, Policy: person()}); err != nil || gates != want {
			t.Fatalf("fetch %d met the gate %d times in all: %v", want, gates, err)
		}
	}
}

func TestDirectReadsTheHTMLWhenMarkdownIsNotThePage(t *testing.T) {
	const html = tidePage +
		"<p>The range between high and low water follows the moon, and the table gives both in metres above the datum."
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	markdown := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/markdown")
			_, _ = io.WriteString(w, text)
		}
	}
	redirect := func(to, vary string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Vary", vary)
			http.Redirect(w, r, to, http.StatusFound)
		}
	}
	long := strings.Repeat("\n\nMore of the same.", 40)
	for name, c := range map[string]struct {
		answer http.HandlerFunc
		title  string
	}{
		"400": {status(400), "Tides"}, "403": {status(403), "Tides"}, "404": {status(404), "Tides"},
		"406": {status(406), "Tides"},
		"500": {status(500), "Tides"}, "501": {status(501), "Tides"}, "204": {status(204), "Tides"},
		"empty": {markdown(""), "Tides"},
		"a stub with a list": {
			markdown("# Page not found\n\n" + strings.Repeat("- [Another page](/other)\n", 200)), "Tides",
		},
		"a stub":              {markdown("# Page not found" + long), "Tides"},
		"only a title":        {markdown("# Docs"), "Tides"},
		"up to the index":     {redirect("/index.html", ""), "Tides"},
		"to other Markdown":   {redirect("/llms.txt", ""), "Tides"},
		"elsewhere by Accept": {redirect("/intro", "Accept"), "Tides"},
		"to its own Markdown": {redirect("/start.md", "Accept"), "Markdown"},
		"the page":            {markdown("# Markdown" + long), "Markdown"},
		"a short page":        {markdown("# Markdown\n\nHigh water at the café is at six."), "Markdown"},
	} {
		page, err := fetchDirect(t, person(), func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == "/start.md", r.URL.Path == "/llms.txt":
				markdown("# Markdown"+long)(w, r)
			case r.URL.Path != "/start":
				_, _ = io.WriteString(w, "<html><title>Index</title><p>Welcome to the manual of the harbour.")
			case strings.Contains(r.Header.Get("Accept"), "markdown"):
				c.answer(w, r)
			default:
				_, _ = io.WriteString(w, html)
			}
		})
		if err != nil || page.Title != c.title {
			t.Errorf("%s: got %+v, %v", name, page, err)
		}
	}
}

func TestAWholePageAndASignedLinkAreAskedForOnceAsHTML(t *testing.T) {
	for query, full := range map[string]bool{"": true, "?token=abc": false} {
		var accepted []string
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			accepted = append(accepted, r.Header.Get("Accept"))
			http.NotFound(w, r)
		}))
		address, _ := wire.ParseURL(server.URL + query)
		_, _ = Provider().Fetch(t.Context(), providers.Access{}, providers.Target{URL: address, Policy: person(), Full: full})
		server.Close()
		if len(accepted) != 1 || accepted[0] != acceptHTML {
			t.Errorf("%q, full %v: asked for %q", query, full, accepted)
		}
	}
}

func TestOnlyABinaryDocumentHasTheLargerLimit(t *testing.T) {
	for contentType, want := range map[string]string{"application/pdf": "64 MiB", "text/html": "10 MiB"} {
		_, err := fetchDirect(t, person(), func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType)
			w.Header().Set("Content-Length", "70000000")
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", contentType, err)
		}
	}
	_, err := fetchDirect(t, person(), func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/octet-stream")
		_, _ = w.Write(bytes.Repeat([]byte("a"), wire.MaxBody+1))
	})
	if err == nil || !strings.Contains(err.Error(), "10 MiB") {
		t.Errorf("text under a binary type: got %v", err)
	}
}
