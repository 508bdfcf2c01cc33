package sites

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"

	"forage/providers/markdown"
)

var hackerNews = Reader{
	Name: "hackernews", Label: "Hacker News", origin: "https://hn.algolia.com",
	matches: func(address *url.URL) bool {
		return hostOf(address) == "news.ycombinator.com" && address.Path == "/item" && isNumber(address.Query().Get("id"))
	},
	read: readHackerNews,
}

const (
	maxNewsComments = 3000
	newsItemURL     = "https://news.ycombinator.com/item?id="
)

// newsItem is a story or a comment, with the replies to it.
type newsItem struct {
	ID                       int64
	Created                  timestamp `json:"created_at"`
	Author, Title, URL, Text string
	Points                   int
	ParentID                 int64 `json:"parent_id"`
	Children                 []newsItem
}

func (i newsItem) deleted() bool { return i.Author == "" && i.Text == "" }

// comments counts the replies at every depth that have not been deleted.
func (i newsItem) comments() (total int) {
	for _, child := range i.Children {
		total += child.comments()
		if !child.deleted() {
			total++
		}
	}
	return total
}

func readHackerNews(ctx context.Context, s *session) (Result, error) {
	var item newsItem
	if _, err := s.getJSON(ctx, request{path: "/api/v1/items/" + s.url.Query().Get("id")}, &item); err != nil {
		return Result{}, err
	}
	if item.ID == 0 {
		return Result{}, s.unreadable()
	}
	total := item.comments()
	d := s.newPage(cmp.Or(item.Title, "Comment by "+cmp.Or(item.Author, "a deleted user")),
		link(item.URL, item.URL), when(item.ParentID != 0, link("In reply to", fmt.Sprint(newsItemURL, item.ParentID))),
		count(total, "comment")+when(total > 1, ", oldest first"))
	d.post(2, post{role: "Posted by", author: item.Author, at: item.Created.Time,
		facts: []string{when(item.Points > 0, count(item.Points, "point"))}, fragments: []string{fmt.Sprint(item.ID)}})
	d.html(ctx, item.Text)

	shown := 0
	var writeReplies func(parent newsItem, depth int)
	writeReplies = func(parent newsItem, depth int) {
		// The API's order is not the site's, and means nothing. Ids rise with time.
		slices.SortFunc(parent.Children, func(a, b newsItem) int { return cmp.Compare(a.ID, b.ID) })
		for _, reply := range parent.Children {
			if shown == maxNewsComments || reply.deleted() && reply.comments() == 0 {
				continue
			}
			replyTo := when(depth > 0, "reply to "+cmp.Or(markdown.Escape(parent.Author), "a deleted comment"))
			d.post(2+depth, post{
				author: reply.Author, at: reply.Created.Time, facts: []string{replyTo}, fragments: []string{fmt.Sprint(reply.ID)},
			})
			d.html(ctx, reply.Text)
			if !reply.deleted() {
				shown++
			}
			writeReplies(reply, depth+1)
		}
	}
	writeReplies(item, 0)
	if shown < total {
		d.missingRest("comments", shown, total, nil)
	}
	return d.page(), nil
}
