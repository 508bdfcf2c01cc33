// Package mcp serves forage's tools over the Model Context Protocol.
package mcp

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"forage/engine"
	"forage/engine/tool"
	"forage/providers/wire"
)

// detailsKey holds a result's details in its _meta. As structured content, some clients would
// show them to the model instead of the text.
const detailsKey = "forage/details"

type server struct {
	*sdk.Server
	engine *engine.Engine
	caller engine.Caller
	warn   func(lines ...string)

	mu      sync.Mutex
	offered tool.Listing
}

// Serve answers one client until its input or ctx ends. Each new warning about the settings goes to warn.
func Serve(
	ctx context.Context, e *engine.Engine, caller engine.Caller, in io.ReadCloser, out io.WriteCloser,
	warn func(lines ...string),
) error {
	caller.Agent = true
	s := &server{engine: e, caller: caller, warn: warn, Server: sdk.NewServer(
		&sdk.Implementation{Name: "forage", Version: wire.Version},
		&sdk.ServerOptions{Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{ListChanged: true}}},
	)}
	s.refresh()
	s.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(call context.Context, method string, request sdk.Request) (sdk.Result, error) {
			// On a signal the SDK waits for the calls under way, but does not cancel them.
			call, cancel := context.WithCancel(call)
			defer cancel()
			defer context.AfterFunc(ctx, cancel)()
			if strings.HasPrefix(method, "tools/") {
				s.refresh()
			}
			return next(call, method, request)
		}
	})
	if err := s.Run(ctx, cancellingTransport{&sdk.IOTransport{Reader: in, Writer: out}}); err != nil && ctx.Err() == nil {
		return fmt.Errorf("The MCP connection ended (%w). "+
			"`forage mcp` is for an MCP client to start; see `forage mcp --help`.", err)
	}
	return nil
}

// refresh follows changes to keys, settings and adapters. The SDK tells the client of each.
func (s *server) refresh() {
	s.mu.Lock()
	defer s.mu.Unlock()
	before, now := s.offered, tool.List(s.engine, s.caller)
	s.offered = now
	for _, warning := range now.Warnings {
		if !slices.Contains(before.Warnings, warning) {
			s.warn(warning)
		}
	}
	for _, old := range before.Tools {
		if !slices.ContainsFunc(now.Tools, func(d tool.Definition) bool { return d.Name == old.Name }) {
			s.RemoveTools(old.Name)
		}
	}
	for _, definition := range now.Tools {
		if !slices.ContainsFunc(before.Tools, func(d tool.Definition) bool { return reflect.DeepEqual(d, definition) }) {
			s.AddTool(describe(definition), s.call)
		}
	}
}

// describe puts the guidelines in the description, as MCP has no other place for them.
func describe(d tool.Definition) *sdk.Tool {
	return &sdk.Tool{
		Name: d.Name, Title: d.Label, InputSchema: d.Parameters,
		Description: strings.Join(append([]string{d.Description}, d.PromptGuidelines...), " "),
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(true)},
	}
}

func (s *server) call(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	call := tool.Call{Name: request.Params.Name, Arguments: request.Params.Arguments, Caller: s.caller}
	if token := request.Params.GetProgressToken(); token != nil {
		var (
			inOrder sync.Mutex
			step    float64
		)
		call.Update = func(update tool.Result) {
			inOrder.Lock()
			defer inOrder.Unlock()
			step++
			summary, _ := update.Details["summary"].(string)
			_ = request.Session.NotifyProgress(ctx,
				&sdk.ProgressNotificationParams{ProgressToken: token, Progress: step, Message: summary})
		}
	}
	result := tool.Run(ctx, s.engine, call)
	content := []sdk.Content{&sdk.TextContent{Text: result.Text()}}
	for _, picture := range result.Content[1:] {
		content = append(content, &sdk.ImageContent{Data: picture.Data, MIMEType: picture.MimeType})
	}
	return &sdk.CallToolResult{
		Content: content,
		IsError: result.IsError,
		Meta:    sdk.Meta{detailsKey: result.Details},
	}, nil
}
