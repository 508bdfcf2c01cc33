package fake

import (
	"errors"
	"fmt"
	"html"
	"net/http"
	"sync"
)

var dialects = sync.OnceValue(func() []dialect {
	return []dialect{
		tavilyDialect(), anysearchDialect(), jinaDialect(), exaDialect(), serperDialect(),
		firecrawlDialect(), braveDialect(), tinyfishDialect(), serpapiDialect(), searxngDialect(),
		duckduckgoDialect(), stackExchangeDialect(),
	}
})

const hostRule = `[a-z0-9.-]+`

var (
	anyWords   = wordsUpTo(1<<20, 1<<20)
	webAddress = matching(`https?://[^\s#]+(#[/!]\S+)?`)
	hostList   = listOf(matching(hostRule))
	timeRange  = matching("day|week|month|year")
	googleSpan = matching("qdr:[hdwmy]")
	bearerKey  = keyInHeader("Authorization", "Bearer ")
)

func always(answer obj) func(*exchange) obj { return func(*exchange) obj { return answer } }

// byKey is for a failure that has another form when the request has no key.
func byKey(keyed, keyless Behaviour) Behaviour {
	return func(x *exchange) {
		if x.Key == "" {
			keyless(x)
		} else {
			keyed(x)
		}
	}
}

func tavilyDialect() dialect {
	return dialect{
		name: "tavily", keyless: true,
		key: func(r *http.Request) (string, error) {
			key, err := bearerKey(r)
			if keyless := r.Header.Get("X-Tavily-Access-Mode") == "keyless"; keyless != (key == "") ||
				keyless && r.URL.Path == "/usage" {
				return "", errors.New("needs a key or, to search and extract, the keyless header; never both")
			}
			return key, err
		},
		endpoints: map[string]endpoint{
			"POST /search": {query: "query", fields: map[string]rule{
				"query": wordsUpTo(1500, 1500), "max_results": between(1, 20), "time_range?": timeRange,
				"include_domains?": hostList, "exclude_domains?": hostList,
			}, answer: func(x *exchange) obj {
				return obj{
					"query": x.Query, "results": x.results(0, x.number("max_results", 5), "url", "content", "published_date"),
					"response_time": "1.2",
				}
			}},
			"POST /extract": {url: "urls", fields: map[string]rule{"urls": listOf(webAddress), "format": matching("markdown")},
				answer: func(x *exchange) obj {
					if !x.pageExists {
						return obj{"results": []obj{}, "failed_results": []obj{{"url": x.URL, "error": "404 Not Found " + RawText}}}
					}
					return obj{
						"results": []obj{{"url": x.URL, "title": x.page.Title, "raw_content": x.page.Text}}, "failed_results": []obj{},
					}
				}},
			"GET /usage": {
				answer: always(obj{"key": obj{"usage": 40, "limit": nil}, "account": obj{"plan_usage": 100, "plan_limit": 1000}}),
			},
		},
		badKey: Reply(401, `{"detail":{"error":"$RAW"}}`),
		quota: byKey(Reply(432, `{"detail":{"error":"$RAW"}}`),
			Reply(429, `{"error":{"code":"daily_cap_reached","message":"$RAW","retry_after_seconds":3600}}`)),
		rateLimit: Reply(429, `{"detail":{"error":"$RAW"}}`),
		inside200: Reply(200, `{"detail":{"error":"$RAW"}}`),
	}
}

func anysearchDialect() dialect {
	return dialect{
		name: "anysearch", key: bearerKey, keyless: true,
		endpoints: map[string]endpoint{
			"POST /v1/search": {query: "query", fields: map[string]rule{"query": anyWords, "max_results": between(1, 10)},
				answer: func(x *exchange) obj {
					return obj{
						"code": 0, "message": "success",
						"data": obj{"results": x.results(0, x.number("max_results", 10), "url", "snippet", "")},
					}
				}},
			"POST /v1/extract": {url: "url", fields: map[string]rule{"url": webAddress}, answer: func(x *exchange) obj {
				if !x.pageExists {
					return obj{"code": -1, "error_code": "extract_target_blocked", "message": RawText, "data": nil}
				}
				return obj{
					"code": 0, "message": "success", "data": obj{"url": x.URL, "title": x.page.Title, "content": x.page.Text},
				}
			}},
		},
		badKey: Reply(401, `{"code":-1,"error_code":"invalid_api_key","message":"$RAW"}`),
		quota: Reply(402,
			`{"code":-1,"error_code":"daily_free_quota_exhausted","message":"username=u password=$RAW api_key=as_sk_issued"}`),
		rateLimit: Reply(429, `{"code":42903,"message":"$RAW"}`),
		inside200: Reply(200, `{"code":-1,"message":"$RAW","data":null}`),
	}
}

func jinaDialect() dialect {
	return dialect{
		name: "jina", key: bearerKey, keyless: true,
		headers: map[string]rule{
			"Accept": matching("application/json"), "X-No-Cache": matching("|true"), "X-Respond-With": matching("|markdown"),
		},
		endpoints: map[string]endpoint{
			"POST /": {url: "url", fields: map[string]rule{"url": webAddress}, answer: func(x *exchange) obj {
				return obj{"code": 200, "status": 20000, "data": jinaPage(x)}
			}},
		},
		badKey:    Reply(401, `{"data":null,"code":401,"name":"AuthenticationFailedError","status":40102,"message":"$RAW"}`),
		quota:     Reply(402, `{"data":null,"code":402,"name":"InsufficientBalanceError","status":40203,"message":"$RAW"}`),
		rateLimit: Reply(429, `{"data":null,"code":429,"name":"RateLimitTriggeredError","status":42903,"message":"$RAW"}`),
	}
}

func jinaPage(x *exchange) obj {
	const shortPageTokens, bytesPerToken = 200, 4
	if !x.pageExists {
		return obj{
			"url": x.URL, "title": "Not Found", "content": RawText, "warning": "Target URL returned error 404: Not Found",
		}
	}
	text := x.page.Text
	switch {
	case x.page.Plain != "" && x.Key == "":
		text = x.page.Plain
	case x.Header.Get("X-Respond-With") == "markdown":
		text = x.page.Menu + text
	}
	data := obj{"url": x.URL, "title": x.page.Title, "content": text}
	if len(text) < shortPageTokens*bytesPerToken {
		data["warning"] = x.page.Warning
	}
	return data
}

func exaDialect() dialect {
	return dialect{
		name: "exa", key: keyInHeader("X-Api-Key", ""),
		endpoints: map[string]endpoint{
			"POST /search": {query: "query", fields: map[string]rule{
				"query": anyWords, "type?": matching("auto"), "numResults": between(1, 100),
				"contents?":           sameJSON(`{"highlights":{"maxCharacters":600}}`),
				"startPublishedDate?": matching(`\d{4}-\d\d-\d\dT[\d:]{8}Z`),
				"includeDomains?":     hostList, "excludeDomains?": hostList,
			}, answer: func(x *exchange) obj {
				results := x.results(0, x.number("numResults", 10), "url", "highlights", "publishedDate")
				for _, result := range results {
					if x.Fields["contents"] == nil {
						delete(result, "highlights")
					}
				}
				return obj{"requestId": "r1", "results": results}
			}},
			"POST /mcp": exaMCPEndpoint(),
			"POST /contents": {url: "urls", fields: map[string]rule{
				"urls": listOf(webAddress), "text": sameJSON("true"), "maxAgeHours?": between(0, 0),
			}, answer: func(x *exchange) obj {
				if !x.pageExists {
					return obj{
						"results": []obj{}, "statuses": []obj{{
							"id": x.URL, "status": "error", "error": obj{"tag": "CRAWL_NOT_FOUND", "httpStatusCode": 404},
						}},
					}
				}
				return obj{
					"results":  []obj{{"url": x.URL, "title": x.page.Title, "text": x.page.Text}},
					"statuses": []obj{{"id": x.URL, "status": "success"}},
				}
			}},
		},
		badKey:    Reply(401, `{"error":"$RAW","tag":"INVALID_API_KEY"}`),
		quota:     Reply(402, `{"error":"$RAW","tag":"NO_MORE_CREDITS"}`),
		rateLimit: Reply(429, `{"error":"$RAW"}`),
		inside200: Reply(200, `{"error":{"message":"$RAW"}}`),
	}
}

func serperDialect() dialect {
	return dialect{
		name: "serper", key: keyInHeader("X-Api-Key", ""),
		endpoints: map[string]endpoint{
			"POST /search": {query: "q", fields: map[string]rule{"q": anyWords, "page?": between(1, 10), "tbs?": googleSpan},
				answer: func(x *exchange) obj {
					return obj{
						"searchParameters": obj{"q": x.Query},
						"organic":          x.results(10*(x.number("page", 1)-1), 10, "link", "snippet", "date"),
					}
				}},
			"GET /account": {answer: always(obj{"balance": 2400})},
		},
		badKey:    Reply(403, `{"message":"Unauthorized. $RAW","statusCode":403}`),
		quota:     Reply(400, `{"message":"Not enough credits $RAW","statusCode":400}`),
		rateLimit: Reply(429, `{"message":"$RAW","statusCode":429}`),
		inside200: Reply(200, `{"message":"$RAW","statusCode":400}`),
	}
}

func firecrawlDialect() dialect {
	failure := `{"success":false,"error":"$RAW"}`
	return dialect{
		name: "firecrawl", key: bearerKey,
		endpoints: map[string]endpoint{
			"POST /v2/search": {keyless: true, query: "query", exclusive: [2]string{"includeDomains", "excludeDomains"},
				fields: map[string]rule{
					"query": wordsUpTo(500, 500), "limit": between(1, 100), "tbs?": googleSpan, "includeDomains?": hostList,
					"excludeDomains?": hostList,
				}, answer: func(x *exchange) obj {
					if len(x.hits) == 0 {
						return obj{"success": true, "data": obj{}}
					}
					return obj{"success": true, "data": obj{"web": x.results(0, x.number("limit", 10), "url", "description", "")}}
				}},
			"POST /v2/scrape": {keyless: true, url: "url", fields: map[string]rule{
				"url": webAddress, "formats": sameJSON(`["markdown"]`), "onlyMainContent": isBoolean,
				"timeout": between(1000, 29999), "maxAge?": between(0, 0),
			}, answer: func(x *exchange) obj {
				if !x.pageExists {
					return obj{
						"success": true, "data": obj{"markdown": RawText, "metadata": obj{"statusCode": 404, "error": "Not Found"}},
					}
				}
				about := obj{
					"title": []string{x.page.Title, "A second title"}, "sourceURL": x.URL, "url": x.URL, "statusCode": 200,
					"error": nil,
				}
				text := x.page.Text
				if x.Fields["onlyMainContent"] == false {
					text = x.page.Menu + text
				}
				return obj{"success": true, "data": obj{"markdown": text, "metadata": about}}
			}},
			"GET /v2/team/credit-usage": {
				answer: always(obj{"success": true, "data": obj{"remainingCredits": 900, "planCredits": 1000}}),
			},
		},
		badKey: byKey(Reply(401, failure), Reply(403, `{"success":false,"error":"This address needs an API key. $RAW"}`)),
		quota: byKey(Reply(402, failure),
			Reply(429, `{"success":false,"error":"$RAW","reason":"credits","retry_after_seconds":7200}`)),
		rateLimit: Reply(429, failure), inside200: Reply(200, failure),
	}
}

func braveDialect() dialect {
	failure := func(code string) string {
		return `{"type":"ErrorResponse","error":{"id":"e1","code":"` + code + `","detail":"$RAW","meta":{}}}`
	}
	return dialect{
		name: "brave", key: keyInHeader("X-Subscription-Token", ""),
		endpoints: map[string]endpoint{
			"GET /res/v1/web/search": {query: "q", fields: map[string]rule{
				"q": wordsUpTo(400, 50), "count": digitsBetween(1, 20), "text_decorations": matching("false"),
				"result_filter": matching("web,query"), "offset?": digitsBetween(0, 9), "freshness?": matching("p[dwmy]"),
			}, header: map[string]string{"X-RateLimit-Limit": "1, 2000", "X-RateLimit-Remaining": "0, 1200"},
				answer: func(x *exchange) obj {
					start, count := x.number("offset", 0)*x.number("count", 20), x.number("count", 20)
					results := x.results(start, count, "url", "description", "age")
					if len(results) == 0 {
						return obj{"type": "search"}
					}
					for _, result := range results {
						for _, name := range []string{"title", "description"} {
							result[name] = "<strong>" + html.EscapeString(result[name].(string)) + "</strong>"
						}
					}
					return obj{
						"type": "search", "query": obj{"more_results_available": start+count < len(x.hits)},
						"web": obj{"results": results},
					}
				}},
		},
		badKey:    Reply(422, failure("SUBSCRIPTION_TOKEN_INVALID")),
		quota:     Reply(429, failure("QUOTA_LIMITED"), "X-RateLimit-Reset", "1, 1419704"),
		rateLimit: Reply(429, failure("RATE_LIMITED")),
		inside200: Reply(200, failure("INTERNAL")),
	}
}

func tinyfishDialect() dialect {
	failure := func(code string) string { return `{"error":{"code":"` + code + `","message":"$RAW"}}` }
	hosts := matching(hostRule + "(," + hostRule + ")*")
	return dialect{
		name: "tinyfish", key: keyInHeader("X-Api-Key", ""),
		endpoints: map[string]endpoint{
			"GET /": {query: "query", fields: map[string]rule{
				"query": anyWords, "page?": digitsBetween(0, 10), "recency_minutes?": digitsBetween(1, 5256000),
				"include_domains?": hosts, "exclude_domains?": hosts,
			}, answer: func(x *exchange) obj {
				return obj{"query": x.Query, "results": x.results(10*x.number("page", 0), 10, "url", "snippet", "date")}
			}},
			"POST /": {url: "urls", fields: map[string]rule{
				"urls": listOf(webAddress), "format": matching("markdown"), "per_url_timeout_ms": between(1, 29999),
				"ttl?": between(0, 0),
			}, answer: func(x *exchange) obj {
				if !x.pageExists {
					return obj{"results": []obj{}, "errors": []obj{{"url": x.URL, "error": "page_not_found", "status": 404}}}
				}
				return obj{
					"results": []obj{{"url": x.URL, "final_url": x.URL, "title": x.page.Title, "text": x.page.Text}},
					"errors":  []obj{},
				}
			}},
			"GET /usage": {fields: map[string]rule{"limit": matching("1")}, answer: always(obj{"items": []obj{}})},
		},
		badKey: Reply(401, failure("INVALID_API_KEY")), quota: Reply(402, failure("INSUFFICIENT_CREDITS")),
		rateLimit: Reply(429, failure("RATE_LIMIT_EXCEEDED")), inside200: Reply(200, failure("INTERNAL_ERROR")),
	}
}

func serpapiDialect() dialect {
	return dialect{
		name: "serpapi", key: func(r *http.Request) (string, error) { return r.URL.Query().Get("api_key"), nil },
		endpoints: map[string]endpoint{
			"GET /search.json": {query: "q", fields: map[string]rule{
				"engine": matching("google"), "q": anyWords, "api_key": anyWords, "start?": digitsBetween(0, 1000),
				"tbs?": googleSpan,
			}, answer: func(x *exchange) obj {
				results := x.results(x.number("start", 0), 10, "link", "snippet", "date")
				if len(results) == 0 {
					return obj{
						"search_metadata": obj{"status": "Success"}, "error": "Google hasn't returned any results for this query.",
					}
				}
				answer := obj{"search_metadata": obj{"status": "Success"}, "organic_results": results}
				if next := x.number("start", 0) + len(results); next < len(x.hits) {
					answer["serpapi_pagination"] = obj{
						"next": fmt.Sprint("https://serpapi.com/search.json?engine=google&start=", next),
					}
				}
				return answer
			}},
			"GET /account.json": {fields: map[string]rule{"api_key": anyWords}, answer: func(x *exchange) obj {
				return obj{"api_key": x.Key, "account_email": RawText + "@example.org", "total_searches_left": 240}
			}},
		},
		badKey:    Reply(401, `{"error":"Invalid API key. $RAW"}`),
		quota:     Reply(429, `{"error":"Your account has run out of searches. $RAW"}`),
		rateLimit: Reply(429, `{"error":"$RAW"}`),
		inside200: Reply(200, `{"search_metadata":{"status":"Error"},"error":"$RAW"}`),
	}
}

// SearXNG has no key and no quota. Its nearest failures are JSON being off, and its limiter.
func searxngDialect() dialect {
	command := matching(`(.*\s)?[!:].*`)
	return dialect{
		name: "searxng",
		headers: map[string]rule{
			"Accept": matching(".*text/html.*"), "Accept-Language": anyWords, "Accept-Encoding": matching(".*(gzip|deflate).*"),
		},
		endpoints: map[string]endpoint{
			"GET /search": {query: "q", fields: map[string]rule{
				"q":      func(value any) bool { return anyWords(value) && !command(value) },
				"format": matching("json"), "pageno?": digitsBetween(1, 10), "time_range?": timeRange,
			}, answer: func(x *exchange) obj {
				results := x.results(10*(x.number("pageno", 1)-1), 10, "url", "content", "publishedDate")
				return obj{"query": x.Query, "results": results, "unresponsive_engines": []obj{}}
			}},
		},
		badKey:    Reply(403, `<html><h1>Forbidden</h1>$RAW</html>`),
		quota:     Reply(429, `Too Many Requests $RAW`, "Retry-After", "3600"),
		rateLimit: Reply(429, `Too Many Requests $RAW`),
		inside200: Reply(200, `{"error":"$RAW"}`),
	}
}
