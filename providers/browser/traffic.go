package browser

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/publicsuffix"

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
	// refusal says why the address rules kept a script or data from the page.
	refusal string
}

type transfer struct {
	host   string
	isPage bool
	// bringsText is true of a document, a script or data.
	bringsText bool
	size       int64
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
		t.failed(e)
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
	bringsText := isDocument || e.Type == network.ResourceTypeScript || isData(e.Type)
	t.loading[e.RequestID] = &transfer{host: address.Hostname(), isPage: isPage, bringsText: bringsText}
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
		t.refusal = ""
		t.loading[e.RequestID] = request
		if failure := direct.SiteFailure(&t.document); failure != nil {
			t.tab.fail(failure)
		} else if !strings.Contains(e.Response.MimeType, "html") {
			t.tab.fail(notAPage(e.Response.URL))
		}
	case e.Response.MimeType == "text/event-stream":
		t.usesSocket = true
		delete(t.loading, e.RequestID)
	case request.host == t.host && isData(e.Type):
		t.document.Redirects = append(t.document.Redirects, headerOf(e.Response))
	}
}

func isData(kind network.ResourceType) bool {
	return kind == network.ResourceTypeXHR || kind == network.ResourceTypeFetch
}

func (t *traffic) failed(e *network.EventLoadingFailed) {
	request := t.loading[e.RequestID]
	delete(t.loading, e.RequestID)
	if request == nil || !request.bringsText {
		return
	}
	failure := wire.AsError(t.loadFailure(request.host, e.ErrorText))
	if request.isPage && !e.Canceled {
		t.tab.fail(failure)
	} else if failure.Kind == wire.Refused {
		t.refusal = failure.Message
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

func notAPage(address string) error {
	return wire.Fail(wire.Refused, "This leads to a file, and browser reads only web pages. Use direct on %s", address)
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

// requests is what the wait for a page, and the notes on it, go by.
type requests struct {
	loading, usesSocket bool
	// awaitedHost has yet to send a document, a script or data. It is of the page's own site, if any such is.
	awaitedHost   string
	awaitsOwnSite bool
	refusal       string
}

func (t *traffic) state() requests {
	t.mu.Lock()
	defer t.mu.Unlock()
	state := requests{loading: len(t.loading) > 0, usesSocket: t.usesSocket, refusal: t.refusal}
	for _, request := range t.loading {
		if request.bringsText && !state.awaitsOwnSite {
			state.awaitedHost, state.awaitsOwnSite = request.host, siteOf(request.host) == siteOf(t.host)
		}
	}
	return state
}

// siteOf is the same for www.example.org and api.example.org.
func siteOf(host string) string {
	site, _ := publicsuffix.EffectiveTLDPlusOne(host)
	return cmp.Or(site, host)
}

// reply is the page's, with no body.
func (t *traffic) reply() wire.Response {
	t.mu.Lock()
	defer t.mu.Unlock()
	reply := t.document
	reply.Audience = t.proxy.gate.readers()
	return reply
}
