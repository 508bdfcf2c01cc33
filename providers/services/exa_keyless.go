package services

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"forage/providers"
	"forage/providers/internal/paced"
	"forage/providers/wire"
)

// Without a key, Exa is reached through its MCP server, whose tools answer in text.
const (
	exaMCPOrigin = "https://mcp.exa.ai"
	// exaMaxCharacters replaces the fetch tool's default of only 3,000.
	exaMaxCharacters = 500_000
	// exaMaxObjective keeps within the tool's limit of 4,096, in which a character may count as two.
	exaMaxObjective = 2048
)

type mcpReply struct {
	Result *struct {
		Content []struct{ Text string }
		IsError bool
	}
	Error *struct{ Message string }
}

// parseMCPReply reads plain JSON, or an event stream in which one line holds the answer.
func parseMCPReply(body []byte) (_ mcpReply, found bool) {
	candidates := []string{string(body)}
	for line := range strings.Lines(string(body)) {
		if data, isData := strings.CutPrefix(line, "data:"); isData {
			candidates = append(candidates, data)
		}
	}
	for _, candidate := range candidates {
		var reply mcpReply
		if json.Unmarshal([]byte(candidate), &reply) == nil && (reply.Result != nil || reply.Error != nil) {
			return reply, true
		}
	}
	return mcpReply{}, false
}

// callTool returns a tool's text. toolFailed explains the text of one that reports an error.
func (e exaAPI) callTool(
	ctx context.Context, access providers.Access, tool string, arguments fields,
	toolFailed func(reason string) *wire.Error,
) (text string, err error) {
	request := wire.Request{
		Service: e.label, URL: cmp.Or(access.BaseURL, exaMCPOrigin) + "/mcp?tools=" + tool,
		Header: http.Header{"Accept": {"application/json, text/event-stream"}},
		JSON: fields{
			"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": fields{"name": tool, "arguments": arguments},
		},
	}
	_, err = e.api(access).Do(ctx, request, func(response *wire.Response) *wire.Error {
		problem, _ := parseErrorReply(e.service, access, response)
		reply, found := parseMCPReply(response.Body)
		text = ""
		if reply.Result != nil && len(reply.Result.Content) > 0 {
			text = reply.Result.Content[0].Text
		} else if reply.Error != nil {
			text = reply.Error.Message
		}
		failed := found && (reply.Error != nil || reply.Result.IsError)
		switch {
		// A short wait is the limit of two calls a second; any other is the day's.
		case response.Status == http.StatusTooManyRequests && (problem.wait == 0 || problem.wait > time.Minute),
			response.OK() && failed && strings.Contains(strings.ToLower(text), "rate limit"):
			return problem.outOfQuota()
		case !response.OK():
			return problem.failure()
		case !found:
			return paced.UnknownForm(e.label)
		case failed:
			return toolFailed(text)
		}
		return nil
	})
	return text, err
}

func (e exaAPI) searchKeyless(
	ctx context.Context, access providers.Access, query providers.Query,
) (providers.Results, error) {
	failed := func(string) *wire.Error {
		return wire.Fail(wire.Unknown, "Exa reported that the search failed. Try again, or use another provider.")
	}
	// The basic tool requires the goal of the search, and the query is all that we know of it.
	objective, _ := truncateQuery(query.Text, exaMaxObjective, math.MaxInt)
	arguments := fields{"query": query.Text, "objective": objective, "numResults": query.Count}
	if query.HasDomains() || query.Recency != "" {
		filtered := exaFilters(query,
			fields{"query": query.Text, "numResults": query.Count, "enableHighlights": true, "textMaxCharacters": 600})
		text, err := e.callTool(ctx, access, "web_search_advanced_exa", filtered, failed)
		var answer exaAnswer
		if err == nil && json.Unmarshal([]byte(text), &answer) == nil {
			return answer.results(), nil
		}
		// This tool is not always offered. The basic one has no filters, so ours need more to choose from.
		kind := wire.Unknown
		if err != nil {
			kind = wire.AsError(err).Kind
		}
		if ctx.Err() != nil || kind != wire.Unknown && kind != wire.Schema && kind != wire.Auth {
			return providers.Results{}, cmp.Or(err, ctx.Err())
		}
		arguments["numResults"] = max(query.Count, 2*providers.PageSize)
	}
	text, err := e.callTool(ctx, access, "web_search_exa", arguments, failed)
	if err != nil {
		return providers.Results{}, err
	}
	results := providers.Results{Hits: parseExaResults(text)}
	if len(results.Hits) == 0 && !strings.HasPrefix(text, "No search results found") {
		return providers.Results{}, paced.UnknownForm(e.label)
	}
	return truncateSnippets(results), nil
}

// A result starts with these two lines. The rule between results can also be in a page's own text.
var exaResultStart = regexp.MustCompile(`(?m)^Title: ?(.*)\nURL: (.+)\n?`)

func parseExaResults(text string) (hits []providers.Result) {
	starts := exaResultStart.FindAllStringSubmatchIndex(text, -1)
	for i, start := range starts {
		end := len(text)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		facts, rest := cutExaFacts(text[start[1]:end])
		rest = strings.TrimPrefix(strings.TrimPrefix(rest, "Highlights:"), "Text:")
		hits = append(hits, providers.Result{
			Title: exaValue(text[start[2]:start[3]]), URL: text[start[4]:start[5]], PublishedAt: facts["Published"],
			Snippet: strings.TrimSuffix(strings.TrimSpace(rest), "---"),
		})
	}
	return hits
}

// cutExaFacts takes the leading lines that describe a page.
func cutExaFacts(text string) (facts map[string]string, rest string) {
	facts = map[string]string{}
	for {
		line, after, _ := strings.Cut(text, "\n")
		name, value, _ := strings.Cut(line, ": ")
		if name != "URL" && name != "Published" && name != "Author" {
			return facts, text
		}
		facts[name], text = exaValue(value), after
	}
}

func exaValue(value string) string {
	if value == "N/A" {
		return ""
	}
	return value
}

func (e exaAPI) fetchKeyless(
	ctx context.Context, access providers.Access, target providers.Target,
) (providers.Page, error) {
	text, err := e.callTool(ctx, access, "web_fetch_exa",
		fields{"urls": []string{target.URL.String()}, "maxCharacters": exaMaxCharacters},
		func(reason string) *wire.Error { return e.pageProblem(reason, 0) })
	if err != nil {
		return providers.Page{}, err
	}
	if strings.HasPrefix(text, "No content found") {
		return providers.Page{}, e.pageStatus(0)
	}
	page := providers.Page{Text: text}
	if title, rest, _ := strings.Cut(text, "\n"); strings.HasPrefix(title, "#") && strings.HasPrefix(rest, "URL: ") {
		facts, body := cutExaFacts(rest)
		page = providers.Page{
			URL: facts["URL"], Title: exaValue(strings.TrimSpace(title[1:])), Text: strings.Trim(body, "\n"),
		}
	}
	if utf8.RuneCountInString(text) >= exaMaxCharacters {
		page.Notes = []string{fmt.Sprintf("Exa cut the page at %d characters.", exaMaxCharacters)}
	}
	if target.Fresh {
		page.Notes = append(page.Notes, "Without a key, Exa may answer with a copy that it stored earlier.")
	}
	return page, nil
}
