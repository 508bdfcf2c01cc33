package sites

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/providers/wire"
)

var stackExchange = Reader{
	Name: "stackexchange", Label: "Stack Exchange", origin: "https://api.stackexchange.com",
	matches: func(address *url.URL) bool {
		question, answer := stackPostIDs(address)
		return StackExchangeSite(hostOf(address)) != "" && (question != 0 || answer != 0)
	},
	read: readStackExchange, authorize: authorizeStackExchange, classify: classifyStackExchange,
	limited: stackExchangeLimit,
}

const (
	stackPageSize = 100
	// Each page is one of the day's 300 requests.
	maxStackPages = 3
)

// stackPostIDs reads /questions/ID/slug/ANSWER, /q/ID/SHARER and /a/ANSWER/SHARER.
func stackPostIDs(address *url.URL) (question, answer int64) {
	parts := append(segmentsOf(address), "", "", "", "")
	id := func(text string) int64 {
		number, _ := strconv.ParseUint(text, 10, 63)
		return int64(number)
	}
	switch parts[0] {
	case "questions":
		question = id(parts[1])
		if question != 0 {
			answer = id(parts[3])
		}
	case "q":
		question = id(parts[1])
	case "a":
		answer = id(parts[1])
	}
	return question, answer
}

type stackThread struct {
	*session
	site string
}

func (t stackThread) one(ctx context.Context, kind string, id int64) (stackPost, error) {
	reply, err := askStackExchange(ctx, t.session, t.site, "/"+kind+"s/%s", fmt.Sprint(id), nil)
	if err == nil && len(reply.Items) == 0 {
		err = wire.Fail(wire.NotFound, "%s has no %s %d; it may have been deleted. Check the URL, or search for its title.",
			t.url.Host, kind, id)
	}
	if err != nil {
		return stackPost{}, err
	}
	return reply.Items[0], nil
}

func (t stackThread) list(
	ctx context.Context, method, ids string, parameters url.Values,
) (list partialList[stackPost]) {
	parameters.Set("pagesize", strconv.Itoa(stackPageSize))
	for page := 1; page <= maxStackPages; page++ {
		if page > 1 {
			parameters.Set("page", strconv.Itoa(page))
		}
		reply, err := askStackExchange(ctx, t.session, t.site, method, ids, parameters)
		list.items = append(list.items, reply.Items...)
		list.cut, list.err = reply.More || err != nil, err
		if err != nil || !reply.More {
			break
		}
	}
	return list
}

func readStackExchange(ctx context.Context, s *session) (Result, error) {
	t := stackThread{s, StackExchangeSite(hostOf(s.url))}
	questionID, linkedID := stackPostIDs(s.url)
	var answers partialList[stackPost]
	if questionID == 0 {
		linked, err := t.one(ctx, "answer", linkedID)
		if err != nil {
			return Result{}, err
		}
		questionID = linked.QuestionID
	}
	question, err := t.one(ctx, "question", questionID)
	if err != nil {
		return Result{}, err
	}
	if question.Answers > 0 || linkedID != 0 {
		// A question without its answers is worth less than another provider's reading of the page.
		answers = t.answers(ctx, questionID, linkedID, question.AcceptedID)
		if len(answers.items) == 0 && answers.err != nil {
			return Result{}, answers.err
		}
	}
	comments := t.comments(ctx, questionID, answers.items)

	d := s.newPage(html.UnescapeString(question.Title),
		count(max(question.Answers, len(answers.items)), "answer"),
		labelled("Tags: ", html.UnescapeString(strings.Join(question.Tags, ", "))),
		labelled("Closed: ", html.UnescapeString(question.ClosedReason)), markdown.Escape(question.License))
	commentsOn := map[int64][]stackPost{}
	for _, comment := range comments.items {
		commentsOn[comment.PostID] = append(commentsOn[comment.PostID], comment)
	}
	writeStackPost(ctx, d, question, "Question by", commentsOn[questionID], "question", fmt.Sprint(questionID))
	for _, answer := range answers.items {
		role := "Answer by"
		switch {
		case answer.Accepted || answer.AnswerID == question.AcceptedID:
			role = "Accepted answer by"
		case answer.AnswerID == linkedID:
			role = "Linked answer by"
		}
		writeStackPost(ctx, d, answer, role, commentsOn[answer.AnswerID], fmt.Sprint(answer.AnswerID),
			fmt.Sprint("answer-", answer.AnswerID))
	}
	if answers.cut {
		d.missingRest("answers", len(answers.items), question.Answers, answers.err)
	}
	comments.sayIfCut(d, "comments")
	return d.page(), nil
}

// answers puts first the one that the URL names, then the accepted one, then the rest by votes.
func (t stackThread) answers(ctx context.Context, questionID, linkedID, acceptedID int64) partialList[stackPost] {
	answers := t.list(ctx, "/questions/%s/answers", fmt.Sprint(questionID),
		url.Values{"sort": {"votes"}, "order": {"desc"}})
	for _, id := range []int64{linkedID, acceptedID} {
		if answers.cut && answers.err == nil && id != 0 &&
			!slices.ContainsFunc(answers.items, func(a stackPost) bool { return a.AnswerID == id }) {
			if answer, err := t.one(ctx, "answer", id); err == nil {
				answers.items = append(answers.items, answer)
			}
		}
	}
	rank := func(answer stackPost) int {
		switch {
		case answer.AnswerID == linkedID:
			return 0
		case answer.Accepted, answer.AnswerID == acceptedID:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(answers.items, func(a, b stackPost) int { return cmp.Or(rank(a)-rank(b), b.Score-a.Score) })
	return answers
}

// comments gets those on the question and on the first page of answers, oldest first.
func (t stackThread) comments(ctx context.Context, questionID int64, answers []stackPost) partialList[stackPost] {
	comments := t.list(ctx, "/questions/%s/comments", fmt.Sprint(questionID), url.Values{})
	if len(answers) > 0 && comments.err == nil {
		var ids []string
		for _, answer := range answers[:min(len(answers), stackPageSize)] {
			ids = append(ids, fmt.Sprint(answer.AnswerID))
		}
		more := t.list(ctx, "/answers/%s/comments", strings.Join(ids, ";"), url.Values{})
		comments.items = append(comments.items, more.items...)
		comments.cut, comments.err = comments.cut || more.cut || len(ids) < len(answers), more.err
	}
	slices.SortStableFunc(comments.items, func(a, b stackPost) int { return a.Created.Compare(b.Created.Time) })
	return comments
}

func writeStackPost(
	ctx context.Context, d *pageWriter, p stackPost, role string, comments []stackPost, fragments ...string,
) {
	facts := []string{count(p.Score, "vote"), labelled("edited ", date(p.Edited.Time))}
	d.post(2, post{
		role: role, author: html.UnescapeString(p.Owner.Name), at: p.Created.Time, facts: facts, fragments: fragments,
	})
	d.html(ctx, p.Body)
	if len(comments) > 0 {
		d.heading(3, "Comments")
	}
	// Comments are a line each, so a list serves them better than a heading apiece.
	for _, comment := range comments {
		by := post{
			author: html.UnescapeString(comment.Owner.Name), at: comment.Created.Time,
			facts: []string{when(comment.Score > 0, count(comment.Score, "vote"))},
		}
		d.anchor(when(comment.CommentID != 0, fmt.Sprintf("comment%d_%d", comment.CommentID, comment.PostID)))
		d.block(markdown.Bullet + "**" + by.byline() + ":** " + clean.Line(d.render(ctx, comment.Body)))
	}
}
