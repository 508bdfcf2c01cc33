// Package codex is a client of the ChatGPT Codex backend: cited answers, page actions and lookups.
// Its errors are *wire.Error, or context.Canceled.
package codex

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"forage/providers/wire"
	"forage/settings"
)

const (
	service     = "Codex"
	defaultRoot = "https://chatgpt.com/backend-api"
)

// The waits, shortened in tests.
var (
	backoff             = wire.Backoff{Retries: 2, RateLimitRetries: 2, Base: time.Second, MaxWait: time.Minute}
	challengeRetryDelay = 750 * time.Millisecond
	callDeadline        = time.Minute
	streamIdleTimeout   = 5 * time.Minute
)

// Client holds the state that calls share: cookies, model lists and page refs.
// The zero value is ready, and safe for concurrent use.
type Client struct {
	cookies edgeCookies
	flights singleflight.Group
	models  sync.Map
	refs    refStore
}

// Access is who calls, and with what settings.
type Access struct {
	Config settings.Codex
	// Session scopes page refs. It is any text.
	Session string
	// Token and ActiveModel come from the host, if there is one.
	Token, ActiveModel string
}

// Conn is one call's signed-in use of the backend. It is safe for concurrent use.
type Conn struct {
	client *Client
	access Access

	mu        sync.Mutex
	cred      credential
	refreshed bool
}

// Connect finds the user's credential, and has Pi renew it if it is due. It sends no request.
func (c *Client) Connect(ctx context.Context, access Access) (*Conn, error) {
	found, err := findCredential(access.Config.Environment(), access.Token)
	if err != nil {
		return nil, err
	}
	conn := &Conn{client: c, access: access, cred: found}
	if found.needsRefresh() {
		_, err := conn.refreshOnce(ctx, found)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil && found.expired() {
			return nil, err
		}
	}
	return conn, nil
}

func (c *Conn) credential() credential {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.cred
}

// refreshOnce gets a credential newer than old. A call asks its owner once, however many requests it makes.
func (c *Conn) refreshOnce(ctx context.Context, old credential) (credential, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.refreshed {
		c.refreshed = true
		newer, err := doShared(ctx, &c.client.flights, "renew "+old.token, func(ctx context.Context) (credential, error) {
			return old.refresh(ctx, c.access.Config.Environment())
		})
		if err != nil {
			return old, err
		}
		c.cred = newer
	}
	if c.cred.token == old.token {
		return old, old.expiredError()
	}
	return c.cred, nil
}

// doShared runs work once for all who ask at the same time. A cancelled caller does not cancel it.
func doShared[T any](
	ctx context.Context, flights *singleflight.Group, key string, work func(context.Context) (T, error),
) (value T, err error) {
	select {
	case result := <-flights.DoChan(key, func() (any, error) { return work(context.WithoutCancel(ctx)) }):
		value, _ = result.Val.(T)
		return value, result.Err
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

type endpoint struct{ name, path string }

var (
	modelsEndpoint = endpoint{"the model list", "/models"}
	answerEndpoint = endpoint{"the search", "/responses"}
	pageEndpoint   = endpoint{"the page action", "/alpha/search"}
)

// url works from any of the spellings of baseUrl that people use.
func (c endpoint) url(base string) string {
	root := cmp.Or(strings.TrimRight(strings.TrimSpace(base), "/"), defaultRoot)
	for _, suffix := range []string{
		"/codex" + answerEndpoint.path, "/codex" + modelsEndpoint.path, "/codex" + pageEndpoint.path, "/codex",
	} {
		if rest, found := strings.CutSuffix(root, suffix); found && !strings.HasSuffix(rest, "/") {
			root = rest
			break
		}
	}
	if rest, found := strings.CutSuffix(root, pageEndpoint.path); found {
		if c == pageEndpoint {
			return root
		}
		root = rest
	}
	switch {
	case root == "https://api.openai.com":
		return root + "/v1" + c.path
	case strings.HasSuffix(root, "/v1"):
		return root + c.path
	}
	return root + "/codex" + c.path
}

// open sends a request and returns a 2xx reply. A challenge and a 401 each get one more try.
func (c *Conn) open(ctx context.Context, to endpoint, request wire.Request) (*wire.Response, error) {
	request.Service, request.Redirects, request.Jar = service, wire.NoRedirects, &c.client.cookies
	own, cred := request.Header, c.credential()
	for challenged, refused := false, false; ; {
		request.Header = cred.header()
		maps.Copy(request.Header, own)
		reply, err := wire.Exempt().Open(ctx, request)
		if failure := wire.AsError(err); failure != nil && failure.Unreachable {
			err = failure.Retryable(0) // unlike a provider, Codex has no fallback
		}
		if err != nil || reply.OK() {
			return reply, err
		}
		_ = reply.ReadAll() // the status says enough if the body breaks off
		switch {
		case isChallenge(reply) && challenged:
			return nil, challengeFailure(to, reply)
		case isChallenge(reply):
			challenged, err = true, wire.Sleep(ctx, challengeRetryDelay)
		case reply.Status == http.StatusUnauthorized && !refused:
			refused = true
			cred, err = c.refreshOnce(ctx, cred)
			if err != nil && ctx.Err() == nil {
				err = wire.Fail(wire.Auth, "Codex refused %s (%s). %v", to.name, statusOf(reply), err)
			}
		default:
			return nil, httpFailure(to, reply, cred)
		}
		if err != nil {
			return nil, err
		}
	}
}

// doJSON makes one of the two plain JSON calls, with its deadline and retries.
func (c *Conn) doJSON(ctx context.Context, to endpoint, request wire.Request, into any) error {
	_, err := wire.Retry(ctx, backoff, func() (struct{}, error) {
		ctx, cancel := context.WithTimeout(ctx, callDeadline)
		defer cancel()
		reply, err := c.open(ctx, to, request)
		if err == nil {
			err = reply.ReadAll()
		}
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = wire.Fail(wire.Timeout, "Codex did not answer %s within the limit of %g s. Try again.", to.name,
				callDeadline.Seconds())
		} else if err == nil && !decode(reply.Body, into) {
			err = formatError(to, reply)
		}
		return struct{}{}, err
	})
	return err
}
