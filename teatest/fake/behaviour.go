package fake

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// RawText is in every failure that a fake sends, beside the key that it was given. Neither may reach a user.
const RawText = "RAW-SERVICE-TEXT"

// Behaviour is a way of answering a well-formed request.
type Behaviour func(*exchange)

type exchange struct {
	Request
	w          http.ResponseWriter
	ctx        context.Context
	dialect    dialect
	endpoint   endpoint
	hits       []Hit
	page       HostedPage
	pageExists bool
}

func (x *exchange) answer() []byte {
	for name, value := range x.endpoint.header {
		x.w.Header().Set(name, value)
	}
	if x.endpoint.render != nil {
		return []byte(x.endpoint.render(x))
	}
	return []byte(mustJSON(x.endpoint.answer(x)))
}

func (x *exchange) send(status int, body []byte) {
	if x.endpoint.render == nil {
		x.w.Header().Set("Content-Type", "application/json")
	}
	x.w.WriteHeader(status)
	_, _ = x.w.Write(body)
}

func (x *exchange) flush() { _ = http.NewResponseController(x.w).Flush() }

// wait reports whether the client was still there when done fired.
func (x *exchange) wait(done <-chan time.Time) bool {
	select {
	case <-done:
		return true
	case <-x.ctx.Done():
		return false
	}
}

// Normal answers as a healthy service does.
func Normal(x *exchange) { x.send(http.StatusOK, x.answer()) }

// Empty finds no results, and no text on a page.
func Empty(x *exchange) {
	x.hits, x.page, x.pageExists = nil, HostedPage{}, true
	Normal(x)
}

// BadKey refuses the key, with the service's own status and body.
func BadKey(x *exchange) { x.dialect.badKey(x) }

// OutOfQuota says that the plan or the keyless allowance is spent.
func OutOfQuota(x *exchange) { x.dialect.quota(x) }

// RateLimited asks for a wait of 20 ms.
func RateLimited(x *exchange) { x.limit(20 * time.Millisecond) }

func (x *exchange) limit(wait time.Duration) {
	seconds := strconv.FormatFloat(wait.Seconds(), 'f', -1, 64)
	if x.dialect.name == "brave" {
		x.w.Header().Set("X-RateLimit-Remaining", "0, 1200")
		x.w.Header().Set("X-RateLimit-Reset", seconds+", 1419704")
	} else {
		x.w.Header().Set("Retry-After", seconds)
	}
	x.dialect.rateLimit(x)
}

// FailInside200 reports a failure in a reply whose status is 200: for a fetch, that the page's site gave 404.
func FailInside200(x *exchange) {
	if x.URL == "" || x.dialect.name == "anysearch" {
		x.dialect.inside200(x)
		return
	}
	x.pageExists = false
	Normal(x)
}

// Outage answers as a proxy does when the service behind it is down.
func Outage(x *exchange) {
	Reply(http.StatusServiceUnavailable, "<html><h1>503</h1>$RAW</html>", "Retry-After", "0.02")(x)
}

// NotJSON answers 200 with a web page.
func NotJSON(x *exchange) { Reply(http.StatusOK, "<html><h1>Sign in to the Wi-Fi</h1>$RAW</html>")(x) }

// Oversized sends valid JSON of 11 MiB, without declaring its length.
func Oversized(x *exchange) {
	x.send(http.StatusOK, x.answer())
	padding := bytes.Repeat([]byte(" "), 1<<16)
	for range 11 << 4 {
		if _, err := x.w.Write(padding); err != nil {
			return
		}
	}
}

// Stall never answers.
func Stall(x *exchange) { x.wait(nil) }

// Drop closes the connection before any reply.
func Drop(*exchange) { panic(http.ErrAbortHandler) }

// Cut closes the connection half-way through the reply.
func Cut(x *exchange) {
	body := x.answer()
	x.send(http.StatusOK, body[:len(body)/2])
	x.flush()
	Drop(x)
}

// Drip sends a good reply in twenty pieces, 5 ms apart.
func Drip(x *exchange) {
	body := x.answer()
	for size := len(body)/20 + 1; len(body) > 0 && x.wait(time.After(5*time.Millisecond)); x.flush() {
		n, _ := x.w.Write(body[:min(size, len(body))])
		body = body[n:]
	}
}

// Garble sends a whole reply whose second half is noise.
func Garble(x *exchange) {
	body := x.answer()
	x.send(http.StatusOK, append(body[:len(body)/2], "\x00\xff\x1b[2J"+RawText...))
}

// Slow answers normally after a delay.
func Slow(delay time.Duration) Behaviour {
	return func(x *exchange) {
		if x.wait(time.After(delay)) {
			Normal(x)
		}
	}
}

// Until holds every reply until release is closed, then answers normally.
func Until(release <-chan struct{}) Behaviour {
	return func(x *exchange) {
		select {
		case <-release:
			Normal(x)
		case <-x.ctx.Done():
		}
	}
}

// OnePer answers one request in each interval, and tells the others to wait that long.
func OnePer(interval time.Duration) Behaviour {
	var (
		mu   sync.Mutex
		last time.Time
	)
	return func(x *exchange) {
		mu.Lock()
		free := time.Since(last) >= interval
		if free {
			last = time.Now()
		}
		mu.Unlock()
		if free {
			Normal(x)
		} else {
			x.limit(interval)
		}
	}
}

// Reply sends this status and body, and headers given as name, value, name, value.
// In the body, $RAW stands for RawText and the request's key.
func Reply(status int, body string, header ...string) Behaviour {
	return func(x *exchange) {
		for i := 0; i < len(header); i += 2 {
			x.w.Header().Set(header[i], header[i+1])
		}
		x.send(status, []byte(strings.ReplaceAll(body, "$RAW", RawText+" "+x.Key)))
	}
}
