package extract

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	lineNumberNames = []string{"linenos", "lineno", "linenodiv", "line-number", "line-numbers-rows", "ln", "lnt", "gutter", "rouge-gutter", "blob-num"}
	// Highlighters that number lines set the numbers and the code side by side in a table.
	codeTableNames = []string{"highlighttable", "lntable", "rouge-table", "codehilitetable"}
	// bareLanguages are those that pages name with no prefix, as in class="rust".
	bareLanguages = words(`bash c cpp csharp css go haskell html java javascript js json kotlin lua perl php python ruby rust scala sh shell
		sql swift toml ts typescript xml yaml`)
	languageName = pattern(`^[a-z][a-z0-9+#_-]{0,24}$`)
)

// flattenCode reduces each code block to its text and its language.
func flattenCode(root *html.Node) {
	for _, table := range findAll(root, func(n *html.Node) bool { return n.DataAtom == atom.Table && hasClass(n, codeTableNames...) }) {
		if blocks := findAll(table, tag(atom.Pre)); len(blocks) > 0 {
			rename(table, atom.Div)
			setChildren(table, blocks[len(blocks)-1])
		}
	}
	for _, pre := range findAll(root, tag(atom.Pre)) {
		language := languageOf(pre)
		var code strings.Builder
		writeCode(&code, pre)
		// Ids stay, as empty elements: a constant or a field is linked to within its declaration.
		children := findAll(pre, hasID)
		for i, n := range children {
			children[i] = element(atom.Span)
			setAttr(children[i], "id", attr(n, "id"))
		}
		text := strings.TrimLeft(strings.TrimRight(code.String(), " \t\n"), "\n")
		setChildren(pre, append(children, textNode(text))...)
		setAttr(pre, "class", "language-"+language)
		if text == "" {
			rename(pre, atom.Div)
		}
	}
}

func writeCode(code *strings.Builder, parent *html.Node) {
	endLine := func() {
		if code.Len() > 0 && !strings.HasSuffix(code.String(), "\n") {
			code.WriteByte('\n')
		}
	}
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			// The line end after a line that is an element of its own has been written already.
			if n.PrevSibling != nil && isBlock(n.PrevSibling) {
				code.WriteString(strings.TrimPrefix(n.Data, "\n"))
			} else {
				code.WriteString(n.Data)
			}
		case n.DataAtom == atom.Br:
			code.WriteByte('\n')
		case hasClass(n, lineNumberNames...):
		case isBlock(n), n.DataAtom == atom.Code && n.PrevSibling != nil && n.PrevSibling.DataAtom == atom.Code && hasClassPrefix(n, "language-"):
			endLine()
			writeCode(code, n)
			endLine()
		default:
			writeCode(code, n)
		}
	}
}

func hasClassPrefix(n *html.Node, prefix string) bool {
	return strings.Contains(" "+attr(n, "class"), " "+prefix)
}

// languageOf looks on the block, on its code element, and on the wrappers that highlighters add.
func languageOf(pre *html.Node) string {
	places := []*html.Node{cmp.Or(find(pre, tag(atom.Code)), pre)}
	for n := pre; n != nil && len(places) < 5; n = n.Parent {
		places = append(places, n)
	}
	for i, n := range places {
		switch language := declaredLanguage(n, i < 2); language {
		case "":
		case "default": // Sphinx tries Python, and leaves the block plain if that fails
			if find(pre, func(n *html.Node) bool { return attr(n, "class") != "" }) != nil {
				return "python"
			}
			return "text"
		case "none", "plain", "plaintext", "nohighlight":
			return "text"
		case "python3":
			return "python"
		default:
			if languageName().MatchString(language) {
				return language
			}
		}
	}
	return ""
}

func declaredLanguage(n *html.Node, onBlock bool) string {
	if language := cmp.Or(attr(n, "data-language"), attr(n, "data-lang")); language != "" {
		return strings.ToLower(language)
	}
	bare := ""
	for class := range strings.FieldsSeq(strings.ToLower(attr(n, "class"))) {
		for _, prefix := range []string{"language-", "lang-", "highlight-source-", "highlight-"} {
			if language, ok := strings.CutPrefix(class, prefix); ok && (onBlock || prefix != "lang-") {
				language, _, _ = strings.Cut(language, ",")
				return language
			}
		}
		if onBlock && bareLanguages()[class] {
			bare = class
		}
	}
	return bare
}
