package sites

import (
	"cmp"
	"context"
	"encoding/xml"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"forage/providers/clean"
	"forage/providers/wire"
)

// Reddit's JSON needs an OAuth app, which few can get. Its feeds do not.
var reddit = Reader{
	Name: "reddit", Label: "Reddit", origin: "https://www.reddit.com",
	matches:  func(address *url.URL) bool { thread, _ := redditIDs(address); return thread != "" },
	read:     readReddit,
	header:   http.Header{"Accept": {"application/atom+xml, application/xml;q=0.9"}},
	classify: classifyReddit, noRetries: true,
}

// redditIDs reads [/r/NAME]/comments/THREAD[/SLUG/COMMENT], and redd.it/THREAD.
func redditIDs(address *url.URL) (thread, comment string) {
	host, parts := hostOf(address), segmentsOf(address)
	if host == "redd.it" && len(parts) == 1 {
		parts = []string{"comments", parts[0]}
	} else if host != "reddit.com" && !strings.HasSuffix(host, ".reddit.com") {
		return "", ""
	}
	if len(parts) > 2 && slices.Contains([]string{"r", "u", "user"}, parts[0]) {
		parts = parts[2:]
	}
	parts = append(parts, "", "", "", "")
	if parts[0] != "comments" || strings.Trim(strings.ToLower(parts[1]), "0123456789abcdefghijklmnopqrstuvwxyz") != "" {
		return "", ""
	}
	return parts[1], parts[3]
}

func classifyReddit(s *session, reply *wire.Response) *wire.Error {
	if reply.Status == http.StatusTooManyRequests {
		return s.limited(cmp.Or(wire.RetryAfter(reply.Header), wire.Seconds(reply.Header.Get("X-Ratelimit-Reset"))))
	}
	return nil
}

type redditFeed struct {
	Category struct {
		Label string `xml:"label,attr"`
	} `xml:"category"`
	Entries []struct {
		ID        string `xml:"id"`
		Title     string `xml:"title"`
		Author    string `xml:"author>name"`
		Content   string `xml:"content"`
		Published string `xml:"published"`
		Updated   string `xml:"updated"`
	} `xml:"entry"`
}

func readReddit(ctx context.Context, s *session) (Page, error) {
	thread, named := redditIDs(s.url)
	reply, err := s.get(ctx, request{path: "/comments/" + thread + "/.rss"})
	if err != nil {
		return Page{}, err
	}
	var feed redditFeed
	if xml.Unmarshal([]byte(clean.Text(string(reply.Body))), &feed) != nil || len(feed.Entries) == 0 {
		return Page{}, s.unreadable()
	}
	d := s.newDocument(feed.Entries[0].Title, labelled("", feed.Category.Label), count(len(feed.Entries)-1, "comment"))
	for _, entry := range feed.Entries[1:] {
		if entry.ID == "t1_"+named {
			d.pointTo("a comment by "+strings.TrimPrefix(entry.Author, "/"), entry.ID)
		}
	}
	for i, entry := range feed.Entries {
		at, _ := time.Parse(time.RFC3339, cmp.Or(entry.Published, entry.Updated))
		_, bareID, _ := strings.Cut(entry.ID, "_")
		d.post(2, post{role: cmp.Or(when(i == 0, "Post by"), "Comment by"), author: strings.TrimPrefix(entry.Author, "/"), at: at, fragments: []string{entry.ID, bareID}})
		d.html(ctx, entry.Content)
	}
	d.missing("Reddit's feed has no scores and does not say which comment replies to which. In a long thread, comments are cut.")
	return d.page(), nil
}
