package codex

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"forage/providers/wire"
	"forage/teatest/fake"
)

func (r *rig) followUp(conversation Conversation, query string) (Answer, error) {
	return r.conn().Continue(r.t.Context(), conversation, query, usual, func(Progress) {})
}

func TestAFollowUpSendsTheHistoryUnderOneID(t *testing.T) {
	r := newRig(t)
	conversation := Conversation{ID: NewConversationID()}
	for _, choice := range []string{"required", "auto"} {
		answer, err := r.followUp(conversation, "why "+choice)
		if err != nil {
			t.Fatal(err)
		}
		wantWords(t, r.last(fake.CodexResponses).Body, `"tool_choice":"`+choice+`"`,
			`"prompt_cache_key":"`+conversation.ID+`"`)
		conversation.Turns = append(conversation.Turns, Turn{answer.Query, answer.Text, answer.Phase})
	}
	got, want := r.last(fake.CodexResponses).Messages(), []string{"why required", conversation.Turns[0].Answer, "why auto"}
	if !slices.Equal(got, want) {
		t.Errorf("sent %q", got)
	}
	_, _ = r.ask()
	wantWords(t, r.last(fake.CodexResponses).Body, "!prompt_cache_key", "!assistant")
}

func TestTheSystemPromptLeadsTheInput(t *testing.T) {
	r := newRig(t)
	if _, err := r.ask(); err != nil {
		t.Fatal(err)
	}
	wantWords(t, r.last(fake.CodexResponses).Body, `"input":[{"content":"`+instructions+`","role":"developer"},`,
		`!"instructions"`)
}

func TestAnAnswerIsReplayedWithThePhaseThatItCameWith(t *testing.T) {
	r := newRig(t)
	conversation := Conversation{ID: NewConversationID()}
	for _, phases := range [][]string{
		{"commentary", "final_answer", "commentary"}, {""}, {"commentary"}, {"a_new_one"}, {""},
	} {
		var frames []any
		for _, phase := range phases {
			frames = append(frames, fake.CodexMessage(phase, "Blue."))
		}
		r.Script(fake.CodexResponses, fake.CodexStream(append(frames, fake.CodexCompleted)...))
		answer, err := r.followUp(conversation, "why")
		if err != nil {
			t.Fatal(err)
		}
		conversation.Turns = append(conversation.Turns, Turn{answer.Query, answer.Text, answer.Phase})
	}
	if got := r.last(fake.CodexResponses).Phases(); !slices.Equal(got, []string{"final_answer", "", "commentary", ""}) {
		t.Errorf("sent %q", got)
	}
}

func TestAFullContextDropsTheOldestTurns(t *testing.T) {
	r := newRig(t)
	conversation := Conversation{ID: NewConversationID()}
	for i := range 6 {
		conversation.Turns = append(conversation.Turns, Turn{Question: fmt.Sprint("q", i), Answer: strings.Repeat("a", 98)})
	}
	r.SetContextBytes(250)
	answer, err := r.followUp(conversation, "next")
	sent := r.last(fake.CodexResponses).Messages()
	if err != nil || answer.DroppedTurns != 4 || len(sent) != 5 || sent[0] != "q4" {
		t.Errorf("dropped %d, sent %.9q, %v", answer.DroppedTurns, sent, err)
	}
	_, err = r.followUp(conversation, strings.Repeat("long ", 60))
	wantFailure(t, err, wire.Schema, "context window", "Shorten")

	r.SetContextBytes(0)
	r.Script(fake.CodexResponses, fake.CodexStatus(http.StatusBadRequest, `{"error":{"code":"context_length_exceeded"}}`),
		fake.CodexStatus(http.StatusRequestEntityTooLarge, ""))
	answer, err = r.followUp(conversation, "next")
	if err != nil || answer.DroppedTurns != 2 {
		t.Errorf("dropped %d, %v", answer.DroppedTurns, err)
	}
}

func TestAnAnswerFromMemoryIsNotSearched(t *testing.T) {
	r := newRig(t)
	r.Script(fake.CodexResponses, fake.CodexStream(fake.CodexFromMemory("Blue.")...))
	for _, want := range []bool{false, true} {
		if answer, err := r.ask(); err != nil || answer.Searched() != want {
			t.Errorf("searched: %v, %v", answer.Searched(), err)
		}
	}
}

func TestSourcesKeepTheirNumbersAcrossTurns(t *testing.T) {
	first := Answer{Text: "Cats purr. ([a](https://a.example/)) Dogs bark. ([b](https://b.example/))"}.Number(false)
	second := Answer{Text: "Owls hoot. ([c](https://c.example/)) Dogs howl. ([b](https://b.example/))"}.NumberAfter(first)
	const again = "https://b.example/#:~:cite=4"
	if want := "Owls hoot. [[3]](https://c.example/) Dogs howl. [[2]](" + again + ")"; second.Markdown() != want {
		t.Errorf("got %s", second.Markdown())
	}
	for target, want := range map[string]string{"https://b.example/": "Dogs bark.", again: "Dogs howl."} {
		if url, claim := second.Cited(target); url != "https://b.example/" || claim != want {
			t.Errorf("%s cites %s for %q", target, url, claim)
		}
	}
	if len(first.Sources()) != 2 || len(second.Sources()) != 3 || second.Cites(0) || !second.Cites(1) {
		t.Errorf("sources %v, then %v", first.Sources(), second.Sources())
	}
}
