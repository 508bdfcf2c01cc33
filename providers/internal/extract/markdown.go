package extract

import (
	"cmp"
	"net/url"
	"strings"

	"forage/providers/clean"
	"forage/providers/internal/extract/dom"
	"forage/providers/internal/extract/render"
	"forage/providers/internal/lazy"
	"forage/providers/markdown"
	"forage/providers/picture"
)

var (
	// A document may also start with a rule, so front matter must start with a key or a comment.
	frontMatter = lazy.Regexp(
		`\A(?:---\n(?:#.*\n)*[\w"'.$-]+ ?:(?s:.*?)\n(?:---|\.\.\.)|\+\+\+\n(?s:.*?)\n\+\+\+) *(?:\n|\z)`)
	mdxImport        = lazy.Regexp(`\Aimport\s+(?:[\w*\s{},$]+?\s*from\s*)?["'][^"'\n]+["'];? *(?:\n|\z)`)
	writtenPicture   = lazy.Regexp(`data:image/[\w+.-]+;base64,[\w+/=]+`)
	frontMatterTitle = lazy.Regexp(`(?m)^title: *["']?(.+?)["']?$`)
)

// tidyMarkdown takes from served Markdown what is only for its site's build, and resolves its links.
// Code is left as it is.
func tidyMarkdown(text string, address *url.URL, root string) string {
	if body := text[len(frontMatter().FindString(text)):]; !dom.Blank(body) {
		text = body
	}
	links := render.NewLinks(address, address)
	resolved := markdown.Parse(withoutImports(text)).RewriteTargets(func(written string) string {
		if strings.HasPrefix(written, "data:") {
			return written
		}
		if strings.HasPrefix(written, "/") && !strings.HasPrefix(written, "//") {
			written = root + written
		}
		// A target that cannot be followed, such as a file: URL in a web page, becomes the top of this page.
		return cmp.Or(links.Resolve(written), "#")
	})
	return strings.Trim(resolved, "\n")
}

// withFigures moves the pictures that are written out in served Markdown to figures. It returns "" if there are none.
func withFigures(text string, figures picture.Embedded) string {
	if !strings.Contains(text, "data:image/") {
		return ""
	}
	var edits []markdown.Edit
	for block := range markdown.Blocks(text) {
		if block.Kind == markdown.Fenced || block.Kind == markdown.Indented {
			continue
		}
		for _, at := range writtenPicture().FindAllStringIndex(block.Text, -1) {
			if target := figures.AddDataURL(block.Text[at[0]:at[1]]); target != "" {
				where := markdown.Range{Start: block.Offset + at[0], End: block.Offset + at[1]}
				edits = append(edits, markdown.Edit{Range: where, With: target})
			}
		}
	}
	return render.WithoutBinary(markdown.Apply(text, edits))
}

// withoutImports drops the statements with which MDX loads its components.
func withoutImports(text string) string {
	const longest = 2000
	if !strings.HasPrefix(text, "import") && !strings.Contains(text, "\nimport") {
		return text
	}
	var edits []markdown.Edit
	for block := range markdown.Blocks(text) {
		for at := block.Offset; at < block.End() && strings.HasPrefix(text[at:], "import"); {
			statement := mdxImport().FindString(text[at:min(at+longest, len(text))])
			if statement == "" {
				break
			}
			edits = append(edits, markdown.Edit{Range: markdown.Range{Start: at, End: at + len(statement)}})
			at += len(statement)
		}
	}
	return markdown.Apply(text, edits)
}

// markdownTitle reads the title from front matter, or from a heading near the top.
func markdownTitle(text string) string {
	const top = 4096
	matter := frontMatter().FindString(text)
	if match := frontMatterTitle().FindStringSubmatch(matter); match != nil {
		return clean.Line(match[1])
	}
	body := text[len(matter):]
	for _, entry := range markdown.Parse(markdown.Cut(body, top, top)).Contents().Entries {
		if entry.Level == 1 {
			return entry.Title
		}
	}
	return ""
}
