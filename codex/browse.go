package codex

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"forage/codex/internal/pagetext"
	"forage/providers/wire"
)

const outputTokens = 8000

var errExpiredRef = wire.Fail(wire.Unknown,
	"Codex could not find that page in this session; its ref may have expired. Open the page by its URL, then try again.")

// Do runs one page action or lookup. It takes the context sizes medium and high only.
func (c *Conn) Do(ctx context.Context, action Action, options Options) (reply Reply, err error) {
	if err := action.Check(); err != nil {
		return Reply{}, err
	}
	err = c.client.refs.update(ctx, RefsDirIn(c.access.Config.Environment()), c.credential().accountID, c.access.Session,
		func(known *refs) error {
			reply, err = pageSession{c, known, options}.do(ctx, action)
			return err
		})
	return reply, c.explainModelError(ctx, options.Model, err)
}

// pageSession runs one action while holding the lock on a session's refs.
type pageSession struct {
	conn    *Conn
	refs    *refs
	options Options
}

func (b pageSession) do(ctx context.Context, action Action) (Reply, error) {
	if action.command().target == "" {
		return b.send(ctx, action, "")
	}
	target, _ := parseTarget(action.command().target)
	_, opening := action.(Open)
	click, clicking := action.(Click)
	if !clicking {
		click.Link = -1
	}
	isRef, window := pagetext.IsRef(target), b.refs.window(target, click.Link)
	switch {
	case window == nil && clicking && !isRef:
		return Reply{}, wire.Fail(wire.Schema,
			"%.200s has not been opened in this session, so its links have no ids yet. Open it first, then click.", target)
	case window == nil, opening && !isRef:
		return b.send(ctx, action, target)
	case !window.Expired:
		reply, err := b.send(ctx, action, window.Ref)
		if !errors.Is(err, errExpiredRef) {
			return reply, err
		}
		window.Expired = true
	}
	if len(window.URLs) == 0 {
		return Reply{}, errExpiredRef
	}
	url := window.URLs[0]
	if opening {
		return b.send(ctx, action, url)
	}
	reopened, err := b.send(ctx, Open{URL: url, Line: new(window.Line)}, url)
	if err != nil {
		return Reply{}, err
	}
	return b.send(ctx, action, cmp.Or(reopened.window.Ref, url))
}

// send makes one request, with refID in place of the action's own target, and remembers the page it shows.
func (b pageSession) send(ctx context.Context, action Action, refID string) (Reply, error) {
	command := action.command()
	fields, input := maps.Clone(command.fields), action.Label()
	if refID != "" {
		fields["ref_id"] = refID
	}
	if _, opening := action.(Open); opening {
		input = refID
	}
	var webAccess any = b.options.Freshness == "live"
	if b.options.Freshness == "indexed" {
		webAccess = "indexed"
	}
	var body struct {
		Output  *string
		Results []struct{ Title, URL string }
	}
	err := b.conn.doJSON(ctx, pageEndpoint, wire.Request{
		URL: pageEndpoint.url(b.conn.access.Config.BaseURL),
		JSON: object{
			"id": b.refs.ID, "model": b.options.Model, "input": []object{userMessage(input)},
			"commands":          object{command.name: []object{fields}},
			"max_output_tokens": outputTokens,
			"settings": object{
				"search_context_size": b.options.ContextSize, "allowed_callers": []string{"direct"},
				"external_web_access": webAccess,
			},
		},
	}, &body)
	if err != nil {
		return Reply{}, err
	}
	if body.Output == nil {
		return Reply{}, wire.Fail(wire.Schema, "Codex's reply to %s has no output. Check the baseUrl setting.",
			pageEndpoint.name)
	}
	output := wire.Redact(*body.Output)
	window := pagetext.Parse(output)
	if window.Ref != "" {
		b.refs.drop(window.Ref)
	}
	if err := outputFailure(action, output, window); err != nil {
		return Reply{}, err
	}
	if refID == "" {
		return Reply{action: action, window: pagetext.Window{Ref: window.Ref, Note: pagetext.Plain(output)}}, nil
	}
	if len(body.Results) > 0 {
		window.Title, window.URL = cmp.Or(tidyLine(body.Results[0].Title), window.Title),
			cmp.Or(webURL(body.Results[0].URL), window.URL)
	}
	window.URL = webURL(window.URL)
	b.remember(action, refID, &window)
	return Reply{action: action, refID: refID, window: window}, nil
}

func (b pageSession) remember(action Action, refID string, window *pagetext.Window) {
	urls := []string{window.URL}
	if _, clicked := action.(Click); !clicked {
		urls = append(urls, refID)
		if from := b.refs.window(refID, -1); from != nil && pagetext.IsRef(refID) {
			urls = append(urls, from.URLs...)
		}
	}
	entry := windowRef{Ref: window.Ref}
	for _, url := range urls {
		if url, err := parseTarget(url); err == nil && !pagetext.IsRef(url) && !slices.Contains(entry.URLs, url) {
			entry.URLs = append(entry.URLs, url)
			window.URL = cmp.Or(window.URL, url)
		}
	}
	if _, screenshot := action.(Screenshot); screenshot || window.Ref == "" {
		return // neither has lines to find in or links to click
	}
	if len(window.Lines) > 0 {
		entry.Line = window.Lines[0].Number
	}
	for _, line := range window.Lines {
		for _, span := range line.Spans {
			if span.IsLink && !slices.Contains(entry.Links, span.Link) {
				entry.Links = append(entry.Links, span.Link)
			}
		}
	}
	b.refs.add(entry)
}

// outputFailure recognises the failures that arrive with status 200. A real page may be titled
// with the same words, but then its title ends in its URL.
func outputFailure(action Action, output string, window pagetext.Window) error {
	starts := func(words string) bool { return strings.HasPrefix(strings.TrimSpace(output), words) }
	switch {
	case starts("Internal Error ()"):
		reason := window.Note
		if len(window.Lines) > 0 {
			reason = window.Lines[0].Text()
		}
		return pageFailure(action, reason)
	case window.Ref != "" && window.URL != "":
		return nil
	case starts("ClientResponseError") && action.command().target != "":
		return errExpiredRef
	case starts("ClientResponseError"):
		return wire.Fail(wire.Unknown, "Codex failed on %s. Try again later.", action.Label())
	case starts("Error parsing function call"):
		return wire.Fail(wire.Schema, "Codex did not accept the fields of %s. Check their values.", action.Label())
	case starts("Found no tool response"):
		return wire.Fail(wire.Unknown, "Codex has no data for %s. Check the values, or ask it as a question instead.",
			action.Label())
	}
	return nil
}

func pageFailure(action Action, reason string) error {
	_, screenshot := action.(Screenshot)
	switch unresolved := strings.HasPrefix(reason, "Unable to resolve"); {
	case unresolved && screenshot:
		return wire.Fail(wire.Schema,
			"Codex takes screenshots of PDFs only, and returns no image even then. Open the page to read its text.")
	case unresolved:
		return wire.Fail(wire.Schema, "Codex could not resolve %s.%s Open the page again, and use a link id that it shows.",
			action.Label(), quoteMessage(reason))
	case strings.HasPrefix(reason, "No matching text found"):
		reason = "" // misleading: nothing was searched
	}
	return wire.Fail(wire.Transport,
		"Codex could not load the page for %s.%s Check the URL and that the freshness is live, or fetch it instead.",
		action.Label(), quoteMessage(reason))
}
