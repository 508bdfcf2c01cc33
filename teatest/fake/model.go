package fake

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// ModelName selects the scripted model on Pi's command line.
const ModelName = "scripted/m"

// ModelAnswer is what the model says when it calls no tool.
const ModelAnswer = "That is all."

const modelKey = "scripted-model-key"

// Model is a language model that follows a script, on OpenAI's chat completions API.
type Model struct {
	url      string
	mu       sync.Mutex
	key      string
	script   []Turn
	requests []ModelRequest
}

// Turn chooses the model's reply to one request: these calls, made together, or with none ModelAnswer.
type Turn func(ModelRequest) []ToolCall

// ToolCall is a call that the model makes. Arguments is JSON.
type ToolCall struct{ Name, Arguments string }

// Calls is a Turn that always makes the given calls.
func Calls(calls ...ToolCall) Turn { return func(ModelRequest) []ToolCall { return calls } }

// Call is a Turn that makes one call.
func Call(name, arguments string) Turn { return Calls(ToolCall{name, arguments}) }

// ModelRequest is what the model was sent for one turn.
type ModelRequest struct {
	Body []byte
	// Tools maps the name of each tool on offer to its definition, as JSON.
	Tools map[string]string
	// System is the system prompt, and Results the text of every tool result so far.
	System  string
	Results []string
}

// NewModel starts a model with an empty script.
func NewModel(t testing.TB) *Model {
	m := &Model{key: modelKey}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, err := m.read(r)
		if err != nil {
			t.Errorf("model: %v", err)
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		streamModelReply(w, len(request.Results), m.take(request)(request))
	}))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// Config is the text of the models.json that offers this model to Pi.
func (m *Model) Config() string {
	return fmt.Sprintf(`{"providers":{"scripted":{"baseUrl":"%s/v1","api":"openai-completions","apiKey":%q,`+
		`"models":[{"id":"m","contextWindow":1000000}]}}}`, m.url, modelKey)
}

// Accept replaces the key that requests must carry.
func (m *Model) Accept(key string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.key = key
}

// Script adds turns, one for each request to come.
func (m *Model) Script(turns ...Turn) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = append(m.script, turns...)
}

// Requests returns the requests so far.
func (m *Model) Requests() []ModelRequest {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func (m *Model) take(request ModelRequest) Turn {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, request)
	if len(m.script) == 0 {
		return Calls()
	}
	turn := m.script[0]
	m.script = m.script[1:]
	return turn
}

func (m *Model) read(r *http.Request) (request ModelRequest, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if r.Method != http.MethodPost || r.URL.Path != "/v1/chat/completions" ||
		r.Header.Get("Authorization") != "Bearer "+m.key {
		return request, fmt.Errorf("unexpected %s %s, or a wrong key", r.Method, r.URL)
	}
	request.Body, err = io.ReadAll(r.Body)
	if err != nil {
		return request, err
	}
	var body struct {
		Tools    []json.RawMessage
		Messages []struct {
			Role    string
			Content any
		}
	}
	if err := json.Unmarshal(request.Body, &body); err != nil {
		return request, err
	}
	request.Tools = map[string]string{}
	for _, definition := range body.Tools {
		var tool struct{ Function struct{ Name string } }
		if err := json.Unmarshal(definition, &tool); err != nil {
			return request, err
		}
		request.Tools[tool.Function.Name] = string(definition)
	}
	for _, message := range body.Messages {
		switch message.Role {
		case "system", "developer":
			request.System += fmt.Sprint(message.Content)
		case "tool":
			request.Results = append(request.Results, fmt.Sprint(message.Content))
		}
	}
	return request, nil
}

func streamModelReply(w http.ResponseWriter, earlierCalls int, calls []ToolCall) {
	type fields = map[string]any
	delta, finish := fields{"content": ModelAnswer}, "stop"
	if len(calls) > 0 {
		var list []fields
		for i, call := range calls {
			list = append(list, fields{
				"index": i, "id": fmt.Sprint("call_", earlierCalls+i), "type": "function",
				"function": fields{"name": call.Name, "arguments": call.Arguments},
			})
		}
		delta, finish = fields{"tool_calls": list}, "tool_calls"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, choice := range []fields{{"delta": delta}, {"delta": fields{}, "finish_reason": finish}} {
		chunk, _ := json.Marshal(fields{"choices": []fields{choice}})
		fmt.Fprintf(w, "data: %s\n\n", chunk)
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}
