package adapter

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/buffer"
	"github.com/dop251/goja_nodejs/url"
	"github.com/google/uuid"
	"golang.org/x/net/html/charset"

	"forage/providers/wire"
)

// natives are the few things that web.js cannot do itself.
func (m *machine) natives() map[string]any {
	return map[string]any{
		"url":      m.module(url.Require),
		"buffer":   m.module(buffer.Require),
		"environ":  os.Environ(),
		"platform": strings.Replace(runtime.GOOS, "windows", "win32", 1),
		"timer":    m.timer,
		"request":  m.request,
		"cancel":   m.cancel,
		"decode":   decodeText,
		"uuid":     uuid.NewString,
		"random":   func(into []byte) { _, _ = rand.Read(into) },
		// The parent copies stderr to the debug log.
		"log": func(text string) { fmt.Fprintln(os.Stderr, text) },
	}
}

func (m *machine) module(require func(*goja.Runtime, *goja.Object)) *goja.Object {
	module, exports := m.vm.NewObject(), m.vm.NewObject()
	_ = module.Set("exports", exports)
	require(m.vm, module)
	return exports
}

// start runs work off the loop, and then on the loop the callback that it returns.
func (m *machine) start(background bool, work func(context.Context) func() error) int {
	if len(m.operations) >= maxOperations {
		panic(m.vm.NewTypeError("over %d timers and requests are pending; look for an endless loop", maxOperations))
	}
	ctx, cancel := context.WithCancel(m.ctx)
	m.lastID++
	id, ready := m.lastID, m.ready
	m.operations[id] = operation{cancel, background}
	go func() {
		callback := work(ctx)
		if ctx.Err() != nil {
			return
		}
		finish := func() error {
			if _, wanted := m.operations[id]; !wanted {
				return nil
			}
			m.cancel(id)
			return callback()
		}
		select {
		case ready <- finish:
		case <-ctx.Done():
		}
	}()
	return id
}

func (m *machine) cancel(id int) {
	if op, found := m.operations[id]; found {
		op.cancel()
		delete(m.operations, id)
	}
}

func (m *machine) timer(milliseconds int64, background bool, callback goja.Value) int {
	return m.start(background, func(ctx context.Context) func() error {
		_ = wire.Sleep(ctx, time.Duration(milliseconds)*time.Millisecond)
		return func() error {
			_, err := m.apply(callback)
			return err
		}
	})
}

// request calls back with a failure message or a reply.
func (m *machine) request(
	method, address string, headers [][]string, body []byte, follow bool, callback goja.Value,
) int {
	request := wire.Request{
		Method: method, URL: address, Header: http.Header{}, Body: append([]byte(nil), body...), Redirects: wire.NoRedirects,
	}
	if follow {
		request.Redirects = wire.AnyOrigin
	}
	for _, header := range headers {
		request.Header.Add(header[0], header[1])
	}
	// fetch always decompresses, and Go does so only when it chose the encoding itself.
	request.Header.Del("Accept-Encoding")
	return m.start(false, func(ctx context.Context) func() error {
		response, err := wire.Exempt().Do(ctx, request)
		return func() error {
			if failure := wire.AsError(err); failure != nil {
				m.blame = failure.Kind
				_, err := m.apply(callback, failure.Message)
				return err
			}
			m.blame = statusKinds[response.Status]
			_, err := m.apply(callback, nil, m.reply(response))
			return err
		}
	})
}

var statusKinds = map[int]wire.Kind{
	http.StatusUnauthorized: wire.Auth, http.StatusForbidden: wire.Auth, http.StatusPaymentRequired: wire.Quota,
	http.StatusNotFound: wire.NotFound, http.StatusTooManyRequests: wire.RateLimit,
	http.StatusInternalServerError: wire.Transport, http.StatusBadGateway: wire.Transport,
	http.StatusServiceUnavailable: wire.Transport, http.StatusGatewayTimeout: wire.Transport,
}

func (m *machine) reply(response *wire.Response) map[string]any {
	var headers []any
	for name, values := range response.Header {
		headers = append(headers, m.vm.NewArray(name, strings.Join(values, ", ")))
	}
	return map[string]any{
		"status": response.Status, "statusText": http.StatusText(response.Status), "url": response.URL.String(),
		"headers": m.vm.NewArray(headers...), "body": m.vm.NewArrayBuffer(response.Body),
	}
}

// decodeText returns nil for an unknown label.
func decodeText(data []byte, label string) any {
	encoding, _ := charset.Lookup(label)
	if encoding == nil {
		return nil
	}
	text, _ := encoding.NewDecoder().Bytes(data)
	return strings.TrimPrefix(string(text), "\ufeff")
}
