package tool

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"forage/codex"
	"forage/engine"
	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/providers/wire"
)

const (
	codexSearchName = "codex_search"
	standaloneName  = "codex_standalone_web"
	signedOutNote   = " Nobody is signed in: the user must run /login openai-codex in Pi, or codex login."
	// Each update repeats the text so far, so a fast stream is reported at this pace.
	updateInterval = 80 * time.Millisecond
)

var freshnessSchema = Schema{
	Type: "string", Enum: []string{"cached", "indexed", "live"},
	Description: "live for changing facts, cached for stable ones",
}

// codexDefinitions still lists the tools when a setting is bad, so that a call can say what to fix.
func codexDefinitions(e *engine.Engine, caller engine.Caller) (definitions []Definition, warnings []string) {
	caller.Project.Env = e.Env()
	config, err := engine.CodexSettings(caller)
	warnings = config.Warnings
	if err != nil {
		warnings = append(warnings, err.Error())
	}
	if !config.Enabled {
		return nil, warnings
	}
	definitions = []Definition{{
		Name:          codexSearchName,
		Label:         "Codex Search",
		Description:   "Answer questions from the web, with cited sources, through the user's ChatGPT Codex plan.",
		PromptSnippet: "Get cited answers from the web",
		PromptGuidelines: []string{
			"Use codex_search for current or sourced facts, batching related queries in one call.",
			"codex_search signs in by itself: never ask the user for a token.",
		},
		Parameters: Schema{Type: "object", Required: []string{"queries"}, Properties: map[string]Schema{
			"queries": {
				Type: "array", Items: &Schema{Type: "string"}, MaxItems: config.BatchSize,
				Description: "Run in parallel",
			},
			"search_context_size": {Type: "string", Enum: []string{"low", "medium", "high"}},
			"freshness":           freshnessSchema,
		}},
	}}
	if config.Standalone {
		definitions = append(definitions, standaloneDefinition())
	}
	if _, err := engine.CodexAccount(caller); err != nil && !caller.CodexSignedIn {
		for i := range definitions {
			definitions[i].Description += signedOutNote
		}
	}
	return definitions, warnings
}

func (a *arguments) codexChoices() engine.CodexChoices {
	return engine.CodexChoices{Freshness: a.text("freshness"), ContextSize: a.text("search_context_size")}
}

func runCodexSearch(ctx context.Context, e *engine.Engine, call Call, args *arguments) (reply, error) {
	for _, action := range codexActions() {
		if args.has(action.name) {
			args.fail("%s takes only queries. For %q, use %s.", codexSearchName, action.name, standaloneName)
		}
	}
	request := engine.AskRequest{Queries: args.texts("queries"), CodexChoices: args.codexChoices()}
	args.require("queries")
	if args.err != nil {
		return reply{}, args.err
	}
	progress := &askProgress{call: call, queries: request.Queries}
	defer progress.stop()
	report, err := e.Ask(ctx, call.Caller, request, progress.watch)
	return codexReply(report, AskDetails(report)), err
}

// askProgress reports one query as its text so far, and a batch as a count.
type askProgress struct {
	call    Call
	queries []string

	mu        sync.Mutex
	options   codex.Options
	text      strings.Builder
	completed int
	// pause runs after each update, and stale says that the text has changed since.
	pause          *time.Timer
	stale, stopped bool
}

func (p *askProgress) watch(event engine.AskEvent) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if event.Outcome != nil {
		p.completed++
	}
	if event.Start != nil {
		p.options = *event.Start
	}
	switch total := len(p.queries); {
	case p.call.Update == nil:
	case total > 1 && p.completed == total:
		p.send(fmt.Sprintf("Searching %d/%[1]d complete", total))
	case total > 1 && (event.Outcome != nil || event.Start != nil):
		p.send(fmt.Sprintf("Searching %d/%d in progress", p.completed, total))
	case total == 1 && (event.Restart || event.Text != ""):
		if event.Restart {
			p.text.Reset()
		}
		p.text.WriteString(event.Text)
		p.stale = true
		if p.pause == nil {
			p.sendText()
		}
	}
}

func (p *askProgress) sendText() {
	p.pause = nil
	if !p.stale || p.stopped {
		return
	}
	p.send(codex.Tidy(wholeBudget.cut(p.text.String())))
	p.stale, p.pause = false, time.AfterFunc(updateInterval, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.sendText()
	})
}

func (p *askProgress) send(text string) {
	details := AskDetails(engine.CodexReport{Options: p.options})
	maps.Copy(details, Details{
		"queries": p.queries, "queryCount": len(p.queries), "partial": true, "completed": p.completed,
		"total": len(p.queries),
	})
	p.call.progress(reply{
		text: text, summary: fmt.Sprintf("Searching %d/%d", p.completed, len(p.queries)), details: details,
	})
}

func (p *askProgress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
}

func codexReply(report engine.CodexReport, details Details) reply {
	text := AskText(report)
	for _, outcome := range report.Outcomes {
		// An answer that cites sources needs no such note.
		if outcome.Err == nil && !outcome.Searched() && len(outcome.Citations) == 0 {
			text += fmt.Sprintf("\n\n*Note: Codex made no search for %q, so that answer is from its memory.*",
				clean.Cut(clean.Line(outcome.Query), 60))
		}
	}
	for _, note := range append(AskNotes(report), report.Warnings...) {
		text += "\n\n*Note: " + clean.Line(note) + "*"
	}
	return reply{text: text, summary: codexSummary(report), details: details}
}

// splitOutcomes separates the successes, which a result lists first, from the failures.
func splitOutcomes(report engine.CodexReport) (successes, failures []engine.CodexOutcome) {
	for _, outcome := range report.Outcomes {
		if outcome.Err == nil {
			successes = append(successes, outcome)
		} else {
			failures = append(failures, outcome)
		}
	}
	return successes, failures
}

// AskDetails is a batch of Codex answers as data.
func AskDetails(report engine.CodexReport) Details {
	type success struct {
		codex.Answer
		StoredAt time.Time `json:"storedAt,omitzero"`
		Cached   bool      `json:"cached,omitempty"`
		NoSearch bool      `json:"noSearch,omitempty"`
	}
	type failure struct {
		Query string `json:"query"`
		*wire.Error
	}
	queries, successes, failures := []string{}, []success{}, []failure{}
	for _, outcome := range slices.Concat(splitOutcomes(report)) {
		queries = append(queries, outcome.Query)
		if outcome.Err == nil {
			successes = append(successes,
				success{outcome.Answer, outcome.StoredAt, !outcome.StoredAt.IsZero(), !outcome.Searched()})
		} else {
			failures = append(failures, failure{outcome.Query, outcome.Err})
		}
	}
	details := Details{
		"model": report.Model, "api": "responses", "freshness": report.Freshness, "searchContextSize": report.ContextSize,
		"queryCount": len(queries), "queries": queries, "failedQueryCount": len(failures), "successes": successes,
		"failures": failures,
	}
	if len(report.Warnings) > 0 {
		details["warnings"] = report.Warnings
	}
	return details
}

// AskText is Codex's answers as Markdown, each with its sources.
func AskText(report engine.CodexReport) string {
	var parts []string
	for _, outcome := range slices.Concat(splitOutcomes(report)) {
		if len(report.Outcomes) > 1 {
			parts = append(parts, "## Query: "+clean.Line(outcome.Query))
		}
		if outcome.Err != nil {
			parts = append(parts, fmt.Sprintf("FAILED: [%s] %s", outcome.Err.Kind, outcome.Err.Message))
			continue
		}
		var sources []string
		for _, citation := range outcome.Citations {
			sources = append(sources, cmp.Or(citation.Title, citation.URL)+": "+citation.URL)
		}
		parts = append(parts, cmp.Or(outcome.Text, "(no response text)"),
			numberedList("Sources:", sources), numberedList("Source refs:", slices.Sorted(maps.Keys(outcome.RefIDs))))
	}
	return markdown.Join(parts...)
}

// numberedList is empty for no lines.
func numberedList(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	for i, line := range lines {
		heading += "\n" + markdown.Numbered(i+1) + line
	}
	return heading
}

// AskNotes says which answers came from the library.
func AskNotes(report engine.CodexReport) (notes []string) {
	for _, outcome := range report.Outcomes {
		if !outcome.StoredAt.IsZero() {
			notes = append(notes, fmt.Sprintf("The answer to %q is cached, stored %s. The freshness live always asks anew.",
				clean.Cut(clean.Line(outcome.Query), 60), engine.Ago(outcome.StoredAt)))
		}
	}
	return notes
}

func codexSummary(report engine.CodexReport) string {
	successes, failures := splitOutcomes(report)
	if len(failures) > 0 {
		return fmt.Sprintf("⚠ %d/%d queries succeeded · %s: %s", len(successes), len(report.Outcomes),
			clean.Cut(clean.Line(failures[0].Query), 40), clean.Cut(failures[0].Err.Message, 120))
	}
	sources := 0
	for _, outcome := range successes {
		sources += len(outcome.Citations)
	}
	summary := "✓ " + english.Plural(sources, "source", "")
	if len(successes) > 1 {
		summary += fmt.Sprintf(" across %d queries", len(successes))
	}
	if slices.ContainsFunc(successes, func(o engine.CodexOutcome) bool { return !o.Searched() }) {
		summary += " · no search made"
	}
	return fmt.Sprintf("%s · %s [%s/%s]", summary, report.Model, report.ContextSize, report.Freshness)
}
