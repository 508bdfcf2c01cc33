package codex

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"forage/codex/internal/pagetext"
	"forage/providers/clean"
	"forage/providers/wire"
)

// Action is one page action or lookup.
type Action interface {
	// Label names the action in results.
	Label() string
	// Check says what is wrong with the action's fields, before anything is sent.
	Check() error
	command() command
}

// command is an action as the backend takes it.
type command struct {
	name, actionType string
	// target is a URL or a ref; empty for a lookup.
	target string
	fields object
}

// The values that lookups take.
var (
	FinanceTypes    = []string{"equity", "fund", "crypto", "index"}
	SportsFunctions = []string{"schedule", "standings"}
	Leagues         = []string{"nba", "wnba", "nfl", "nhl", "mlb", "epl", "ncaamb", "ncaawb", "ipl"}
)

// Open reads a window of a page. Line, from 0, is where it should start.
type Open struct {
	URL  string
	Line *int
}

// Find shows the lines around a pattern.
type Find struct {
	URL     string
	Pattern string
}

// Click follows a numbered link of a page opened in this session.
type Click struct {
	URL  string
	Link int
}

// Screenshot has Codex look at a PDF's page, from 0. No image comes back.
type Screenshot struct {
	URL  string
	Page int
}

// Finance looks up a quote.
type Finance struct {
	Ticker string
	Type   string
	Market string
}

// Weather looks up a forecast.
type Weather struct {
	Location string
	Start    string
	Days     int
}

// Sports looks up a schedule or standings.
type Sports struct {
	Function string
	League   string
	Team     string
	Opponent string
	From     string
	To       string
	Games    int
	Locale   string
}

// Time looks up the time at an offset from UTC.
type Time struct {
	Offset string
}

func label(format string, args ...any) string { return clean.Line(fmt.Sprintf(format, args...)) }

func (a Open) Label() string       { return label("open: %s", a.URL) }
func (a Find) Label() string       { return label(`find "%s" in %s`, a.Pattern, a.URL) }
func (a Click) Label() string      { return label("click %d in %s", a.Link, a.URL) }
func (a Screenshot) Label() string { return label("screenshot %d of %s", a.Page, a.URL) }
func (a Finance) Label() string    { return label("finance: %s", a.Ticker) }
func (a Weather) Label() string    { return label("weather: %s", a.Location) }
func (a Sports) Label() string     { return label("sports: %s %s %s", a.Function, a.League, a.Team) }
func (a Time) Label() string       { return label("time: %s", a.Offset) }

func (a Open) command() command {
	fields := object{}
	if a.Line != nil {
		fields["lineno"] = *a.Line
	}
	return command{"open", "open_page", a.URL, fields}
}

func (a Find) command() command {
	return command{"find", "find_in_page", a.URL, object{"pattern": a.Pattern}}
}

func (a Click) command() command { return command{"click", "click", a.URL, object{"id": a.Link}} }

func (a Screenshot) command() command {
	return command{"screenshot", "screenshot", a.URL, object{"pageno": a.Page}}
}

func (a Finance) command() command {
	lookup := lookupCommand("finance", object{"ticker": a.Ticker, "type": a.Type, "market": a.Market})
	if a.Type == "crypto" {
		lookup.fields["market"] = strings.TrimSpace(a.Market) // the backend's spelling of "no market" is ""
	}
	return lookup
}

func (a Weather) command() command {
	return lookupCommand("weather", object{"location": a.Location, "start": a.Start, "duration": a.Days})
}

func (a Sports) command() command {
	return lookupCommand("sports", object{
		"tool": "sports", "fn": a.Function, "league": a.League, "team": a.Team, "opponent": a.Opponent,
		"date_from": a.From, "date_to": a.To, "num_games": a.Games, "locale": a.Locale,
	})
}

func (a Time) command() command {
	return lookupCommand("time", object{"utc_offset": utcOffset(a.Offset)})
}

// lookupCommand leaves out unset fields, which the backend rejects.
func lookupCommand(name string, fields object) command {
	for key, value := range fields {
		if text, isText := value.(string); isText {
			value = strings.TrimSpace(text)
		}
		fields[key] = value
		if value == "" || value == 0 {
			delete(fields, key)
		}
	}
	return command{name: name, actionType: name, fields: fields}
}

func (a Open) Check() error {
	if a.Line == nil {
		return checkTarget(a.URL)
	}
	return cmp.Or(checkTarget(a.URL), checkCount("lineno", *a.Line))
}

func (a Find) Check() error {
	return cmp.Or(checkTarget(a.URL), checkRequired("pattern", a.Pattern, "the text to look for"))
}

func (a Click) Check() error      { return cmp.Or(checkTarget(a.URL), checkCount("id", a.Link)) }
func (a Screenshot) Check() error { return cmp.Or(checkTarget(a.URL), checkCount("pageno", a.Page)) }

func (a Finance) Check() error {
	return cmp.Or(checkRequired("ticker", a.Ticker, "a symbol such as AMD or BTC"),
		checkChoice("type", a.Type, FinanceTypes))
}

func (a Weather) Check() error {
	return cmp.Or(checkRequired("location", a.Location, "a place such as Oslo, Norway"), checkDate("start", a.Start),
		checkCount("duration", a.Days))
}

func (a Sports) Check() error {
	err := cmp.Or(checkChoice("fn", a.Function, SportsFunctions), checkChoice("league", a.League, Leagues),
		checkDate("date_from", a.From), checkDate("date_to", a.To), checkCount("num_games", a.Games))
	if from, to := strings.TrimSpace(a.From), strings.TrimSpace(a.To); err == nil && to != "" && to < from {
		return wire.Fail(wire.Schema, "The last date, %s, is before the first, %s. Swap them.", to, from)
	}
	return err
}

func (a Time) Check() error {
	if utcOffset(a.Offset) == "" {
		return wire.Fail(wire.Schema, "The utc_offset must be from -14:00 to +14:00, written like +03:00.")
	}
	return nil
}

var offsetPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i:UTC|GMT)? ?([+-]?)(0?[0-9]|1[0-4])(?::?([0-5][0-9]))?$`)
})

// utcOffset formats +3, 0530 or UTC-8 as the backend does; it is empty for anything else.
func utcOffset(typed string) string {
	match := offsetPattern().FindStringSubmatch(strings.TrimSpace(typed))
	if match == nil {
		return ""
	}
	return fmt.Sprintf("%s%02s:%s", cmp.Or(match[1], "+"), match[2], cmp.Or(match[3], "00"))
}

func checkRequired(name, value, example string) error {
	if strings.TrimSpace(value) == "" {
		return wire.Fail(wire.Schema, "The %s is empty. Give %s.", name, example)
	}
	return nil
}

func checkChoice(name, value string, choices []string) error {
	if !slices.Contains(choices, value) {
		return wire.Fail(wire.Schema, "The %s must be one of %s.", name, strings.Join(choices, ", "))
	}
	return nil
}

func checkCount(name string, value int) error {
	if value < 0 {
		return wire.Fail(wire.Schema, "The %s must be 0 or more.", name)
	}
	return nil
}

func checkDate(name, value string) error {
	value = strings.TrimSpace(value)
	if _, err := time.Parse(time.DateOnly, value); err != nil && value != "" {
		return wire.Fail(wire.Schema, "The %s must be a real date, written YYYY-MM-DD.", name)
	}
	return nil
}

func checkTarget(typed string) error {
	_, err := parseTarget(typed)
	return err
}

// parseTarget gives a ref as it is, and a URL normalised. Codex is a hosted service,
// so it is never told a private address.
func parseTarget(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if pagetext.IsRef(typed) {
		return typed, nil
	}
	u, err := wire.ParseURL(typed)
	if err != nil {
		return "", wire.Fail(wire.Schema, "%v", err)
	}
	if !(wire.Policy{}).MayShare(u.Hostname()) {
		return "", wire.Fail(wire.Schema, "%s is a private or local address, which is never sent to Codex. "+
			"Fetch it with the direct provider instead.", u.Hostname())
	}
	u.Fragment, u.RawFragment = "", ""
	return u.String(), nil
}
