package export

import (
	"path/filepath"

	"github.com/yuin/goldmark"

	"context"
	"encoding/json"
	"io"
	"regexp"
	"strings"
	"testing"

	"forage/engine/library"
)

const wantedBrief = `# timeouts

## Notes

- Ask about retries.

## Pinned

### [From example.org](https://example.org/tasks#tasks) [1]

> A timeout cancels the task.
>
> It raises TimeoutError in C++ and 東京.

Note: use this

### [From example.org](https://example.org/unread) [2]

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

func exported(
	write func(context.Context, library.History, io.Writer, library.Session) error, s *library.Store,
	session library.Session,
) string {
	var out strings.Builder
	if err := write(ctx, s.History, &out, session); err != nil {
		panic(err)
	}
	return out.String()
}

func undated(text string) string {
	return regexp.MustCompile(`\d{4}-\d\d-\d\d`).ReplaceAllString(text, "DATE")
}

func TestASessionOfEveryFormatExportsAsACitedBrief(t *testing.T) {
	for i := range must(filepath.Glob("../library/migrations/*.sql")) {
		s := fromFixture(t, i+1)
		if got := undated(exported(Markdown, s, must(s.Sessions.Current(ctx)))); got != wantedBrief {
			t.Errorf("format %d gave:\n%s", i+1, got)
		}
	}
}

func TestSessionExportsWholeAsJSON(t *testing.T) {
	s := fromFixture(t, 3)
	var got struct {
		Session string
		Entries []struct{ Kind, Pinned, Text, Note string }
	}
	check(t, json.Unmarshal([]byte(exported(JSON, s, must(s.Sessions.Current(ctx)))), &got))
	if got.Session != "timeouts" || len(got.Entries) != 8 || got.Entries[2].Text != "Streams have no deadline." ||
		got.Entries[4].Note != "use this" {
		t.Errorf("got %+v", got)
	}
}

func TestMessageCitesOnlyPinsThatRemain(t *testing.T) {
	s := fromFixture(t, 3)
	var pins []int64
	for _, pin := range must(s.Pins.Ordered(ctx, library.Everything)) {
		pins = append(pins, pin.Item.ID)
	}
	check(t, s.History.Delete(ctx, pins[2]))
	got := must(Message(ctx, s.History, append(pins, pins[0])))
	if strings.Count(got, "> A timeout cancels") != 1 || !strings.Contains(got, "## Note\n\nAsk about retries.") ||
		!strings.Contains(got, "2. [Errors]") || strings.Contains(got, "Unread") {
		t.Errorf("got:\n%s", got)
	}
	if got := must(Message(ctx, s.History, pins[2:3])); got != "" {
		t.Errorf("with no pin left: %q", got)
	}
}

func TestQuotedHTMLStaysTextInAnExport(t *testing.T) {
	const hostile = "Before <script>alert(1)</script> and\n\n<img src=x onerror=alert(1)>\n\n<!-- after"
	s := fresh(t)
	s.Append(person, pageEntry("a", "<b>Title</b>", hostile))
	s.Append(person, library.Entry{Item: library.Item{
		Kind: library.Answer, Key: "q", Title: "<i>Why</i>", Body: library.Body{Text: hostile},
	}})
	must(s.Pin(ctx, library.Item{
		Pinned: library.PinnedPassage, URL: site("a"), Note: "A <u>note</u>", Body: library.Body{Text: hostile},
	}))
	session := must(s.Sessions.Current(ctx))
	for _, markdown := range []string{exported(Markdown, s, session), exported(Brief, s, session)} {
		var rendered strings.Builder
		check(t, goldmark.Convert([]byte(markdown), &rendered))
		if strings.Contains(rendered.String(), "raw HTML omitted") ||
			!strings.Contains(rendered.String(), "&lt;script&gt;alert(1)") {
			t.Errorf("%s\nrenders as\n%s", markdown, &rendered)
		}
	}
}
