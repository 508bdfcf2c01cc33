package teatest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"forage/teatest/fake"
)

// mcpClient is the official SDK's, connected to the built binary.
type mcpClient struct {
	*mcp.ClientSession
	t      testing.TB
	server *exec.Cmd
}

func (w *world) mcp(options *mcp.ClientOptions, protocol string) mcpClient {
	w.t.Helper()
	server := w.command("mcp")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).
		Connect(w.t.Context(), &mcp.CommandTransport{Command: server, TerminateDuration: waitLimit},
			&mcp.ClientSessionOptions{ProtocolVersion: protocol})
	if err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() { _ = session.Close() })
	return mcpClient{session, w.t, server}
}

// schemas maps each tool's name to its input schema.
func (c mcpClient) schemas() map[string]string {
	c.t.Helper()
	schemas := map[string]string{}
	for tool, err := range c.Tools(c.t.Context(), nil) {
		if err != nil {
			c.t.Fatal(err)
		}
		schemas[tool.Name] = marshal(c.t, tool.InputSchema)
	}
	return schemas
}

func (c mcpClient) call(name string, arguments object) (string, *mcp.CallToolResult) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(),
		&mcp.CallToolParams{Name: name, Arguments: arguments, Meta: mcp.Meta{"progressToken": name}})
	if err != nil {
		c.t.Fatal(err)
	}
	return result.Content[0].(*mcp.TextContent).Text, result
}

func TestMCPListsAndCallsTheSameTools(t *testing.T) {
	t.Parallel()
	for _, protocol := range []string{"", "2025-06-18"} {
		t.Run("protocol "+protocol, func(t *testing.T) {
			w := newWorld(t)
			codex := fake.NewCodex(t)
			codex.SignIn(w.agentDir())
			w.setenv(codex.Env()...)
			var progress atomic.Value
			client := w.mcp(
				&mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
					if r.Params.ProgressToken == "search" {
						progress.Store(r.Params.Message)
					}
				}}, protocol)

			want := map[string]string{}
			for _, tool := range w.tool("list", nil).Tools {
				want[tool["name"].(string)] = marshal(t, tool["parameters"])
			}
			if got := client.schemas(); len(got) != 3 || fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("got %v\nwant %v", got, want)
			}

			text, result := client.call("search",
				object{"query": "tides", "providers": []string{"brave", "tavily"}, "recency": ""})
			contains(t, text, "Results from brave", "Results from tavily")
			if result.IsError || dig(result.Meta["forage/details"], "results", 0, "title") != "Tide tables 1" {
				t.Errorf("result: %+v", result)
			}
			eventually(t, func() error { return lacking(fmt.Sprint(progress.Load()), "brave") })

			text, _ = client.call("codex_search", object{"queries": []string{"tides"}})
			contains(t, text, "The answer to tides", "Sources:")

			text, result = client.call("fetch", object{"url": w.web.Site.URL + "/articles/1", "providers": []string{"direct"}})
			contains(t, text, "FAILED: [refused]", "FORAGE_ALLOW_HOSTS")
			if !result.IsError || len(w.web.Site.Visits()) != 0 {
				t.Errorf("an agent reached a private address: %+v", result)
			}
			_ = client.Close()
			if client.server.ProcessState.ExitCode() != 0 {
				t.Errorf("after its input ended: %v", client.server.ProcessState)
			}
		})
	}
}

func TestMCPFollowsChangedSettings(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	var changes atomic.Int32
	client := w.mcp(&mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changes.Add(1) },
	}, "")
	excludes(t, client.schemas()["search"], "brave")

	w.write(w.configPath(), marshal(t, object{"apiKeys": object{"brave": w.web.Service("brave").Key()}}))
	w.write(w.home+"/.pi/pi-codex-search.json", `{"enabled":false}`)
	text, _ := client.call("search", object{"query": "tides", "providers": []string{"brave"}})
	contains(t, text, "via brave")
	eventually(t, func() error { return holding(fmt.Sprint("changes: ", changes.Load()), "changes: 0") })
	if schemas := client.schemas(); len(schemas) != 2 || !strings.Contains(schemas["search"], "brave") {
		t.Errorf("tools: %v", schemas)
	}
}

func TestMCPCancellationAndSignalsEndTheRequestUnderWay(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	// A silent Codex stream is given longer than any wait here, so only the interruption can end it.
	backend := fake.NewCodex(t)
	backend.SignIn(w.agentDir())
	w.setenv(backend.Env()...)
	var open atomic.Int32
	backend.OnQuery("slow", func(out http.ResponseWriter, r *http.Request) {
		open.Add(1)
		defer open.Add(-1)
		fake.CodexStream(fake.CodexDelta("Well"), make(chan struct{}))(out, r)
	})
	client := w.mcp(nil, "")
	interrupt := func(stop func(cancel func())) error {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		ended := make(chan error, 1)
		go func() {
			_, err := client.CallTool(ctx,
				&mcp.CallToolParams{Name: "codex_search", Arguments: object{"queries": []string{"slow"}}})
			ended <- err
		}()
		eventually(t, func() error { return lacking(fmt.Sprint("open: ", open.Load()), "open: 1") })
		stop(cancel)
		eventually(t, func() error { return lacking(fmt.Sprint("open: ", open.Load()), "open: 0") })
		return <-ended
	}
	if err := interrupt(func(cancel func()) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
	_ = interrupt(func(func()) { _ = client.server.Process.Signal(syscall.SIGTERM) })
	awaitExit(t, client.server.Process.Pid)
}

func TestACancelledMCPCallGetsNoReply(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setenv(allowLoopback)
	asked, abandoned := make(chan struct{}), make(chan struct{})
	page := w.web.Site.Handle("/slow", func(_ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
		close(abandoned)
	})
	server := w.residentWith(func(command *exec.Cmd) { command.Args[1] = "mcp" })
	send := func(id any, method string, params object) {
		server.send(object{"jsonrpc": "2.0", "id": id, "method": method, "params": params})
	}
	send("start", "initialize", object{
		"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "test", "version": "1"},
	})
	server.result()
	send(nil, "notifications/initialized", object{})
	send(7, "tools/call", object{"name": "fetch", "arguments": object{"url": page, "providers": []string{"direct"}}})
	<-asked
	send(nil, "notifications/cancelled", object{"requestId": 7})
	<-abandoned
	send("after", "tools/call", object{"name": "search", "arguments": searchFor("tides", "tavily")})
	if id, _ := server.result(); id != "after" {
		t.Errorf("the first reply is to %v", id)
	}
	_ = server.stdin.Close()
	for line := range server.lines {
		t.Errorf("a late line: %+v", line)
	}
}
