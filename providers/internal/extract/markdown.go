package extract

import (
	"cmp"
	"net/url"
	"strings"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/extract/render"
)

var (
	// A document may also start with a rule, so front matter must start with a key or a comment.
	frontMatter = dom.Pattern(`\A(?:---\n(?:#.*\n)*[\w"'.$-]+ ?:(?s:.*?)\n(?:---|\.\.\.)|\+\+\+\n(?s:.*?)\n\+\+\+) *(?:\n|\z)`)
	mdxImport   = dom.Pattern(`\Aimport\s+(?:[\w*\s{},$]+?\s*from\s*)?["'][^"'\n]+["'];? *(?:\n|\z)`)
	fenceLine   = dom.Pattern("^[ \t>]*(?:(?:[-*+]|\\d+[.)]) +)?(`{3,}|~{3,})(.*)")
	itemLine    = dom.Pattern(`^\s*(?:[-*+]|\d+[.)])\s`)
	// The first branch steps over code spans. Each of the others ends with a reference.
	reference = dom.Pattern("``.*?``|`[^`]*`" + `|\]\(\s*(<[^<>]*>|(?:[^\s()]|\([^\s()]*\))+)|^ {0,3}\[[^\]^]+\]: *(\S+)(?: +["'(].*)?\s*$|<(?:a|img) [^<>]*?\b(?:href|src)="([^"]*)"`)
)

// tidyMarkdown takes from served Markdown what is only for its site's build, and resolves its links. Code is left as it is.
func tidyMarkdown(text string, address *url.URL, root string) string {
	if body := text[len(frontMatter().FindString(text)):]; !dom.Blank(body) {
		text = body
	}
	var (
		out              strings.Builder
		fence            string
		inList, afterGap = false, true
		links            = render.NewLinks(address, address)
	)
	for text != "" {
		if fence == "" && afterGap && strings.HasPrefix(text, "import") {
			if statement := mdxImport().FindString(text[:min(len(text), 2000)]); statement != "" {
				text = text[len(statement):]
				continue
			}
		}
		var line string
		line, text, _ = strings.Cut(text, "\n")
		indented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
		var marks []string
		if strings.Contains(line, "```") || strings.Contains(line, "~~~") {
			marks = fenceLine().FindStringSubmatch(line)
		}
		switch {
		case fence != "":
			if marks != nil && strings.HasPrefix(marks[1], fence) && dom.Blank(marks[2]) {
				fence = ""
			}
		case marks != nil && !strings.Contains(marks[2], "`"):
			fence = marks[1]
		case dom.Blank(line):
			afterGap = true
		case indented && afterGap && !inList: // indented code
		default:
			inList, afterGap = itemLine().MatchString(line) || inList && (line[0] == ' ' || !afterGap), false
			line = resolveLinks(line, links, root)
		}
		out.WriteString(line + "\n")
	}
	return strings.Trim(out.String(), "\n")
}

func resolveLinks(line string, links *render.Links, root string) string {
	if !strings.ContainsAny(line, "]<") {
		return line
	}
	var out strings.Builder
	copied := 0
	for _, match := range reference().FindAllStringSubmatchIndex(line, -1) {
		from, to := max(match[2], match[4], match[6]), max(match[3], match[5], match[7])
		if from < 0 {
			continue
		}
		// What leads nowhere that a reader can go, such as a file from a web page, leads to the top of this one.
		if written := strings.Trim(line[from:to], "<>"); !strings.HasPrefix(written, "data:") {
			if strings.HasPrefix(written, "/") && !strings.HasPrefix(written, "//") {
				written = root + written
			}
			out.WriteString(line[copied:from] + cmp.Or(links.Resolve(written), "#"))
			copied = to
		}
	}
	return out.String() + line[copied:]
}
