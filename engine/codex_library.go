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

// modelAnswer is an answer with the model that gave it.
type modelAnswer struct {
	codex.Answer
	Model        string `json:"model"`
	Conversation string `json:"conversation,omitempty"`
}

// answerPayload is an item's payload: the answer less its question and text, and with what its JSON leaves out.
type answerPayload struct {
	modelAnswer
	Phase string `json:"phase,omitempty"`
}

// answerCache is keyed by the options as asked for, so that a repeat needs no model list, and no network.
// A question that depends on a conversation or a page is kept, but never answered from the cache.
func answerCache(scoped scopedLibrary, t turn, asked codex.Options, fresh bool) cache[modelAnswer] {
	title := clean.Line(t.query)
	key := fmt.Sprintf("%s/%s/%s/%s", asked.Freshness, asked.ContextSize, asked.Model, title)
	if !t.standsAlone() {
		key, fresh = "conversation/"+t.conversation, true
	}
	return cache[modelAnswer]{
		scopedLibrary: scoped, kind: library.Answer, key: key, fresh: fresh || asked.Freshness == "live",
		unpack: unpackAnswer,
		pack: func(answer modelAnswer) library.Item {
			item := library.Item{Kind: library.Answer, Provider: "codex", Key: key, Title: title, Audience: t.audience(),
				Body: library.Body{Text: answer.Text, About: t.about, NoSearch: !answer.Searched()}}
			for _, citation := range answer.Citations {
				item.Results = append(item.Results,
					providers.Result{Title: cmp.Or(citation.Title, citation.URL), URL: citation.URL})
			}
			answer.Query, answer.Text = "", ""
			if t.query != title {
				answer.Query = wire.Redact(t.query) // with its lines, for follow-ups
			}
			item.Payload, _ = json.Marshal(answerPayload{answer, answer.Phase})
			return item
		},
	}
}

func unpackAnswer(item library.Item) modelAnswer {
	var payload answerPayload
	_ = json.Unmarshal(item.Payload, &payload) // pack wrote it
	answer := payload.modelAnswer
	answer.Phase = payload.Phase
	answer.Query, answer.Text = cmp.Or(answer.Query, item.Title), item.Text
	return answer
}

// keepPage keeps what was opened or clicked; the few lines around a match are no copy of a page.
// A person's page replaces its shorter copies, while an agent's parts stay as it saw them.
func (c *codexCall) keepPage(action codex.Action, page codex.BrowsedPage) {
	if _, found := action.(codex.Find); found || page.URL == "" || page.Text == "" {
		return
	}
	kept := providers.Page{URL: page.URL, Title: page.Title, Text: wire.Redact(page.Text)}
	if caveat := page.Caveat(); caveat != "" {
		kept.Notes = []string{caveat}
	}
	item := library.PageItem(page.URL, kept)
	item.Provider = "codex"
	c.library.record(library.Entry{Item: item, Extends: !c.library.who.Agent})
}
