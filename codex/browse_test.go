package codex

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"forage/codex/internal/pagetext"
	"forage/providers/wire"
	"forage/settings"
	"forage/teatest/fake"
)

const guide, notes, paper = "https://example.com/guide", "https://notes.example.org/", "https://example.com/paper.pdf"

func newSite(t *testing.T) *rig {
	lines := []string{"# Guide", "See [the notes](" + notes + ")"}
	for len(lines) < 450 {
		lines = append(lines, fmt.Sprintf("Step %d.", len(lines)))
	}
	lines[440] = "Then [the paper](" + paper + ")."
	r := newRig(t)
	r.AddPages(fake.CodexPage{URL: guide, Title: "Guide", Lines: lines, Landing: 0},
		fake.CodexPage{URL: notes, Title: "Notes", Lines: []string{"Back to [the guide](" + guide + ")."}},
		fake.CodexPage{URL: paper, Title: "Paper", PDF: true, Lines: lines[2:300], Landing: 120})
	return r
}

// try runs each action in a new client, as separate processes would.
func (r *rig) try(action Action) (Reply, error) {
	r.client = &Client{}
	return r.conn().Do(r.t.Context(), action, usual)
}

func (r *rig) do(action Action, sent ...string) Answer {
	r.t.Helper()
	reply, err := r.try(action)
	if err != nil {
		r.t.Fatalf("%s: %v", action.Label(), err)
	}
	wantWords(r.t, r.last(fake.CodexActions).Body, sent...)
	return reply.Answer()
}

func TestOpenGivesCleanLinesLinkIDsAndTheWayOn(t *testing.T) {
	r := newSite(t)
	answer := r.do(Open{URL: " example.com/guide#top "}, `"open":[{"ref_id":"`+guide+`"}]`, `"id":"s1"`)
	wantWords(t, answer.Text, "L0: # Guide\nL1: See [the notes](link 0, notes.example.org)\nL2: Step 2.",
		"open the page with lineno 200.", "!\ue200", "!wordlim")
	if len(answer.Citations) != 1 || answer.Citations[0] != (Citation{Title: "Guide", URL: guide}) ||
		answer.RefIDs["turn0view0"] != "turn0view0" {
		t.Errorf("sources %v, refs %v", answer.Citations, answer.RefIDs)
	}
	answer = r.do(Open{URL: guide, Line: new(400)}, `{"lineno":400,"ref_id":"`+guide+`"}`)
	wantWords(t, answer.Text, "L449: Step 449.", "!read on")
}

func TestClickUsesTheWindowThatShowedTheLinkAndRemembersThePage(t *testing.T) {
	r := newSite(t)
	r.do(Open{URL: guide})
	r.do(Open{URL: guide, Line: new(400)})
	r.do(Click{URL: guide, Link: 1}, `"ref_id":"turn1view0"`)
	r.do(Click{URL: guide, Link: 0}, `"ref_id":"turn0view0"`)
	wantWords(t, r.do(Click{URL: notes, Link: 0}, `"ref_id":"turn3view0"`).Text, "# Guide")
	wantWords(t, r.do(Find{URL: "turn0view0", Pattern: "step 300"}).Text, "L300: Step 300.")
}

func TestOnlyClickNeedsAnOpenedPageAndSessionsDoNotShareRefs(t *testing.T) {
	r := newSite(t)
	wantWords(t, r.do(Find{URL: guide, Pattern: "nowhere"}, `"ref_id":"`+guide+`"`).Text, "No matching text")
	wantWords(t, r.do(Screenshot{URL: paper, Page: 1}).Text, "no image", "@P1")
	for _, session := range []string{"", "../../escape", strings.Repeat("語\n", 99)} {
		r.access.Session = session
		_, err := r.try(Click{URL: guide})
		wantFailure(t, err, wire.Schema, "Open it first")
		r.do(Open{URL: guide})
		r.do(Click{URL: guide}, `"ref_id":"turn0view0"`)
	}
	if entries, _ := os.ReadDir((settings.Env{}).DataDir()); len(entries) != 1 {
		t.Errorf("the data folder holds %v", entries)
	}
}

func TestLostRefIsReopenedOnceAndNeverSentAgain(t *testing.T) {
	r := newSite(t)
	r.do(Open{URL: guide, Line: new(400)})
	r.ExpireRefs()
	for _, want := range []int{4, 5} {
		wantWords(t, r.do(Click{URL: "turn0view0", Link: 1}).Text, "Paper")
		if got := len(r.Requests(fake.CodexActions)); got != want {
			t.Errorf("%d requests, want %d", got, want)
		}
	}
	_, err := r.try(Find{URL: "turn77view0", Pattern: "x"})
	wantFailure(t, err, wire.Unknown, "by its URL")
}

func TestFailuresInsideA200(t *testing.T) {
	r := newSite(t)
	r.do(Open{URL: guide})
	internal := "Internal Error ()\n【turn9view0】 Source: find({}); Total lines: 1\n"
	for _, c := range []struct {
		action Action
		output string
		kind   wire.Kind
		words  []string
	}{
		{Open{URL: "https://example.com/gone"}, "", wire.Transport, []string{"Cache miss"}},
		{Click{URL: "https://example.com/gone"}, "", wire.Schema, []string{"has not been opened"}},
		{Click{URL: guide, Link: 9}, "", wire.Schema, []string{"link id"}},
		{Screenshot{URL: guide}, "", wire.Schema, []string{"PDFs only"}},
		{Finance{Ticker: "BTC-USD", Type: "crypto"}, "", wire.Unknown, []string{"no data"}},
		{
			Find{URL: notes, Pattern: "x"}, internal + `No matching text found for "x"`, wire.Transport,
			[]string{"could not load", "!No matching"},
		},
		{Time{Offset: "1"}, "Error parsing function call: {long schema}", wire.Schema, []string{"!long schema"}},
	} {
		if c.output != "" {
			r.Script(fake.CodexActions, fake.CodexOutput(c.output))
		}
		_, err := r.try(c.action)
		wantFailure(t, err, c.kind, c.words...)
	}
	if got := len(r.Requests(fake.CodexActions)); got != 7 {
		t.Errorf("%d requests: something was retried", got)
	}
	r.AddPages(fake.CodexPage{URL: notes, Title: "ClientResponseError - aiohttp", Lines: []string{"Internal Error ()"}})
	wantWords(t, r.do(Open{URL: notes}).Text, "aiohttp")
}

func TestLookupsSendOnlyWhatIsSet(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct {
		action      Action
		sent, shown string
	}{
		{Finance{Ticker: " ACME", Type: "equity"}, `"finance":[{"ticker":"ACME","type":"equity"}]`, "a fall of 2%"},
		{Finance{Ticker: "BTC", Type: "crypto"}, `"market":""`, "(BTC)"},
		{Weather{Location: "Oslo", Days: 3}, `"weather":[{"duration":3,"location":"Oslo"}]`, "Weather for Oslo:\nCurrent"},
		{
			Sports{Function: "standings", League: "nba"}, `"sports":[{"fn":"standings","league":"nba","tool":"sports"}]`,
			"# nba standings",
		},
		{Time{Offset: "utc-3"}, `"time":[{"utc_offset":"-03:00"}]`, "The time in UTC-03:00"},
	} {
		answer := r.do(c.action, c.sent)
		wantWords(t, answer.Text, c.shown, "!turn")
		if len(answer.Citations) > 0 || answer.SearchCalls[0].Query != c.action.Label() {
			t.Errorf("got %+v", answer)
		}
	}
	_, _ = r.conn().Do(t.Context(), Time{Offset: "0530"}, Options{"m-main", "indexed", "high"})
	wantWords(t, r.last(fake.CodexActions).Body, `"external_web_access":"indexed"`,
		`"search_context_size":"high"`, "+05:30")
}

func TestBadActionsAreRefusedUnsent(t *testing.T) {
	for _, action := range []Action{
		Open{}, Open{URL: "file:///etc/hosts"}, Open{URL: "http://localhost:3000"}, Open{URL: "https://a:b@example.com"},
		Open{URL: guide, Line: new(-1)},
		Find{URL: guide, Pattern: " "}, Click{URL: guide, Link: -1}, Finance{Ticker: "A", Type: "bond"},
		Weather{Location: "Oslo", Start: "2026-02-30"},
		Sports{Function: "schedule", League: "nba", From: "2026-03-02", To: "2026-03-01"}, Time{Offset: "+15:00"},
		Time{Offset: "Oslo"},
	} {
		wantFailure(t, action.Check(), wire.Schema)
	}
}

func TestOneRequestAtATimeInASession(t *testing.T) {
	r := newRig(t)
	var inFlight atomic.Int32
	var clients sync.WaitGroup
	for range 6 {
		r.Script(fake.CodexActions, func(w http.ResponseWriter, request *http.Request) {
			if inFlight.Add(1) > 1 {
				t.Error("two requests at once")
			}
			time.Sleep(5 * time.Millisecond)
			inFlight.Add(-1)
			fake.CodexOutput("noon")(w, request)
		})
		r.client = &Client{}
		conn := r.conn()
		clients.Go(func() { _, _ = conn.Do(t.Context(), Time{Offset: "+1"}, usual) })
	}
	clients.Wait()
	if len(r.Requests(fake.CodexActions)) != 6 {
		t.Error("a request was lost")
	}
}

func TestRefsOutliveADamagedFileOrAnUnwritableFolder(t *testing.T) {
	r := newSite(t)
	r.do(Open{URL: guide})
	files, _ := filepath.Glob(filepath.Join(settings.Env{}.DataDir(), "codex-refs", "*.json"))
	_ = os.WriteFile(files[0], []byte("{"), 0o600)
	r.do(Open{URL: guide})
	r.do(Click{URL: guide})

	t.Setenv("FORAGE_DATA_DIR", files[0])
	r.do(Open{URL: guide})
	if _, err := r.conn().Do(t.Context(), Click{URL: guide}, usual); err != nil {
		t.Error(err)
	}
}

func TestOldRefFilesArePruned(t *testing.T) {
	r := newSite(t)
	r.do(Open{URL: guide})
	old, _ := filepath.Glob(filepath.Join(settings.Env{}.DataDir(), "codex-refs", "*"))
	for _, path := range old {
		_ = os.Chtimes(path, time.Time{}, time.Now().Add(-refLifetime-time.Hour))
	}
	r.access.Session = "s2"
	r.do(Open{URL: guide})
	left, _ := filepath.Glob(filepath.Join((settings.Env{}).DataDir(), "codex-refs", "*"))
	if len(left) != 2 || left[0] == old[0] {
		t.Errorf("left: %v", left)
	}
}

func TestPageIsPutTogetherInOrderFromAWindowInItsMiddle(t *testing.T) {
	r := newSite(t)
	var page BrowsedPage
	for action := Action(Open{URL: paper}); !page.Done; action = page.More() {
		reply, err := r.try(action)
		if err != nil {
			t.Fatal(err)
		}
		before := page.Markdown
		page = page.With(reply)
		if !strings.HasPrefix(page.Markdown, before) {
			t.Fatal("the text changed under the reader")
		}
	}
	lines := strings.Split(page.Markdown, "\n")
	if len(lines) != 298 || lines[0] != "Step 2." || lines[297] != "Step 299." || len(r.Requests(fake.CodexActions)) != 2 {
		t.Errorf("%d lines from %q, in %d requests", len(lines), lines[0], len(r.Requests(fake.CodexActions)))
	}
}

func windowOf(lines string) Reply {
	return Reply{action: Open{}, window: pagetext.Parse("T (https://a.org/)\n【turn0view0】 Total lines: 99\n" + lines)}
}

func TestPageAsMarkdown(t *testing.T) {
	page := BrowsedPage{}.With(windowOf(
		"L0: # Title\nL1: One!【0†a [b]†x.org】\nL2: Two\nL3:   * x\nL4:   * y\nL5: | a | b |\nL6: | 1 | 2 |\nL7: \n" +
			"L8: ```go\nL9: 【1†f】()\nL10: \nL11: ```\nL12: k | v\nL13: --- | ---\nL14: 3 | 4"))
	want := "# Title\n\nOne\\![a [b]](codex:turn0view0/0/x.org)\n\nTwo\n\n  * x\n  * y\n\n| a | b |\n" +
		"|---|---|\n| 1 | 2 |\n\n" +
		"```go\nf()\n\n```\n\nk | v\n--- | ---\n3 | 4"
	if page.Markdown != want || strings.Contains(page.Text, "codex:") {
		t.Errorf("got %q", page.Markdown)
	}
	click, host, ok := ParseLink("codex:turn0view0/7/x.org")
	if !ok || click != (Click{"turn0view0", 7}) || host != "x.org" {
		t.Errorf("got %v, %q", click, host)
	}
}

func FuzzPagingEndsWhenRepliesAddNothing(f *testing.F) {
	f.Add("L0: a\nL5: ```\nL9: | b", "L7: c")
	f.Fuzz(func(t *testing.T, first, second string) {
		page, again := BrowsedPage{}.With(windowOf(first)), windowOf(second)
		for range len(first) + len(second) + 2 {
			before := page
			page = page.With(again)
			if !strings.HasPrefix(page.Markdown, before.Markdown) || page.Next < before.Next {
				t.Fatalf("%q became %q", before.Markdown, page.Markdown)
			} else if page.Done {
				return
			}
		}
		t.Errorf("still asking for line %d", page.Next)
	})
}
