package fake

import (
	"encoding/base64"
	"path"
	"strings"
)

// The pages that the site APIs start with.
const (
	SampleQuestion   = "https://stackoverflow.com/questions/11/why-two-tides"
	SampleRepository = "https://github.com/tides/gauge"
	SampleIssue      = SampleRepository + "/issues/7"
	SamplePull       = SampleRepository + "/pull/8"
	SamplePrivate    = "https://github.com/tides/private/issues/1"
	SampleStory      = "https://news.ycombinator.com/item?id=100"
	SamplePaper      = "https://arxiv.org/abs/2512.16245"
)

// LFSPointer is what GitHub's API and its raw host give for a file in Git LFS.
const LFSPointer = "version https://git-lfs.github.com/spec/v1\n" +
	"oid sha256:c0ffee12c0ffee12c0ffee12c0ffee12c0ffee12c0ffee12c0ffee12c0ffee12\nsize 12345\n"

const (
	march1, march2, march3 = "2026-03-01T08:00:00Z", "2026-03-02T08:00:00Z", "2026-03-03T08:00:00Z"
	march1Unix, oneDay     = 1772352000, 86400
)

func stackExchangeSamples() map[string]any {
	owner := func(name string) obj { return obj{"display_name": name} }
	answer := func(id, score int, by obj, body string) obj {
		return obj{
			"answer_id": id, "question_id": 11, "score": score, "is_accepted": id == 22, "owner": by,
			"creation_date": march1Unix + oneDay, "body": body,
		}
	}
	answers := []obj{
		answer(21, 90, owner("user2"),
			"<h1>Two bulges</h1><p>See <a href=\"/q/12\">the other question</a>.</p><pre class=\"lang-py\"><code>if a &lt; "+
				"b:\n    rise()\n</code></pre>"),
		answer(22, 40, owner("user3"), "<p>The Earth falls too.</p>"),
		answer(23, -1, obj{"user_type": "does_not_exist"}, "<p>The wind.</p>"),
	}
	answerComments := []obj{
		{
			"comment_id": 33, "post_id": 21, "score": 0, "owner": owner("user2"), "creation_date": march1Unix + 3*oneDay,
			"body": "Mended.",
		},
		{
			"comment_id": 32, "post_id": 21, "score": 4, "owner": owner("user1"), "creation_date": march1Unix + 2*oneDay,
			"body": "It should be <code>a &lt;= b</code>.",
		},
	}
	return map[string]any{
		"/2.3/questions/11": []obj{{
			"question_id": 11, "title": "Why aren&#39;t there one &amp; a half tides?", "body": "<p>There is one moon.</p>",
			"tags": []string{"c++", "tides"}, "score": 12,
			"owner": owner("user&#246;1"), "creation_date": march1Unix, "link": SampleQuestion, "answer_count": 3,
			"accepted_answer_id": 22, "content_license": "CC BY-SA 4.0",
		}},
		"/2.3/questions/11/answers": answers,
		"/2.3/questions/11/comments": []obj{{
			"comment_id": 31, "post_id": 11, "owner": owner("user2"), "creation_date": march1Unix, "body": "Which coast?",
		}},
		"/2.3/answers/23":                answers[2:],
		"/2.3/answers/22;21;23/comments": answerComments,
	}
}

func githubSamples() map[string]any {
	const gauge, private = "/repos/tides/gauge", "/repos/tides/private"
	file := func(name, text string) obj {
		return obj{
			"type": "file", "path": name, "encoding": "base64",
			"content": strings.Replace(base64.StdEncoding.EncodeToString([]byte(text)), "", "\n", 2),
		}
	}
	listed := func(name string, size int) obj {
		raw := "https://raw.githubusercontent.com/tides/gauge/main/" + name
		return obj{"name": path.Base(name), "path": name, "type": "file", "size": size, "download_url": raw}
	}
	// A folder's list gives a submodule the type "file". Its page is null if it is not on GitHub.
	const commit = "c0ffee12c0ffee12c0ffee12c0ffee12c0ffee12"
	submodule := func(kind, name string, page any) obj {
		return obj{
			"name": path.Base(name), "path": name, "type": kind, "size": 0, "sha": commit, "html_url": page, "download_url": nil,
		}
	}
	post := func(id int, by any, at, body string, more obj) obj {
		var user any
		if by != nil {
			user = obj{"login": by}
		}
		post := obj{
			"id": id, "user": user, "created_at": at, "body": body,
			"author_association": "NONE",
		}
		for name, value := range more {
			post[name] = value
		}
		return post
	}
	release := obj{
		"tag_name": "v2.0", "name": "Spring", "body": "## Changes\r\n\r\n- Metres.", "prerelease": false,
		"published_at": march3, "author": obj{"login": "user1"},
		"assets": []obj{{
			"name": "gauge.tar.gz", "size": 2048,
			"browser_download_url": SampleRepository + "/releases/download/v2.0/gauge.tar.gz",
		}},
	}
	return map[string]any{
		gauge: obj{
			"full_name": "tides/gauge", "description": "Reads a tide gauge", "homepage": nil, "language": "Go",
			"default_branch": "main", "topics": []string{"tides"},
			"license": obj{"name": "MIT License"}, "stargazers_count": 1200, "archived": false, "private": false,
			"pushed_at": march3,
		},
		gauge + "/readme": file("README.md", "# Gauge\n\nSee [the guide](docs/guide.md).\n\n## Install\n\nRun it.\n"),
		gauge + "/contents": []obj{
			listed("README.md", 58), {"name": "docs", "path": "docs", "type": "dir", "size": 0, "download_url": nil},
		},
		gauge + "/contents/docs": []obj{listed("docs/a guide (old).md", 2048)},
		gauge + "/contents/lib": []obj{
			listed("lib/empty.go", 0), submodule("file", "lib/moon", "https://github.com/tides/moon/tree/"+commit),
			submodule("file", "lib/sun", nil),
		},
		gauge + "/contents/lib/moon":     submodule("submodule", "lib/moon", "https://github.com/tides/moon/tree/"+commit),
		gauge + "/contents/levels.csv":   file("levels.csv", LFSPointer),
		private + "/contents/levels.csv": file("levels.csv", LFSPointer),
		gauge + "/contents/main.go":      file("main.go", "\r\npackage main\r\n\r\nfunc main() {\r\n\tread()\r\n}\r\n"),
		gauge + "/issues/7": post(70, "user1", march1,
			"<!-- Say what you ran. -->\r\n### Steps\r\n\r\n```sh\r\ngauge --neap", obj{
				"title": "Neap tides read as <nil>", "state": "closed", "state_reason": "not_planned",
				"labels": []any{obj{"name": "bug"}, "sea"}, "comments": 2,
			}),
		gauge + "/issues/7/comments": []obj{
			post(71, "user2", march2, "Use `--datum`.",
				obj{"author_association": "MEMBER", "html_url": SampleIssue + "#issuecomment-71"}),
			post(72, nil, march3, "That worked.", nil),
		},
		gauge + "/issues/8": post(80, "user1", march1, "", obj{"title": "Read metres", "pull_request": obj{}}),
		gauge + "/pulls/8": post(80, "user1", march1, "Feet were wrong.", obj{
			"title": "Read metres", "state": "closed", "draft": false, "merged": true, "merged_at": march3,
			"head": obj{"ref": "fix/neap"}, "base": obj{"ref": "main"},
			"additions": 1, "deletions": 1, "changed_files": 2, "comments": 1, "review_comments": 2,
		}),
		gauge + "/issues/8/comments": []obj{post(81, "user1", march3, "Rebased.", nil)},
		gauge + "/pulls/8/reviews": []obj{
			{"id": 82, "state": "CHANGES_REQUESTED", "body": "Round it.", "user": obj{"login": "user2"}, "submitted_at": march2},
			{"id": 83, "state": "COMMENTED", "body": "", "user": obj{"login": "user1"}, "submitted_at": march2},
			{"id": 84, "state": "PENDING", "body": "Not sent yet.", "user": obj{"login": "user3"}},
		},
		gauge + "/pulls/8/comments": []obj{
			post(85, "user2", march2, "Why 0.3?",
				obj{"path": "main.go", "line": nil, "original_line": 5, "diff_hunk": "@@ -5 +5 @@\n+\tread(0.3)"}),
			post(86, "user1", march2, "A foot.", obj{"path": "main.go", "in_reply_to_id": 85}),
		},
		gauge + "/pulls/8/files": []obj{
			{
				"filename": "main.go", "status": "modified", "additions": 1, "deletions": 1,
				"patch": "@@ -5 +5 @@\n-\tread()\n+\tread(0.3048)",
			},
			{"filename": "chart.png", "status": "added", "additions": 0, "deletions": 0},
		},
		gauge + "/releases": []obj{
			{"tag_name": "v3", "draft": true, "body": "Not sent yet."}, release,
			{"tag_name": "v1.0-rc", "name": nil, "body": nil, "prerelease": true},
		},
		gauge + "/releases/latest":    release,
		gauge + "/releases/tags/v2.0": release,
		private:                       obj{"full_name": "tides/private", "default_branch": "main", "private": true},
		private + "/issues/1": post(10, "user1", march1, "The harbour's code is 4711.",
			obj{"title": "Harbour gate", "state": "open", "comments": 0}),
	}
}

func hackerNewsSamples() map[string]any {
	item := func(id int, by, text any, children ...obj) obj {
		return obj{
			"id": id, "created_at": "2026-03-01T08:00:00.000Z", "author": by, "text": text, "points": nil, "children": children,
		}
	}
	story := item(100, "user1", nil,
		item(104, nil, nil, item(105, "user1", "It was about barges.")),
		item(101, "user2", "One.<p>It&#x27;s two.", item(102, "user3", "<i>Three</i>, here."), item(103, nil, nil)))
	story["title"], story["url"], story["points"] = "Tides", "https://example.org/t", 57
	return map[string]any{"/api/v1/items/100": story}
}

func arxivSamples() map[string]any {
	page := func(versionDate, link string) string {
		return `<html><head><meta name="citation_title" content="Tides of $M_2$"/><meta name="citation_author" ` +
			`content="One, A."/><meta name="citation_author" content="Two, B."/>` +
			`<meta name="citation_date" content="2025/12/18"/><meta name="citation_arxiv_id" content="2512.16245"/>` +
			`<meta name="citation_online_date" content="` + versionDate + `"/>` +
			`<meta name="citation_abstract" content="We show that $h_1 \leq h_2$.` + "\n" + `It holds at sea."/></head><body>` +
			link + "</body></html>"
	}
	return map[string]any{
		"/abs/2512.16245": page("2026/02/09",
			`<a href="/html/2512.16245v2" id="latexml-download-link">HTML (experimental)</a>`),
		"/abs/astro-ph/0701001v1": page("2025/12/18", ""),
	}
}
