package adapter

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/settings"
)

// adapter is one file's methods, as a provider.
type adapter struct {
	path    string
	workers *pool
}

func newProvider(path string, workers *pool) (providers.Provider, error) {
	a := &adapter{path: path, workers: workers}
	ctx, cancel := context.WithTimeout(context.Background(), wire.Deadline)
	defer cancel()
	var shape struct {
		Name, Label, EnvVar, SearchHint, FetchHint string
		Keyless                                    bool
	}
	w, err := workers.start(ctx, &shape)
	if err != nil {
		return providers.Provider{}, err
	}
	w.stop() // an adapter that is never called keeps no process
	provider := providers.Provider{
		Name: clean.Line(shape.Name), Label: clean.Line(shape.Label), KeyVariable: clean.Line(shape.EnvVar),
		SearchHint: clean.Line(shape.SearchHint), FetchHint: clean.Line(shape.FetchHint),
		// the most that its contract lets it be asked for
		Keyless: shape.Keyless, Hosted: true, Source: path, MostResults: settings.MaxResults,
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

func (a *adapter) Search(
	ctx context.Context, access providers.Access, query providers.Query,
) (providers.Results, error) {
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
	err := a.workers.call(ctx, job{Method: method, Key: key, Arguments: arguments, Limits: callLimits}, result)
	if err == nil {
		return nil
	}
	if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	kind := wire.Unknown
	if f, ok := errors.AsType[*fault](err); ok {
		kind = f.Kind
	}
	next := "Check the file, or use another provider"
	switch kind {
	case wire.Auth:
		next = "Check its key in Settings"
	case wire.Quota:
		next = "Check the plan, or use another provider"
	case wire.RateLimit:
		next = "Wait a little, or use another provider"
	case wire.Transport:
		next = "Use another provider if this lasts"
	}
	return wire.Fail(kind, "The adapter %s failed to %s: %s. %s.", settings.Env{}.ShortPath(a.path), method,
		brief(err), next)
}

// fault is why an adapter's code did not give a result, as a clause.
type fault struct {
	Kind  wire.Kind
	Cause string
}

func (f *fault) Error() string { return f.Cause }

func faultf(kind wire.Kind, format string, args ...any) *fault {
	return &fault{kind, fmt.Sprintf(format, args...)}
}

// brief bounds a cause, since adapters often throw a whole response body.
// It masks first, or the cut could leave half a key.
func brief(err error) string {
	return strings.TrimSuffix(clean.Cut(clean.Line(wire.Redact(err.Error())), 300), ".")
}
