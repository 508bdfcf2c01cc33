package extract

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"
	"strings"
	"sync"

	"forage/providers/clean"
	"forage/providers/internal/extract/render"
	"forage/providers/internal/lazy"
	"forage/providers/markdown"
)

// languages maps file endings, whole file names and media subtypes to the names that fences use.
var languages = sync.OnceValue(func() map[string]string {
	table := map[string]string{}
	for entry := range strings.FieldsSeq(
		`bash:sh,zsh,shellscript c:h,csrc,chdr clojure:clj cmake cpp:cc,cxx,hpp,c++src csharp:cs css:scss csv:tsv
		dart diff:patch dockerfile elixir:ex,exs erlang:erl go graphql haskell:hs hcl:tf html:htm,vue,svelte ini:cfg,conf java
		javascript:js,mjs,cjs,jsx,ecmascript json:jsonl,ndjson,ipynb julia:jl kotlin:kt,kts lua makefile:mk nix ` +
			`ocaml:ml perl:pl,pm php
		powershell:ps1 protobuf:proto python:py,pyi r ruby:rb rust:rs scala sql swift tex toml typescript:ts,tsx,mts ` +
			`xml:xsd,xsl yaml:yml zig`) {
		language, others, _ := strings.Cut(entry, ":")
		for name := range strings.SplitSeq(language+","+others, ",") {
			table[name] = language
		}
	}
	delete(table, "")
	return table
})

var shebang = lazy.Regexp(`^#! ?\S*/(?:env +)?([a-z]+)`)

func languageOfType(media string) string {
	kind := media[strings.LastIndexAny(media, "/+")+1:]
	return languages()[strings.TrimPrefix(kind, "x-")]
}

// readText reads all text that is not HTML. Plain text is taken as it is; data and code are fenced.
func readText(text, media string, source Source) Result {
	address := source.URL
	name := path.Base(address.Path)
	ending := strings.ToLower(strings.TrimPrefix(cmp.Or(path.Ext(name), name), "."))
	if !strings.Contains(name, ".") && !strings.HasSuffix(ending, "file") {
		ending = "" // a page called /go is not source code
	}
	if feed, ok := readFeed(text, address, source.Full); ok {
		feed.MediaType = strings.Replace(media, "text/plain", "text/xml", 1)
		return feed
	}
	file := strings.TrimRight(clean.Text(withOwnLineEnds(text)), " \t\n")
	text = strings.TrimLeft(file, "\n")
	document := Result{Title: clean.Line(strings.Trim(name, "/.")), Text: render.WithoutBinary(text)}
	language := cmp.Or(languageOfType(media), languages()[ending], languageOfScript(text))
	var fenced string
	switch {
	case text == "":
	case strings.HasSuffix(media, "markdown"), ending == "md", ending == "markdown", ending == "mdx",
		strings.HasPrefix(name, "llms"):
		document.Text = withoutHidden(cmp.Or(withFigures(text, source.figures), document.Text), source.Full)
		document.Title, document.MediaType = cmp.Or(markdownTitle(document.Text), document.Title), markdownType
		if !source.Full {
			document.Text = tidyMarkdown(document.Text, address, source.Root)
		}
	case (language == "json" || text[0] == '{' || text[0] == '[') && json.Valid([]byte(text)):
		document.Text, fenced = render.WithoutBinary(indentJSON(text)), "json"
	default:
		fenced = language
	}
	shown, start := document.Text, 0
	if fenced != "" {
		document.Text = markdown.Fence(shown, fenced)
		start = strings.IndexByte(document.Text, '\n') + 1
	}
	document.Anchors = markdown.LineAnchors(file, shown, start)
	return document
}

// withOwnLineEnds keeps a form feed or a stray CR from becoming a line end, which no editor would count.
func withOwnLineEnds(text string) string {
	if !strings.Contains(text, "\n") || !strings.ContainsAny(text, "\r\f\v\u0085") {
		return text
	}
	text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n").Replace(text)
	return strings.NewReplacer("\n\f", "\n", "\r", " ", "\f", " ", "\v", " ", "\u0085", " ").Replace(text)
}

// languageOfScript reads a first line such as #!/usr/bin/env python3.
func languageOfScript(text string) string {
	match := shebang().FindStringSubmatch(text[:min(len(text), 100)])
	if match == nil {
		return ""
	}
	return languages()[strings.Replace(match[1], "node", "js", 1)]
}

// indentJSON lays out JSON that came as one line. Indenting grows with the square of the depth,
// so deep data stays as it is.
func indentJSON(text string) string {
	const maxDepth = 40
	depth, deepest := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			depth = max(depth-1, 0)
		}
	}
	var indented bytes.Buffer
	if strings.Contains(text, "\n") || deepest > maxDepth || json.Indent(&indented, []byte(text), "", "  ") != nil {
		return text
	}
	return indented.String()
}
