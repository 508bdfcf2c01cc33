package fake

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode/utf16"
)

const duckduckgoToken = "4-1234567890"

// DuckDuckGoBlock is the bot check that DuckDuckGo sends in place of results.
const DuckDuckGoBlock = `<html><body><div class="anomaly-modal__mask"><form id="challenge-form">$RAW</form>` +
	`</div></body></html>`

func duckduckgoDialect() dialect {
	bang, blocked := matching(`(.*\s)?!\S.*`), Reply(http.StatusAccepted, DuckDuckGoBlock)
	return dialect{
		name: "duckduckgo",
		headers: map[string]rule{
			"Content-Type": matching("application/x-www-form-urlencoded"), "User-Agent": anyWords,
			"Referer": matching("https://html.duckduckgo.com/"),
		},
		endpoints: map[string]endpoint{
			"POST /html/": {query: "q", decode: decodeDuckDuckGo, fields: map[string]rule{
				"q":  func(value any) bool { return wordsUpTo(499, 499)(value) && !bang(value) },
				"kl": matching("[a-z]{2}-[a-z]{2}"),
				"b?": matching(""), "df?": matching("[dwmy]"), "vqd?": matching(duckduckgoToken), "s?": digitsBetween(10, 1000),
				"dc?":         digitsBetween(11, 1001),
				"nextParams?": matching(""), "api?": matching(`d\.js`), "o?": matching("json"), "v?": matching("l"),
			}, render: renderDuckDuckGo},
		},
		badKey: blocked, quota: blocked, rateLimit: blocked, inside200: Reply(http.StatusOK, DuckDuckGoBlock),
	}
}

func decodeDuckDuckGo(r *http.Request) (obj, error) {
	if err := r.ParseForm(); err != nil {
		return nil, err
	}
	form := r.PostForm
	later := form.Has("s")
	if later == form.Has("b") || later != form.Has("vqd") || later != form.Has("dc") || later != form.Has("api") {
		return nil, errors.New("a first page has b, and a later one vqd, s, dc and api")
	}
	return formFields(form), nil
}

func renderDuckDuckGo(x *exchange) string {
	start, count := x.number("s", 0), 10
	if start > 0 {
		count = 15
	}
	var page strings.Builder
	page.WriteString(`<html><body><div id="zero_click_abstract">An instant answer</div><div id="links">` +
		`<div class="result web-result result--ad"><h2><a href="https://ads.example/">An advertisement</a></h2></div>` +
		`<div class="result web-result"><h2><a href="https://duckduckgo.com/y.js?ad=1">Another</a></h2></div>`)
	for i, hit := range x.results(start, count, "url", "snippet", "") {
		target := hit["url"].(string)
		if i%2 == 0 {
			target = "//duckduckgo.com/l/?uddg=" + url.QueryEscape(target) + "&rut=ab12"
		}
		fmt.Fprintf(&page,
			`<div class="result results_links web-result"><h2 class="result__title"><a class="result__a" href="%s">%s</a></h2>`+
				`<a class="result__snippet"><b>%s</b></a></div>`, html.EscapeString(target),
			html.EscapeString(hit["title"].(string)), html.EscapeString(hit["snippet"].(string)))
	}
	if start+count < len(x.hits) {
		page.WriteString(`<form><input type="hidden" name="vqd" value="` + duckduckgoToken + `"></form>`)
	}
	if len(x.hits) == 0 {
		return `<html><body><div id="links"><div class="no-results">No results.</div></div></body></html>`
	}
	return page.String() + "</div></body></html>"
}

// exaMCPEndpoint is Exa without a key. Its fields are the tool's arguments, and "tool".
func exaMCPEndpoint() endpoint {
	return endpoint{
		query: "query", url: "urls", keyless: true, decode: decodeToolCall, checkedByDecode: true, render: renderExaTool,
		headers: map[string]rule{
			"Accept": matching("application/json, text/event-stream"), "Content-Type": matching("application/json"),
		},
	}
}

// exaTools gives the arguments that each tool takes.
func exaTools() map[string]map[string]rule {
	objective := func(value any) bool {
		text, _ := value.(string)
		return text != "" && len(utf16.Encode([]rune(text))) <= 4096
	}
	return map[string]map[string]rule{
		"web_search_exa": {"query": anyWords, "objective": objective, "numResults?": between(1, 100)},
		"web_search_advanced_exa": {
			"query": anyWords, "numResults?": between(1, 100), "includeDomains?": hostList, "excludeDomains?": hostList,
			"startPublishedDate?": anyWords, "enableHighlights?": sameJSON("true"), "textMaxCharacters?": between(1, 10000),
		},
		"web_fetch_exa": {"urls": listOf(webAddress), "maxCharacters?": between(1, 1<<24)},
	}
}

func decodeToolCall(r *http.Request) (obj, error) {
	var call struct {
		JSONRPC, Method string
		ID              *int
		Params          struct {
			Name      string
			Arguments obj
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&call); err != nil {
		return nil, err
	}
	name, arguments := call.Params.Name, call.Params.Arguments
	if call.JSONRPC != "2.0" || call.Method != "tools/call" || call.ID == nil || arguments == nil ||
		r.URL.RawQuery != "tools="+name {
		return nil, errors.New("not a call of the tool that the query string offers")
	}
	fields, known := exaTools()[name]
	if !known {
		return nil, fmt.Errorf("no tool is named %q", name)
	}
	if err := (endpoint{fields: fields}).check(arguments); err != nil {
		return nil, err
	}
	arguments["tool"] = name
	return arguments, nil
}

func renderExaTool(x *exchange) string {
	hits := x.results(0, x.number("numResults", 10), "url", "highlights", "publishedDate")
	var blocks []string
	for _, hit := range hits {
		published, _ := hit["publishedDate"].(string)
		if published == "" {
			published = "N/A"
		}
		blocks = append(blocks, fmt.Sprintf("Title: %s\nURL: %s\nPublished: %s\nAuthor: N/A\nHighlights:\n%s", hit["title"],
			hit["url"], published, hit["highlights"].([]string)[0]))
	}
	text := strings.Join(blocks, "\n\n---\n\n")
	switch {
	case x.Fields["tool"] == "web_search_advanced_exa":
		text = mustJSON(obj{"results": hits})
	case x.URL != "" && x.pageExists:
		body := []rune(x.page.Text)
		text = fmt.Sprintf("# %s\nURL: %s\nAuthor: N/A\n\n%s", x.page.Title, x.URL,
			string(body[:min(len(body), x.number("maxCharacters", 3000))]))
	case x.URL != "":
		text = "No content found for the provided URL(s)."
	case len(hits) == 0:
		text = "No search results found. Please try a different query."
	}
	x.w.Header().Set("Content-Type", "text/event-stream")
	return "event: message\ndata: " +
		mustJSON(obj{"jsonrpc": "2.0", "id": 1, "result": obj{"content": []obj{{"type": "text", "text": text}}}}) + "\n\n"
}

func stackExchangeDialect() dialect {
	failure := func(id int, name, message string) string {
		return fmt.Sprintf(`{"error_id":%d,"error_name":%q,"error_message":"%s $RAW"}`, id, name, message)
	}
	return dialect{
		name: "stackexchange", keyless: true, key: func(r *http.Request) (string, error) {
			return r.URL.Query().Get("key"), nil
		},
		endpoints: map[string]endpoint{
			"GET /2.3/search/advanced": {query: "q", fields: stackExchangeFields(map[string]rule{
				"q": anyWords, "sort": matching("relevance"), "order": matching("desc"), "fromdate?": digitsBetween(1, 1<<31-1),
			}), answer: func(x *exchange) obj {
				size := x.number("pagesize", 30)
				start := (x.number("page", 1) - 1) * size
				items := x.results(start, size, "link", "body", "date")
				for _, item := range items {
					item["title"], item["body"] = html.EscapeString(item["title"].(string)),
						"<p>"+html.EscapeString(item["body"].(string))+"</p>"
					if asked, err := time.Parse(time.DateOnly, fmt.Sprint(item["date"])); err == nil {
						item["creation_date"] = asked.Unix()
					}
					delete(item, "date")
				}
				return obj{"items": items, "has_more": start+size < len(x.hits), "quota_max": 300, "quota_remaining": 298}
			}},
		},
		badKey: Reply(400, failure(400, "bad_parameter", "`key` doesn't match a known application")),
		quota: Reply(400, failure(502, "throttle_violation",
			"too many requests from this IP, more requests available in 7200 seconds")),
		rateLimit: Reply(503, failure(502, "throttle_violation", "Violation of backoff parameter")),
		inside200: Reply(200, failure(404, "no_method", "no method found")),
	}
}

// stackExchangeFields adds what every method takes.
func stackExchangeFields(own map[string]rule) map[string]rule {
	own["site"], own["filter"], own["key?"] = matching(`[a-z0-9.]+`), matching("withbody"), anyWords
	own["page?"], own["pagesize?"] = digitsBetween(1, 25), digitsBetween(1, 100)
	return own
}

func mustJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func formFields(form url.Values) obj {
	fields := obj{}
	for name, values := range form {
		fields[name] = strings.Join(values, "\n")
	}
	return fields
}
