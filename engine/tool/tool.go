// Package tool is the engine as a model sees it: each tool's definition, arguments and result
// text. The headless mode, the Pi extension and MCP all serve these and add nothing.
package tool

import (
	"context"
	"encoding/json"
	"strings"

	"forage/engine"
	"forage/providers/clean"
	"forage/providers/wire"
)

// Definition is what a host tells its model about a tool.
type Definition struct {
	Name             string   `json:"name"`
	Label            string   `json:"label"`
	Description      string   `json:"description"`
	PromptSnippet    string   `json:"promptSnippet"`
	PromptGuidelines []string `json:"promptGuidelines"`
	Parameters       Schema   `json:"parameters"`
}

// Schema is the part of JSON Schema that the tools use. It states no limit that a tool clamps to,
// since a host may refuse a call that breaks it.
type Schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *Schema           `json:"items,omitempty"`
	MaxItems    int               `json:"maxItems,omitempty"`
	Properties  map[string]Schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
}

func listSchema(description string) Schema {
	return Schema{Type: "array", Items: &Schema{Type: "string"}, Description: description}
}

// Listing is the tools enabled here and now.
type Listing struct {
	Tools    []Definition `json:"tools"`
	Warnings []string     `json:"warnings"`
}

type Call struct {
	Name      string
	Arguments json.RawMessage
	Caller    engine.Caller
	// TextOnly says that the host's model takes no images.
	TextOnly bool
	// Update, if set, receives progress. It is not called once Run has returned.
	Update func(Result)
}

// Result is a tool's answer, or its progress. Only Content reaches the model.
type Result struct {
	Content []Content `json:"content"`
	Details Details   `json:"details"`
	IsError bool      `json:"isError,omitempty"`
	// Err is the failure itself, for a front end that needs more than its text.
	Err error `json:"-"`
}

// Content is a result's text, which comes first, or one of its pictures.
type Content struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	Data     []byte `json:"data,omitempty"`
	MimeType string `json:"mimeType,omitempty"`
}

// Details is the structured side of a result. Its "summary" is one line for a collapsed view.
type Details map[string]any

// Text is what the model reads.
func (r Result) Text() string { return r.Content[0].Text }

// reply is what a tool makes; Run fits it to the budget.
type reply struct {
	text    string
	summary string
	details Details
	err     error
	// evidence follows the message of a failure.
	evidence string
	pictures []Content
}

type tool struct {
	name string
	run  func(context.Context, *engine.Engine, Call, *arguments) (reply, error)
}

var tools = []tool{
	{"search", runSearch}, {"fetch", runFetch}, {codexSearchName, runCodexSearch}, {standaloneName, runStandalone},
}

// List gives the definitions of the tools that the caller can use now. A bad settings file is a
// warning here, and an error when a tool that depends on it is called.
func List(e *engine.Engine, caller engine.Caller) Listing {
	setup, err := e.Setup()
	listing := Listing{
		Tools: []Definition{
			searchDefinition(e.NameCollections(context.Background(), caller, setup)), fetchDefinition(setup),
		},
		Warnings: append([]string{}, setup.Warnings...),
	}
	if err != nil {
		listing.Warnings = append(listing.Warnings, err.Error())
	}
	codex, warnings := codexDefinitions(e, caller)
	listing.Tools, listing.Warnings = append(listing.Tools, codex...), append(listing.Warnings, warnings...)
	return listing
}

// Run calls a tool. Whatever happens, the answer is one Result within the output budget.
func Run(ctx context.Context, e *engine.Engine, call Call) (result Result) {
	defer func() {
		if cause := recover(); cause != nil {
			result = Failure(wire.Bug(cause))
		}
	}()
	var names []string
	for _, t := range tools {
		names = append(names, t.name)
		if t.name != call.Name {
			continue
		}
		args := parseArguments(call.Arguments)
		answer, err := t.run(ctx, e, call, args)
		if err != nil {
			// The failure comes first, but an unknown argument may be its cause.
			answer = answer.failed(err)
			answer.text = strings.TrimSpace(answer.text + "\n\n" + args.noteLines())
		} else {
			answer.text = args.noteLines() + answer.text
		}
		if args.maxBytes > 0 {
			answer.text = wholeBudget.atMost(args.maxBytes).cutReply(answer.text)
		}
		return answer.result()
	}
	return Failure(engine.Invalidf("There is no tool named %q. The tools are %s.", clean.Cut(call.Name, 60),
		strings.Join(names, ", ")))
}

// Failure is the result for a call that never reached a tool.
func Failure(err error) Result { return reply{}.failed(err).result() }

// failed keeps the reply's details. The text itself says FAILED, as some models never see the error flag.
func (r reply) failed(err error) reply {
	failure := wire.AsError(err)
	r.text, r.err = "FAILED: ["+string(failure.Kind)+"] "+failure.Message, err
	r.summary = clean.Cut(r.text, 200)
	r.text += r.evidence
	return r
}

func (r reply) result() Result {
	if r.details == nil {
		r.details = Details{}
	}
	r.details["summary"] = r.summary
	if r.err != nil {
		r.details["failure"] = wire.AsError(r.err)
	}
	content := append([]Content{{Type: "text", Text: r.fit()}}, r.pictures...)
	return Result{Content: content, Details: r.details, IsError: r.err != nil, Err: r.err}
}

// progress sends an update. One that is over budget is cut short, with no overflow file.
func (c Call) progress(r reply) {
	if c.Update != nil {
		r.text = wholeBudget.cut(r.text)
		c.Update(r.result())
	}
}
