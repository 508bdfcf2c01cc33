package sites

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"forage/providers/markdown"
)

// hunkLines is how much of a diff a comment on code quotes. Its last line is the one commented on.
const hunkLines = 6

// githubPost is an issue, a pull request, a comment or a review.
type githubPost struct {
	ID                 int64
	Title, Body, State string
	User               githubUser
	Association        string    `json:"author_association"`
	Created            timestamp `json:"created_at"`
	Submitted          timestamp `json:"submitted_at"`
	Page               string    `json:"html_url"`
}

// heading takes its fragment from the post's own URL, or else makes it as the site does.
func (p githubPost) heading(role, fragmentPrefix string, facts ...string) post {
	_, fragment, _ := strings.Cut(p.Page, "#")
	if slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, p.Association) {
		facts = append([]string{strings.ToLower(p.Association)}, facts...)
	}
	return post{
		role: role, author: p.User.Login, at: cmp.Or(p.Submitted, p.Created).Time, facts: facts,
		fragments: []string{cmp.Or(fragment, when(p.ID != 0, fmt.Sprint(fragmentPrefix, p.ID)))},
	}
}

type githubIssue struct {
	githubPost
	Reason      string `json:"state_reason"`
	Labels      []githubLabel
	Comments    int
	PullRequest *struct{} `json:"pull_request"`

	// The rest are a pull request's.
	Draft, Merged        bool
	MergedAt             timestamp `json:"merged_at"`
	Head, Base           struct{ Ref string }
	Additions, Deletions int
	Files                int `json:"changed_files"`
	CodeComments         int `json:"review_comments"`
}

// githubLabel comes as an object or as its name alone.
type githubLabel struct{ Name string }

func (l *githubLabel) UnmarshalJSON(raw []byte) error {
	if json.Unmarshal(raw, &l.Name) == nil {
		return nil
	}
	return json.Unmarshal(raw, (*struct{ Name string })(l))
}

type codeComment struct {
	githubPost
	Path         string
	Line         int
	OriginalLine int    `json:"original_line"`
	Hunk         string `json:"diff_hunk"`
	ReplyTo      int64  `json:"in_reply_to_id"`
}

type changedFile struct {
	Filename, Status, Patch string
	Additions, Deletions    int
}

// issue gets /issues/N or /pulls/N, and returns its number. One that was transferred redirects to
// another repository, which is then the one being read.
func (r *repository) issue(ctx context.Context, kind, number string) (issue githubIssue, _ string, err error) {
	reply, err := r.getJSON(ctx, request{path: r.api + kind + number}, &issue)
	if err != nil {
		return issue, "", err
	}
	if issue.Title == "" {
		return issue, "", r.unreadable()
	}
	origin, _ := r.endpoint()
	path := strings.TrimPrefix(reply.URL.String(), origin)
	if at := strings.LastIndex(path, kind); at > 0 && path[0] == '/' && path != r.api+kind+number {
		r.api, r.about, number = path[:at], nil, path[at+len(kind):]
		if r.Account.Key != "" {
			err = r.describe(ctx)
		}
	}
	return issue, number, err
}

func (r *repository) startIssue(issue githubIssue, what string, facts ...string) *pageWriter {
	var labels []string
	for _, label := range issue.Labels {
		labels = append(labels, label.Name)
	}
	where := what + " in " + link(strings.TrimPrefix(r.web, "https://github.com/"), r.web)
	d := r.newPage(issue.Title, slices.Concat([]string{where}, facts,
		[]string{labelled("Labels: ", strings.Join(labels, ", "))})...)
	d.post(2, issue.heading("Opened by", "issue-"))
	d.markdown(issue.Body)
	return d
}

func readIssue(ctx context.Context, r *repository, rest []string) (Result, error) {
	issue, number, err := r.issue(ctx, "/issues/", rest[0])
	if err != nil {
		return Result{}, err
	}
	if issue.PullRequest != nil {
		return readPull(ctx, r, []string{number})
	}
	comments := readGitHubList[githubPost](ctx, r, "/issues/"+number+"/comments", issue.Comments)
	state := markdown.Escape(issue.State)
	if issue.State == "closed" {
		state += labelled(" as ", strings.ReplaceAll(issue.Reason, "_", " "))
	}
	d := r.startIssue(issue, "Issue "+rest[0], state, count(issue.Comments, "comment"))
	for _, comment := range comments.items {
		d.post(2, comment.heading("Comment by", "issuecomment-"))
		d.markdown(comment.Body)
	}
	comments.sayIfCut(d, "comments")
	return d.page(), nil
}

func readPull(ctx context.Context, r *repository, rest []string) (Result, error) {
	pull, number, err := r.issue(ctx, "/pulls/", rest[0])
	if err != nil {
		return Result{}, err
	}
	comments := readGitHubList[githubPost](ctx, r, "/issues/"+number+"/comments", pull.Comments)
	reviews := readGitHubList[githubPost](ctx, r, "/pulls/"+number+"/reviews", unknownTotal)
	onCode := readGitHubList[codeComment](ctx, r, "/pulls/"+number+"/comments", pull.CodeComments)
	files := readGitHubList[changedFile](ctx, r, "/pulls/"+number+"/files", pull.Files)

	state := markdown.Escape(pull.State) + when(pull.Draft, ", draft")
	if pull.Merged {
		state = "merged" + labelled(" ", date(pull.MergedAt.Time))
	}
	d := r.startIssue(pull, "Pull request "+rest[0], state,
		markdown.Escape(pull.Head.Ref)+labelled(" into ", pull.Base.Ref),
		fmt.Sprintf("+%d -%d in %s", pull.Additions, pull.Deletions, count(pull.Files, "file")))
	writeConversation(d, comments.items, reviews.items)
	comments.sayIfCut(d, "comments")
	reviews.sayIfCut(d, "reviews")
	writeCodeComments(d, onCode.items)
	onCode.sayIfCut(d, "comments on code")
	writeChangedFiles(d, files.items)
	files.sayIfCut(d, "changed files")
	return d.page(), nil
}

// writeConversation puts comments and reviews in the order that they were written.
func writeConversation(d *pageWriter, comments, reviews []githubPost) {
	type turn struct {
		post
		body string
	}
	var turns []turn
	for _, comment := range comments {
		turns = append(turns, turn{comment.heading("Comment by", "issuecomment-"), comment.Body})
	}
	for _, review := range reviews {
		// A pending review is private to its author, and an empty one only holds comments on code.
		if review.State != "PENDING" && (review.State != "COMMENTED" || review.Body != "") {
			verdict := markdown.Escape(strings.ReplaceAll(strings.ToLower(review.State), "_", " "))
			turns = append(turns, turn{review.heading("Review by", "pullrequestreview-", verdict), review.Body})
		}
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return a.at.Compare(b.at) })
	for _, t := range turns {
		d.post(2, t.post)
		d.markdown(t.body)
	}
}

func writeCodeComments(d *pageWriter, comments []codeComment) {
	if len(comments) == 0 {
		return
	}
	var (
		threads  [][]codeComment
		threadOf = map[int64]int{}
	)
	for _, comment := range comments {
		at, found := threadOf[comment.ReplyTo]
		if !found || comment.ReplyTo == 0 {
			at = len(threads)
			threads = append(threads, nil)
		}
		threads[at], threadOf[comment.ID] = append(threads[at], comment), at
	}
	d.heading(2, "Comments on code")
	for _, thread := range threads {
		first := thread[0]
		line := cmp.Or(first.Line, first.OriginalLine)
		d.heading(3, markdown.Escape(first.Path)+when(line > 0, fmt.Sprint(", line ", line))+
			when(line != first.Line, " (outdated)"))
		if lines := strings.Split(strings.TrimRight(first.Hunk, "\n"), "\n"); first.Hunk != "" {
			d.block(fenced("diff", strings.Join(lines[max(len(lines)-hunkLines, 0):], "\n")))
		}
		for i, comment := range thread {
			role := "Comment by"
			if i > 0 {
				role = "Reply by"
			}
			heading := comment.heading(role, "discussion_r")
			heading.fragments = append(heading.fragments, fmt.Sprint("r", comment.ID)) // as the files tab has it
			d.post(4, heading)
			d.markdown(comment.Body)
		}
	}
}

func writeChangedFiles(d *pageWriter, files []changedFile) {
	if len(files) > 0 {
		d.heading(2, "Files changed", "files")
	}
	for _, file := range files {
		d.heading(3, joinFacts(markdown.Escape(file.Filename), markdown.Escape(file.Status),
			fmt.Sprintf("+%d -%d", file.Additions, file.Deletions)),
			fmt.Sprintf("diff-%x", sha256.Sum256([]byte(file.Filename))))
		if file.Patch != "" {
			d.block(fenced("diff", file.Patch))
		} else {
			d.block("*GitHub gives no diff of this file: it is binary, very large or only renamed.*")
		}
	}
}
