package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"forage/codex"
	"forage/engine/library"
	"forage/providers/markdown"
	"forage/providers/wire"
)

// Turns is the conversation up to and including this answer, oldest first. It is empty for nil.
func (o *CodexOutcome) Turns() (turns []*CodexOutcome) {
	for turn := o; turn != nil; turn = turn.Previous {
		turns = append(turns, turn)
	}
	slices.Reverse(turns)
	return turns
}

// Audience says who may see all that the conversation has quoted so far. It is anyone for nil.
func (o *CodexOutcome) Audience() wire.Audience {
	if o == nil {
		return wire.Audience{}
	}
	return o.audience
}

// SameConversation reports that two answers are turns of one conversation. Either may be nil.
func (o *CodexOutcome) SameConversation(other *CodexOutcome) bool {
	return o != nil && other != nil && o.conversation != "" && o.conversation == other.conversation
}

// Number rewrites the answer with the numbers that its sources have in the conversation.
func (o CodexOutcome) Number(plain bool) *codex.Numbered {
	return o.NumberAfter(o.Previous.Numbering(plain))
}

// Numbering holds the sources of the conversation so far, for the next turn to go on from. It has none for nil.
func (o *CodexOutcome) Numbering(plain bool) *codex.Numbered {
	if o == nil {
		return &codex.Numbered{Plain: plain}
	}
	return o.Number(plain)
}

// Conversations lists the latest conversations of the person's session by their last turns, the newest first.
func (e *Engine) Conversations(ctx context.Context, limit int) (lastTurns []*CodexOutcome, err error) {
	session, err := e.library.Sessions.Current(ctx)
	if err != nil {
		return nil, err
	}
	err = e.library.History.Read(ctx, func(stored library.Snapshot) {
		lastTurns = nil
		seen := map[int64]bool{}
		for _, entry := range stored.Answers(session.ID) {
			if len(lastTurns) == limit || seen[entry.Item.ID] {
				continue
			}
			turns := stored.Ancestry(entry.Item.ID)
			for _, turn := range turns {
				seen[turn.ID] = true
			}
			if last := e.lastTurnOf(turns); last != nil {
				if entry.Cached {
					last.conversation = "" // the stored id is that of the conversation which the answer first began
				}
				lastTurns = append(lastTurns, last)
			}
		}
	})
	return lastTurns, err
}

// Conversation is the last turn of the conversation that a stored answer is part of.
func (e *Engine) Conversation(ctx context.Context, answer int64) (last *CodexOutcome, err error) {
	err = e.library.History.Read(ctx, func(stored library.Snapshot) {
		last = e.lastTurnOf(stored.Ancestry(stored.LatestDescendant(answer)))
	})
	if err == nil && last == nil {
		err = wire.Fail(wire.NotFound,
			"That conversation is no longer in the library: it was deleted, or made room for newer pages.")
	}
	return last, err
}

func (e *Engine) lastTurnOf(turns []library.Item) (last *CodexOutcome) {
	for _, item := range turns {
		answer := unpackAnswer(item)
		last = &CodexOutcome{
			Answer: answer.Answer, Model: answer.Model, Receipt: e.library.History.ReceiptOf(item.ID), AskedAt: item.StoredAt,
			Previous: last, About: item.About, conversation: answer.Conversation, audience: item.Audience,
		}
	}
	return last
}

// turn is one question of a batch, with what it follows up on and is about.
type turn struct {
	query    string
	previous *CodexOutcome
	about    *library.Quote
	// conversation is the id for the prompt cache. An agent's questions stand alone, and have none.
	conversation string
}

func newTurn(caller Caller, request AskRequest, query string) turn {
	t := turn{query: query, previous: request.FollowUp}
	for t.previous != nil && (t.previous.Err != nil || t.previous.Text == "") {
		t.previous = t.previous.Previous
	}
	if t.previous != nil {
		t.conversation = t.previous.conversation
	}
	if request.About != nil {
		t.about = new(request.About.Masked())
		t.about.Text, t.about.URL = wire.Redact(t.about.Text), wire.Redact(t.about.URL)
	}
	if t.conversation == "" && (!caller.Agent || !t.standsAlone()) {
		t.conversation = codex.NewConversationID()
	}
	return t
}

// standsAlone reports that the question means the same whoever asks it, so that the cache may answer it.
func (t turn) standsAlone() bool { return t.previous == nil && t.about == nil }

func (t turn) audience() wire.Audience {
	if t.about == nil {
		return t.previous.Audience()
	}
	return t.about.Audience.And(t.previous.Audience())
}

// ask leaves out the turns that an earlier one had to drop, which saves a failed request and keeps
// the prompt cache warm.
func (t turn) ask(
	ctx context.Context, conn *codex.Conn, options codex.Options, progress func(codex.Progress),
) (codex.Answer, error) {
	history, dropped := codex.Conversation{ID: t.conversation}, 0
	turns := t.previous.Turns()
	if t.previous != nil {
		dropped = min(t.previous.DroppedTurns, len(turns)-1)
	}
	for _, earlier := range turns[dropped:] {
		question := Prompt(earlier.Query, earlier.About)
		history.Turns = append(history.Turns, codex.Turn{Question: question, Answer: earlier.Text, Phase: earlier.Phase})
	}
	answer, err := conn.Continue(ctx, history, Prompt(t.query, t.about), options, progress)
	answer.DroppedTurns += dropped
	return answer, err
}

// Prompt is a question as Codex receives it. A private page's address, or a file's path, is never part of it.
// The text is quoted line by line, so that nothing in it can pass for the user's own words.
func Prompt(question string, about *library.Quote) string {
	if about == nil {
		return question
	}
	source := about.Title
	if about.Audience.IsPublic() && about.URL != "" {
		source += " " + about.Place.URL(about.URL)
	} else if about.Title == about.URL {
		source = ""
	}
	source = strings.TrimSpace(source)
	if source != "" {
		source = ", from " + source
	}
	quoted := markdown.BlockQuote(strings.Trim(about.Text, "\n"))
	return question + "\n\nMy question is about this quoted text" + source + ":\n\n" + quoted
}

// LastTurn is the end of the latest conversation in the person's session.
func (e *Engine) LastTurn(ctx context.Context) (*CodexOutcome, error) {
	if config, err := e.env.Load(); err == nil && !config.History {
		return nil, Invalidf("History is off, so the last question was not kept. " +
			"Turn it on in `forage settings`, or follow up in the app's Codex pane.")
	}
	latest, err := e.Conversations(ctx, 1)
	if err != nil {
		return nil, err
	}
	if len(latest) == 0 {
		return nil, Invalidf("This session has no conversation to continue. Ask the first question without --continue.")
	}
	return latest[0], nil
}

// Caveats is what a person should know about how an answer was made.
func (o CodexOutcome) Caveats() (notes []string) {
	if o.Err == nil && !o.Searched() {
		notes = append(notes, codex.NoSearchNote)
	}
	if o.Err == nil && o.Previous != nil && o.DroppedTurns > o.Previous.DroppedTurns {
		notes = append(notes, fmt.Sprintf("The conversation outgrew the model's context, "+
			"so Codex no longer sees its first %s.", english.Plural(o.DroppedTurns, "turn", "")))
	}
	return notes
}
