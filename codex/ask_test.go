package codex

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"forage/codex/internal/sse"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/teatest/fake"
)

func TestAnswerWithItsDetails(t *testing.T) {
	r := newRig(t)
	var steps []string
	answer, err := r.conn().Continue(t.Context(), Conversation{}, "widgets", usual, func(p Progress) {
		if p.Call != nil {
			steps = append(steps, p.Call.String())
		}
	})
	got, _ := json.Marshal(answer)
	want := `{"query":"widgets","text":"The answer to widgets. ([example.com](https://example.com/w))",` +
		`"citations":[{"title":"Title of example.com","url":"https://example.com/w","startIndex":23,"endIndex":61}],` +
		`"searchCalls":[{"id":"ws_1","status":"completed","query":"widgets","actionType":"search",` +
		`"sources":["https://example.com/w"]}],` +
		`"responseId":"resp_1","usage":{"inputTokens":900,"outputTokens":40,"totalTokens":940}}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
	if !slices.Equal(steps, []string{"Searching the web", "Searching for “widgets”"}) ||
		answer.Allowance.String() != "5h 88% left · 7d 60% left" {
		t.Errorf("steps %q, allowance %q", steps, answer.Allowance)
	}
}

func TestEachFreshnessIsSentDifferently(t *testing.T) {
	r := newRig(t)
	for freshness, want := range map[string][]string{
		"live":    {`"external_web_access":true`, "!index"},
		"indexed": {`"external_web_access":true`, `"indexed_web_access":true`},
		"cached":  {`"external_web_access":false`, "!index"},
	} {
		_, _ = r.conn().Continue(t.Context(), Conversation{}, "q", Options{"m-main", freshness, "low"}, func(Progress) {})
		wantWords(t, r.last(fake.CodexResponses).Body, append(want, `"search_context_size":"low"`)...)
	}
}

func TestWhatBecomesTheAnswer(t *testing.T) {
	began := func(phase string) string {
		return `{"type":"response.output_item.added","item":{"type":"message","phase":"` + phase + `"}}`
	}
	done, delta, message := fake.CodexCompleted, fake.CodexDelta, fake.CodexMessage
	for name, c := range map[string]struct {
		frames      []any
		text, shown string
	}{
		"the finished item, once": {[]any{delta("Blu"), message("", "Blue."), done}, "Blue.", "Blu"},
		"the final output next": {
			[]any{
				delta("Blu"), `{"type":"response.done","response":{"output":[{"type":"message","content":[{"text":"Blue."}]}]}}`,
			}, "Blue.", "Blu",
		},
		"the deltas last": {
			[]any{delta("Bl"), "not json", `{"type":"new.thing","delta":{}}`, delta("ue."), done}, "Blue.", "Blue.",
		},
		"no commentary": {[]any{
			began("commentary"), delta("Looking."), message("commentary", "Looking."), began("final_answer"), delta("Blue."),
			message("final_answer", "Blue."), done,
		}, "Blue.", "Blue."},
		"all messages if none is final": {
			[]any{began(""), delta("A."), message("", "A."), began(""), delta("B."), message("", "B."), done},
			"A.\n\nB.", "A.\n\nB.",
		},
		"a refusal": {
			[]any{
				`{"type":"response.output_item.done","item":{"type":"message","content":[{"type":"refusal","refusal":"No."}]}}`,
				done,
			}, "No.", "",
		},
		"no marker or control": {[]any{
			delta("Up\ue200cite\ue202tu"), delta("rn0search1\ue201\x1b[2J."),
			message("", "Up\ue200cite\ue202turn0search1\ue201\x1b[2J."), done,
		}, "Up.", "Up."},
		"nothing after the ending": {[]any{message("", "Blue."), done, make(chan struct{})}, "Blue.", ""},
	} {
		t.Run(name, func(t *testing.T) {
			r, shown := newRig(t), ""
			r.Script(fake.CodexResponses, fake.CodexStream(c.frames...))
			answer, err := r.conn().Continue(t.Context(), Conversation{}, "q", usual, func(p Progress) {
				shown += p.Text
				if p.Restart {
					shown = ""
				}
			})
			if answer.Text != c.text || shown != c.shown || err != nil {
				t.Errorf("answered %q, showed %q, %v", answer.Text, shown, err)
			}
		})
	}
}

func TestFailuresByKindAndRetries(t *testing.T) {
	stream := func(frames ...any) http.HandlerFunc {
		return fake.CodexStream(append([]any{fake.CodexDelta("The port is 80")}, frames...)...)
	}
	status := fake.CodexStatus
	coded := func(code int, name string) http.HandlerFunc { return status(code, `{"error":{"code":"`+name+`"}}`) }
	resets := time.Now().Add(90*time.Minute + 20*time.Second)
	for name, c := range map[string]struct {
		reply    http.HandlerFunc
		kind     wire.Kind
		requests int
		words    []string
	}{
		"cut":      {stream(), wire.Transport, 3, []string{"broke off", "!80"}},
		"empty":    {status(200, ""), wire.Transport, 3, nil},
		"dropped":  {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, wire.Transport, 3, nil},
		"HTML 200": {status(200, "<html>Sign in to the Wi-Fi</html>"), wire.Schema, 1, []string{"!<html>"}},
		"incomplete": {
			stream(`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"content_filter"}}}`), wire.Unknown,
			1, []string{"content_filter"},
		},
		"bad status": {
			stream(`{"type":"response.completed","response":{"status":"cancelled"}}`), wire.Unknown, 1, []string{"cancelled"},
		},
		"too long": {
			stream(fake.CodexFailed("context_length_exceeded", "Too much")), wire.Schema, 1, []string{"Too much"},
		},
		"policy":       {stream(fake.CodexFailed("cyber_policy", "")), wire.Unknown, 1, []string{"policy"}},
		"overloaded":   {stream(fake.CodexFailed("server_is_overloaded", "")), wire.Transport, 3, nil},
		"other code":   {stream(fake.CodexFailed("odd", "The author timed out")), wire.Unknown, 3, []string{"odd"}},
		"error on top": {stream(`{"type":"error","code":"rate_limit_exceeded","message":"x"}`), wire.RateLimit, 3, nil},
		"error nested": {
			stream(`{"type":"error","error":{"type":"usage_not_included"}}`), wire.Auth, 1, []string{"does not include Codex"},
		},
		"usage limit": {
			status(429, fmt.Sprintf(`{"error":{"type":"usage_limit_reached","plan_type":"pro","resets_at":%d}}`, resets.Unix())),
			wire.RateLimit, 1, []string{"your pro plan", "in 1h 30m", resets.Format("15:04")},
		},
		"usage limit in seconds": {
			status(429, `{"error":{"type":"usage_limit_reached","resets_in_seconds":180000}}`), wire.RateLimit, 1,
			[]string{"your plus plan", "in 2d 2h"},
		},
		"no credit":   {coded(429, "insufficient_quota"), wire.RateLimit, 1, nil},
		"spend limit": {coded(429, "project_spend_limit_exceeded"), wire.RateLimit, 1, nil},
		"429":         {status(429, ""), wire.RateLimit, 3, []string{"HTTP 429"}},
		"long wait":   {status(429, "", "Retry-After", "120"), wire.RateLimit, 1, []string{"in 2m"}},
		"403":         {status(403, `{"detail":"Forbidden"}`), wire.Auth, 1, nil},
		"400": {
			status(400, `{"detail":"Unknown author"}`, "X-Request-Id", "req-7"), wire.Schema, 1,
			[]string{"the search", "HTTP 400", "req-7", "Unknown author"},
		},
		"indexed refused": {
			status(400, `{"error":{"message":"Unknown parameter: indexed_web_access"}}`), wire.Schema, 1,
			[]string{"choose cached or live"},
		},
		"503":      {status(503, "<html>down</html>"), wire.Transport, 3, []string{"!down"}},
		"redirect": {status(307, "", "Location", "/elsewhere"), wire.Schema, 1, []string{"baseUrl"}},
	} {
		t.Run(name, func(t *testing.T) {
			r, shown := newRig(t), ""
			r.OnQuery("q", c.reply)
			answer, err := r.conn().Continue(t.Context(), Conversation{}, "q", usual, func(p Progress) {
				shown += p.Text
				if p.Restart {
					shown = ""
				}
			})
			wantFailure(t, err, c.kind, c.words...)
			if got := len(r.Requests(fake.CodexResponses)); got != c.requests || answer.Text+shown != "" {
				t.Errorf("%d requests, want %d; text left: %q", got, c.requests, answer.Text+shown)
			}
		})
	}
}

func TestRetryAfterACutGivesOnlyTheNewAnswer(t *testing.T) {
	r := newRig(t)
	r.Script(fake.CodexResponses, fake.CodexStream(fake.CodexMessage("", "The port is 80")),
		fake.CodexStream(fake.CodexAnswer("q", "It is 8080.")...))
	if answer, err := r.ask(); answer.Text != "It is 8080." {
		t.Errorf("got %q, %v", answer.Text, err)
	}
}

func TestWaitNamedInAMessage(t *testing.T) {
	for message, want := range map[string]time.Duration{
		"Please try again in 1.5s.": 1500 * time.Millisecond, "try again in 20ms": 20 * time.Millisecond, "later": 0,
	} {
		if got := (apiError{Message: message}).wait(nil); got != want {
			t.Errorf("%q gave %v", message, got)
		}
	}
}

func TestErrorTextIsShortAndHoldsNoToken(t *testing.T) {
	r := newRig(t)
	r.OnQuery("widgets", fake.CodexStatus(400, `{"detail":"Bad `+r.Token+strings.Repeat(" and on", 999)+`"}`))
	_, err := r.ask()
	wantFailure(t, err, wire.Schema, "!"+r.Token[:30])
	if len(err.Error()) > 500 {
		t.Errorf("%d bytes", len(err.Error()))
	}
}

func TestCancelIsNoTimeout(t *testing.T) {
	r := newRig(t)
	r.OnQuery("q", fake.CodexStream(fake.CodexDelta("So"), make(chan struct{})))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := r.conn().Continue(ctx, Conversation{}, "q", usual, func(Progress) { cancel() })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func answerOf(stream string) Answer {
	reading := streamState{progress: func(Progress) {}}
	for frames := sse.NewReader(strings.NewReader(stream)); ; {
		data, err := frames.Next()
		if err != nil {
			return reading.answer(response{})
		}
		var e event
		if decode(data, &e) {
			reading.add(e)
		}
	}
}

func TestCitationsAreUniqueCleanAndPlacedByCharacter(t *testing.T) {
	answer := answerOf("data: " + fake.CodexMessage("", "Première phrase. ") + "\n\ndata: " + fake.CodexMessage("",
		"日本語の文。 ([a](https://a.org/?utm_source=openai&x=1)) Next **one** is v1.2 here. "+
			"([b](https://b.org/?y=2&utm_source=openai#top), [a](https://a.org/?x=1))\n"+
			"- First. See [the docs](https://c.org/?utm_source=openai.com) for more. Last.\n\n([d](https://d.org))"))
	var got []string
	for _, citation := range answer.Citations {
		got = append(got, string([]rune(answer.Text)[citation.Start:citation.End]))
	}
	want := []string{
		"([a](https://a.org/?x=1))",
		"[b](https://b.org/?y=2#top)",
		"[the docs](https://c.org/?utm_source=openai.com)",
		"([d](https://d.org))",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzAnswersAreCleanWithSpansInBounds(f *testing.F) {
	f.Add("data: " + fake.CodexMessage("", "é. ([a](https://a.org/?utm_source=openai)) ") + "\n\ndata: " +
		fake.CodexDelta("\ue200x"))
	f.Add(`data: {"type":"response.output_item.done","item":{"type":"message","content":[{"text":"\n\nab ` +
		`","annotations":[{"type":"url_citation","url":"http://a","start_index":1,"end_index":5}]}]}}`)
	f.Fuzz(func(t *testing.T, stream string) {
		answer := answerOf(stream)
		all := answer.Text
		for _, citation := range answer.Citations {
			if at := citation.Span; at != nil && (at.Start < 0 || at.End < at.Start || at.End > len([]rune(answer.Text))) {
				t.Errorf("span %v of %q", at, answer.Text)
			}
			all += citation.Title + citation.URL + answer.Number(true).Markdown()
		}
		if strings.ContainsFunc(all, clean.Unsafe) || strings.ContainsAny(all, "\ue200\ue201\ue202") {
			t.Errorf("got %q", all)
		}
	})
}
