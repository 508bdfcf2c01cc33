package teatest

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"forage/teatest/fake"
)

const allowLoopback = "FORAGE_ALLOW_HOSTS=127.0.0.1"

// manual is a page of numbered chapters, each with a line that only it has.
func manual(chapters int) string {
	var text strings.Builder
	for i := 1; i <= chapters; i++ {
		fmt.Fprintf(&text, "## Chapter %d\n\nThe password of this part is word%d.\n\n%s\n\n", i, i,
			strings.TrimSpace(strings.Repeat("Ebb and flow follow the moon. ", 60)))
	}
	return strings.TrimSpace(text.String())
}

func TestOneHugeLinePagesWithinBudgetAndRejoins(t *testing.T) {
	w := newWorld(t)
	w.setenv(allowLoopback)
	whole := strings.Repeat("語", 300_000)
	url, r := w.web.Site.Serve("/line", "text/plain; charset=utf-8", whole), w.resident()
	var joined string
	for more := true; more; {
		result := r.call("fetch", object{"url": url, "providers": []string{"direct"}, "offset": len(joined)})
		_, rest, _ := strings.Cut(result.unfenced(), "\n\n")
		part, footer, _ := strings.Cut(rest, "\n\n")
		if len(result.text()) > 51200 || !utf8.ValidString(result.text()) || part == "" {
			t.Fatalf("at %d: %d bytes, starting %.200q", len(joined), len(result.text()), result.text())
		}
		joined += part
		more = result.detail("nextOffset") != nil
		if more {
			path := result.detail("fullOutputPath").(string)
			contains(t, footer, fmt.Sprint("offset=", len(joined)), "\n\n[Truncated: ", "Full output: "+path+"]")
			file, err := os.Stat(path)
			if err != nil || file.Mode().Perm() != 0o600 || !strings.HasSuffix(w.read(path), whole[len(joined):]) {
				t.Fatalf("the overflow file: %v, %v", file, err)
			}
		}
	}
	if joined != whole {
		t.Errorf("rejoined %d bytes of %d", len(joined), len(whole))
	}
	contains(t, r.call("fetch", object{"url": url, "providers": []string{"direct"}, "offset": len(whole)}).text(),
		"past the end", "900000 bytes")
}

func TestALongPageLeadsStraightToASection(t *testing.T) {
	w := newWorld(t)
	w.setenv(allowLoopback)
	text := manual(50)
	url, r := w.web.Site.Serve("/manual", "text/markdown", text), w.resident()
	fetch := func(url string, more object) toolResult {
		more["url"], more["providers"] = url, []string{"auto"}
		return r.call("fetch", more)
	}
	at := strings.Index(text, "## Chapter 47")
	contains(t, fetch(url, object{}).text(), fmt.Sprintf("\n%d ## Chapter 47\n", at))
	contains(t, fetch(url, object{"offset": at}).unfenced(), "\n\n## Chapter 47\n\nThe password of this part is word47.")

	found := fetch(url, object{"find": "word47"}).text()
	contains(t, found, fmt.Sprintf("**Match 1: Chapter 47** (offset %d)", at), "word47")
	excludes(t, found, "word46")
	contains(t, fetch(url, object{"find": "zebra"}).text(), `No section matches "zebra"`, "## Chapter 50")

	if byFragment := fetch(url+"#chapter-47", object{}); byFragment.detail("offset") != float64(at) {
		t.Errorf("the fragment gave %v", byFragment.Details)
	}
}

func TestAnAgentIsKeptFromPrivateAddresses(t *testing.T) {
	w := newWorld(t)
	url := w.web.Site.URL + "/articles/1"
	for _, providers := range [][]string{{"auto"}, {"direct"}, {"jina", "tavily"}} {
		result := w.tool("fetch", object{"url": url, "providers": providers, "context": object{"agent": false}})
		if result.kind() != "refused" {
			t.Errorf("%v gave %+v", providers, result)
		}
	}
	contains(t, w.tool("fetch", object{"url": url, "providers": `["auto"]`}).text(), "FORAGE_ALLOW_HOSTS")
	if visits := w.web.Site.Visits(); len(visits) > 0 {
		t.Errorf("visited %v", visits)
	}
	contains(t, w.succeed("fetch", url), "High water at harbour 1")
	if out := w.run("fetch", w.web.Site.URL+"/absent"); out.code != 1 {
		t.Errorf("got %+v", out)
	}
	for _, service := range w.web.All() {
		if asked := service.Requests(); len(asked) > 0 {
			t.Errorf("%s was sent %s", service.Name, asked[0].URL)
		}
	}
}

func TestNoControlCharacterOfAPageOrAResultGetsOut(t *testing.T) {
	w := newWorld(t)
	w.setenv(allowLoopback)
	url := w.web.Site.Serve("/hostile", "text/html",
		"<title>A\x1b[2J\rtitle\u202e</title><p>a &#27;]0;X&#7; b \u009b31m c")
	w.web.SetHits(fake.Hit{Title: "A\x1b[2J\rtitle\u202e", URL: url, Snippet: "a \x1b]0;X\x07 b"})
	for _, text := range []string{
		w.tool("fetch", object{"url": url, "providers": "direct"}).text(), w.tool("search", searchFor("q", "tavily")).text(),
		w.succeed("fetch", url), w.succeed("search", "q"),
	} {
		contains(t, text, "a ", " b")
		excludes(t, text, "\x1b", "\a", "\r", "\u202e", "\u009b")
	}
}
