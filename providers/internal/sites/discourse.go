package sites

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"forage/providers/markdown"
)

var discourse = Reader{
	Name: "discourse", Label: "The forum",
	matches:    func(address *url.URL) bool { _, _, found := discourseTopic(address); return found },
	recognises: isDiscourse,
	read:       readDiscourse,
}

const (
	usualChunk = 20
	// maxChunks stays under a forum's default limit of 50 requests in 10 s.
	maxChunks = 45
)

// discourseTopic reads [/prefix]/t/SLUG/ID[/POST], and gives the topic's API path with no ending.
func discourseTopic(address *url.URL) (path, postNumber string, found bool) {
	parts := segmentsOf(address)
	for _, length := range []int{3, 4} {
		at := len(parts) - length
		if at < 0 || parts[at] != "t" || !isNumber(parts[at+2]) {
			continue
		}
		path = "/" + strings.Join(append(slices.Clone(parts[:at+1]), parts[at+2]), "/")
		switch last := parts[len(parts)-1]; {
		case length == 3 && isNumber(parts[at+1]): // with no slug: /t/ID/POST
			return "/" + strings.Join(parts[:at+2], "/"), last, true
		case length == 3, last == "last":
			return path, "", true
		case isNumber(last):
			return path, last, true
		}
	}
	return "", "", false
}

func isDiscourse(page []byte) (found bool) {
	startTags(page, func(name string, attributes map[string]string) bool {
		found = name == "meta" && strings.EqualFold(attributes["name"], "generator") &&
			strings.HasPrefix(attributes["content"], "Discourse")
		return !found && name != "body"
	})
	return found
}

type forumPost struct {
	ID               int64
	Number           int `json:"post_number"`
	Username, Cooked string
	Created          timestamp `json:"created_at"`
	ReplyTo          int       `json:"reply_to_post_number"`
	Hidden           bool
	Accepted         bool   `json:"accepted_answer"`
	Action           string `json:"action_code"`
}

type forumTopic struct {
	Title     string
	ChunkSize int `json:"chunk_size"`
	Stream    struct {
		IDs   []int64 `json:"stream"`
		Posts []forumPost
	} `json:"post_stream"`
	Total int `json:"posts_count"`
}

func readDiscourse(ctx context.Context, s *session) (Result, error) {
	path, named, _ := discourseTopic(s.url)
	var topic forumTopic
	reply, err := s.getJSON(ctx, request{path: path + ".json"}, &topic)
	if err != nil {
		return Result{}, err
	}
	if len(topic.Stream.Posts) == 0 {
		return Result{}, s.unreadable()
	}
	posts, err := remainingPosts(ctx, s, path, topic)
	// A very long topic comes with no list of ids, only a count.
	total := cmp.Or(len(topic.Stream.IDs), topic.Total)

	var solution string
	if at := slices.IndexFunc(posts, func(p forumPost) bool { return p.Accepted }); at >= 0 {
		solution = link(fmt.Sprint("Solved in post ", posts[at].Number), fmt.Sprint("#post_", posts[at].Number))
	}
	d := s.newPage(topic.Title, count(max(total, len(posts)), "post"), solution)
	if named != "1" && slices.ContainsFunc(posts, func(p forumPost) bool { return fmt.Sprint(p.Number) == named }) {
		d.block("The URL names " + link("post "+named, "#post_"+named) + ".")
	}
	for _, p := range posts {
		if strings.TrimSpace(p.Cooked) == "" && p.Action != "" {
			continue // a moderator's closing or pinning, with no words
		}
		facts := []string{
			when(p.ReplyTo != 0, fmt.Sprint("reply to post ", p.ReplyTo)), when(p.Accepted, "solution"),
			markdown.Escape(p.Action),
		}
		d.post(2, post{
			role: fmt.Sprintf("Post %d by", p.Number), author: p.Username, at: p.Created.Time, facts: facts,
			fragments: []string{fmt.Sprint("post_", p.Number)},
		})
		if p.Hidden {
			d.block("*The forum has hidden this post.*")
		} else {
			d.html(ctx, p.Cooked)
		}
	}
	if len(posts) < total {
		d.missingRest("posts", len(posts), total, err)
	}
	page := d.page()
	page.Audience = reply.Audience
	return page, nil
}

// remainingPosts adds to a topic's first chunk the others, in order. With an error it returns those so far.
func remainingPosts(ctx context.Context, s *session, path string, topic forumTopic) (posts []forumPost, err error) {
	have := map[int64]bool{}
	add := func(more []forumPost) {
		for _, p := range more {
			if !have[p.ID] {
				posts, have[p.ID] = append(posts, p), true
			}
		}
	}
	add(topic.Stream.Posts)
	size := usualChunk
	if topic.ChunkSize > 0 {
		size = min(topic.ChunkSize, 100) // the ids must fit in a URL
	}
	wanted := slices.DeleteFunc(slices.Clone(topic.Stream.IDs), func(id int64) bool { return have[id] })
	for ids := range slices.Chunk(wanted[:min(len(wanted), maxChunks*size)], size) {
		query := url.Values{}
		for _, id := range ids {
			query.Add("post_ids[]", fmt.Sprint(id))
		}
		var chunk forumTopic
		_, err = s.getJSON(ctx, request{path: path + "/posts.json", query: query}, &chunk)
		if err != nil {
			break
		}
		add(chunk.Stream.Posts)
	}
	slices.SortStableFunc(posts, func(a, b forumPost) int { return a.Number - b.Number })
	return posts, err
}
