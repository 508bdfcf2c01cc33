package fake

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var uuidV7 = regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`)

func (c *Codex) search(header http.Header, body []byte) (http.HandlerFunc, error) {
	var request struct {
		codexEnvelope
		Tools []struct {
			Type     string
			External *bool  `json:"external_web_access"`
			Indexed  *bool  `json:"indexed_web_access"`
			Size     string `json:"search_context_size"`
		}
		Choice   string `json:"tool_choice"`
		Parallel bool   `json:"parallel_tool_calls"`
		Store    *bool
		Stream   bool
		Include  []string
		CacheKey string `json:"prompt_cache_key"`
	}
	if err := codexDecode(body, &request); err != nil {
		return nil, err
	}
	messages := CodexRequest{Body: string(body)}.Messages()
	if messages == nil || request.Store == nil || *request.Store || !request.Stream || len(request.Tools) != 1 {
		return nil, errors.New("needs a developer item, messages by turns, one tool, store:false and stream:true")
	}
	if key := request.CacheKey; key == "" && (len(messages) > 1 || request.Choice != "required") {
		return nil, errors.New("a question outside a conversation is one message, and requires the tool")
	} else if key != "" &&
		(!uuidV7.MatchString(key) || header.Get("Session-Id") != key || header.Get("X-Client-Request-Id") != key) {
		return nil, errors.New("a conversation needs one UUIDv7 as prompt_cache_key, session-id and x-client-request-id")
	}
	if request.Choice != "auto" && (request.Choice != "required" || len(messages) > 1) {
		return nil, errors.New("tool_choice is required at first, and auto in a follow-up")
	}
	tool := request.Tools[0]
	if tool.Type != "web_search" || tool.External == nil || tool.Indexed != nil && (!*tool.Indexed || !*tool.External) ||
		!slices.Contains([]string{"low", "medium", "high"}, tool.Size) {
		return nil, errors.New("a bad web_search tool")
	}
	if c.contextBytes > 0 && len(strings.Join(messages, "")) > c.contextBytes {
		return CodexStream(CodexFailed("context_length_exceeded", "Your input exceeds the context window of this model.")),
			nil
	}
	query, _, _ := strings.Cut(messages[len(messages)-1], "\n\n")
	if handler := c.byQuery[query]; handler != nil {
		return handler, nil
	}
	return CodexStream(CodexAnswer(query,
		"The answer to "+query+". ([example.com](https://example.com/w?utm_source=openai))")...), nil
}

// CodexStatus replies with a status, a body and pairs of header names and values.
// It asks for a wait of one millisecond unless the headers name another, so that retries are quick.
func CodexStatus(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		if w.Header().Get("Retry-After") == "" {
			w.Header().Set("Retry-After-Ms", "1")
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// CodexChallenge is Cloudflare's block.
func CodexChallenge() http.HandlerFunc {
	return CodexStatus(http.StatusForbidden,
		"<!DOCTYPE html><html><body>Enable JavaScript and cookies to continue</body></html>", "Cf-Ray", "ray-1")
}

// CodexStream sends frames, then closes. A string is one event's JSON; a chan struct{} holds the
// stream until it is closed or the client leaves. Like the real one, it names no content type.
func CodexStream(frames ...any) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Content-Type"] = nil
		CodexStatus(http.StatusOK, "",
			"X-Codex-Primary-Used-Percent", "12.0", "X-Codex-Primary-Window-Minutes", "300",
			"X-Codex-Secondary-Used-Percent", "40", "X-Codex-Secondary-Window-Minutes", "10080")(w, r)
		for _, frame := range frames {
			_ = http.NewResponseController(w).Flush()
			if gate, held := frame.(chan struct{}); held {
				select {
				case <-gate:
				case <-r.Context().Done():
					return
				}
			} else {
				fmt.Fprintf(w, "data: %s\n\n", frame)
			}
		}
	}
}

// CodexCompleted is the good ending, with its output empty as the backend leaves it.
const CodexCompleted = `{"type":"response.completed","response":{"id":"resp_1","status":"completed","output":[],` +
	`"usage":{"input_tokens":900,"output_tokens":40,"total_tokens":940}}}`

// CodexFailed is the ending of a response that failed.
func CodexFailed(code, message string) string {
	return fmt.Sprintf(`{"type":"response.failed","response":{"status":"failed","error":{"code":%q,"message":%q}}}`, code,
		message)
}

// CodexDelta is a piece of streamed text.
func CodexDelta(text string) string {
	return codexJSON(map[string]any{"type": "response.output_text.delta", "delta": text})
}

var codexLink = regexp.MustCompile(`\[([^\[\]]*)\]\((https?://[^()\s]+)\)`)

// CodexMessage is a finished message. Each Markdown link in it is cited, titled "Title of <label>".
func CodexMessage(phase, text string) string {
	annotations := []any{}
	for _, at := range codexLink.FindAllStringSubmatchIndex(text, -1) {
		annotations = append(annotations, map[string]any{
			"type": "url_citation", "title": "Title of " + text[at[2]:at[3]], "url": text[at[4]:at[5]],
			"start_index": utf8.RuneCountInString(text[:at[0]]), "end_index": utf8.RuneCountInString(text[:at[1]]),
		})
	}
	return codexJSON(map[string]any{"type": "response.output_item.done", "item": map[string]any{
		"id": "msg_1", "type": "message", "role": "assistant", "phase": phase,
		"content": []any{map[string]any{"type": "output_text", "text": text, "annotations": annotations}},
	}})
}

// CodexAnswer is the frames of a normal run: one search, the text a word at a time, the finished
// message, and last CodexCompleted.
func CodexAnswer(searched, text string) []any {
	frames := []any{
		`{"type":"response.created","response":{"id":"resp_1","status":"in_progress"}}`,
		`{"type":"response.output_item.added","item":{"id":"ws_1","type":"web_search_call","status":"in_progress"}}`,
		`{"type":"response.web_search_call.searching","item_id":"ws_1"}`,
		`{"type":"response.output_item.done","item":{"id":"ws_1","type":"web_search_call","status":"completed",` +
			`"action":{"type":"search","query":` +
			codexJSON(searched) +
			`,"sources":[{"type":"url","url":"https://example.com/w"},{"type":"api","name":"oai-finance"}]}}}`,
		`{"type":"response.output_item.added","item":{"id":"msg_1","type":"message","role":"assistant","content":[]}}`,
	}
	for word := range strings.SplitAfterSeq(text, " ") {
		frames = append(frames, CodexDelta(word))
	}
	return append(frames, CodexMessage("final_answer", text), CodexCompleted)
}

// CodexFromMemory is the frames of an answer for which no search was made.
func CodexFromMemory(text string) []any {
	return []any{CodexDelta(text), CodexMessage("final_answer", text), CodexCompleted}
}

func codexJSON(value any) string {
	raw, _ := json.Marshal(value)
	return string(raw)
}
