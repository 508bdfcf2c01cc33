package sites

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"forage/providers/internal/paced"
	"forage/providers/wire"
)

const (
	githubPageSize = 100
	// Without a token an hour has 60 requests, so a list gets fewer pages.
	maxGitHubPages, maxGitHubPagesWithToken = 3, 10
)

func authorizeGitHub(request *wire.Request, token string) {
	request.Header.Set("Authorization", "Bearer "+token)
}

// errBadToken becomes a note: the request is repeated without the token.
var errBadToken = wire.Fail(wire.Auth, "GitHub refused the token in GH_TOKEN or GITHUB_TOKEN, so it was not used. "+
	"Replace it, or turn GitHub token off in Settings.")

func classifyGitHub(s *session, reply *wire.Response) *wire.Error {
	switch reply.Status {
	case http.StatusUnauthorized:
		if s.Account.Key != "" {
			return errBadToken
		}
	case http.StatusForbidden, http.StatusTooManyRequests:
		wait := wire.RetryAfter(reply.Header)
		reset, err := strconv.ParseInt(reply.Header.Get("X-Ratelimit-Reset"), 10, 64)
		if wait == 0 && err == nil && reply.Header.Get("X-Ratelimit-Remaining") == "0" {
			wait = max(time.Until(time.Unix(reset, 0)), time.Second)
		}
		if wait > 0 || reply.Status == http.StatusTooManyRequests || strings.Contains(string(reply.Body), "rate limit") {
			return s.limited(cmp.Or(wait, time.Minute))
		}
	case http.StatusNotFound:
		if s.Account.Key == "" {
			return wire.Fail(wire.NotFound, "GitHub has no such page, or it is private (HTTP 404). "+
				"Check the URL; for a private one, set GH_TOKEN and turn on GitHub token in Settings.")
		}
	}
	return nil
}

func githubLimit(s *session, wait time.Duration) *wire.Error {
	raise := "For 5,000 requests an hour in place of 60, set GH_TOKEN and turn on GitHub token in Settings."
	if s.Account.Key != "" {
		raise = "Use another provider until then."
	}
	return wire.Fail(wire.RateLimit, "GitHub's API limit is spent; it renews %s. %s", paced.InAbout(wait), raise).
		Retryable(wait)
}

type githubUser struct{ Login string }

type githubRepository struct {
	Name                            string `json:"full_name"`
	Description, Homepage, Language string
	Branch                          string `json:"default_branch"`
	Topics                          []string
	License                         struct{ Name string }
	Stars                           int `json:"stargazers_count"`
	Archived, Private               bool
	Pushed                          timestamp `json:"pushed_at"`
}

type repository struct {
	*session
	// api is its path in the API, and web its address on the site.
	api, web string
	// about is set by describe.
	about   *githubRepository
	private bool
}

// describe gets the repository's record, once, and applies the rules for a private one.
func (r *repository) describe(ctx context.Context) error {
	if r.about != nil {
		return nil
	}
	var about githubRepository
	_, err := r.getJSON(ctx, request{path: r.api}, &about)
	if err != nil && wire.AsError(err) == errBadToken {
		// A stale token fails even for what is public.
		r.Account.Key, r.notes = "", append(r.notes, errBadToken.Message)
		_, err = r.getJSON(ctx, request{path: r.api}, &about)
	}
	if err != nil {
		return err
	}
	r.about = &about
	if !about.Private {
		return nil
	}
	r.private = true
	r.Policy.Learn(r.url.Hostname(), wire.SignedIn)
	if !r.Policy.MayRead(r.url.Hostname(), wire.SignedIn) {
		return Final(wire.Fail(wire.Refused, "This repository is private, so it is closed to agents. "+
			"To open private ones, the user can add %s to %s.", r.url.Hostname(), wire.AllowHostsSetting))
	}
	return nil
}

// partialList is the items that were read of a paged list. If it was cut, err is why, or nil at our own limit.
type partialList[T any] struct {
	items []T
	total int
	cut   bool
	err   error
}

// unknownTotal is the length of a list that the API gives no count of.
const unknownTotal = -1

// readGitHubList pages through a list. One whose total is 0 costs no request.
func readGitHubList[T any](ctx context.Context, r *repository, path string, total int) partialList[T] {
	list, pages := partialList[T]{total: total, cut: total != 0}, maxGitHubPages
	if r.Account.Key != "" {
		pages = maxGitHubPagesWithToken
	}
	for page := 1; page <= pages && list.cut; page++ {
		query := url.Values{"per_page": {strconv.Itoa(githubPageSize)}}
		if page > 1 {
			query.Set("page", strconv.Itoa(page))
		}
		var items []T
		reply, err := r.getJSON(ctx, request{path: r.api + path, query: query}, &items)
		list.err = err
		if err != nil {
			break
		}
		list.items = append(list.items, items...)
		list.cut = hasNextPage(reply) || len(items) == githubPageSize && (total == unknownTotal || len(list.items) < total)
	}
	return list
}

func hasNextPage(reply *wire.Response) bool {
	return strings.Contains(reply.Header.Get("Link"), `rel="next"`)
}

func (l partialList[T]) sayIfCut(d *pageWriter, what string) {
	if l.cut || len(l.items) < l.total {
		d.missingRest(what, len(l.items), l.total, l.err)
	}
}
