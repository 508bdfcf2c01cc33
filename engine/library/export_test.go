package library

import (
	"github.com/yuin/goldmark"

	"context"
	"encoding/json"
	"io"
	"regexp"
	"strings"
	"testing"

	"forage/providers"
)

// research fills a library with one of everything, and gives the pins.
func research(t *testing.T, s *Store) (pins []int64) {
	must(s.SwitchContext(ctx, "timeouts"))
	s.Append(person, Entry{Item: Item{Kind: Search, Provider: "tavily", Key: "k", Title: "asyncio *timeout*", Body: Body{Results: []providers.Result{{Title: "Tasks", URL: site("tasks")}}}}})
	tasks := pageEntry("tasks", "Tasks [3.13]", "# Tasks\n\nA timeout cancels the task.\n\nIt raises TimeoutError in C++ and 東京.")
	tasks.Item.Anchors = map[string]int{"raises": 38}
	s.Append(person, tasks)
	s.Append(person, pageEntry("a_(b)", "Streams", "Streams have no deadline."))
	s.Append(agent, Entry{Item: tasks.Item, Find: "timeout", Cached: true})
	s.Append(person, Entry{Item: Item{Kind: Answer, Provider: "codex", Key: "q", Title: "Which error?", Body: Body{
		Text: "TimeoutError.", Results: []providers.Result{{Title: "Errors", URL: site("errors")}, {URL: site("tasks#raises")}}, Payload: json.RawMessage(`{"a":1}`)}}})
	check(t, s.SetPlaceContext(ctx, Item{URL: site("tasks")}, 9))
	for _, pin := range []Item{
		{Pinned: PinnedPassage, URL: site("tasks"), Offset: 9, Note: "use \x1b]0;x\x07this", Body: Body{Text: tasks.Item.Text[9:]}},
		{Pinned: PinnedNote, Note: "Ask about retries."},
		{Pinned: PinnedResult, URL: site("unread"), Title: "Unread", Body: Body{Text: "A snippet."}},
		{Pinned: PinnedAnswer, Title: "Which error?", Body: Body{Text: "TimeoutError."}},
	} {
		pins = append(pins, must(s.PinContext(ctx, pin)).Item.ID)
	}
	return pins
}

const wantedBrief = `# timeouts

## Notes

- Ask about retries.

## Pinned

### Tasks \[3.13\] [1]

> A timeout cancels the task.
>
> It raises TimeoutError in C++ and 東京.

— [Tasks](https://example.org/tasks#tasks) [1]

Note: use this

### Unread [2]

> A snippet.

## Answers

### Which error?

TimeoutError.

Drawn from [3], [1].

## Searches

- asyncio \*timeout\*

## Sources

1. [Tasks \[3.13\]](https://example.org/tasks) (read DATE)
2. [Unread](https://example.org/unread) (pinned DATE)
3. [Errors](https://example.org/errors) (cited DATE)
4. [Streams](https://example.org/a_%28b%29) (read DATE)
`

func exported(write func(context.Context, io.Writer, Session) error, session Session) string {
	var out strings.Builder
	must(0, write(ctx, &out, session))
	return out.String()
}

func undated(text string) string {
	return regexp.MustCompile(`\d{4}-\d\d-\d\d`).ReplaceAllString(text, "DATE")
}

func TestSessionExportsAsACitedBrief(t *testing.T) {
	s := fresh(t)
	research(t, s)
	if got := undated(exported(s.WriteMarkdown, must(s.CurrentContext(ctx)))); got != wantedBrief {
		t.Errorf("got:\n%s", got)
	}
}

func TestSessionExportsWholeAsJSON(t *testing.T) {
	s := fresh(t)
	research(t, s)
	var got struct {
		Session string
		Entries []struct{ Kind, Pinned, Text, Note string }
	}
	check(t, json.Unmarshal([]byte(exported(s.WriteJSON, must(s.CurrentContext(ctx)))), &got))
	if got.Session != "timeouts" || len(got.Entries) != 8 || got.Entries[2].Text != "Streams have no deadline." || got.Entries[4].Note != "use this" {
		t.Errorf("got %+v", got)
	}
}

func TestMessageCitesOnlyPinsThatRemain(t *testing.T) {
	s := fresh(t)
	pins := research(t, s)
	check(t, s.DeleteContext(ctx, pins[2]))
	got := must(s.MessageContext(ctx, append(pins, pins[0])))
	if strings.Count(got, "> A timeout cancels") != 1 || !strings.Contains(got, "## Notes\n\nAsk about retries.") || !strings.Contains(got, "2. [Errors]") || strings.Contains(got, "Unread") {
		t.Errorf("got:\n%s", got)
	}
	if got := must(s.MessageContext(ctx, pins[2:3])); got != "" {
		t.Errorf("with no pin left: %q", got)
	}
}

func TestQuotedHTMLStaysTextInAnExport(t *testing.T) {
	const hostile = "Before <script>alert(1)</script> and\n\n<img src=x onerror=alert(1)>\n\n<!-- after"
	s := fresh(t)
	s.Append(person, pageEntry("a", "<b>Title</b>", hostile))
	s.Append(person, Entry{Item: Item{Kind: Answer, Key: "q", Title: "<i>Why</i>", Body: Body{Text: hostile}}})
	must(s.PinContext(ctx, Item{Pinned: PinnedPassage, URL: site("a"), Note: "A <u>note</u>", Body: Body{Text: hostile}}))
	session := must(s.CurrentContext(ctx))
	for _, markdown := range []string{exported(s.WriteMarkdown, session), exported(s.WriteBrief, session)} {
		var rendered strings.Builder
		check(t, goldmark.Convert([]byte(markdown), &rendered))
		if strings.Contains(rendered.String(), "raw HTML omitted") || !strings.Contains(rendered.String(), "&lt;script&gt;alert(1)") {
			t.Errorf("%s\nrenders as\n%s", markdown, &rendered)
		}
	}
}
