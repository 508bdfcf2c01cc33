package normalise

import (
	"cmp"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// innerThings are the properties of schema.org that hold the parts of a page's content, in reading order.
var innerThings = []string{
	"@graph", "mainEntity", "hasPart", "acceptedAnswer", "suggestedAnswer", "recipeInstructions", "step",
	"itemListElement", "item", "comment", "liveBlogUpdate",
}

func eachThing(data any, visit func(thing map[string]any)) {
	for _, item := range listOf(data) {
		if thing, ok := item.(map[string]any); ok {
			visit(thing)
			for _, key := range innerThings {
				eachThing(thing[key], visit)
			}
		}
	}
}

// listOf reads a property, which JSON-LD lets be one value or a list.
func listOf(value any) []any {
	switch value := value.(type) {
	case nil:
		return nil
	case []any:
		return value
	}
	return []any{value}
}

// nameOf reads a value that is a string, or a thing with a name.
func nameOf(value any) string {
	for _, item := range listOf(value) {
		if thing, ok := item.(map[string]any); ok {
			item = thing["name"]
		}
		if name, ok := item.(string); ok {
			return name
		}
	}
	return ""
}

// describedTypes are the things whose description is their content, and no summary of it.
var describedTypes = dom.Words(`Product ProductGroup JobPosting Event Course Recipe VideoObject SoftwareApplication ` +
	`Book Movie Dataset PodcastEpisode`)

// linkedText is the content that a page's JSON-LD holds.
func linkedText(data []any) *html.Node {
	found, seen := dom.Element(atom.Article), map[string]bool{}
	line := func(tag atom.Atom, text string) *html.Node {
		return dom.Element(tag, dom.TextNode(html.UnescapeString(text)))
	}
	for _, script := range data {
		eachThing(script, func(thing map[string]any) {
			kind := nameOf(thing["@type"])
			text := cmp.Or(nameOf(thing["articleBody"]), nameOf(thing["text"]))
			if text == "" && describedTypes()[kind] {
				text = nameOf(thing["description"])
			}
			if kind == "Question" || describedTypes()[kind] && !seen[text] {
				found.AppendChild(line(atom.H2, nameOf(thing)))
			}
			if kind == "Answer" || kind == "Comment" || kind == "Question" || kind == "DiscussionForumPosting" {
				found.AppendChild(dom.Element(atom.P, line(atom.Strong, nameOf(thing["author"]))))
			}
			if !seen[text] {
				seen[text] = true
				appendText(found, text)
			}
			for _, key := range []string{"recipeIngredient", "recipeInstructions"} {
				list := dom.Element(atom.Ul)
				for _, item := range listOf(thing[key]) {
					if text, ok := item.(string); ok {
						list.AppendChild(line(atom.Li, text))
					}
				}
				found.AppendChild(list)
			}
		})
	}
	return found
}
