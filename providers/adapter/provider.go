package adapter

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/settings"
)

// adapter runs one file's methods. Calls made together each get a machine of their own, so that
// one which spins or hangs cannot hold up another. Calls made in turn share one, so that what the
// module keeps, such as a token, lasts.
type adapter struct {
	path    string
	program *goja.Program
	idle    chan *machine
}

func newProvider(path string, program *goja.Program) (providers.Provider, error) {
	a := &adapter{path: path, program: program, idle: make(chan *machine, 1)}
	ctx, cancel := context.WithTimeout(context.Background(), wire.Deadline)
	defer cancel()
	var shape struct {
		Name, Label, EnvVar, SearchHint, FetchHint string
		Keyless                                    bool
	}
	m := newMachine()
	if err := m.load(ctx, program, &shape); err != nil {
		return providers.Provider{}, err
	}
	a.release(m)
	provider := providers.Provider{
		Name: clean.Line(shape.Name), Label: clean.Line(shape.Label), KeyVariable: clean.Line(shape.EnvVar),
		SearchHint: clean.Line(shape.SearchHint), FetchHint: clean.Line(shape.FetchHint),
		Keyless: shape.Keyless, Hosted: true, Source: path,
	}
	// Validation has made sure that a hint comes with its method, and only with it.
	if shape.SearchHint != "" {
		provider.Searcher = a
	}
	if shape.FetchHint != "" {
		provider.Fetcher = a
	}
	return provider, nil
}

func (a *adapter) Search(ctx context.Context, access providers.Access, query providers.Query) (providers.Results, error) {
	var results providers.Results
	err := a.call(ctx, &results.Hits, "search", access.Key, query.Text, query.Count)
	return results, err
}

func (a *adapter) Fetch(ctx context.Context, access providers.Access, target providers.Target) (providers.Page, error) {
	page := providers.Page{URL: target.URL.String()}
	err := a.call(ctx, &page, "fetch", access.Key, page.URL)
	return page, err
}

func (a *adapter) call(ctx context.Context, result any, method, key string, arguments ...any) error {
	wire.Secret(key)
	var m *machine
	select {
	case m = <-a.idle:
	default:
		m = newMachine()
		if err := m.load(ctx, a.program, new(json.RawMessage)); err != nil {
			return a.failure(method, err)
		}
	}
	if err := m.call(ctx, callLimits, result, method, append([]any{key}, arguments...)...); err != nil {
		return a.failure(method, err)
	}
	a.release(m)
	return nil
}

// release keeps a machine for the next call, unless it was cut off in the middle of some work:
// a promise that the module has kept might then never settle.
func (a *adapter) release(m *machine) {
	if !m.unfinished {
		select {
		case a.idle <- m:
		default:
		}
	}
}

func (a *adapter) failure(method string, err error) error {
	if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	kind := wire.Unknown
	if f, ok := errors.AsType[*fault](err); ok {
		kind = f.kind
	}
	next := map[wire.Kind]string{
		wire.Auth:      "Check its key in Settings",
		wire.Quota:     "Check the plan, or use another provider",
		wire.RateLimit: "Wait a little, or use another provider",
		wire.Transport: "Use another provider if this lasts",
	}[kind]
	return wire.Fail(kind, "The adapter %s failed to %s: %s. %s.", settings.ShortPath(a.path), method, brief(err), cmp.Or(next, "Check the file, or use another provider"))
}

// fault is why an adapter's code did not give a result, as a clause.
type fault struct {
	kind  wire.Kind
	cause string
}

func (f *fault) Error() string { return f.cause }

func faultf(kind wire.Kind, format string, args ...any) *fault {
	return &fault{kind, fmt.Sprintf(format, args...)}
}

// brief bounds a cause, since adapters often throw a whole response body.
// It masks first, or the cut could leave half a key.
func brief(err error) string {
	return strings.TrimSuffix(clean.Cut(clean.Line(wire.Redact(err.Error())), 300), ".")
}
