package fake

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// CodexCall is one of the backend's three calls.
type CodexCall string

// The calls, by path.
const (
	CodexModels    CodexCall = "/codex/models"
	CodexResponses CodexCall = "/codex/responses"
	CodexActions   CodexCall = "/codex/alpha/search"
)

// CodexAccountID is the one account that the fake knows.
const CodexAccountID = "acct-fake"

// CodexModel is an entry of the model list.
type CodexModel struct {
	Slug       string `json:"slug"`
	Name       string `json:"display_name,omitempty"`
	Visibility string `json:"visibility,omitempty"`
	Priority   int    `json:"priority,omitempty"`
}

// CodexRequest is a request that the fake received.
type CodexRequest struct {
	Header http.Header
	// Query is the URL's, and Body the JSON as sent.
	Query, Body string
}

// Codex is the ChatGPT Codex backend. A request that breaks its format fails the test.
// Unless scripted, it lists three models, answers any query with one citation, and serves its pages.
type Codex struct {
	// URL is the value for baseUrl, and Token an access token that it accepts.
	URL, Token string

	t        T
	mu       sync.Mutex
	tokens   []string
	models   []CodexModel
	scripts  map[CodexCall][]http.HandlerFunc
	byQuery  map[string]http.HandlerFunc
	requests map[CodexCall][]CodexRequest
	pages    map[string]CodexPage
	sessions map[string]*codexSession
	// contextBytes is zero for no limit.
	contextBytes int
}

// NewCodex starts the backend on loopback, until the test ends.
func NewCodex(t T) *Codex {
	c := &Codex{
		t: t, Token: CodexToken(CodexAccountID, time.Now().Add(24*time.Hour)),
		models: []CodexModel{
			{Slug: "m-review", Name: "Review", Visibility: "hide", Priority: 1},
			{Slug: "m-mini", Name: "Mini", Visibility: "list", Priority: 9},
			{Slug: "m-main", Name: "Main", Visibility: "list", Priority: 2},
		},
		scripts: map[CodexCall][]http.HandlerFunc{}, byQuery: map[string]http.HandlerFunc{},
		requests: map[CodexCall][]CodexRequest{}, pages: map[string]CodexPage{}, sessions: map[string]*codexSession{},
	}
	c.tokens = []string{c.Token}
	server := httptest.NewServer(http.HandlerFunc(c.serve))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	c.URL = server.URL + "/backend-api"
	return c
}

// CodexToken makes an access token of user@example.com, on the plus plan.
func CodexToken(accountID string, expires time.Time) string {
	claims, _ := json.Marshal(map[string]any{
		"exp":                            expires.Unix(),
		"https://api.openai.com/auth":    map[string]string{"chatgpt_account_id": accountID, "chatgpt_plan_type": "plus"},
		"https://api.openai.com/profile": map[string]string{"email": "user@example.com"},
	})
	return "eyJhbGciOiJub25lIn0." + base64.RawURLEncoding.EncodeToString(claims) + ".fake-signature"
}

const codexURLVariable = "PI_CODEX_WEB_SEARCH_BASE_URL"

// Env points a child process at the fake.
func (c *Codex) Env() []string { return []string{codexURLVariable + "=" + c.URL} }

// SignIn writes Pi's auth.json, holding Token.
func (c *Codex) SignIn(agentDir string) {
	content := fmt.Sprintf(
		`{"openai-codex":{"type":"oauth","access":%q,"refresh":"fake-refresh","expires":%d,"accountId":%q}}`,
		c.Token, time.Now().Add(24*time.Hour).UnixMilli(), CodexAccountID)
	_ = os.MkdirAll(agentDir, 0o700)
	if err := os.WriteFile(filepath.Join(agentDir, "auth.json"), []byte(content), 0o600); err != nil {
		c.t.Errorf("fake Codex: %v", err)
	}
}

func (c *Codex) locked(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
}

// Accept replaces the tokens that are valid; any other draws a 401.
func (c *Codex) Accept(tokens ...string) { c.locked(func() { c.tokens = tokens }) }

// SetModels replaces the model list. A request for a model not on it draws a 400.
func (c *Codex) SetModels(models ...CodexModel) { c.locked(func() { c.models = models }) }

// SetContextBytes has a search fail with context_length_exceeded if its messages hold more text.
func (c *Codex) SetContextBytes(limit int) { c.locked(func() { c.contextBytes = limit }) }

// Script answers the next valid requests of a call, one handler each. A nil handler answers as usual.
func (c *Codex) Script(call CodexCall, handlers ...http.HandlerFunc) {
	c.locked(func() { c.scripts[call] = append(c.scripts[call], handlers...) })
}

// OnQuery answers every search whose last message begins with the query as a paragraph.
func (c *Codex) OnQuery(query string, handler http.HandlerFunc) {
	c.locked(func() { c.byQuery[query] = handler })
}

// Requests lists what a call has received, refused requests included.
func (c *Codex) Requests(call CodexCall) (received []CodexRequest) {
	c.locked(func() { received = slices.Clone(c.requests[call]) })
	return received
}

func (c *Codex) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client left
	}
	var handler http.HandlerFunc
	c.locked(func() { handler, err = c.route(r, body) })
	if err != nil {
		c.t.Errorf("fake Codex: %s %s: %v\n%s", r.Method, r.URL, err, body)
		handler = CodexStatus(http.StatusBadRequest, `{"detail":"Bad Request"}`)
	}
	handler(w, r)
}

// codexEnvelope is what the two POSTs share.
type codexEnvelope struct {
	Model string
	Input []json.RawMessage
}

type codexMessage struct {
	Type, Role string
	Phase      *string
	Content    []struct {
		Type, Text  string
		Annotations []struct{}
	}
}

// isFrom reports a well-formed message of the user or the assistant. Only the assistant's may have a phase.
func (m codexMessage) isFrom(role string) bool {
	part, phases := "input_text", []string{}
	if role == "assistant" {
		part, phases = "output_text", []string{"commentary", "final_answer"}
	}
	return m.Type == "message" && m.Role == role && (m.Phase == nil || slices.Contains(phases, *m.Phase)) &&
		len(m.Content) == 1 && m.Content[0].Type == part && m.Content[0].Text != ""
}

// codexMessages is nil unless the items are the user's and the assistant's by turns, the user's last.
func codexMessages(input []json.RawMessage) []codexMessage {
	if len(input)%2 == 0 {
		return nil
	}
	messages := make([]codexMessage, len(input))
	for i, raw := range input {
		if codexDecode(raw, &messages[i]) != nil || !messages[i].isFrom([]string{"user", "assistant"}[i%2]) {
			return nil
		}
	}
	return messages
}

// conversation is a search's messages. It is nil unless the system prompt leads them, as a developer item.
func (e codexEnvelope) conversation() []codexMessage {
	var prompt struct{ Role, Content string }
	if len(e.Input) == 0 || codexDecode(e.Input[0], &prompt) != nil || prompt.Role != "developer" || prompt.Content == "" {
		return nil
	}
	return codexMessages(e.Input[1:])
}

func (r CodexRequest) conversation() []codexMessage {
	var envelope codexEnvelope
	_ = json.Unmarshal([]byte(r.Body), &envelope)
	return envelope.conversation()
}

// Messages is the texts of a search's input: questions and answers by turns, and last the new question.
func (r CodexRequest) Messages() (texts []string) {
	for _, message := range r.conversation() {
		texts = append(texts, message.Content[0].Text)
	}
	return texts
}

// Phases is the phase of each answer in a search's input, or "" for one that has none.
func (r CodexRequest) Phases() (phases []string) {
	for _, message := range r.conversation() {
		if message.Role == "assistant" {
			phases = append(phases, *cmp.Or(message.Phase, new("")))
		}
	}
	return phases
}

func (c *Codex) route(r *http.Request, body []byte) (usual http.HandlerFunc, err error) {
	path, rooted := strings.CutPrefix(r.URL.Path, "/backend-api")
	call := CodexCall(path)
	c.requests[call] = append(c.requests[call], CodexRequest{Header: r.Header, Query: r.URL.RawQuery, Body: string(body)})
	switch {
	case !rooted:
		err = fmt.Errorf("outside the root")
	case call == CodexModels && r.URL.Query().Get("client_version") != "":
		list, _ := json.Marshal(map[string]any{"models": c.models})
		usual = CodexStatus(http.StatusOK, string(list))
	case call == CodexResponses:
		usual, err = c.search(r.Header, body)
	case call == CodexActions:
		usual, err = c.action(body)
	default:
		err = fmt.Errorf("unknown path, or no client_version")
	}
	if err == nil {
		err = checkCodexHeaders(call, r)
	}
	var envelope codexEnvelope
	_ = json.Unmarshal(body, &envelope)
	switch {
	case err != nil:
		return nil, err
	case !slices.Contains(c.tokens, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")):
		return CodexStatus(http.StatusUnauthorized,
			`{"error":{"code":"token_expired","message":"Provided authentication token is expired."}}`), nil
	case call != CodexModels && !slices.ContainsFunc(c.models, func(m CodexModel) bool {
		return m.Slug == envelope.Model
	}):
		return CodexStatus(http.StatusBadRequest,
			fmt.Sprintf(`{"detail":"The '%s' model is not supported."}`, envelope.Model)), nil
	case len(c.scripts[call]) > 0:
		scripted := c.scripts[call][0]
		c.scripts[call] = c.scripts[call][1:]
		if scripted != nil {
			return scripted, nil
		}
	}
	return usual, nil
}

func checkCodexHeaders(call CodexCall, r *http.Request) error {
	method := http.MethodPost
	want := map[string]string{
		"Chatgpt-Account-Id": CodexAccountID, "Accept": "application/json", "Content-Type": "application/json", "Version": "",
	}
	switch call {
	case CodexModels:
		method, want["Content-Type"] = http.MethodGet, ""
	case CodexResponses:
		want["Accept"], want["Openai-Beta"] = "text/event-stream", "responses=experimental"
	}
	for name, value := range want {
		if got := r.Header.Get(name); got != value {
			return fmt.Errorf("header %s is %q, want %q", name, got, value)
		}
	}
	originator := r.Header.Get("Originator")
	if r.Method != method || originator != "pi" && originator != "forage" ||
		!strings.HasPrefix(r.UserAgent(), "forage/") ||
		!strings.HasPrefix(r.Header.Get("Authorization"), "Bearer ") || len(r.Header.Get("Session-Id")) > 64 {
		return fmt.Errorf("wrong method, originator, user agent, authorization or session id")
	}
	return nil
}

func codexDecode(raw []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}
