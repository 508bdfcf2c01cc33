package tool

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"forage/codex"
	"forage/engine"
	"forage/providers/markdown"
)

// codexAction is one action of codex_standalone_web: a parameter holding a list of one item.
type codexAction struct {
	name, description string
	item              Schema
	// read is nil for urls, whose item is a plain string.
	read func(item *arguments) codex.Action
}

func codexActions() []codexAction {
	text, whole := Schema{Type: "string"}, Schema{Type: "integer"}
	described := func(schema Schema, description string) Schema {
		schema.Description = description
		return schema
	}
	date := described(text, "YYYY-MM-DD")
	object := func(required string, properties map[string]Schema) Schema {
		return Schema{Type: "object", Required: strings.Fields(required), Properties: properties}
	}
	return []codexAction{
		{"urls", "Open a URL or ref", text, nil},
		{"find", "Show the lines around a pattern", object("url pattern", map[string]Schema{"url": text, "pattern": text}),
			func(a *arguments) codex.Action { return codex.Find{URL: a.text("url"), Pattern: a.text("pattern")} }},
		{"click", "Follow (link N) of an opened URL or ref", object("url id", map[string]Schema{"url": text, "id": whole}),
			func(a *arguments) codex.Action { return codex.Click{URL: a.text("url"), Link: a.integer("id")} }},
		{"screenshot", "PDFs only, pageno from 0; returns no image",
			object("url pageno", map[string]Schema{"url": text, "pageno": whole}),
			func(a *arguments) codex.Action {
				return codex.Screenshot{URL: a.text("url"), Page: a.integer("pageno")}
			}},
		{"finance", "", object("ticker type", map[string]Schema{
			"ticker": text, "type": {Type: "string", Enum: codex.FinanceTypes},
			"market": described(text, "Country code such as USA, or OTC"),
		}), func(a *arguments) codex.Action {
			return codex.Finance{Ticker: a.text("ticker"), Type: a.text("type"), Market: a.text("market")}
		}},
		{"weather", "", object("location",
			map[string]Schema{"location": text, "start": date, "duration": described(whole, "Days")}),
			func(a *arguments) codex.Action {
				return codex.Weather{Location: a.text("location"), Start: a.text("start"), Days: a.integer("duration")}
			}},
		{"sports", "", object("fn league", map[string]Schema{
			"fn": {Type: "string", Enum: codex.SportsFunctions}, "league": {Type: "string", Enum: codex.Leagues},
			"team": described(text, "A code such as GSW"), "opponent": text, "date_from": date, "date_to": date,
			"num_games": whole, "locale": text,
		}), func(a *arguments) codex.Action {
			return codex.Sports{
				Function: a.text("fn"), League: a.text("league"), Team: a.text("team"), Opponent: a.text("opponent"),
				From: a.text("date_from"), To: a.text("date_to"), Games: a.integer("num_games"), Locale: a.text("locale"),
			}
		}},
		{"time", "", object("utc_offset", map[string]Schema{"utc_offset": described(text, "Such as +03:00")}),
			func(a *arguments) codex.Action { return codex.Time{Offset: a.text("utc_offset")} }},
	}
}

func standaloneDefinition() Definition {
	properties := map[string]Schema{
		"lineno":              {Type: "integer", Description: "With urls: the line to read from"},
		"search_context_size": {Type: "string", Enum: []string{"medium", "high"}},
		"freshness":           freshnessSchema,
	}
	for _, action := range codexActions() {
		properties[action.name] = Schema{Type: "array", Description: action.description, Items: &action.item, MaxItems: 1}
	}
	return Definition{
		Name:  standaloneName,
		Label: "Codex Standalone Web",
		Description: "Read a page through Codex, or look up finance, weather, sports or time. Give exactly one action." +
			fenceRule,
		PromptSnippet: "Browse a page or do a lookup through Codex",
		PromptGuidelines: []string{
			"Use codex_standalone_web only when asked for a page action or lookup, never for searching.",
			"With codex_standalone_web, open a page once, then reuse the same URL to find or click.",
		},
		Parameters: Schema{Type: "object", Properties: properties},
	}
}

func runStandalone(ctx context.Context, e *engine.Engine, call Call, args *arguments) (reply, error) {
	action, choices := args.codexAction(), args.codexChoices()
	if args.err != nil {
		return reply{}, args.err
	}
	report, err := e.Act(ctx, call.Caller, action, choices)
	details := AskDetails(report)
	details["api"] = "standalone"
	for i, outcome := range report.Outcomes {
		page := strings.TrimSpace(strings.TrimSuffix(outcome.Text, outcome.Remark))
		report.Outcomes[i].Text = markdown.Join(fenceIf(true, page), outcome.Remark)
	}
	return codexReply(report, details), err
}

// codexAction reads the one action given. Empty items are ignored: models send them as placeholders.
func (a *arguments) codexAction() codex.Action {
	var (
		names   []string
		actions []codex.Action
	)
	line := max(a.integer("lineno"), 0)
	for _, kind := range codexActions() {
		names = append(names, kind.name)
		if kind.read == nil {
			for _, url := range a.texts(kind.name) {
				open := codex.Open{URL: url}
				if a.has("lineno") {
					open.Line = &line
				}
				actions = append(actions, open)
			}
			continue
		}
		for _, given := range listOf[map[string]any](a, kind.name) {
			fields, isObject := given.(map[string]any)
			item := newArguments(fields)
			if !isObject && given != nil {
				a.fail("%q must be a list of one object, with %s.", kind.name, strings.Join(kind.item.Required, " and "))
			} else if slices.ContainsFunc(slices.Collect(maps.Keys(fields)), item.has) {
				item.require(kind.item.Required...)
				actions = append(actions, kind.read(item))
				a.err = cmp.Or(a.err, item.err)
			}
		}
	}
	if a.has("queries") {
		a.fail("%s does not search. Give queries to %s.", standaloneName, codexSearchName)
	}
	if len(actions) != 1 {
		a.fail("%s takes exactly one action a call, and was given %d. Give one item under one of: %s.", standaloneName,
			len(actions), strings.Join(names, ", "))
		return nil
	}
	return actions[0]
}
