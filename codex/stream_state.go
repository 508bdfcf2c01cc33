package codex

import (
	"cmp"
	"slices"
	"strings"

	"forage/codex/internal/marker"
	"forage/providers/clean"
	"forage/providers/wire"
)

const (
	messageItem     = "message"
	searchItem      = "web_search_call"
	commentaryPhase = "commentary"
	finalPhase      = "final_answer"
)

// item is a message or a search call; other kinds are ignored.
type item struct {
	ID, Type, Status, Phase string
	Content                 []part
	Action                  struct {
		Type, Query, URL, Pattern string
		Queries                   []string
		Sources                   []struct{ URL string }
	}
}

type part struct {
	Text, Refusal string
	Annotations   []struct {
		Type, Title, URL string
		Start            int `json:"start_index"`
		End              int `json:"end_index"`
	}
}

// streamState follows one stream, reporting its progress and keeping what the answer is built from.
type streamState struct {
	progress   func(Progress)
	responseID string
	finished   []item

	shown   strings.Builder
	markers marker.Stream
	// Once the final answer has begun, other messages are muted.
	final, muted bool
	separator    string
}

func (t *streamState) add(e event) {
	switch e.Type {
	case "response.created":
		t.responseID = e.Response.ID
	case "response.output_item.added", "response.output_item.done":
		done := e.Type == "response.output_item.done"
		if done {
			t.finished = append(t.finished, e.Item)
		}
		if e.Item.Type == searchItem {
			t.progress(Progress{Call: new(e.Item.searchCall())})
		} else if e.Item.Type == messageItem && !done {
			t.beginMessage(e.Item.Phase)
		}
	case "response.output_text.delta", "response.refusal.delta":
		if text := clean.Text(wire.Redact(t.markers.Add(e.Delta))); text != "" && !t.muted {
			text, t.separator = t.separator+text, ""
			t.shown.WriteString(text)
			t.progress(Progress{Text: text})
		}
	}
}

func (t *streamState) beginMessage(phase string) {
	if phase == finalPhase && !t.final {
		t.final = true
		t.restart()
	}
	t.muted, t.markers = t.final && phase != finalPhase, marker.Stream{}
	if t.shown.Len() > 0 {
		t.separator = "\n\n"
	}
}

func (t *streamState) restart() {
	t.separator = ""
	if t.shown.Len() > 0 {
		t.shown.Reset()
		t.progress(Progress{Restart: true})
	}
}

// answer prefers the finished items, since this backend leaves the last event's output empty.
func (t *streamState) answer(last response) Answer {
	answer := Answer{
		ResponseID: tidyLine(cmp.Or(last.ID, t.responseID)), Citations: []Citation{}, SearchCalls: []SearchCall{},
	}
	if usage := last.Usage; usage != nil {
		answer.Usage = &Usage{Input: usage.Input, Output: usage.Output, Total: cmp.Or(usage.Total, usage.Input+usage.Output)}
	}
	ofType := func(kind string) []item {
		other := func(i item) bool { return i.Type != kind }
		if items := slices.DeleteFunc(slices.Clone(t.finished), other); len(items) > 0 {
			return items
		}
		return slices.DeleteFunc(slices.Clone(last.Output), other)
	}
	for _, call := range ofType(searchItem) {
		answer.SearchCalls = append(answer.SearchCalls, call.searchCall())
	}
	messages := ofType(messageItem)
	anyFinal := slices.ContainsFunc(messages, func(i item) bool { return i.Phase == finalPhase })
	for _, message := range messages {
		if !anyFinal || message.Phase == finalPhase {
			answer.addMessage(message.Content)
			answer.Phase = message.knownPhase()
		}
	}
	if answer.Text == "" {
		answer.addMessage([]part{{Text: t.shown.String()}})
	}
	return answer
}

func tidyLine(text string) string { return clean.Line(Tidy(text)) }

// knownPhase leaves out a value that the backend might not take back.
func (i item) knownPhase() string {
	if i.Phase == commentaryPhase || i.Phase == finalPhase {
		return i.Phase
	}
	return ""
}

func (i item) searchCall() SearchCall {
	call := SearchCall{
		ID: tidyLine(i.ID), Status: tidyLine(i.Status), ActionType: tidyLine(i.Action.Type), URL: tidyLine(i.Action.URL),
		Query: tidyLine(cmp.Or(i.Action.Query, strings.Join(i.Action.Queries, ", "))), Pattern: tidyLine(i.Action.Pattern),
	}
	for _, source := range i.Action.Sources {
		if url := webURL(source.URL); url != "" && !slices.Contains(call.Sources, url) {
			call.Sources = append(call.Sources, url)
		}
	}
	return call
}
