package markdown

import (
	"fmt"
	"strings"
	"testing"
)

const guide = "Intro.\n\n# Guide\n\n## Usage\n\nFirst.\n\n### Café & C++\n\nNested.\n\n## Usage\n\nSecond.\n\n" +
	"<a name=\"old\"></a>Kept.\n\n## API\n\n" +
	"**`class Task(coro)`**\n\nA task.\n\n**`done()`**\n\nTrue if done.\n\n**`run(a)`**\n\n" +
	"**`run(a, b)`**\n\nRuns it.\n\n" +
	"**Table 1. Exit codes**\n\n| Code |\n|---|\n| 0 |\n\n**`stop(now)`**\n\nStops it."

func guideAnchors() map[string]int {
	at := func(text string) int { return strings.Index(guide, text) }
	return map[string]int{
		"id-1.2": at("## API"), "REFERENCE": at("## API"), "Task": at("**`class"), "Task.done": at("**`done"),
		"user-content-run": at("**`run(a)"),
	}
}

func TestResolve(t *testing.T) {
	for fragment, want := range map[string]string{
		"usage": "## Usage\n\nFirst", "#usage-1": "## Usage\n\nSecond", "user-content-usage-1": "## Usage\n\nSecond",
		"Usage_1":      "## Usage\n\nSecond",
		"caf%C3%A9--c": "### Café", "Task.done": "**`done", "reference": "## API", "api": "## API", "run": "**`run(a)",
		"stop": "**`stop",
		"old":  "<a name", "": "Intro", "top": "Intro", ":~:text=Nested": "Nested", "usage:~:text=x": "## Usage",
	} {
		if offset, found := anchored(guide, guideAnchors()).Resolve(fragment); !found ||
			!strings.HasPrefix(guide[offset:], want) {
			t.Errorf("%q is at %.20q (%v), want %q", fragment, guide[offset:], found, want)
		}
	}
	if offset, _ := anchored(guide, map[string]int{"x": strings.Index(guide, "## Usage")}).
		Resolve("usage"); offset != strings.Index(guide, "## Usage") {
		t.Errorf("a heading with an anchor of its own lost its slug to %.20q", guide[offset:])
	}
	for _, unknown := range []string{"usage-2", "page=1", "---", "100%"} {
		if offset, found := anchored(guide, guideAnchors()).Resolve(unknown); found || offset != 0 {
			t.Errorf("%q was found at %d", unknown, offset)
		}
	}
}

func TestEveryEntrysFragmentLeadsBackToIt(t *testing.T) {
	text := guide + "\n\n## Usage 1\n\n## Task\n\n## C\n\n## C++\n\n## Usage\n\n## Old"
	anchors := guideAnchors()
	anchors["old"] = 0
	for _, entry := range anchored(text, anchors).Contents().Entries {
		if offset, _ := anchored(text, anchors).Resolve(entry.Fragment); entry.Fragment != "" && offset != entry.Offset {
			t.Errorf("#%s of %q opens at %.20q", entry.Fragment, entry.Title, text[offset:])
		}
	}
}

func TestPlacesAndSectionEnds(t *testing.T) {
	contents := anchored(guide, guideAnchors()).Contents()
	for at, want := range map[string]string{
		"Intro":     "[] # ends at # Guide",
		"First":     "[Guide Usage] #usage ends at ## Usage",
		"Second":    "[Guide Usage] #usage-1 ends at ## API",
		"A task":    "[Guide API class Task] #Task ends at **`run(a)`**",
		"True if":   "[Guide API class Task done] #Task.done ends at **`run(a)`**",
		"**`run(a)": "[Guide API run] #user-content-run ends at **`stop(now)`**",
		"| 0":       "[Guide API run] #REFERENCE ends at **`stop(now)`**",
		"Stops":     "[Guide API stop] #REFERENCE ends at ",
	} {
		offset := strings.Index(guide, at)
		place := contents.Locate(offset)
		if got := fmt.Sprintf("%v #%s ends at %s", place.Path, place.Fragment,
			lineAt(guide, contents.sectionEnd(offset))); got != want {
			t.Errorf("%q: got %s", at, got)
		}
	}
	if got := contents.NearestFragments("task.dnoe", 2); fmt.Sprint(got) != "[Task.done Task]" {
		t.Errorf("the nearest fragments are %v", got)
	}
	pdf := anchored("<!-- page 1 -->\n\nOne.\n\n<!-- page 20 -->\n\nMore.\n\n<!-- page 31 -->\n\nLast.", nil).Contents()
	if got := pdf.NearestFragments("page=200", 5); fmt.Sprint(got) != "[page=31 page=1]" {
		t.Errorf("the nearest pages are %v", got)
	}
}

func TestASourceFilesPlacesAreItsLines(t *testing.T) {
	place := anchored("```\na\nb\nc\n```", map[string]int{"L1": 4, "L2": 6, "L3": 8}).Contents().Locate(6)
	if place.Fragment != "L2" {
		t.Errorf("got %+v", place)
	}
}

func TestAPDFsPlacesAreItsPages(t *testing.T) {
	const text = "<!-- page 1 -->\n\n# Title\n\nOne.\n\n<!-- page 2 -->\n\nTwo.\n\n<!-- page 3 -->\n\nThree."
	contents := anchored(text, nil).Contents()
	place := contents.Locate(strings.Index(text, "Two"))
	if got := place.URL("https://a.org/a.pdf#top"); got != "https://a.org/a.pdf#page=2" || place.Page != 2 ||
		fmt.Sprint(place.Path) != "[Title]" {
		t.Errorf("got %s, %+v", got, place)
	}
	offset, _ := anchored(text, nil).Resolve("page=2&zoom=50")
	if got := text[offset:contents.sectionEnd(offset)]; got != "<!-- page 2 -->\n\nTwo.\n\n" {
		t.Errorf("page 2 is %q", got)
	}
}

func anchored(text string, anchors map[string]int) *Document {
	return &Document{Text: text, Anchors: anchors}
}

func TestAFootnotesNumberIsNoPartOfATitle(t *testing.T) {
	for heading, want := range map[string]string{"Pumps²": "Pumps", "Area in m²": "Area in m²", "10¹²": "10¹²"} {
		if got := withoutMarks(heading); got != want {
			t.Errorf("%q gives %q, want %q", heading, got, want)
		}
	}
}

func TestAQuoteIsCitedByWhatItIsIn(t *testing.T) {
	const text = "## Locks\n\n**Lock**\n\n**Mutex**\n\nOuter.\n\n**held**\n\nInner.\n\nOuter again.\n\nFree text.\n\n" +
		"**Table 1. Conflicts (all)**\n\n| a |\n|---|\n| cell |\n\nAfter the table.\n\n" +
		"**Example 2.1. Locking**\n\n```\ncode\n```\n\nAfter the example.\n\n" +
		"[4]\n\nA page's note.\n\n[^a]: First note.\n[^b]: Second note."
	at := func(part string) int { return strings.Index(text, part) }
	d := &Document{
		Text: text, Anchors: map[string]int{"T1": at("**Table"), "E2": at("**Example"), "held": at("**held")},
		Definitions: [][2]int{{at("**Lock"), at("\n\nFree")}, {at("**held"), at("\n\nOuter again")}},
	}
	for quote, want := range map[string]string{
		"Outer.": "[Locks Mutex] #locks", "Inner": "[Locks Mutex held] #held", "Outer again": "[Locks Mutex] #locks",
		"Free": "[Locks] #locks", "cell": "[Locks Table 1. Conflicts (all)] #T1", "After the table": "[Locks] #locks",
		"code": "[Locks Example 2.1. Locking] #E2", "After the example": "[Locks] #locks",
		"A page's": "[Locks Footnote 4] #locks", "Second note": "[Locks Footnote b] #locks",
	} {
		if place := d.Contents().Cite(at(quote)); fmt.Sprintf("%v #%s", place.Path, place.Fragment) != want {
			t.Errorf("%q: got %+v, want %s", quote, place, want)
		}
	}
}

func TestAnExcerptStandsAloneAndIsFoundAgain(t *testing.T) {
	d := Parse("Prose here.\n\n| a |\n|---|\n| 1 |\n| 2 |\n\n```go\nx()\ny()\n```")
	for part, want := range map[string]string{"here.": "here.", "| 2 |": "| a |\n|---|\n| 2 |", "y()": "```go\ny()"} {
		start := strings.Index(d.Text, part)
		r := Range{start, start + len(part)}
		if found, _ := d.FindExcerpt(d.Excerpt(r), start); d.Excerpt(r) != want || found != r {
			t.Errorf("%q gives %q, found at %v", part, d.Excerpt(r), found)
		}
	}
}
