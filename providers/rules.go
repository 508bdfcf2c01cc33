package providers

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/providers/wire"
)

// Lacks says what the user must set up before the provider can be called, or returns nil.
func (p Provider) Lacks(hasKey, hasAddress bool) *wire.Error {
	switch {
	case p.Address == RequiredAddress && !hasAddress:
		return wire.Fail(wire.Schema, "%s needs the address of an instance. Set %s, or its base URL in Settings.", p.Name,
			p.URLVariable())
	case p.KeyVariable != "" && !p.Keyless && !hasKey:
		return wire.Fail(wire.Auth, "%s needs an API key. Run `forage keys set %s`, or set %s.", p.Name,
			p.Name, p.KeyVariable)
	}
	return nil
}

// Search runs a query under the rules that all providers share. Errors are *wire.Error, or context.Canceled.
func (p Provider) Search(ctx context.Context, access Access, query Query) (Results, error) {
	if p.Searcher == nil {
		return Results{}, wire.Fail(wire.Schema, "%s cannot search. Use another provider.", p.Label)
	}
	query.Text = clean.Line(query.Text)
	results, err := callWithDeadline(ctx, p, access, func(clock *callClock) (Results, error) {
		return query.nextResults(clock, p, access)
	})
	if err != nil {
		return Results{}, err
	}
	results.Notes = safeLines(results.Notes)
	return results, nil
}

// Fetch reads a page under the rules that all providers share. Errors are *wire.Error, or context.Canceled.
func (p Provider) Fetch(ctx context.Context, access Access, target Target) (Page, error) {
	switch {
	case p.Fetcher == nil:
		return Page{}, wire.Fail(wire.Schema, "%s cannot fetch pages. Use another provider.", p.Label)
	case p.Hosted && !target.Policy.MayShare(target.URL.Hostname()):
		return Page{}, wire.Fail(wire.Refused, "%s is a private address, so it was not sent to %s. Use the direct provider.",
			target.URL.Hostname(), p.Label)
	}
	page, err := callWithDeadline(ctx, p, access, func(clock *callClock) (Page, error) {
		report := target.Progress
		target.Progress = func(step string) {
			clock.allow(wire.Deadline)
			if report != nil {
				report(step)
			}
		}
		if show := target.Preview; show != nil {
			target.Preview = func(preview Preview) {
				preview.Page = safePage(preview.Page, target)
				show(preview)
			}
		}
		return p.Fetcher.Fetch(clock, access, target)
	})
	if err != nil {
		return Page{}, err
	}
	page = safePage(page, target)
	// A service passes on the comments of served Markdown. It has no offsets that would move.
	if p.Hosted && page.Format() == markdown.FormatMarkdown && len(page.Anchors) == 0 {
		page.Text = wire.Redact(markdown.TakeOut(page.Text, markdown.Comments(page.Text), target.Full))
	}
	if strings.TrimSpace(page.Text) == "" {
		return Page{}, wire.Fail(wire.Unknown,
			"%s found no text on the page. Try another provider, or open it in a browser.", p.Label)
	}
	return page, nil
}

// WithText is the page with its text passed through change, which may only take from it or mask it.
func (p Page) WithText(change func(string) string) Page {
	size := len(p.Text)
	p.Text, p.Anchors = changeBody(p.Text, p.Anchors, change)
	if len(p.Text) != size {
		p.Definitions = nil // the offsets no longer hold, and a reader can infer most of them
	}
	return p
}

func safePage(page Page, target Target) Page {
	page = page.WithText(safeText)
	if page.Unfinished {
		page.Caching = Caching{Lifetime: new(time.Duration(0))}
	}
	page.URL = cmp.Or(webURL(page.URL), target.URL.String())
	page.Title, page.ContentType, page.Notes = safeLine(page.Title), safeLine(page.ContentType), safeLines(page.Notes)
	return page
}

// Check tries the provider's key or address, and describes the remaining quota if the service tells it.
func (p Provider) Check(ctx context.Context, access Access) (quota string, err error) {
	if p.Checker == nil {
		return "", wire.Fail(wire.Schema, "%s has no check. Try it with a search or a fetch.", p.Label)
	}
	quota, err = callWithDeadline(ctx, p, access, func(clock *callClock) (string, error) {
		return p.Checker.Check(clock, access)
	})
	return safeLine(quota), err
}

// callWithDeadline runs one call under the deadline, and gives its failure a kind and a safe message.
func callWithDeadline[T any](
	ctx context.Context, p Provider, access Access, call func(*callClock) (T, error),
) (none T, _ error) {
	wire.Secret(access.Key)
	if err := p.Lacks(access.Key != "", access.BaseURL != ""); err != nil {
		return none, err
	}
	if strings.ContainsFunc(access.Key, unicode.IsControl) {
		return none, wire.Fail(wire.Auth,
			"The %s key holds a line break or control character. Run `forage keys set %s` to replace it.", p.Label, p.Name)
	}
	clock, stop := startCallClock(ctx)
	defer stop()
	value, err := call(clock)
	switch {
	case err == nil:
		return value, nil
	case errors.Is(ctx.Err(), context.Canceled):
		return none, context.Canceled
	case clock.Err() != nil && errors.Is(err, clock.Err()):
		err = context.Cause(clock)
	}
	return none, wire.AsError(err)
}

// Cleaning comes first: it could join the halves of a key that a control character had split.
func safeText(text string) string { return wire.Redact(clean.Text(text)) }
func safeLine(text string) string { return wire.Redact(clean.Line(text)) }

func safeLines(lines []string) (safe []string) {
	for _, line := range lines {
		safe = append(safe, safeLine(line))
	}
	return safe
}

// changeBody changes a page's text, and moves its anchors along with it.
func changeBody(text string, anchors map[string]int, change func(string) string) (string, map[string]int) {
	safe := change(text)
	if len(safe) == len(text) || len(anchors) == 0 {
		return safe, anchors
	}
	moved := make(map[string]int, len(anchors))
	var from, to int
	for _, id := range slices.SortedFunc(maps.Keys(anchors), func(a, b string) int { return anchors[a] - anchors[b] }) {
		offset := min(max(anchors[id], from), len(text))
		from, to = offset, to+len(change(text[from:offset]))
		moved[id] = min(to, len(safe))
	}
	return safe, moved
}
