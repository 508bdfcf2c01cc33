package browser

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"forage/providers/direct"
	"forage/providers/wire"
)

// maxNavigations allows for ten redirects and three pages that forward.
const maxNavigations = 14

// traffic follows a tab's requests, and answers those that the browser holds for it.
type traffic struct {
	tab   *tab
	proxy *proxy

	mu sync.Mutex
	// loading has each request under way.
	loading map[network.RequestID]*transfer
	// decoded counts the bytes received after decompression, which the proxy cannot see in a tunnel.
	decoded     int64
	navigations int
	// host is that of the page that the tab last went to.
	host string
	// document is the page's reply. Its Redirects are the headers of all else that its text depends on.
	document wire.Response
	// usesSocket says that text may come with no request to show it.
	usesSocket bool
}

type transfer struct {
	host   string
	isPage bool
	size   int64
}

// held lists the requests that wait for decide.
func held() (patterns []*fetch.RequestPattern) {
	for _, kind := range []network.ResourceType{
		network.ResourceTypeDocument, network.ResourceTypeImage, network.ResourceTypeMedia, network.ResourceTypeFont,
	} {
		patterns = append(patterns, &fetch.RequestPattern{ResourceType: kind})
	}
	return patterns
}

func (t *traffic) listen(event any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch e := event.(type) {
	case *fetch.EventRequestPaused:
		if t.decide(e) {
			go send(t.tab, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		} else {
			go send(t.tab, fetch.FailRequest,
				fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
		}
	case *fetch.EventAuthRequired:
		go send(t.tab, fetch.ContinueWithAuth,
			fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: t.credentials(e.AuthChallenge)})
	case *network.EventRequestWillBeSent:
		t.began(e)
	case *network.EventResponseReceived:
		t.answered(e)
	case *network.EventDataReceived:
		t.received(e)
	case *network.EventLoadingFinished:
		delete(t.loading, e.RequestID)
	case *network.EventLoadingFailed:
		if request := t.loading[e.RequestID]; request != nil && request.isPage && !e.Canceled {
			t.tab.fail(t.loadFailure(request.host, e.ErrorText))
		}
		delete(t.loading, e.RequestID)
	case *network.EventWebSocketCreated:
		t.usesSocket = true
	}
}

// decide lets only pages and frames through. Pictures, films and fonts add no text.
func (t *traffic) decide(e *fetch.EventRequestPaused) bool {
	address, err := url.Parse(e.Request.URL)
	if err != nil || e.ResourceType != network.ResourceTypeDocument || address.Host == "" {
		return false
	}
	if e.FrameID != t.tab.frame {
		// The proxy cannot tell a public frame's requests from those of the private page around it.
		return t.proxy.gate.isPublic() || address.Hostname() == t.host
	}
	t.host = address.Hostname()
	t.proxy.gate.navigate(t.host)
	t.navigations++
	if t.navigations > maxNavigations {
		t.tab.fail(wire.Fail(wire.Transport, "%s keeps forwarding to other pages. Try another provider.", address.Host))
	}
	return true
}

func (t *traffic) credentials(challenge *fetch.AuthChallenge) *fetch.AuthChallengeResponse {
	if challenge.Source != fetch.AuthChallengeSourceProxy {
		return &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseCancelAuth}
	}
	return &fetch.AuthChallengeResponse{
		Response: fetch.AuthChallengeResponseResponseProvideCredentials, Username: proxyUser, Password: t.proxy.password,
	}
}

func (t *traffic) began(e *network.EventRequestWillBeSent) {
	address, err := url.Parse(e.Request.URL)
	isDocument := e.Type == network.ResourceTypeDocument
	isPage := isDocument && e.FrameID == t.tab.frame
	// The end of a worker's script, or of another site's frame, is not reported to this tab.
	if err != nil || address.Host == "" || e.LoaderID == "" || isDocument && !isPage && address.Hostname() != t.host {
		delete(t.loading, e.RequestID)
		return
	}
	t.loading[e.RequestID] = &transfer{host: address.Hostname(), isPage: isPage}
	if isPage && e.RedirectResponse != nil {
		t.document.Redirects = append(t.document.Redirects, headerOf(e.RedirectResponse))
	}
}

func (t *traffic) answered(e *network.EventResponseReceived) {
	switch request := t.loading[e.RequestID]; {
	case request == nil:
	case request.isPage:
		t.document.URL, _ = url.Parse(e.Response.URL)
		t.document.Status, t.document.Header = int(e.Response.Status), headerOf(e.Response)
		clear(t.loading) // those of the page before
		t.loading[e.RequestID] = request
		if failure := direct.SiteFailure(&t.document); failure != nil {
			t.tab.fail(failure)
		} else if !strings.Contains(e.Response.MimeType, "html") {
			t.tab.fail(notAPage())
		}
	case e.Response.MimeType == "text/event-stream":
		t.usesSocket = true
		delete(t.loading, e.RequestID)
	case request.host == t.host && (e.Type == network.ResourceTypeXHR || e.Type == network.ResourceTypeFetch):
		t.document.Redirects = append(t.document.Redirects, headerOf(e.Response))
	}
}

func (t *traffic) received(e *network.EventDataReceived) {
	t.decoded += e.DataLength
	if t.decoded > maxTraffic {
		t.tab.fail(tooMuchTraffic())
	}
	if request := t.loading[e.RequestID]; request != nil {
		request.size += e.DataLength
		if request.size > wire.MaxBody {
			t.tab.fail(wire.TooLarge(request.host, wire.MaxBody))
		}
	}
}

func (t *traffic) loadFailure(host, code string) error {
	if err := t.proxy.gate.failure(host); err != nil {
		return err
	}
	return wire.Fail(wire.Transport, "The browser could not load the page from %s (%s). Try another provider.", host, code)
}

func notAPage() error {
	return wire.Fail(wire.Refused, "This is not a web page, which is all that browser reads. Use direct.")
}

func headerOf(response *network.Response) http.Header {
	header := http.Header{}
	for name, values := range response.Headers {
		for value := range strings.SplitSeq(fmt.Sprint(values), "\n") {
			header.Add(name, value)
		}
	}
	return header
}

// state gives what the wait for the page goes by.
func (t *traffic) state() (loading, usesSocket bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.loading) > 0, t.usesSocket
}

// reply is the page's, with no body.
func (t *traffic) reply() wire.Response {
	t.mu.Lock()
	defer t.mu.Unlock()
	reply := t.document
	reply.Audience = t.proxy.gate.readers()
	return reply
}
