package codex

import (
	"context"
	"errors"

	"github.com/google/uuid"
)

// Conversation is what a question follows up on. The backend keeps nothing, so all of it is sent each time.
type Conversation struct {
	// ID keys the backend's prompt cache. It is empty for a question that nothing will follow.
	ID string
	// Turns are the completed ones, oldest first.
	Turns []Turn
}

// Turn is a question as it was sent, and the text and Phase of its answer.
type Turn struct{ Question, Answer, Phase string }

// NewConversationID is a UUIDv7, the only form that the prompt cache is reported to honour.
func NewConversationID() string { return uuid.Must(uuid.NewV7()).String() }

// Continue has Codex answer the next query of a conversation, which may be empty. While the model's
// context is too small, it drops the oldest turns and tries again; the answer counts them.
// progress is called in order, from this goroutine.
func (c *Conn) Continue(
	ctx context.Context, conversation Conversation, query string, options Options, progress func(Progress),
) (Answer, error) {
	for dropped := 0; ; {
		turns := conversation.Turns[dropped:]
		answer, err := c.send(ctx, c.answerRequest(conversation.ID, turns, query, options, len(conversation.Turns) > 0),
			progress)
		if errors.As(err, new(contextFullError)) && len(turns) > 0 {
			// A quarter at a time, so that a long conversation fits within a few requests.
			dropped += max(len(turns)/4, 1)
			continue
		}
		answer.Query, answer.DroppedTurns = query, dropped
		return answer, c.explainModelError(ctx, options.Model, err)
	}
}

// messages is the history without ids or reasoning, which stays valid after a change of model or account.
func messages(turns []Turn, query string) []object {
	// Newer models put top-level instructions after the input, so that no turn could reuse the prompt cache.
	input := []object{{"role": "developer", "content": instructions}}
	for _, turn := range turns {
		answer := object{
			"type": "message", "role": "assistant",
			"content": []object{{"type": "output_text", "text": turn.Answer, "annotations": []object{}}},
		}
		if turn.Phase != "" {
			answer["phase"] = turn.Phase
		}
		input = append(input, userMessage(turn.Question), answer)
	}
	return append(input, userMessage(query))
}

func userMessage(text string) object {
	return object{"type": "message", "role": "user", "content": []object{{"type": "input_text", "text": text}}}
}
