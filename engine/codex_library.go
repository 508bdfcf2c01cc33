package engine

import (
	"cmp"
	"encoding/json"
	"fmt"

	"forage/codex"
	"forage/engine/library"
	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
)

// storedAnswer is what the library keeps of an answer beside its question and text.
type storedAnswer struct {
	codex.Answer
	Model string `json:"model"`
}

// answerKey takes the options as asked for, so that a repeat needs no model list, and no network.
func answerKey(query string, asked codex.Options) string {
	return fmt.Sprintf("%s/%s/%s/%s", asked.Freshness, asked.ContextSize, asked.Model, clean.Line(query))
}

func (e *Engine) recallOutcome(caller Caller, query string, asked codex.Options) (CodexOutcome, bool) {
	if asked.Freshness == "live" {
		return CodexOutcome{}, false
	}
	var stored storedAnswer
	item, found := e.recallAnswer(caller, answerKey(query, asked))
	if !found || json.Unmarshal(item.Payload, &stored) != nil {
		return CodexOutcome{}, false
	}
	e.recordAnswer(caller, item, true)
	stored.Query, stored.Text = query, item.Text
	return CodexOutcome{Answer: stored.Answer, Model: stored.Model, StoredAt: item.StoredAt}, true
}

func (e *Engine) keepOutcome(caller Caller, outcome CodexOutcome, asked codex.Options) {
	if outcome.Err != nil || outcome.Text == "" {
		return
	}
	item := library.Item{Key: answerKey(outcome.Query, asked), Title: clean.Line(outcome.Query), Body: library.Body{Text: outcome.Text}}
	for _, citation := range outcome.Citations {
		item.Results = append(item.Results, providers.Result{Title: cmp.Or(citation.Title, citation.URL), URL: citation.URL})
	}
	outcome.Query, outcome.Text = "", ""
	item.Payload, _ = json.Marshal(storedAnswer{outcome.Answer, outcome.Model})
	e.recordAnswer(caller, item, false)
}

// keepPage keeps what was opened or clicked; the few lines around a match are no copy of a page.
func (e *Engine) keepPage(caller Caller, action codex.Action, page codex.Page) {
	if _, found := action.(codex.Find); found || page.URL == "" || page.Text == "" {
		return
	}
	kept := providers.Page{URL: page.URL, Title: page.Title, Text: wire.Redact(page.Text)}
	if caveat := page.Caveat(); caveat != "" {
		kept.Notes = []string{caveat}
	}
	e.recordPage(caller, "codex", page.URL, kept)
}
