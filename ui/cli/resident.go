package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"sync"

	"forage/engine"
	"forage/engine/tool"
	"forage/providers/wire"
)

const maxCallsInFlight = 256

// request is one line from the host. Its id is echoed as it came, string or number.
type request struct {
	ID        json.RawMessage `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	Cancel    bool            `json:"cancel"`
	Context   struct {
		Cwd            string `json:"cwd"`
		Session        string `json:"session"`
		SessionName    string `json:"sessionName"`
		ProjectTrusted *bool  `json:"projectTrusted"`
		ActiveModel    string `json:"activeModel"`
		CodexToken     string `json:"codexToken"`
		CodexSignedIn  bool   `json:"codexSignedIn"`
		TextOnly       bool   `json:"textOnly"`
	} `json:"context"`
}

// response is one line to the host.
type response struct {
	ID     json.RawMessage `json:"id"`
	Update any             `json:"update,omitempty"`
	Result any             `json:"result,omitempty"`
}

// resident serves the calls of one host, concurrently.
type resident struct {
	engine *engine.Engine
	// caller holds what the command line said; a call's context overrides it.
	caller engine.Caller
	calls  sync.WaitGroup
	// hangUp cancels every call, when the host can no longer be written to.
	hangUp context.CancelFunc

	writing sync.Mutex
	out     io.Writer

	mu      sync.Mutex
	running map[string]context.CancelFunc
}

// serve answers lines until the input ends, then finishes the calls under way. When ctx ends it cancels them.
func serve(ctx context.Context, e *engine.Engine, caller engine.Caller, in io.Reader, out io.Writer) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	r := &resident{engine: e, caller: caller, hangUp: hangUp, out: out, running: map[string]context.CancelFunc{}}
	defer r.calls.Wait()
	lines := make(chan []byte)
	go readLines(ctx, in, lines)
	for {
		select {
		case <-ctx.Done():
			return nil
		case line, more := <-lines:
			if !more {
				return nil
			}
			r.handle(ctx, line)
		}
	}
}

// readLines sends each line that is not blank. Of one over the limit it keeps just enough to show that.
func readLines(ctx context.Context, in io.Reader, lines chan<- []byte) {
	defer close(lines)
	reader := bufio.NewReaderSize(in, 64<<10)
	var line []byte
	for {
		piece, err := reader.ReadSlice('\n')
		if len(line) <= tool.MaxArgumentBytes {
			line = append(line, piece...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		line = bytes.TrimPrefix(line, []byte("\ufeff"))
		if len(bytes.TrimSpace(line)) > 0 {
			select {
			case lines <- line:
			case <-ctx.Done():
				return
			}
		}
		line = nil
		if err != nil {
			return
		}
	}
}

// leadingID finds the id of a line that cannot be parsed, so that its caller is not left waiting.
var leadingID = regexp.MustCompile(`^\s*\{\s*"id"\s*:\s*("[\w.:|-]*"|0|[1-9][0-9]*)\s*[,}]`)

func parseRequest(line []byte) (r request, err error) {
	tooLong := len(line) > tool.MaxArgumentBytes
	if !tooLong {
		err = json.Unmarshal(line, &r)
	}
	wrongType, _ := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case tooLong:
		err = engine.Invalidf("The line is over the %d MiB limit. Send less.", tool.MaxArgumentBytes>>20)
	case wrongType != nil && wrongType.Field != "":
		err = engine.Invalidf("%q has the wrong type. See the headless mode in the manual.", wrongType.Field)
	case err != nil:
		err = engine.Invalidf(`The line is not a JSON object. Send one a line, such as {"id":"1","name":"list"}.`)
	case r.ID == nil || string(r.ID) == "null":
		err = engine.Invalidf(`The line has no "id". Give each call its own.`)
	}
	if match := leadingID.FindSubmatch(line); r.ID == nil && match != nil {
		r.ID = match[1]
	}
	return r, err
}

func (r *resident) handle(ctx context.Context, line []byte) {
	call, err := parseRequest(line)
	if err == nil && call.Cancel {
		r.finish(call.ID, false)
		return
	}
	if err == nil {
		ctx, err = r.admit(ctx, call.ID)
	}
	if err != nil {
		r.write(response{ID: call.ID, Result: tool.Failure(err)})
		return
	}
	r.calls.Go(func() {
		result := r.run(ctx, call)
		r.finish(call.ID, true)
		r.write(response{ID: call.ID, Result: result})
	})
}

func (r *resident) admit(ctx context.Context, id json.RawMessage) (context.Context, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running[string(id)] != nil {
		return nil, engine.Invalidf("A call with this id is still running. Give each call its own.")
	}
	if len(r.running) >= maxCallsInFlight {
		return nil, wire.Fail(wire.RateLimit, "%d calls are already running. Wait for some to finish.", maxCallsInFlight)
	}
	ctx, r.running[string(id)] = context.WithCancel(ctx)
	return ctx, nil
}

// finish cancels a call, if it is running. Its id is free again only once it has returned.
func (r *resident) finish(id json.RawMessage, returned bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if cancel := r.running[string(id)]; cancel != nil {
		cancel()
	}
	if returned {
		delete(r.running, string(id))
	}
}

func (r *resident) run(ctx context.Context, call request) any {
	caller, host := r.caller, call.Context
	caller.Session, caller.SessionName = cmp.Or(host.Session, caller.Session), host.SessionName
	caller.Project.Dir = host.Cwd
	caller.Project.HostTrust = cmp.Or(host.ProjectTrusted, caller.Project.HostTrust)
	caller.ActiveModel, caller.CodexToken, caller.CodexSignedIn = host.ActiveModel, host.CodexToken, host.CodexSignedIn
	wire.Secret(host.CodexToken)
	if call.Name == listName {
		return tool.List(r.engine, caller)
	}
	return tool.Run(ctx, r.engine, tool.Call{
		Name: call.Name, Arguments: call.Arguments, Caller: caller, TextOnly: host.TextOnly,
		Update: func(update tool.Result) { r.write(response{ID: call.ID, Update: update}) },
	})
}

func (r *resident) write(line response) {
	r.writing.Lock()
	defer r.writing.Unlock()
	if writeJSON(r.out, line) != nil {
		r.hangUp()
	}
}
