package sites

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/providers/wire"
)

// pageWriter writes a page as Markdown, block by block.
type pageWriter struct {
	title   string
	text    strings.Builder
	anchors map[string]int
	// level is that of the latest heading. A body's own headings go below it.
	level   int
	session *session
}

// newPage starts a page with its title, and a line of those facts that are not empty.
func (s *session) newPage(title string, facts ...string) *pageWriter {
	d := &pageWriter{title: clean.Line(title), anchors: map[string]int{}, session: s}
	d.heading(1, markdown.Escape(title))
	d.block(joinFacts(facts...))
	return d
}

func (d *pageWriter) page() Result {
	return Result{Title: d.title, Text: strings.TrimRight(d.text.String(), "\n"), Anchors: d.anchors}
}

// anchor makes fragments lead to the next block.
func (d *pageWriter) anchor(fragments ...string) {
	for _, fragment := range fragments {
		if _, taken := d.anchors[fragment]; !taken && fragment != "" {
			d.anchors[fragment] = d.text.Len()
		}
	}
}

func (d *pageWriter) block(text string) {
	if strings.TrimSpace(text) != "" {
		d.text.WriteString(strings.TrimRight(text, " \t\n") + "\n\n")
	}
}

func (d *pageWriter) heading(level int, title string, fragments ...string) {
	d.anchor(fragments...)
	d.level = level
	d.block(markdown.Heading(level, title))
}

// post is the heading of something that a person wrote.
type post struct {
	// role leads the author's name, as in "Answer by". It may be empty.
	role, author string
	at           time.Time
	// facts are Markdown.
	facts     []string
	fragments []string
}

func (p post) byline() string {
	who := strings.TrimSpace(p.role + " " + cmp.Or(markdown.Escape(p.author), "a deleted user"))
	return joinFacts(slices.Concat([]string{who, date(p.at)}, p.facts)...)
}

func (d *pageWriter) post(level int, p post) { d.heading(level, p.byline(), p.fragments...) }

// markdown adds a body that its author wrote in Markdown.
// Its comments go: the site hides them, and issue templates are full of them.
func (d *pageWriter) markdown(body string) {
	d.block(markdown.Nest(markdown.WithoutComments(clean.Text(body)), d.level))
}

// html adds a body that came as HTML.
func (d *pageWriter) html(ctx context.Context, body string) { d.markdown(d.render(ctx, body)) }

func (d *pageWriter) render(ctx context.Context, markup string) string {
	if strings.TrimSpace(markup) == "" || ctx.Err() != nil {
		return ""
	}
	rendered, err := d.session.Render(ctx, markup, d.session.url)
	if err != nil {
		return "*This could not be read: " + markdown.Escape(wire.AsError(err).Message) + "*"
	}
	return rendered.Text
}

// missing says, in the text and in a note, that part of the thread is not here.
func (d *pageWriter) missing(format string, args ...any) {
	note := clean.Line(fmt.Sprintf(format, args...))
	d.session.notes = append(d.session.notes, note)
	d.block("*" + markdown.Escape(note) + "*")
}

// missingRest reports a list that was cut after so many items, by our limit or by err. The total may be unknown.
func (d *pageWriter) missingRest(what string, shown, total int, err error) {
	amount := fmt.Sprintf("only %d are shown", shown)
	if total > shown {
		amount = fmt.Sprintf("only %d of %d are shown", shown, total)
	}
	reason := "Open the page in a browser for the rest."
	if err != nil {
		reason = wire.AsError(err).Message
	}
	d.missing("The %s were cut: %s. %s", what, amount, reason)
}

func joinFacts(facts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(facts), func(fact string) bool { return fact == "" }), " · ")
}

// labelled is text from the site after a label of ours, or "" if there is none.
func labelled(label, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return label + markdown.Escape(text)
}

// when is the fact if it holds, else "".
func when(holds bool, fact string) string {
	if holds {
		return fact
	}
	return ""
}

func count(n int, unit string) string { return english.Plural(n, unit, "") }

func date(at time.Time) string { return when(!at.IsZero(), at.UTC().Format(time.DateOnly)) }

// link is plain text if the target is neither a web address nor a fragment.
func link(text, target string) string {
	target = clean.Line(target)
	if !strings.HasPrefix(target, "#") && !strings.HasPrefix(target, "https://") && !strings.HasPrefix(target, "http://") {
		return markdown.Escape(text)
	}
	return markdown.Link(text, target)
}

// fenced wraps code in a fence longer than any run of backticks in it.
func fenced(language, code string) string {
	return markdown.Fence(strings.TrimRight(clean.Text(code), "\n"), language)
}

// timestamp is a time that an API sends as RFC 3339 or in Unix seconds. Anything else is the zero time.
type timestamp struct{ time.Time }

func (t *timestamp) UnmarshalJSON(raw []byte) error {
	var seconds int64
	if json.Unmarshal(raw, &seconds) == nil && seconds > 0 {
		t.Time = time.Unix(seconds, 0)
	} else {
		_ = t.Time.UnmarshalJSON(raw)
	}
	return nil
}
