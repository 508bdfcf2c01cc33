package direct

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/exp/golden"

	"forage/providers"
	"forage/providers/internal/sites"
	"forage/providers/wire"
	"forage/teatest/fake"
)

// siteWorld reaches every site's API at its fake. The ordinary fetch is a stub, so no real site is asked.
type siteWorld struct {
	*fake.Services
	t        *testing.T
	token    string
	policy   wire.Policy
	ordinary func() (providers.Page, error)
	held     map[string]time.Duration
}

var errBotCheck = wire.Fail(wire.Auth, "A bot check.")

func newSiteWorld(t *testing.T) *siteWorld {
	return &siteWorld{
		Services: fake.Start(t), t: t, policy: person(), held: map[string]time.Duration{},
		ordinary: func() (providers.Page, error) { return providers.Page{}, errBotCheck },
	}
}

func (w *siteWorld) Access(_ context.Context, site string) (providers.Access, error) {
	if site == "github" {
		return providers.Access{BaseURL: w.GitHub.URL, Key: w.token}, nil
	}
	return providers.Access{
		BaseURL: map[string]*fake.API{
			"stackexchange": w.StackExchange, "hackernews": w.HackerNews, "arxiv": w.Arxiv,
		}[site].URL,
	}, nil
}

type heldLimit struct {
	held  map[string]time.Duration
	limit string
}

func (h heldLimit) Reserve(context.Context) time.Duration         { return h.held[h.limit] }
func (h heldLimit) Limited(_ context.Context, wait time.Duration) { h.held[h.limit] = wait }

func (w *siteWorld) Pacer(_ context.Context, limit string, _ providers.Access) providers.Pacer {
	return heldLimit{w.held, limit}
}

func (w *siteWorld) read(address string) (providers.Page, error) {
	u, _ := wire.ParseURL(address)
	target, access := providers.Target{URL: u, Policy: w.policy}, providers.Access{Sites: w}
	if strings.HasPrefix(address, w.Site.URL) {
		return Provider().Fetch(w.t.Context(), access, target)
	}
	return newVisit(access, target).readSite(w.t.Context(), sites.For(u), target, w.ordinary)
}

func (w *siteWorld) mustRead(address string, wants ...string) providers.Page {
	w.t.Helper()
	page, err := w.read(address)
	if err != nil || page.URL != address {
		w.t.Fatalf("%s: got %q, %v", address, page.URL, err)
	}
	for _, want := range wants {
		if all := page.Text + fmt.Sprint(page.Notes); !strings.Contains(all, want) {
			w.t.Errorf("%s lacks %q:\n%.3000s", address, want, all)
		}
	}
	return page
}

func (w *siteWorld) mustFail(address string, kind wire.Kind, wants ...string) {
	w.t.Helper()
	_, err := w.read(address)
	failure := wire.AsError(err)
	if failure == nil || failure.Kind != kind || strings.Contains(failure.Message, fake.RawText) ||
		slices.ContainsFunc(wants, func(want string) bool { return !strings.Contains(failure.Message, want) }) {
		w.t.Errorf("%s: got %#v, want %s with %q", address, failure, kind, wants)
	}
}

// TestSitePages shows each page whole, and the line that each of its fragments leads to.
func TestSitePages(t *testing.T) {
	for name, address := range map[string]string{
		"question": fake.SampleQuestion, "repository": fake.SampleRepository,
		"folder": fake.SampleRepository + "/tree/fix/neap/docs",
		"file":   fake.SampleRepository + "/blob/main/main.go", "issue": fake.SampleIssue, "pull": fake.SamplePull,
		"releases": fake.SampleRepository + "/releases", "release": fake.SampleRepository + "/releases/tag/v2.0",
		"story": fake.SampleStory, "paper": fake.SamplePaper, "topic": "",
	} {
		t.Run(name, func(t *testing.T) {
			w := newSiteWorld(t)
			if address == "" {
				address = w.Site.Topic("/forum", 5, 3)
			}
			page := w.mustRead(address)
			var fragments []string
			for id, offset := range page.Anchors {
				line, _, _ := strings.Cut(page.Text[offset:], "\n")
				fragments = append(fragments, fmt.Sprintf("#%.24s -> %s", id, line))
			}
			slices.Sort(fragments)
			golden.RequireEqual(t, fmt.Appendf(nil, "%s\n%q\n\n%s\n\n%s\n", page.Title, page.Notes, page.Text,
				strings.Join(fragments, "\n")))
		})
	}
}

func numbered(count int, item func(n int) map[string]any) (list []map[string]any) {
	for n := 1; n <= count; n++ {
		list = append(list, item(n))
	}
	return list
}

func TestALinkToAnAnswerPutsItFirst(t *testing.T) {
	w := newSiteWorld(t)
	for _, address := range []string{"https://stackoverflow.com/a/23/999", fake.SampleQuestion + "/23"} {
		text := w.mustRead(address, "There is one moon.", "## Linked answer by a deleted user").Text
		if strings.Index(text, "The wind.") > strings.Index(text, "Accepted answer") {
			t.Errorf("%s:\n%s", address, text)
		}
	}
}

func TestLongThreadsAreReadOnAndSayWhereTheyWereCut(t *testing.T) {
	w := newSiteWorld(t)
	w.StackExchange.Set("/2.3/questions/11/comments", numbered(320, func(n int) map[string]any {
		return map[string]any{"post_id": 11, "body": fmt.Sprint("Remark ", n, ".")}
	}))
	w.mustRead(fake.SampleQuestion, "Remark 300.", "Mended.", "The comments were cut")

	w.GitHub.Set("/repos/tides/gauge/issues/7", map[string]any{"title": "Long", "comments": 320})
	w.GitHub.Set("/repos/tides/gauge/issues/7/comments", numbered(320, func(n int) map[string]any {
		return map[string]any{"body": fmt.Sprint("Remark ", n, ".")}
	}))
	w.mustRead(fake.SampleIssue, "Remark 300.", "The comments were cut: only 300 of 320")
	w.token = fake.GitHubToken
	if page := w.mustRead(fake.SampleIssue, "Remark 320."); page.Notes != nil {
		t.Errorf("notes %q", page.Notes)
	}

	topic := w.Site.Topic("", 6, 65)
	if page := w.mustRead(topic+"/65", "Reading 21 of", "Reading 65 of", "[post 65](#post_65)"); page.Notes != nil ||
		page.Audience != wire.Behind("127.0.0.1") {
		t.Errorf("notes %q, from %q", page.Notes, page.Audience)
	}
	w.Site.Handle("/t/6/posts.json", fake.Status(429, "", "Retry-After", "60"))
	w.mustRead(topic, "Reading 20 of", "only 20 of 65 are shown", "in 1 minute")
}

func TestAFailedReaderFallsThrough(t *testing.T) {
	w := newSiteWorld(t)
	w.mustFail("https://stackoverflow.com/q/404", wire.NotFound, "no question 404")
	w.mustFail(fake.SampleRepository+"/issues/404", wire.NotFound, "or it is private")
	w.HackerNews.Set("/api/v1/items/100", "<html>Sign in to the Wi-Fi")
	w.mustFail(fake.SampleStory, wire.Schema)

	w.ordinary = func() (providers.Page, error) { return providers.Page{}, wire.Fail(wire.NotFound, "Gone.") }
	w.mustFail(fake.SampleStory, wire.NotFound)
	w.ordinary = func() (providers.Page, error) {
		return providers.Page{URL: fake.SampleStory, Text: "The web page."}, nil
	}
	w.mustRead(fake.SampleStory, "The web page.", "may lack posts or comments")

	topic := w.Site.Topic("", 6, 65)
	w.Site.Handle("/t/6.json", fake.Status(403, ""))
	w.mustRead(topic, "on the first page alone", "may lack posts or comments")
	other := w.Site.Serve("/t/not-a-forum/9", "text/html", tidePage)
	if page := w.mustRead(other, "High water"); page.Notes != nil || slices.Contains(w.Site.Visits(), "/t/9.json") {
		t.Errorf("another site's page got notes %q, after %v", page.Notes, w.Site.Visits())
	}
}

func TestASpentLimitSaysWhenItRenewsAndHowToRaiseIt(t *testing.T) {
	w := newSiteWorld(t)
	reset := fmt.Sprint(time.Now().Add(40*time.Minute + 50*time.Second).Unix())
	w.GitHub.Set("/repos/tides/gauge/pulls/8/reviews",
		fake.Status(403, fake.RawText, "X-Ratelimit-Remaining", "0", "X-Ratelimit-Reset", reset))
	w.mustRead(fake.SamplePull, "Rebased.", "The reviews were cut", "The changed files were cut", "renews in 40 minutes")
	asked := len(w.GitHub.Requests())
	w.mustFail(fake.SampleIssue, wire.RateLimit, "renews in 40 minutes", "GH_TOKEN", "5,000")
	if len(w.GitHub.Requests()) != asked || asked != 3 {
		t.Errorf("GitHub was asked %d times, then %d", asked, len(w.GitHub.Requests()))
	}

	w.StackExchange.Set("/2.3/questions/11", fake.Status(200, `{"items":[{"title":"Tides"}],"backoff":60}`))
	w.mustRead(fake.SampleQuestion, "Which coast?")
	if w.held["stackexchange/questions/%s"] != time.Minute {
		t.Errorf("a backoff held %v", w.held)
	}
	clear(w.held)
	w.StackExchange.Set("/2.3/questions/11",
		fake.Status(400, `{"error_name":"throttle_violation","error_message":"more requests available in 7300 seconds"}`))
	w.mustFail(fake.SampleQuestion, wire.Quota, "renews in 2 hours", "10,000")
}

func TestAPrivateRepositoryIsLikeAPrivateAddress(t *testing.T) {
	w := newSiteWorld(t)
	w.mustFail(fake.SamplePrivate, wire.NotFound)
	w.token = fake.GitHubToken
	w.ordinary = func() (providers.Page, error) {
		t.Error("the web page was asked for")
		return providers.Page{}, errBotCheck
	}
	if page := w.mustRead(fake.SampleIssue); !page.Audience.IsPublic() || !w.policy.MayShare("github.com") {
		t.Errorf("a public issue is from %q", page.Audience)
	}
	if page := w.mustRead(fake.SamplePrivate, "4711"); page.Audience != wire.SignedIn || w.policy.MayShare("github.com") {
		t.Errorf("a private issue is from %q", page.Audience)
	}
	w.policy = wire.AgentPolicy(nil)
	w.mustFail(fake.SamplePrivate, wire.Refused, "FORAGE_ALLOW_HOSTS")
	w.GitHub.Set("/repos/tides/gauge/issues/7", fake.Status(301, "", "Location", "/repos/tides/private/issues/1"))
	w.mustFail(fake.SampleIssue, wire.Refused)
	w.policy = wire.AgentPolicy(wire.Allowed{"github.com"})
	w.mustRead(fake.SampleIssue, "4711")
}

func TestLinksFromTheRootStayInTheirRepository(t *testing.T) {
	w := newSiteWorld(t)
	text := "# Gauge\n\nSee [the guide](/docs/guide.md) and [the chart](//charts.example/a).\n"
	file := map[string]any{"path": ".github/README.md", "type": "file", "encoding": "base64", "content": []byte(text)}
	w.GitHub.Set("/repos/tides/gauge/readme", file)
	w.GitHub.Set("/repos/tides/gauge/contents/.github/README.md", file)
	for _, path := range []string{"", "/blob/main/.github/README.md"} {
		w.mustRead(fake.SampleRepository+path, "("+fake.SampleRepository+"/blob/main/docs/guide.md)",
			"(https://charts.example/a)")
	}
}

func TestWithATokenARepositoryIsWithheldUntilKnownToBePublic(t *testing.T) {
	w := newSiteWorld(t)
	w.GitHub.Set("/repos/tides/gauge", fake.Status(http.StatusTeapot, ""))
	w.mustFail(fake.SampleRepository, wire.Unknown)
	if !w.policy.MayShare("github.com") {
		t.Error("it is withheld with no token")
	}
	w.token = fake.GitHubToken
	address, _ := wire.ParseURL(fake.SampleRepository)
	var steps int // auto starts no other provider beside one that has reported a step
	target := providers.Target{URL: address, Policy: w.policy, Progress: func(string) { steps++ }}
	_, err := newVisit(providers.Access{Sites: w}, target).readSite(t.Context(), sites.For(address), target, w.ordinary)
	if err == nil || steps == 0 || w.policy.MayShare("github.com") {
		t.Errorf("got %v after %d steps; it may be shared: %v", err, steps, w.policy.MayShare("github.com"))
	}
}

func TestTheTokenGoesToTheAPIAlone(t *testing.T) {
	w := newSiteWorld(t)
	w.token = "a-stale-token"
	w.mustRead(fake.SampleIssue, "That worked.", "GitHub refused the token")
	w.token = fake.GitHubToken
	w.GitHub.Set("/repos/tides/gauge/issues/7", fake.Status(http.StatusFound, "", "Location", w.Site.URL+"/articles/1"))
	w.mustFail(fake.SampleIssue, wire.Transport)
	if len(w.Site.Visits()) > 0 {
		t.Errorf("the redirect was followed to %v", w.Site.Visits())
	}
}

func TestAnIssueNumberThatIsAPullRequestReadsAsOne(t *testing.T) {
	newSiteWorld(t).mustRead(fake.SampleRepository+"/issues/8", "Files changed")
}

func TestASubmoduleLeadsToItsOwnRepository(t *testing.T) {
	w := newSiteWorld(t)
	moon := "- [moon/](https://github.com/tides/moon/tree/" + strings.Repeat("c0ffee12", 5) + ") (submodule at c0ffee1)"
	empty := "- [empty.go](" + fake.SampleRepository + "/blob/main/lib/empty.go) (0 B)"
	w.mustRead(fake.SampleRepository+"/tree/main/lib", moon+"\n- sun/ (submodule at c0ffee1)\n"+empty)
	w.mustRead(fake.SampleRepository+"/tree/main/lib/moon", moon)
}

func TestAnLFSPointerFromTheAPIIsNeverShownAsTheFile(t *testing.T) {
	w := newSiteWorld(t)
	public := fake.SampleRepository + "/blob/main/levels.csv"
	w.ordinary = func() (providers.Page, error) { return providers.Page{URL: public, Text: "six,4.2"}, nil }
	if page := w.mustRead(public, "six,4.2"); page.Notes != nil {
		t.Errorf("notes %q", page.Notes)
	}
	w.token = fake.GitHubToken
	w.mustFail("https://github.com/tides/private/blob/main/levels.csv", wire.Unknown,
		"Git LFS", "https://github.com/tides/private/raw/main/levels.csv")
}

func TestAnLFSPointerFromTheRawHostLeadsToTheFile(t *testing.T) {
	w := newSiteWorld(t)
	// Each of GitHub's hosts is a folder of the fake site.
	const raw = "raw.githubusercontent.com/tides/gauge/fix/neap/"
	mention := "A pointer starts:\n" + fake.LFSPointer
	w.Site.Serve("/"+raw+"levels.csv", "text/plain", fake.LFSPointer)
	w.Site.Serve("/"+raw+"lfs.txt", "text/plain", mention)
	w.Site.Serve("/example.org/tides/gauge/main/levels.csv", "text/plain", fake.LFSPointer)
	media := w.Site.Serve("/media.githubusercontent.com/media/tides/gauge/fix/neap/levels.csv", "text/plain", "six,4.2")
	w.Site.Handle("/github.com/tides/gauge/raw/fix/neap/levels.csv", fake.Status(http.StatusFound, "", "Location", media))
	download := func(address string) (*wire.Response, error) {
		local := w.Site.URL + strings.TrimPrefix(address, "https:/")
		return w.policy.Do(t.Context(), wire.Request{URL: local})
	}
	for address, want := range map[string]string{
		raw + "levels.csv": "six,4.2", raw + "lfs.txt": mention, "example.org/tides/gauge/main/levels.csv": fake.LFSPointer,
	} {
		response, err := sites.DownloadPastLFS("https://"+address, download)
		if err != nil || string(response.Body) != want {
			t.Errorf("%s: got %+v, %v", address, response, err)
		}
	}
}

func TestAPaperWithNoHTMLLeadsToItsPDF(t *testing.T) {
	w := newSiteWorld(t)
	w.mustRead("https://arxiv.org/abs/astro-ph/0701001v1", "[Full text (PDF)](https://arxiv.org/pdf/astro-ph/0701001v1)")
	w.Arxiv.Set("/pdf/2512.16245", "The paper's text.")
	w.mustRead("https://arxiv.org/html/2512.16245", "The paper's text.", "no HTML of this paper")
}

func TestAPaperHasTheDateOfTheVersionShown(t *testing.T) {
	w := newSiteWorld(t)
	w.mustRead(fake.SamplePaper, "· this version 2026-02-09 · first submitted 2025-12-18\n")
	w.mustRead("https://arxiv.org/abs/astro-ph/0701001v1", "2512.16245 · 2025-12-18\n")
}

// BenchmarkLongThread reads a Hacker News item of 1,000 comments.
func BenchmarkLongThread(b *testing.B) {
	web := fake.Start(b)
	web.HackerNews.Set("/api/v1/items/100",
		map[string]any{"id": 100, "title": "Tides", "children": numbered(1000, func(n int) map[string]any {
			return map[string]any{
				"id": 100 + n, "author": "user1",
				"text": strings.Repeat("<p>The range follows the <i>moon</i>, and it&#x27;s given in metres.", 5),
			}
		})})
	address, _ := wire.ParseURL(fake.SampleStory)
	access, target := providers.Access{Sites: &siteWorld{Services: web}}, providers.Target{URL: address, Policy: person()}
	for b.Loop() {
		if _, err := newVisit(access, target).runReader(b.Context(), sites.For(address), target); err != nil {
			b.Fatal(err)
		}
	}
}
