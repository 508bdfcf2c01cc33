package fake

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// codexWindow is how many lines of a page one reply holds.
const codexWindow = 200

// CodexPage is a page that the fake can open.
type CodexPage struct {
	URL, Title string
	// Lines may hold Markdown links to absolute URLs, which are served as numbered markers.
	Lines []string
	// PDF marks the lines with page numbers, fifty to a page, and allows screenshots.
	PDF bool
	// Landing is where a window starts when no line is asked for.
	Landing int
}

// codexSession is the state under one request id.
type codexSession struct {
	turn  int
	views map[string]codexView
}

// codexView is what one ref showed. Only those links can be clicked through it.
type codexView struct {
	url   string
	links []int
}

// AddPages adds to what the fake can open.
func (c *Codex) AddPages(pages ...CodexPage) {
	c.locked(func() {
		for _, page := range pages {
			c.pages[page.URL] = page
		}
	})
}

// ExpireRefs makes every ref given out so far unknown.
func (c *Codex) ExpireRefs() {
	c.locked(func() {
		for _, session := range c.sessions {
			clear(session.views)
		}
	})
}

// CodexOutput is a 200 reply to a page action, with this output.
func CodexOutput(output string) http.HandlerFunc {
	return CodexStatus(http.StatusOK,
		codexJSON(map[string]any{"output": output, "encrypted_output": "opaque", "results": nil}))
}

// Each command's fields; a question mark follows an optional one.
var codexCommands = map[string]string{
	"open": "ref_id lineno?", "find": "ref_id pattern", "click": "ref_id id", "screenshot": "ref_id pageno",
	"finance": "ticker type market?", "weather": "location start? duration?", "time": "utc_offset",
	"sports": "tool fn league team? opponent? date_from? date_to? num_games? locale?",
}

type codexCommand struct {
	Ref                                   string `json:"ref_id"`
	Lineno                                *int
	ID                                    int
	Pattern, Ticker, Location, Fn, League string
	Offset                                string `json:"utc_offset"`
}

func (c *Codex) action(body []byte) (http.HandlerFunc, error) {
	var request struct {
		codexEnvelope
		ID       string
		Commands map[string][]map[string]any
		Settings struct {
			Size     string   `json:"search_context_size"`
			Callers  []string `json:"allowed_callers"`
			External any      `json:"external_web_access"`
		}
		Tokens int `json:"max_output_tokens"`
	}
	if err := codexDecode(body, &request); err != nil {
		return nil, err
	}
	options := request.Settings
	if request.ID == "" || len(codexMessages(request.Input)) != 1 || len(request.Commands) != 1 ||
		options.Size != "medium" && options.Size != "high" ||
		!slices.Equal(options.Callers, []string{"direct"}) ||
		!slices.Contains([]any{true, false, "indexed"}, options.External) {
		return nil, errors.New("needs an id, an input, one command and valid settings")
	}
	var name string
	for name = range request.Commands {
	}
	if len(request.Commands[name]) != 1 ||
		!codexFieldsFit(request.Commands[name][0], strings.Fields(codexCommands[name])) {
		return nil, fmt.Errorf("bad fields for %q", name)
	}
	var command codexCommand
	if err := json.Unmarshal([]byte(codexJSON(request.Commands[name][0])), &command); err != nil {
		return nil, err
	}
	return func(w http.ResponseWriter, r *http.Request) {
		var output string
		c.locked(func() {
			session := cmp.Or(c.sessions[request.ID], &codexSession{views: map[string]codexView{}})
			c.sessions[request.ID] = session
			output = c.run(session, name, command)
			session.turn++
		})
		CodexOutput(output)(w, r)
	}, nil
}

func codexFieldsFit(given map[string]any, fields []string) bool {
	known := 0
	for _, field := range fields {
		name, optional := strings.CutSuffix(field, "?")
		value, set := given[name]
		if !set && !optional || set && (value == nil || value == "" && name != "market") {
			return false
		} else if set {
			known++
		}
	}
	return known == len(given) && known > 0
}

func codexMarker(content string) string { return "\ue200cite\ue202" + content + "\ue201" }

var codexOffset = regexp.MustCompile(`^[+-]\d\d:\d\d$`)

func (c *Codex) run(session *codexSession, name string, command codexCommand) string {
	lookup := func(kind, text string) string {
		return codexMarker(fmt.Sprintf("turn%d%s0", session.turn, kind)) + " " + text
	}
	switch {
	case name == "finance" && !strings.Contains(command.Ticker, "-"):
		return lookup("finance", "Acme Inc ("+command.Ticker+") is a equity in the USA market. "+
			"The price is 98.0 USD currently with a change of -2.00000 (-0.02000%) from the previous close.")
	case name == "weather":
		return lookup("forecast", "Weather for "+command.Location+":\nCurrent Conditions: Cloudy, 41°F (5°C)\n"+
			"Daily Forecast:\nMonday, March 02: Showers, High: 43°F (6°C), Low: 36°F (2°C)")
	case name == "sports":
		return lookup("sports", "# "+command.League+" "+command.Fn+"\nExample City Owls 50-32")
	case name == "time" && codexOffset.MatchString(command.Offset):
		return lookup("time", "The time in UTC"+command.Offset+" is Mar 4, 2026, 9:15:07\u202fAM")
	case command.Ref == "":
		return "Found no tool response. This likely means the arguments you provided were not valid."
	}
	return c.visit(session, name, command)
}

func (c *Codex) visit(session *codexSession, name string, command codexCommand) string {
	ref := fmt.Sprintf("turn%dview0", session.turn)
	header := func(title string, total int) string {
		return fmt.Sprintf("%s\n%s [wordlim: 200] Crawled: today; Content type: text/html; Source: %s(%s); Total lines: %d\n",
			title, codexMarker(ref), name, codexJSON(map[string]string{"ref_id": command.Ref}), total)
	}
	failure := func(reason string) string { return header("Internal Error ()", 1) + "L0: " + reason }

	view, isRef := session.views[command.Ref]
	if !isRef && strings.HasPrefix(command.Ref, "turn") {
		return "ClientResponseError\n500, message='Internal Server Error'"
	}
	address := cmp.Or(view.url, command.Ref)
	if name == "click" {
		if !slices.Contains(view.links, command.ID) {
			return failure("Unable to resolve click call due to invalid arguments")
		}
		address = c.pages[address].targets()[command.ID]
	}
	page, exists := c.pages[address]
	switch {
	case !exists:
		return failure("Failed to fetch " + address + ": Cache miss")
	case name == "screenshot" && !page.PDF:
		return failure("Unable to resolve screenshot call because content type is not application/pdf")
	case name == "screenshot":
		return " (" + address + ")\n" + codexMarker(ref)
	}
	text, links := page.window(name, command)
	session.views[ref] = codexView{url: address, links: links}
	return header(page.Title+" ("+address+")", len(page.Lines)) + text
}

// targets lists the page's link targets by id.
func (p CodexPage) targets() (targets []string) {
	for _, match := range codexLink.FindAllStringSubmatch(strings.Join(p.Lines, "\n"), -1) {
		if !slices.Contains(targets, match[2]) {
			targets = append(targets, match[2])
		}
	}
	return targets
}

func (p CodexPage) window(name string, command codexCommand) (text string, links []int) {
	from, count := p.Landing, codexWindow
	if name == "find" {
		hit := slices.IndexFunc(p.Lines, func(line string) bool {
			return strings.Contains(strings.ToLower(line), strings.ToLower(command.Pattern))
		})
		if hit < 0 {
			return fmt.Sprintf("No matching text found for %q", command.Pattern), nil
		}
		from, count = hit-3, 7
	} else if command.Lineno != nil {
		from = min(*command.Lineno, len(p.Lines)) - 36 // a window starts above the line asked for
	}
	if len(p.Lines) == 0 {
		return "This page has no readable lines.", nil
	}
	targets, from := p.targets(), max(from, 0)
	own, _ := url.Parse(p.URL)
	for number := from; number < min(from+count, len(p.Lines)); number++ {
		line := codexLink.ReplaceAllStringFunc(p.Lines[number], func(link string) string {
			match := codexLink.FindStringSubmatch(link)
			id, label := slices.Index(targets, match[2]), match[1]
			if target, _ := url.Parse(match[2]); target.Host != own.Host {
				label += "†" + target.Host
			}
			links = append(links, id)
			return codexMarker(fmt.Sprintf("%d†%s", id, label))
		})
		prefix, end := fmt.Sprint("L", number), "\n"
		if p.PDF {
			prefix += fmt.Sprint("@P", number/50)
		}
		if strings.HasSuffix(line, "\ue201") {
			end = " "
		}
		text += prefix + ": " + line + end
	}
	return text, links
}
