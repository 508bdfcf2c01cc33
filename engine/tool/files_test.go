package tool_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestASourceFileIsReadByItsDefinitionsAndLines(t *testing.T) {
	w := newWorld(t)
	long := "def check_output(args):\n" + strings.Repeat("    wait(args, until=finished)\n", 200) + "    return args"
	url := w.web.Site.Serve("/run.py", "text/plain", "import os\n\ndef call():\n    check_output([])\n\n"+long+"\n")

	found := w.tool("fetch", object{"url": url, "find": []string{"def call", "def check_output"}})
	contains(t, found.text(), "Q2 Match 1: check_output** (offset 55) lines 6-207\n\n```python\n"+long+"\n```")
	contains(t, fmt.Sprint(found.detail("passages", 0, "lines")), "[[3 4]]")
	contains(t, w.tool("fetch", object{"url": url, "outline": true}).text(), "call #L3-L4", "check_output #L6-L207")
	contains(t, w.tool("fetch", object{"url": url + "#L3-L4"}).text(), ">\ndef call():\n    check_output([])\n</page")

	last := w.tool("fetch", object{"url": url + "#L207-L300"})
	contains(t, last.text(), ">\n    return args\n")
	excludes(t, last.text(), "```", "goes on")
}

func TestAnOperationComesWithTheParametersThatItRefersTo(t *testing.T) {
	w := newWorld(t)
	about := func(subject string) string { return strings.Repeat("It is about "+subject+". ", 20) }
	api, _ := json.MarshalIndent(object{
		"paths": object{"/tides": object{"get": object{
			"summary": "List tides", "description": about("water"),
			"parameters": []object{{"$ref": "#/components/parameters/port"}, {"$ref": "#/components/parameters/gone"}},
		}}},
		"components": object{"parameters": object{
			"port": object{"in": "query", "description": about("a harbour")}, "unused": object{"description": about("a quay")},
		}},
	}, "", "  ")
	url := w.web.Site.Serve("/api.json", "application/json", string(api))

	found := w.tool("fetch", object{"url": url, "find": "GET /tides"}).text()
	contains(t, found, "Match 1: paths > /tides > get", "Match 2: components > parameters > port", "a harbour")
	excludes(t, found, "a quay")
	opened := w.tool("fetch", object{"url": url + "#/components/parameters/unused"}).text()
	contains(t, opened, "a quay")
	excludes(t, opened, "a harbour")
}

func TestARowOfACSVFileHasItsHeaderAndItsOwnPlace(t *testing.T) {
	w := newWorld(t)
	rows := "port,depth\n" + strings.Repeat("quay,1\n", 900)
	url := w.web.Site.Serve("/ports.csv", "text/csv", rows+"dover,9\n")
	found := w.tool("fetch", object{"url": url, "find": "dover"})
	contains(t, found.text(), ") lines 1, ", "-902\n\n```csv\nport,depth\n…\n", "dover,9")
	excludes(t, found.text(), "(offset 7)")
}
