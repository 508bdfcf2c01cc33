package codex

import (
	"bytes"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"sync"

	"forage/providers/wire"
)

func isChallenge(reply *wire.Response) bool {
	if strings.EqualFold(reply.Header.Get("Cf-Mitigated"), "challenge") {
		return true
	}
	body := bytes.ToLower(reply.Body)
	signs := []string{"/cdn-cgi/challenge-platform/", "cf_chl_", "enable javascript and cookies to continue"}
	return reply.Status == http.StatusForbidden &&
		slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(body, []byte(sign)) })
}

func challengeFailure(to endpoint, reply *wire.Response) error {
	next := "Try later, or from another network."
	if to == pageEndpoint {
		next = "Try later or from another network, or use codex_search instead."
	}
	return wire.Fail(wire.Transport, "Cloudflare, at the edge of Codex's network, blocked %s (%s). "+
		"Signing in again will not help. %s", to.name, statusOf(reply), next)
}

var edgeCookieNames = []string{
	"__cf_bm", "__cflb", "__cfruid", "__cfseq", "__cfwaitingroom", "_cfuvid", "cf_clearance", "cf_ob_info",
	"cf_use_ob", "__oailb",
}

// edgeCookies keeps, in memory, only the cookies that route a request through ChatGPT's edge.
type edgeCookies struct {
	once sync.Once
	jar  *cookiejar.Jar
}

func (e *edgeCookies) jarFor(u *url.URL) *cookiejar.Jar {
	host := strings.ToLower(u.Hostname())
	if u.Scheme != "https" || host != "chat.openai.com" && !strings.HasSuffix("."+host, ".chatgpt.com") {
		return nil
	}
	e.once.Do(func() { e.jar, _ = cookiejar.New(nil) })
	return e.jar
}

func (e *edgeCookies) SetCookies(u *url.URL, cookies []*http.Cookie) {
	if jar := e.jarFor(u); jar != nil {
		jar.SetCookies(u, slices.DeleteFunc(slices.Clone(cookies), func(cookie *http.Cookie) bool {
			return !slices.Contains(edgeCookieNames, cookie.Name) && !strings.HasPrefix(cookie.Name, "cf_chl_")
		}))
	}
}

func (e *edgeCookies) Cookies(u *url.URL) []*http.Cookie {
	if jar := e.jarFor(u); jar != nil {
		return jar.Cookies(u)
	}
	return nil
}
