package teatest

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"forage/teatest/fake"
)

// hostedFetches lists what every hosted reader has been sent, as "NAME URL".
func (w *world) hostedFetches() (sent []string) {
	for _, service := range w.web.All() {
		for _, request := range service.Requests() {
			if request.URL != "" {
				sent = append(sent, service.Name+" "+request.URL)
			}
		}
	}
	return sent
}

func (w *world) wantHostedFetches(want ...string) {
	w.t.Helper()
	if sent := w.hostedFetches(); fmt.Sprint(sent) != fmt.Sprint(want) {
		w.t.Errorf("hosted readers were sent %q, want %q", sent, want)
	}
}

// closedPage is a public URL that only the hosted readers can read.
func (w *world) closedPage(path string) string {
	url := w.public(w.web.Site.Handle(path, fake.Status(http.StatusForbidden, "")))
	w.web.SetPage(url, fake.HostedPage{Title: "Closed", Text: "Read from afar."})
	return url
}

func TestNoHostedReaderIsSentAURLThatNoSearchReturned(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	site := w.web.Site
	urls := []string{
		site.Serve("/backup.zip", "application/zip", "PK\x03\x04\x00\x00") + "?X-Amz-Signature=abc123",
		site.Serve("/reset", "text/html", "<!doctype html><title>Reset</title>") + "?token=abc123",
		site.Serve("/app", "text/html", `<!doctype html><div id="root"></div><script src="app.js"></script>`) + "#/share/KEY",
		fake.SamplePrivate,
	}
	for _, status := range []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound} {
		urls = append(urls, site.Handle(fmt.Sprint("/d/KEY", status), fake.Status(status, "")))
	}
	w.succeed("search", "tides")
	for _, url := range urls {
		url = w.public(url)
		contains(t, w.run("fetch", url).stderr, "would see the URL", "-p jina")
		contains(t, w.run("fetch", "--full", url).stderr, "would see the URL")
		contains(t, w.tool("fetch", fetchOf(url)).text(), "would see the URL", `["jina"]`)
	}
	several := w.tool("fetch", object{
		"urls": []string{w.public(urls[4]), w.public(site.URL + "/articles/1")}, "providers": []string{"auto"},
	})
	contains(t, several.text(), "would see the URL", "High water")
	w.wantHostedFetches()
}

func TestSlowPageIsWaitedForOnThisMachine(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	url := w.public(w.web.Site.Handle("/report", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(4 * time.Second)
		fmt.Fprint(w, "The figures.")
	}))
	contains(t, w.succeed("fetch", url+"?sig=abc123"), "The figures.")
	w.wantHostedFetches()
}

func TestSearchResultFallsBackToAHostedReader(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	url := w.closedPage("/closed")
	w.web.SetHits(fake.Hit{Title: "Closed", URL: url})
	w.tool("search", searchFor("tides", "auto"), "--session", "another")
	for _, added := range []string{"?token=abc123", "?mc_eid=abc123", "#/share/KEY", "/more"} {
		contains(t, w.run("fetch", url+added).stderr, "would see the URL")
	}
	contains(t, w.succeed("fetch", url+"#part"), "Read from afar.")
	w.wantHostedFetches("jina " + url)
}

func TestWithHistoryOffOnlyTheProcessThatSearchedFallsBack(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.write(w.configPath(), `{"library":{"history":false}}`)
	url, agent := w.closedPage("/closed"), w.resident()
	w.web.SetHits(fake.Hit{Title: "Closed", URL: url})
	agent.call("search", searchFor("tides", "auto"))
	contains(t, w.run("fetch", url).stderr, "would see the URL")
	contains(t, agent.call("fetch", fetchOf(url)).text(), "Read from afar.")
}

func TestLibrarysOwnResultIsNotPassedOn(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	url, agent := w.public(w.web.Site.Serve("/d/KEY", "text/plain", "Quarterly figures.")), w.resident()
	agent.call("fetch", fetchOf(url))
	contains(t, agent.call("search", searchFor("quarterly", "library")).text(), url)
	w.closedPage("/d/KEY")
	contains(t, agent.call("fetch", fetchOf(url, "fresh", true)).text(), "would see the URL")
	w.wantHostedFetches()
}

func TestNamedReaderAndWrittenOrderAreObeyed(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	named, ordered := w.closedPage("/named"), w.closedPage("/ordered")
	contains(t, w.succeed("fetch", "-p", "jina", named), "Read from afar.")
	w.write(w.configPath(), `{"auto":{"fetch":["direct","jina","tavily","anysearch"]}}`)
	contains(t, w.succeed("fetch", ordered), "Read from afar.")
	contains(t, w.succeed("settings", "status"), "direct, jina, tavily, anysearch (file)")
	w.wantHostedFetches("jina "+named, "jina "+ordered)
}

func TestOneKeyInTheAppAsksAHostedReader(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	url := w.closedPage("/closed")
	a := w.terminal(80, 24, binary(t), "open", url)
	a.see("The page did not load", "would see the URL", "press e")
	w.wantHostedFetches()
	a.press("e")
	a.see("Read from afar.")
}

func TestHostUnderNoPublicSuffixIsPrivate(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	for _, url := range []string{"http://wiki.corp/page", "nas.lan"} {
		contains(t, w.run("fetch", "-p", "jina", url).stderr, "private")
	}
	w.wantHostedFetches()
}

func TestCredentialInAURLStaysWithThePerson(t *testing.T) {
	t.Parallel()
	const signature = "f00dfeed5ec2e7"
	w := newKeylessWorld(t)
	url := w.public(w.web.Site.Handle("/report", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("X-Amz-Signature") != signature {
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprint(w, `<!doctype html><main><p>Quarterly figures rose. `+
			`See <a href="#totals">the totals</a>.<h2 id="totals">Totals</h2><p>Nine.</main>`)
	})) + "?X-Amz-Signature=" + signature
	log := filepath.Join(w.home, "debug.log")
	w.setenv("FORAGE_DEBUG_LOG=" + log)
	a := w.terminal(160, 24, binary(t), "open", url)
	a.see("Quarterly figures")
	a.press("p")
	a.see("Pinned the page")
	a.press("F4")
	a.see("You kept this")
	a.press("C-k")
	a.see("REDACTED")
	excludes(t, a.screen(), signature)
	w.succeed("fetch", "--fresh", url)

	found := w.tool("search", searchFor("quarterly figures", "library"), "--session", "another")
	address := regexp.MustCompile(`forage://library/\d+`).FindString(found.text())
	read := w.tool("fetch", fetchOf(address), "--session", "another")
	contains(t, read.text(), "Quarterly figures")
	passages := w.tool("search", object{"query": "quarterly", "find": "figures", "providers": []string{"library"}},
		"--session", "another")
	contains(t, passages.text(), "Quarterly figures")
	shown := []string{marshal(t, found), marshal(t, read), marshal(t, passages), w.read(log)}
	for _, command := range []string{
		"list", "list --json", "list general", "list general --json", "export", "export --json", "export --pins",
		"show " + address,
	} {
		shown = append(shown, w.succeed(append([]string{"library"}, strings.Fields(command)...)...))
	}
	shown = append(shown, w.succeed("search", "-p", "library", "quarterly"),
		w.succeed("search", "-p", "library", "quarterly", "--find", "nine"))
	contains(t, w.tool("fetch", fetchOf(address+"#totals")).text(), "Nine.")
	excludes(t, strings.Join(shown, "\n"), signature)
	contains(t, w.tool("search", searchFor(signature, "library")).text(), "No results")

	w.web.Site.Serve("/report", "text/plain", "Revised.")
	a = w.terminal(80, 24, binary(t), "open", address)
	a.see("Quarterly figures")
	a.press("r")
	a.see("Revised.")
}
