package teatest

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"forage/teatest/fake"
	"forage/ui"
)

func directFetch(url string) object { return object{"url": url, "providers": []string{"direct"}} }

func TestEverySiteIsReadInTheCommandsTheToolAndTheApp(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1")
	agent := w.resident()
	for _, site := range []struct{ url, first, fragment, post string }{
		{fake.SampleQuestion, "There is one moon.", "23", "The wind."},
		{fake.SampleRepository, "Reads a tide gauge", "files", "docs/"},
		{fake.SampleRepository + "/blob/main/main.go", "package main", "L4-L5", "read()"},
		{fake.SampleRepository + "/releases", "Metres.", "v1.0-rc", "pre-release"},
		{fake.SampleIssue, "gauge --neap", "issuecomment-72", "That worked."},
		{fake.SamplePull, "Feet were wrong.", "discussion_r86", "A foot."},
		{fake.SampleStory, "57 points", "105", "It was about barges."},
		{w.web.Site.Topic("", 5, 45), "Reading 1 of", "post_44", "Reading 44 of"},
		{fake.SamplePaper, "Full text (HTML)", "abstract", "It holds"},
	} {
		a := w.app(80, 24, ui.Options{Pane: "fetch", Input: site.url + "#" + site.fragment})
		a.see(site.post)
		a.quit()
		contains(t, w.succeed("fetch", site.url, "-p", "direct"), site.first, site.post)
		result := agent.call("fetch", directFetch(site.url+"#"+site.fragment))
		contains(t, result.text(), site.post)
		excludes(t, result.text(), site.first)
		if !strings.HasPrefix(fmt.Sprint(result.detail("url")), site.url) {
			t.Errorf("%s is reported as %v", site.url, result.detail("url"))
		}
	}
	short := w.web.Site.Handle("/issue/7", fake.Status(http.StatusFound, "", "Location", fake.SampleIssue+"#top"))
	contains(t, agent.call("fetch", directFetch(short)).text(), "That worked.")
	excludes(t, agent.call("fetch", directFetch(fake.SampleRepository+"/blob/main/main.go#L2-L4")).text(), "read()")
}

func TestTheGitHubTokenIsUsedOnlyOnceItIsTurnedOn(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.setenv("GITHUB_TOKEN=another-token", "GH_TOKEN="+fake.GitHubToken)
	w.succeed("fetch", fake.SampleIssue)
	if sent := w.web.GitHub.Requests()[0].Header.Get("Authorization"); sent != "" {
		t.Fatalf("sent %q", sent)
	}
	a := w.settingsScreen("general")
	a.findRow("GitHub token")
	a.see("GH_TOKEN is set")
	a.press("enter")
	w.awaitJSON(w.configPath(), `{"useGitHubToken":true}`)
	contains(t, w.succeed("fetch", fake.SamplePrivate), "4711")

	// The library now holds the private page, and an agent gets it neither from there nor from anyone else.
	result := w.tool("fetch", object{"url": fake.SamplePrivate, "providers": []string{"auto"}})
	if result.kind() != "refused" || len(w.web.Service("jina").Requests()) > 0 {
		t.Errorf("got %+v", result)
	}
	excludes(t, result.text(), "4711", "Not tried")
	excludes(t, w.tool("search", searchFor("harbour code", "library")).text(), "4711")
	w.setenv("FORAGE_ALLOW_HOSTS=github.com")
	contains(t, w.tool("fetch", directFetch(fake.SamplePrivate)).text(), "4711")
}

func TestSitesAreToldTheLanguageAndTheContact(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.setenv("LANG=de_AT.UTF-8")
	url := w.web.Site.Handle("/headers", func(reply http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(reply, r.Header.Get("Accept-Language"), r.UserAgent())
	})
	a := w.settingsScreen("general")
	a.findRow("Contact")
	a.enterValue("me (at) example.org")
	a.see("Not saved", "e-mail address")
	a.press("esc")
	a.enterValue("me@example.org")
	w.awaitJSON(w.configPath(), `{"contact":"me@example.org"}`)
	contains(t, w.succeed("fetch", url), "de-AT,de;q=0.9,en;q=0.8 forage/", "; +me@example.org)")
}

func TestABaseURLForASiteWithNoReaderIsKeptAndIgnored(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.write(w.configPath(), `{"baseUrls":{"reddit":"https://gateway.example.org"},"defaults":{"max_results":7}}`)
	out := w.run("settings", "status")
	if out.code != 0 || out.stderr != "" || !regexp.MustCompile(`max_results\W+7`).MatchString(out.stdout) {
		t.Errorf("got %+v", out)
	}
	excludes(t, out.stdout, "reddit")
	if out := w.pipe("a-new-key\n", "keys", "set", "brave"); out.code != 0 {
		t.Fatalf("got %+v", out)
	}
	contains(t, w.read(w.configPath()), "a-new-key", "https://gateway.example.org")
}
