package fake

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// GitHubToken is the one token that the GitHub fake accepts. It alone opens tides/private.
const GitHubToken = "fake-github-token"

var agentString = matching(`forage/\S+ \(.+\)`)

var githubFormat = sync.OnceValue(func() apiFormat {
	const repository = `(/repos/[^/]+/[^/]+|/repositories/\d+)`
	paged := map[string]rule{"per_page?": digitsBetween(1, 100), "page?": digitsBetween(1, 1000)}
	return apiFormat{
		name: "github",
		headers: map[string]rule{
			"Accept": matching(`application/vnd\.github(\.raw)?\+json`), "User-Agent": agentString,
			"Authorization":        matching(`|Bearer \S+`),
			"X-Github-Api-Version": matching("2022-11-28"), // the version that the samples are in
		},
		paths: map[string]map[string]rule{
			repository + `(/(issues|pulls)/\d+|/releases/(latest|tags/.+))?`:                  nil,
			repository + `/(readme|contents(/.+)?)`:                                           {"ref?": anyWords},
			repository + `/(releases|issues/\d+/comments|pulls/\d+/(reviews|comments|files))`: paged,
		},
		send: sendGitHub,
	}
})

func sendGitHub(w http.ResponseWriter, r *http.Request, resource any) {
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if token != "" && token != GitHubToken {
		Status(http.StatusUnauthorized, `{"message":"Bad credentials `+RawText+`"}`)(w, r)
		return
	}
	ref := r.URL.Query().Get("ref")
	if strings.HasPrefix(r.URL.Path, "/repos/tides/private") && token == "" ||
		!slices.Contains([]string{"", "main", "fix/neap"}, ref) {
		resource = nil
	}
	if list, isList := resource.([]obj); isList && !strings.Contains(r.URL.Path, "/contents") {
		var more bool
		resource, more = pageOf(list, r, "per_page")
		if more {
			w.Header().Set("Link", `<https://api.github.com/repositories/1/next>; rel="next"`)
		}
	}
	sendPlain(w, r, resource)
}

var stackExchangeFormat = sync.OnceValue(func() apiFormat {
	const ids = `\d+(;\d+){0,99}`
	return apiFormat{
		name: "stackexchange",
		paths: map[string]map[string]rule{
			`/2\.3/(questions|answers)/` + ids + `(/comments)?`: stackExchangeFields(map[string]rule{}),
			`/2\.3/questions/\d+/answers`: stackExchangeFields(map[string]rule{
				"sort": matching("votes"), "order": matching("desc"),
			}),
		},
		send: func(w http.ResponseWriter, r *http.Request, resource any) {
			list, _ := resource.([]obj)
			items, more := pageOf(list, r, "pagesize")
			sendPlain(w, r, obj{"items": items, "has_more": more, "quota_max": 300, "quota_remaining": 298})
		},
	}
})

func plainFormat(name, pattern, accept string) apiFormat {
	return apiFormat{
		name: name, paths: map[string]map[string]rule{pattern: nil}, send: sendPlain,
		headers: map[string]rule{"Accept": matching(".*" + accept + ".*"), "User-Agent": agentString},
	}
}

// Topic puts on the site a Discourse topic of so many posts, under a path prefix that may be empty. It returns its URL.
func (s *Site) Topic(prefix string, id, posts int) (url string) {
	const chunk = 20
	base, stream, all := fmt.Sprintf("%s/t/%d", prefix, id), []int{}, map[string]obj{}
	for n := 1; n <= posts; n++ {
		stream = append(stream, 7000+n)
		var replyTo any
		if n == 3 {
			replyTo = 1
		}
		all[fmt.Sprint(7000+n)] = obj{
			"id": 7000 + n, "post_number": n, "username": fmt.Sprint("user", n), "created_at": "2026-03-01T08:00:00.000Z",
			"post_type": 1, "hidden": false,
			"cooked": fmt.Sprintf("<p>Reading %d of the gauge.</p>", n), "reply_to_post_number": replyTo,
			"accepted_answer": n == 2,
		}
	}
	s.Handle(base+".json", func(w http.ResponseWriter, r *http.Request) {
		var first []obj
		for _, id := range stream[:min(chunk, posts)] {
			first = append(first, all[fmt.Sprint(id)])
		}
		sendPlain(w, r, obj{
			"title": "Gauge readings", "posts_count": posts, "chunk_size": chunk,
			"post_stream": obj{"stream": stream, "posts": first},
		})
	})
	s.Handle(base+"/posts.json", func(w http.ResponseWriter, r *http.Request) {
		var asked []obj
		ids := r.URL.Query()["post_ids[]"]
		for _, id := range ids[:min(chunk, len(ids))] {
			asked = append(asked, all[id])
		}
		sendPlain(w, r, obj{"post_stream": obj{"posts": asked}})
	})
	page := `<!doctype html><head><title>Gauge readings</title><meta name="generator" content="Discourse 3.6.0 - ` +
		`https://github.com/discourse/discourse"></head>` +
		`<body><h1>Gauge readings</h1><p>Reading 1 of the gauge, on the first page alone.</p>`
	path := fmt.Sprintf("%s/t/gauge-readings/%d", prefix, id)
	s.Serve(fmt.Sprint(path, "/", posts), "text/html", page)
	return s.Serve(path, "text/html", page)
}
