package sites

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"forage/providers/internal/paced"
	"forage/providers/wire"
)

// StackExchangeSite gives the API's name for the site at a host, or "" if the host is none of them.
func StackExchangeSite(host string) string {
	host = strings.TrimPrefix(host, "www.")
	if first, _, _ := strings.Cut(host, "."); slices.Contains([]string{"api", "chat", "data", "area51"}, first) {
		return ""
	}
	if site, found := strings.CutSuffix(host, ".stackexchange.com"); found {
		return site
	}
	for _, domain := range []string{
		"stackoverflow.com", "serverfault.com", "superuser.com", "askubuntu.com", "stackapps.com", "mathoverflow.net",
	} {
		if host == domain || strings.HasSuffix(host, "."+domain) {
			return strings.TrimSuffix(host, ".com")
		}
	}
	return ""
}

// stackPost is a question, an answer or a comment. Its body is HTML, and its other text is HTML-escaped.
type stackPost struct {
	QuestionID  int64 `json:"question_id"`
	AnswerID    int64 `json:"answer_id"`
	CommentID   int64 `json:"comment_id"`
	PostID      int64 `json:"post_id"`
	Title, Body string
	Link        string
	Tags        []string
	Score       int
	Owner       struct {
		Name string `json:"display_name"`
	}
	Created      timestamp `json:"creation_date"`
	Edited       timestamp `json:"last_edit_date"`
	Answers      int       `json:"answer_count"`
	AcceptedID   int64     `json:"accepted_answer_id"`
	Accepted     bool      `json:"is_accepted"`
	License      string    `json:"content_license"`
	ClosedReason string    `json:"closed_reason"`
}

type stackReply struct {
	Items     []stackPost
	More      bool     `json:"has_more"`
	Remaining *float64 `json:"quota_remaining"`
	Backoff   float64
}

// askStackExchange calls a method, such as /questions/%s/answers, with the ids that its %s stands for.
func askStackExchange(
	ctx context.Context, s *session, site, method, ids string, parameters url.Values,
) (reply stackReply, err error) {
	query := url.Values{"site": {site}, "filter": {"withbody"}}
	maps.Copy(query, parameters)
	pacer := s.pacer(method)
	_, err = s.getJSON(ctx, request{path: "/2.3" + strings.Replace(method, "%s", ids, 1), query: query, pacer: pacer},
		&reply)
	if err != nil {
		return reply, err
	}
	// A success can ask for a pause before the same method, and a client that ignores it is banned.
	if reply.Backoff > 0 && pacer != nil {
		pacer.Limited(ctx, wire.Seconds(fmt.Sprint(reply.Backoff)))
	}
	return reply, nil
}

func authorizeStackExchange(request *wire.Request, key string) {
	request.URL += "&key=" + url.QueryEscape(key)
}

// classifyStackExchange goes by the body, since one error comes under several statuses.
func classifyStackExchange(s *session, reply *wire.Response) *wire.Error {
	var body struct {
		Name    string `json:"error_name"`
		Message string `json:"error_message"`
	}
	_ = json.Unmarshal(reply.Body, &body)
	switch body.Name {
	case "":
		return nil
	case "throttle_violation":
		var seconds string
		if _, rest, found := strings.Cut(body.Message, "available in "); found {
			seconds, _, _ = strings.Cut(rest, " ")
		}
		return s.limited(max(wire.Seconds(seconds), wire.RetryAfter(reply.Header)))
	case "internal_error", "temporarily_unavailable":
		return wire.Fail(wire.Transport, "Stack Exchange is having trouble. Try again later, or use another provider.").
			Retryable(wire.RetryAfter(reply.Header))
	}
	if s.Account.Key != "" && (strings.Contains(body.Message, "key") || body.Name == "key_required") {
		return wire.Fail(wire.Auth,
			"Stack Exchange refused the key. Run `forage keys set stackexchange` to replace it, or use another provider.")
	}
	return wire.Fail(wire.Schema,
		"Stack Exchange rejected the request. Check the site and the query or URL, or use another provider.")
}

// stackExchangeLimit tells the day's quota from a short throttle by how long it lasts.
func stackExchangeLimit(s *session, wait time.Duration) *wire.Error {
	raise := "Run `forage keys set stackexchange` with a free key for 10,000 requests a day in place of 300."
	if s.Account.Key != "" {
		raise = "Use another provider until then."
	}
	if wait < 10*time.Minute {
		return wire.Fail(wire.RateLimit, "Stack Exchange is limiting requests. Try again %s. %s", paced.InAbout(wait), raise).
			Retryable(wait)
	}
	failure := wire.Fail(wire.Quota, "Stack Exchange's daily limit is spent; it renews %s. %s", paced.InAbout(wait), raise)
	failure.Wait = wait
	return failure
}
