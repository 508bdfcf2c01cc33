package fake

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// dialect is one service's published format.
type dialect struct {
	name string
	// key finds the credential in a request; nil for a service that takes none.
	key     func(*http.Request) (string, error)
	keyless bool
	// headers are those that every request needs; by default, an Accept of JSON alone.
	headers map[string]rule
	// endpoints are listed by method and path.
	endpoints                           map[string]endpoint
	badKey, quota, rateLimit, inside200 Behaviour
}

type endpoint struct {
	// fields lists all that a request may hold; a name that ends in ? is optional.
	fields map[string]rule
	// query and url name the field that holds each.
	query, url string
	// exclusive fields may not come together.
	exclusive [2]string
	header    map[string]string
	answer    func(*exchange) obj
	// These are for an endpoint that is unlike the rest of its service, or does not speak JSON.
	keyless bool
	headers map[string]rule
	decode  func(*http.Request) (obj, error)
	render  func(*exchange) string
	// checkedByDecode is for an endpoint whose fields depend on the request.
	checkedByDecode bool
}

type obj = map[string]any

func (d dialect) parse(r *http.Request) (Request, endpoint, error) {
	call := Request{Path: r.URL.Path, Header: r.Header, Fields: obj{}}
	e, known := d.endpoints[r.Method+" "+r.URL.Path]
	if e.headers == nil {
		e.headers = d.headers
	}
	err := checkHeaders(e.headers, r.Header)
	switch {
	case !known:
		return call, e, errors.New("no such endpoint")
	case err != nil:
		return call, e, err
	case e.decode != nil:
		call.Fields, err = e.decode(r)
		if err != nil {
			return call, e, err
		}
	case r.Method == http.MethodGet:
		call.Fields = formFields(r.URL.Query())
	case r.Header.Get("Content-Type") != "application/json" || r.URL.RawQuery != "":
		return call, e, errors.New("a POST takes a JSON body and no query string")
	default:
		if err := json.NewDecoder(r.Body).Decode(&call.Fields); err != nil {
			return call, e, err
		}
	}
	if d.key != nil {
		call.Key, err = d.key(r)
		if call.Key == "" && !d.keyless && !e.keyless {
			err = errors.New("no key")
		}
	}
	if err = cmp.Or(err, e.check(call.Fields)); err != nil {
		return call, e, err
	}
	call.Query, _ = call.Fields[e.query].(string)
	call.URL, _ = call.Fields[e.url].(string)
	if list, isList := call.Fields[e.url].([]any); isList {
		call.URL = list[0].(string)
	}
	return call, e, nil
}

var acceptJSON = map[string]rule{"Accept": matching("application/json")}

func checkHeaders(rules map[string]rule, header http.Header) error {
	if rules == nil {
		rules = acceptJSON
	}
	for name, valid := range rules {
		if !valid(header.Get(name)) {
			return fmt.Errorf("%s is %q", name, header.Get(name))
		}
	}
	return nil
}

func (e endpoint) check(fields obj) error {
	if e.checkedByDecode {
		return nil
	}
	for name, value := range fields {
		valid := e.fields[name]
		if valid == nil {
			valid = e.fields[name+"?"]
		}
		if valid == nil || !valid(value) {
			return fmt.Errorf("unknown or bad field %s: %#v", name, value)
		}
	}
	for name := range e.fields {
		if fields[name] == nil && !strings.HasSuffix(name, "?") {
			return fmt.Errorf("%s is missing", name)
		}
	}
	if fields[e.exclusive[0]] != nil && fields[e.exclusive[1]] != nil {
		return fmt.Errorf("both of %v", e.exclusive)
	}
	return nil
}

func keyInHeader(name, prefix string) func(*http.Request) (string, error) {
	return func(r *http.Request) (string, error) {
		key, prefixed := strings.CutPrefix(r.Header.Get(name), prefix)
		if r.Header.Values(name) != nil && (!prefixed || key == "") {
			return "", fmt.Errorf("%s is malformed or empty", name)
		}
		return key, nil
	}
}

// A rule accepts or refuses a field's value.
type rule func(any) bool

func matching(pattern string) rule {
	whole := regexp.MustCompile("^(?:" + pattern + ")$")
	return func(value any) bool {
		text, isText := value.(string)
		return isText && whole.MatchString(text)
	}
}

func wordsUpTo(characters, words int) rule {
	return func(value any) bool {
		text, _ := value.(string)
		count := len(strings.Fields(text))
		return count > 0 && count <= words && utf8.RuneCountInString(text) <= characters
	}
}

// between takes a JSON number; digitsBetween takes one in a query string.
func between(low, high int) rule {
	return func(value any) bool {
		n, isNumber := value.(float64)
		return isNumber && n == float64(int(n)) && int(n) >= low && int(n) <= high
	}
}

func digitsBetween(low, high int) rule {
	return func(value any) bool {
		n, err := strconv.Atoi(value.(string))
		return err == nil && n >= low && n <= high
	}
}

func isBoolean(value any) bool { return value == true || value == false }

func listOf(item rule) rule {
	return func(value any) bool {
		list, _ := value.([]any)
		for _, each := range list {
			if !item(each) {
				return false
			}
		}
		return len(list) > 0
	}
}

func sameJSON(want string) rule {
	return func(value any) bool {
		got, _ := json.Marshal(value)
		return string(got) == want
	}
}

// number reads a numeric field of the request.
func (x *exchange) number(name string, absent int) int {
	if n, err := strconv.Atoi(fmt.Sprint(x.Fields[name])); err == nil {
		return n
	}
	return absent
}

// results writes count hits from start on, under the service's names for URL, snippet and date.
func (x *exchange) results(start, count int, url, snippet, date string) []obj {
	results := []obj{}
	for _, hit := range x.hits[min(start, len(x.hits)):min(start+count, len(x.hits))] {
		result := obj{"title": hit.Title, url: hit.URL, snippet: hit.Snippet}
		if snippet == "highlights" {
			result[snippet] = []string{hit.Snippet}
		}
		if date != "" && hit.Date != "" {
			result[date] = hit.Date
		}
		results = append(results, result)
	}
	return results
}
