package codex

import (
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"forage/providers/wire"
	"forage/settings"
	"forage/teatest/fake"
)

func TestMain(m *testing.M) {
	backoff.Base, challengeRetryDelay = time.Millisecond, time.Millisecond
	os.Exit(m.Run())
}

var usual = Options{Model: "m-main", Freshness: "live", ContextSize: "medium"}

// rig is a signed-in user with a scratch home, and no pi to run.
type rig struct {
	*fake.Codex
	t      *testing.T
	client *Client
	access Access
}

func newRig(t *testing.T) *rig {
	for _, name := range []string{"HOME", "PI_CODING_AGENT_DIR", "CODEX_HOME", "FORAGE_DATA_DIR", "PATH"} {
		t.Setenv(name, t.TempDir())
	}
	backend := fake.NewCodex(t)
	backend.SignIn(settings.Env{}.AgentDir())
	return &rig{
		backend, t, &Client{}, Access{Config: settings.Codex{BaseURL: backend.URL, ClientVersion: "1.0.0"}, Session: "s1"},
	}
}

func (r *rig) conn() *Conn {
	r.t.Helper()
	conn, err := r.client.Connect(r.t.Context(), r.access)
	if err != nil {
		r.t.Fatal(err)
	}
	return conn
}

func (r *rig) ask() (Answer, error) {
	conn, err := r.client.Connect(r.t.Context(), r.access)
	if err != nil {
		return Answer{}, err
	}
	return conn.Continue(r.t.Context(), Conversation{}, "widgets", usual, func(Progress) {})
}

func (r *rig) last(call fake.CodexCall) fake.CodexRequest {
	requests := r.Requests(call)
	return requests[len(requests)-1]
}

func wantFailure(t *testing.T, err error, kind wire.Kind, words ...string) {
	t.Helper()
	if err == nil || wire.AsError(err).Kind != kind {
		t.Fatalf("got %#v, want a failure of kind %s", wire.AsError(err), kind)
	}
	wantWords(t, err.Error(), words...)
}

// wantWords checks that text has each of the words, or lacks those that start with "!".
func wantWords(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if bare, unwanted := strings.CutPrefix(word, "!"); strings.Contains(text, bare) == unwanted {
			t.Errorf("want %q of: %s", word, text)
		}
	}
}

func TestURLsFromAnySpellingOfTheBase(t *testing.T) {
	for base, want := range map[string]string{
		" ":                                  "https://chatgpt.com/backend-api/codex",
		" https://a.org/api// ":              "https://a.org/api/codex",
		"https://a.org/api/codex":            "https://a.org/api/codex",
		"https://a.org/api/codex/models":     "https://a.org/api/codex",
		"https://a.org/api/codex/responses/": "https://a.org/api/codex",
		"https://a.org/codex/alpha/search":   "https://a.org/codex",
		"https://codex":                      "https://codex/codex",
		"https://a.org/v1":                   "https://a.org/v1",
		"https://a.org/v1/alpha/search":      "https://a.org/v1",
		"https://api.openai.com":             "https://api.openai.com/v1",
	} {
		for _, to := range []endpoint{modelsEndpoint, answerEndpoint, pageEndpoint} {
			if got := to.url(base); got != want+to.path {
				t.Errorf("%q gave %s", base, got)
			}
		}
	}
	if own := "https://a.org/x/alpha/search"; pageEndpoint.url(own) != own {
		t.Errorf("%s became %s", own, pageEndpoint.url(own))
	}
}

func TestModelsGoByPriorityHideTheHiddenAndAreFetchedOnce(t *testing.T) {
	r := newRig(t)
	r.SetModels(fake.CodexModel{Slug: "unranked"}, fake.CodexModel{Slug: "hidden", Visibility: "hide", Priority: 1},
		fake.CodexModel{Slug: "second", Visibility: "list", Priority: 7},
		fake.CodexModel{Slug: "first", Name: "First", Priority: 3})
	models, _ := r.conn().Models(t.Context())
	if want := []Model{{Slug: "first", Name: "First"}, {Slug: "second", Name: "second"},
		{Slug: "unranked", Name: "unranked"}}; !slices.Equal(models, want) {
		t.Errorf("got %v", models)
	}
	for _, c := range []struct{ configured, active, want string }{
		{"", "", "first"}, {"", "active", "active"}, {"pinned", "active", "pinned"},
	} {
		r.access.Config.Model, r.access.ActiveModel = c.configured, c.active
		if got, err := r.conn().Model(t.Context()); got != c.want {
			t.Errorf("got %q, %v; want %q", got, err, c.want)
		}
	}
	if requests := r.Requests(fake.CodexModels); len(requests) != 1 || requests[0].Query != "client_version=1.0.0" {
		t.Errorf("requests: %v", requests)
	}
}

func TestEmptyOrFailedModelListIsReportedAndAskedForAgain(t *testing.T) {
	r := newRig(t)
	r.Script(fake.CodexModels, fake.CodexStatus(200, `{"models":[]}`), fake.CodexStatus(404, "<html><h1>Gone</h1></html>"))
	r.SetModels(fake.CodexModel{Slug: "only", Visibility: "hide"})
	_, err := r.conn().Model(t.Context())
	wantFailure(t, err, wire.Unknown, "clientVersion")
	_, err = r.conn().Model(t.Context())
	wantFailure(t, err, wire.Schema, "the model list", "HTTP 404", "!<", "!Gone")
	if model, err := r.conn().Model(t.Context()); model != "only" {
		t.Errorf("got %q, %v", model, err)
	}
}

func TestRetiredModelNamesTheSettingAndTheChoices(t *testing.T) {
	r := newRig(t)
	_, _ = r.conn().Models(t.Context())
	r.SetModels(fake.CodexModel{Slug: "m-new"})
	_, err := r.ask()
	wantFailure(t, err, wire.Schema, `"m-main"`, `Set "model" to one of m-new;`)
	_, err = r.conn().Do(t.Context(), Time{Offset: "+1"}, usual)
	wantFailure(t, err, wire.Schema, "m-new")
}

func TestChallengeIsRetriedOnceOnEveryCallAndNamed(t *testing.T) {
	r := newRig(t)
	byHeader := fake.CodexStatus(403, "", "Cf-Mitigated", "challenge")
	for to, run := range map[fake.CodexCall]func() error{
		fake.CodexModels:    func() error { _, err := r.conn().Models(t.Context()); return err },
		fake.CodexResponses: func() error { _, err := r.ask(); return err },
		fake.CodexActions:   func() error { _, err := r.conn().Do(t.Context(), Time{Offset: "+1"}, usual); return err },
	} {
		r.Script(to, byHeader, fake.CodexChallenge(), fake.CodexChallenge())
		wantFailure(t, run(), wire.Transport, "Cloudflare", "Signing in again will not help", "ray-1", "!<html>")
		if err := run(); err != nil || len(r.Requests(to)) != 4 {
			t.Errorf("%s: %v after %d requests", to, err, len(r.Requests(to)))
		}
	}
}

func TestOnlyLiveEdgeCookiesOfChatGPTAreKept(t *testing.T) {
	for address, want := range map[string]int{
		"https://chatgpt.com/": 2, "https://ab.chatgpt.com/": 2, "https://chat.openai.com/": 2,
		"http://chatgpt.com/": 0, "https://notchatgpt.com/": 0,
	} {
		var jar edgeCookies
		u, _ := url.Parse(address)
		jar.SetCookies(u, []*http.Cookie{
			{Name: "__cf_bm", Value: "1"}, {Name: "cf_chl_rc", Value: "2"}, {Name: "session", Value: "3"},
			{Name: "_cfuvid", Value: "4", Expires: time.Now().Add(-time.Hour)},
		})
		if got := jar.Cookies(u); len(got) != want {
			t.Errorf("%s has %v", address, got)
		}
	}
}

func TestSilenceIsATimeoutAndIsNotRetried(t *testing.T) {
	r := newRig(t)
	defer func(stream, call time.Duration) {
		streamIdleTimeout = stream
		callDeadline = call
	}(streamIdleTimeout, callDeadline)
	streamIdleTimeout, callDeadline = 50*time.Millisecond, 50*time.Millisecond
	stall := fake.CodexStream(fake.CodexDelta("So"), make(chan struct{}))
	r.Script(fake.CodexResponses, stall)
	r.Script(fake.CodexActions, stall)
	_, err := r.ask()
	wantFailure(t, err, wire.Timeout)
	_, err = r.conn().Do(t.Context(), Time{Offset: "+1"}, usual)
	wantFailure(t, err, wire.Timeout, "the page action")
}

func TestAllowance(t *testing.T) {
	header := http.Header{}
	for name, value := range map[string]string{
		"primary-used-percent": "12.5", "primary-window-minutes": "10080", "secondary-used-percent": "0",
		"secondary-window-minutes": "0",
		"credits-has-credits":      "True", "credits-balance": "120",
	} {
		header.Set("x-codex-"+name, value)
	}
	if got := readAllowance(header).String(); got != "7d 87% left · 120 credits" {
		t.Errorf("got %q", got)
	}
}
